"""Where two features meet in one mail, private text keeps its readers and no text is dropped unreported."""

import pytest

from pbem.testing.driver import MailList
from tests.sample_files import create_picture
from tests.support import ANN, GM, RAJ, SUE, create_game_under_review, create_seated_game

BO = "bo@example.org"


def get_readers(mails: MailList, text: str) -> set[str]:
    return {mail.to for mail in mails.find_all(has=text)}


@pytest.fixture
def attachments(tmp_path):
    path = tmp_path / "map.png"
    path.write_bytes(create_picture())
    return [str(path)]


def test_aside_in_the_arguments_of_a_gm_command_reaches_only_its_reader():
    game = create_seated_game()
    for body in (
        "/check Raj Stealth DC 10 (Sue only: the zebra bolts)",
        "/condition Raj poisoned (Sue only: the zebra bolts)",
        f"/add {BO}\nName: Bo\nHP: 5\n\nSue only: the zebra bolts",
    ):
        assert get_readers(game.send_mail(GM, body, reply="round"), "zebra") == {GM, SUE}, body


def test_aside_in_a_veto_reason_does_not_reach_the_vetoed_player():
    mails = create_game_under_review().send_mail(
        GM, "Veto Sue: no (GM only: zebra)\n\nApprove", reply="draft"
    )
    assert get_readers(mails, "zebra") == {GM}


def test_aside_in_a_handout_title_is_not_published(attachments):
    game = create_seated_game()
    game.send_mail(GM, "/handout The map (GM only: forged)", reply="round", attach=attachments)
    mails = game.send_mail(GM, "1", reply="confirm")
    assert get_readers(mails, "The map") == {GM, SUE, RAJ, ANN}
    assert get_readers(mails, "forged") == {GM}


def test_edit_refuses_an_aside():
    game = create_game_under_review()
    mails = game.send_mail(SUE, '/edit "through" "through (GM: with the ruby)"', reply="receipt")
    assert [mail.kind for mail in mails] == ["error"]


def test_text_with_an_unclear_audience_is_held():
    game = create_seated_game()
    game.send_mail(SUE, "/whisper Raj\nLet us decide.", reply="round")
    for sender, reply, body in (
        (GM, "round", "The door opens.\nRajj only: you see a spider."),
        (GM, "round", f"/invite {BO}\nCome and play. (Bo only: you are the traitor)"),
        (GM, "whisper", "/pin Barman: the lost prince"),
        (RAJ, "whisper", "/vote Do we betray Ann: yes, no"),
    ):
        mails = game.send_mail(sender, body, reply=reply)
        assert [(mail.to, mail.kind) for mail in mails] == [(sender, "confirm")], body
    assert ANN in get_readers(game.send_mail(GM, "A sign. Staff only: no entry.", reply="round"), "no entry")


def test_single_end_below_a_speaker_in_a_whisper_requires_confirmation():
    game = create_seated_game()
    whisper = "/whisper Sue\n/as The ghost\nHe lives.\n/end\n"
    game.send_mail(GM, f"{whisper}It fades away.", reply="round")
    assert get_readers(game.send_mail(GM, "Split", reply="confirm"), "fades") == {GM, SUE}
    assert ANN in get_readers(game.send_mail(GM, f"{whisper}/end\nThe lamps go out.", reply="round"), "lamps")


def test_whisper_does_not_show_the_address_of_a_retired_player():
    game = create_seated_game()
    game.send_mail(RAJ, "/whisper Sue, Ann\nShall we rob the bank?", reply="round")
    game.send_mail(GM, "/retire Sue", reply="round")
    assert get_readers(game.send_mail(SUE, "Without me.", reply="whisper"), "Without me") == {GM, SUE}
    mails = game.send_mail(ANN, "Tonight.", reply="whisper")
    assert get_readers(mails, "Tonight") == {GM, RAJ, ANN}
    assert not get_readers(mails, SUE)


