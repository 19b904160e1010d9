"""An invitation's title, pitch and premade characters."""

import pytest

from tests.support import ANN, FAY, GM, RAJ, SUE, GameDriver, create_game_under_review, create_seated_game


def test_title_names_the_invitation_and_the_welcome():
    game = GameDriver()
    game.send_mail(GM, '/set title The Wreck of the "Mary Rose"', reply="welcome")
    invitation = game.send_mail(GM, f"/invite {SUE}", reply="welcome").find_one(SUE, "invitation")
    assert 'The Wreck of the "Mary Rose"' in invitation.subject
    mails = game.send_mail(GM, f"/add {SUE}\nName: Sue", reply="welcome")
    assert mails.find_one(SUE, "welcome").has_text("Welcome to The Wreck")


def test_long_title_is_refused():
    mails = GameDriver().send_mail(GM, f"/set title {'word ' * 30}", reply="welcome")
    assert mails.find_one(GM, "error").has_text("at most 80 characters")


PITCH = "A drowned town awaits."
PREMADE = "/premade\nName: Old Mara\nLook: grey braid\nHP: 7/7\nSecret: owes the mayor"


@pytest.mark.parametrize(
    "body",
    [
        f"{PITCH}\n/invite {SUE}",
        f"/invite {SUE} {PITCH}",
        f"/invite\n{RAJ}\nSue <{SUE}>\n\n{PITCH}",
        f"/invite {SUE}\n{PITCH} (GM: the mayor did it)\n/scene\nRain falls.",
    ],
)
def test_pitch_is_the_public_prose_beside_invite(body):
    invitation = GameDriver().send_mail(GM, body, reply="welcome").find_one(SUE, "invitation")
    assert invitation.has_text(PITCH)
    assert not any(map(invitation.has_text, ["mayor", "Rain falls", RAJ]))


def test_pitch_in_reply_to_a_round_is_not_narration():
    mails = create_seated_game().send_mail(GM, f"/invite dee@example.org\n{PITCH}", reply="round")
    assert {mail.to for mail in mails.find_all(has=PITCH)} == {GM, "dee@example.org"}


def test_narration_beside_an_approval_is_not_a_pitch():
    game = create_game_under_review()
    mails = game.send_mail(GM, "Approve\n/invite dee@example.org\n\nThe gate falls.", reply="draft")
    assert mails.find_one(SUE, "round").has_text("The gate falls.")
    assert not mails.find_one("dee@example.org").has_text("The gate falls.")


def create_game_with_premade():
    game = GameDriver()
    game.send_mail(GM, f"/invite {SUE} {RAJ}\n{PREMADE}", reply="welcome")
    return game


def test_invitation_lists_a_premade_without_its_secret():
    invitation = create_game_with_premade().get_mailbox(SUE).find_one(kind="invitation")
    assert invitation.has_text("Old Mara", "grey braid")
    assert not invitation.has_text("owes the mayor")


@pytest.mark.parametrize(
    "body", ["old mara", "Can I have Mara?", "Name: Old Mara", "I'll take Mara.\n\nThanks,\nSue"]
)
def test_reply_with_a_name_takes_the_premade_once(body):
    game = create_game_with_premade()
    assert (
        game.send_mail(SUE, body, reply="invitation").find_one(SUE, "welcome").has_text("You play Old Mara")
    )
    assert game.send_mail(RAJ, body, reply="invitation").find_one(RAJ, "error").has_text("has been taken")
    assert game.send_mail(RAJ, "Name: Raj\nHP: 4", reply="error").find_one(GM, "application")


@pytest.mark.parametrize(
    "body", ["Not Mara, thanks", "How old is Mara?", "Mara looks good. But I'll make my own."]
)
def test_mentioning_a_premade_does_not_take_it(body):
    game = create_game_with_premade()
    game.send_mail(SUE, body, reply="invitation")
    assert game.state["characters"] == {}


def test_waiting_application_gets_three_reminders_and_a_reply_approves_it():
    game = GameDriver()
    game.send_mail(GM, f"/invite {SUE}", reply="welcome")
    game.send_mail(SUE, "Name: Sue", reply="invitation")
    assert not game.advance_time("23h")
    assert len(game.advance_time("30d").find_all(GM, "reminder", "Name: Sue")) == 3
    assert game.send_mail(GM, "Approve", reply="reminder").find_one(SUE, "welcome")


def test_invitee_can_use_the_rulesets_help_and_then_correct_a_held_sheet():
    game = GameDriver("xombie")
    mails = game.send_mail(GM, f"/invite {SUE}", reply="welcome")
    assert mails.find_one(SUE).has_text("Jumpy 3: any sudden noise", "/traits")
    game.send_mail(SUE, "Name: Sue\nBody 2 Muscle 2 Synapse 2", reply="invitation")
    assert game.send_mail(SUE, "/traits jumpy", reply="error").find_one(SUE).has_text("-3 Attack")
    assert game.send_mail(SUE, "Defects: Jumpy", reply="receipt").find_one(GM, "application")


def test_greeting_below_invite_is_a_pitch_for_that_invitee_alone():
    game = create_seated_game()
    game.send_mail(SUE, "I wait.", reply="round")
    mails = game.send_mail(GM, f"/invite {FAY}\nHi Fay, you are locked in the cellar.", reply="post")
    mails += game.send_mail(GM, "/invite gus@example.org", reply="round")
    assert {mail.to for mail in mails if mail.has_text("cellar")} == {GM, FAY}


def test_story_above_invite_is_not_a_part_of_the_pitch():
    body = f"The drainpipe groans under your weight.\n\n/invite {FAY}\nYou would be hiding in the arcade."
    mails = create_seated_game().send_mail(GM, body, reply="round")
    assert {mail.to for mail in mails if mail.has_text("drainpipe")} == {GM, SUE, RAJ, ANN}
    assert {mail.to for mail in mails if mail.has_text("arcade")} == {GM, FAY}


def test_remark_above_the_first_commands_is_not_a_part_of_the_pitch():
    mails = GameDriver().send_mail(
        GM, f"ok here goes\n\n/invite {FAY}\n\nA drowned town awaits.", reply="welcome"
    )
    assert mails.find_one(to=FAY).has_text("drowned town")
    assert not mails.find_one(to=FAY).has_text("here goes")


@pytest.mark.parametrize(
    "text", ["Hi Fay, welcome.\n\nSue, you are the traitor.", "Fay, the innkeeper, is the traitor."]
)
def test_pitch_in_an_answer_is_confirmed_if_it_may_have_other_readers(text):
    game = create_seated_game()
    game.send_mail(SUE, "/whisper GM\nCan my friend join?", reply="round")
    assert game.send_mail(GM, f"/invite {FAY}\n{text}", reply="whisper").find_one().kind == "confirm"
    assert game.send_mail(GM, "Yes", reply="confirm").find_one(to=FAY).has_text("traitor")