def test_reason_beside_a_command_reaches_only_the_gm():
    game = create_seated_game()
    game.send_mail(GM, "/vote Which way: left, right", reply="round")
    for body in (
        "/wait my zebra is ill",
        "/vote left because zebras live there",
        "/away 3 days - zebra hunt",
    ):
        assert get_readers(game.send_mail(SUE, body, reply="round"), "zebra") - {SUE} == {GM}, body
    for sender, body in ((RAJ, "/leave my zebra is ill"), (ANN, "/retire Ann to breed zebras")):
        game.send_mail(sender, body, reply="round")
        assert get_readers(game.send_mail(sender, "Yes", reply="confirm"), "zebra") == {GM, sender}, body


def test_remark_beside_a_secret_vote_is_reported_as_not_sent():
    game = create_seated_game()
    game.send_mail(GM, "/vote secret Who hangs: Tom, Dick", reply="round")
    (receipt,) = game.send_mail(SUE, "Tom, because he saw my zebra", reply="notice")
    assert receipt.has_text('You vote "Tom"')
    assert receipt.has_text("sent to nobody")


def test_short_question_beside_a_premade_choice_reaches_the_gm():
    game = create_seated_game()
    game.send_mail(GM, f"/invite {BO}\n/premade\nName: Mara\nHP: 5", reply="welcome")
    mails = game.send_mail(BO, "Mara please! Does she ride?", reply="invitation")
    assert mails.find_one(to=BO, kind="welcome")
    assert GM in get_readers(mails, "Does she ride?")


def test_handover_transfers_private_handouts(attachments):
    game = create_seated_game()
    game.send_mail(GM, "/whisper Sue\n/handout The letter", reply="round", attach=attachments)
    game.send_mail(GM, f"/handover Sue {BO}", reply="round")
    assert get_readers(game.send_mail(BO, "/handouts", reply="round"), "The letter") == {BO}


def test_narration_that_opens_with_a_time_of_day_is_not_a_greeting():
    mails = create_game_under_review().send_mail(GM, "Morning comes.\nApprove", reply="draft")
    assert SUE in get_readers(mails, "Morning comes.")


def test_finish_warns_about_posts_that_are_not_approved():
    game = create_seated_game()
    assert not game.send_mail(GM, "/finish", reply="round").find_one().has_text("left out")
    game.send_mail(SUE, "I wave goodbye.", reply="round")
    assert game.send_mail(GM, "/finish", reply="round").find_one().has_text("posts are left out")


def test_a_gms_own_notes_in_a_sheet_do_not_reach_its_player():
    game = create_seated_game()
    mails = game.send_mail(GM, "/add zed@example.org\nName: Zed\nGM notes: he is the traitor", reply="round")
    assert mails.find_all(to="zed@example.org", kind="welcome")
    assert {mail.to for mail in mails.find_all(has="traitor")} <= {GM}


@pytest.mark.parametrize(
    ("text", "is_held"),
    [
        ("Secretly she pockets the cashbox, don't tell the others", True),
        ("I pocket the cashbox. I don't tell the others.", False),
        ("I whisper to Ann: the cashbox is under the bed", True),
        ("I whisper to Ann and point at the cashbox.", False),
    ],
)
def test_a_request_for_secrecy_holds_the_post(text, is_held):
    mails = create_seated_game().send_mail(SUE, text, reply="round")
    assert (RAJ not in get_readers(mails, "cashbox")) is is_held


def test_a_vetoed_post_stays_hidden_when_its_character_is_replaced():
    game = create_game_under_review()
    game.send_mail(GM, "/veto Sue: that was chat\n/kill Sue", reply="draft")
    game.send_mail(GM, "/retire Sue", reply="draft")
    mails = game.send_mail(GM, "Approve", reply="draft")
    assert mails.find_one(RAJ, "round")
    assert get_readers(mails, "I slip through") <= {GM}
