"""Mail in which people mix story, talk and requests, and corrections in their own words."""

import pytest

from pbem.game.parsing.answers.remarks import is_table_talk
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.post_corrections import find_replacement
from tests.support import GM, GameDriver

ANNA = "anna@example.org"
BEN = "ben@example.org"
CAST = Cast("GM", ["Rosa", "Duke"], player_names=[("anna", "Rosa"), ("ben", "Duke")])
SHEET = "Species: Living\nBody: 2\nMuscle: 3\nSynapse: 2\nWeapon: shotgun (Heavy Ranged)\nDefects: Addiction"


def start_fight():
    game = GameDriver("xombie")
    body = f"/add {ANNA}\nName: Rosa\n{SHEET}\n/add {BEN}\nName: Duke\n{SHEET}\n/scene\nRain.\n"
    game.send_mail(GM, f"{body}/horde Shamblers points 100 threat 1", reply="welcome")
    return game


def start_review():
    game = start_fight()
    game.send_mail(GM, "/close", reply="round")
    return game


@pytest.mark.parametrize(
    ("text", "is_expected"),
    [
        ("Ben, no idea how xp works honestly, I'll look it up", True),
        ("Does Friday suit everyone for the next deadline? I don't mind", True),
        ("I owe you all a map, it's coming this weekend", True),
        ("Everyone in the square has stopped to look at you.", False),
        ("The ferryman thanks you and pockets the coin.", False),
        ('"Sorry for the delay, everyone," says the pilot.', False),
        ("La porte s'ouvre lentement, et personne ne bouge.", False),
    ],
)
def test_talk_is_distinguished_from_story(text, is_expected):
    assert is_table_talk(text, CAST) is is_expected


@pytest.mark.parametrize(
    ("text", "expected_phase"),
    [
        ("That's everyone, close the round please", "review"),
        ("Not waiting for Ben, he's on holiday. Close the round", "review"),
        ("Close the round, but only once Ben has posted", "collecting"),
        ("Close the round, on Friday", "collecting"),
        ("Close, too close.", "collecting"),
    ],
)
def test_request_is_run_with_a_reason_but_not_with_a_condition(text, expected_phase):
    game = start_fight()
    game.send_mail(GM, text, reply="round")
    assert game.state["phase"] == expected_phase


@pytest.mark.parametrize(
    ("text", "expected_replacement"),
    [
        ("wait, scratch that, I hide", "I hide"),
        ("scrap that", ""),
        ("On second thought, I also grab the lamp.", None),
        ("Forget it ever happened, says Rosa.", None),
        ('"Scratch that," she says.', None),
    ],
)
def test_retraction_is_found(text, expected_replacement):
    assert find_replacement(text) == expected_replacement


def test_player_name_that_two_players_share_names_nobody():
    assert not Cast(
        "GM", ["Rosa", "Duke"], player_names=[("Chris A", "Rosa"), ("Chris B", "Duke")]
    ).player_names


def test_chat_beside_an_approval_is_talk_and_the_story_is_whole():
    game = start_review()
    story = "You leave the stranger a can of peaches, and he thanks you."
    body = f"Approve\n\n{story} Sorry Ben!\n\nI'm camping all weekend, so you won't hear much from me."
    mails = game.send_mail(GM, body, reply="draft")
    assert mails.find_one(BEN, "talk").has_text("camping", "Sorry Ben")
    assert mails.find_one(BEN, "round").has_text(story)
    assert not mails.find_all(BEN, "round", "camping")


@pytest.mark.parametrize(
    "body",
    [
        "Results are ok. The narration is not ready to send, I'll finish at lunch",
        "Approve\n\nActually Ben just texted, he will post tonight so lets give him a chance.",
        "Approve\n\nHang on everyone, Ben is still writing.",
    ],
)
def test_chat_that_may_be_a_reason_to_wait_holds_an_approval(body):
    game = start_review()
    game.send_mail(GM, body, reply="draft")
    assert game.state["phase"] == "review"


def test_check_beside_an_approval_is_rolled_in_the_next_round():
    game = start_review()
    mails = game.send_mail(GM, "/check Rosa Body DC 7 to keep her footing\nApprove", reply="draft")
    assert not mails.find_all(has="a Body check")
    assert mails.find_one(ANNA, "notice", "to keep her footing")
    assert game.send_mail(GM, "/close", reply="round").find_one(GM, "draft", "a Body check")


def test_another_command_on_the_same_subject_corrects_a_held_line():
    game = start_review()
    game.send_mail(GM, "Approve\nThe bell falls.\n/slay Shamblers", reply="draft")
    game.send_mail(GM, "/adjust Rosa body -1", reply="error")
    assert game.state["phase"] == "review"
    game = start_review()
    game.send_mail(GM, "Approve\nThe bell falls.\n/slay Shamblers", reply="draft")
    assert game.send_mail(GM, "/adjust Shamblers points 0", reply="error").find_one(
        BEN, "round", "bell falls"
    )


def test_player_retracts_a_post_in_prose():
    game = start_fight()
    game.send_mail(ANNA, "1. I shoot them\n2. I shoot again", reply="round")
    game.send_mail(ANNA, "scratch that, I hide behind the counter", reply="receipt")
    draft = game.send_mail(GM, "/close", reply="round").find_one(GM, "draft", "I hide")
    assert not draft.has_text("I shoot")


def test_last_paragraph_of_a_post_can_be_talk():
    game = start_fight()
    mails = game.send_mail(BEN, "Duke fires.\n\nwork is crazy, I have to drop out", reply="round")
    assert mails.find_one(GM, "notice", "/handover Duke")
    assert not game.send_mail(GM, "/close", reply="round").find_all(GM, "draft", "drop out")


def test_request_to_tell_one_player_privately_is_a_whisper():
    body = "The gate opens.\n\nTell Rosa privately that the guard is blind."
    mails = start_fight().send_mail(GM, body, reply="round")
    assert {mail.to for mail in mails.find_all(has="is blind")} == {ANNA, GM}
    assert mails.find_one(BEN, has="The gate opens")


def test_mail_that_is_resent_with_a_whisper_keeps_its_audience():
    game = start_review()
    game.send_mail(GM, "The gate opens.\n\nOnly tell Rosa: the guard is blind.\n\nApprove", reply="draft")
    mails = game.send_mail(
        GM, "The gate opens.\n\n/whisper Rosa\nThe guard is blind.\n\nApprove", reply="confirm"
    )
    assert mails.find_one(BEN, "round", "The gate opens")
    assert not mails.find_all(BEN, has="blind")


def test_exact_requests_beside_story_are_run():
    game = start_review()
    body = "Approve, and give them two more days.\n\nThe gate opens.\n\nHand Duke over to fay@example.org"
    mails = game.send_mail(GM, body, reply="draft")
    assert mails.find_one(ANNA, "round", "The gate opens")
    assert mails.find_one(ANNA, "notice", "by 2 days")
    assert mails.find_one("fay@example.org", "welcome")


def test_narration_is_replaced_in_prose():
    game = start_review()
    game.send_mail(GM, "The gate opens, and you file through.", reply="draft")
    body = "Scrap my earlier narration. Use this instead:\n\nThe gate stays shut. Nobody speaks."
    game.send_mail(GM, body, reply="draft")
    mail = game.send_mail(GM, "Approve", reply="draft").find_one(BEN, "round", "stays shut. Nobody speaks")
    assert not mail.has_text("opens")
    assert not mail.has_text("instead")


def test_handover_takes_a_players_name_and_loses_no_words():
    body = "Thanks for playing Ben!\n/handover Ben fay@example.org she is my sister, be kind"
    mails = start_fight().send_mail(GM, body, reply="round")
    assert mails.find_one(BEN, "notice", "Thanks for playing")
    assert mails.find_one("fay@example.org", "welcome", "Duke")
    assert [mail.to for mail in mails.find_all(has="be kind")] == [GM]


@pytest.mark.parametrize("is_in_review", [False, True])
def test_retired_characters_post_stays_in_the_story(is_in_review):
    game = start_fight()
    game.send_mail(BEN, "Duke tips his hat.", reply="round")
    for command in ["/close", "/retire Duke"] if is_in_review else ["/retire Duke", "/close"]:
        game.send_mail(GM, command, reply="round")
    assert (
        game.send_mail(GM, "Approve", reply="draft").find_one(ANNA, "round").text.count("tips his hat") == 1
    )


def test_deadline_moves_to_a_date():
    game = start_fight()
    assert game.send_mail(GM, "Can we push the deadline to Sunday?", reply="round").find_one(
        has="until Sunday"
    )
    assert game.send_mail(GM, "Yes", reply="error").find_one(BEN, has="Sun 10 Jan, 23:59")
    assert game.send_mail(GM, "/extend until tomorrow", reply="round").find_one(
        GM, "error", "later than that"
    )


def test_signature_is_not_part_of_a_sheet():
    game = start_fight()
    game.send_mail(GM, "/invite fay@example.org", reply="round")
    body = f"Name: Kit\n{SHEET}\nBio: a courier\n\nFay Ives | Senior Analyst"
    game.send_mail("fay@example.org", body, reply="invitation")
    mails = game.send_mail(GM, "Approve", reply="application")
    assert not mails.find_one(kind="welcome", has="a courier").has_text("Analyst")


def test_missing_argument_is_supplied_by_a_bare_value():
    game = start_fight()
    game.send_mail(GM, "/award Rosa 9 xp", reply="round")
    game.send_mail(ANNA, "Rosa fires.\n/spend", reply="round")
    assert game.send_mail(ANNA, "muscle please", reply="error").find_one(BEN, has="Rosa fires")
    assert game.state["characters"]["Rosa"]["muscle"] == 4


def test_call_for_a_roll_in_prose_names_its_command():
    mails = start_fight().send_mail(GM, "Everyone make a Synapse check, DC 7", reply="round")
    assert mails.find_one(GM, "receipt", "/check all Synapse DC 7")


def test_ruling_below_a_yes_is_published_with_the_round():
    game = start_review()
    assert game.send_mail(GM, "Rosa loses 1 Body in the fall.\n\nApprove", reply="draft").find_one(
        GM, "confirm"
    )
    mails = game.send_mail(GM, "Yes\n/adjust Rosa body -1", reply="confirm")
    assert mails.find_one(BEN, "round", "Rosa: Body 1 of 2")


def test_dispute_of_a_published_result_is_not_narration():
    body = "Hang on, Rosa shouldn't have been hurt. Give Rosa her Body back."
    assert [(mail.to, mail.kind) for mail in start_fight().send_mail(GM, body, reply="round")] == [
        (GM, "error")
    ]


def test_yes_runs_the_command_that_a_receipt_names():
    game = start_fight()
    game.send_mail(GM, "The beam comes down. Duke is dead.", reply="round")
    assert game.send_mail(GM, "yes that", reply="receipt").find_one(ANNA, has="Duke is dead")


def test_held_narration_survives_a_request_for_help():
    game = start_review()
    game.send_mail(GM, "Approve, but only if Rosa agrees.\n\nThe barn door bursts open.", reply="draft")
    game.send_mail(GM, "/help", reply="error")
    assert game.send_mail(GM, "ok\n/approve", reply="help").find_one(BEN, "round", "barn door")


def test_ruling_in_a_reply_to_a_round_is_offered_as_its_command():
    game = start_fight()
    game.send_mail(GM, "Set Rosa's Muscle to 4 please", reply="round")
    game.send_mail(GM, "Yes", reply="error")
    assert game.state["characters"]["Rosa"]["muscle"] == 4


def test_command_below_a_short_answer_replaces_a_request():
    game = start_fight()
    game.send_mail(GM, "Set Rosa's Muscle to 4 please", reply="round")
    game.send_mail(GM, "no not that!\n/adjust Rosa muscle 5", reply="error")
    assert game.state["characters"]["Rosa"]["muscle"] == 5


def test_answer_to_a_post_is_not_an_invitations_pitch():
    game = start_fight()
    game.send_mail(ANNA, "Rosa tries the door.", reply="round")
    mails = game.send_mail(GM, "The door is locked.\n\nPlease invite fay@example.org", reply="post")
    assert mails.find_one(ANNA, has="is locked")
    assert not mails.find_one("fay@example.org").has_text("is locked")


@pytest.mark.parametrize(
    "body",
    [
        "What happens if I reply approve, does it go to everybody?",
        "I'm camping all weekend, so don't expect much from me.",
    ],
)
def test_chat_in_an_answer_that_does_not_approve_reaches_only_the_gm(body):
    assert {mail.to for mail in start_review().send_mail(GM, body, reply="draft")} == {GM}


def test_remark_about_a_player_beside_an_approval_is_not_sent():
    body = "Approve\n\nThe lights go out.\n\nI need to remember to kill off Ben's character next session."
    mails = start_review().send_mail(GM, body, reply="draft")
    assert {mail.to for mail in mails.find_all(has="kill off")} == {GM}


@pytest.mark.parametrize(
    "body",
    [
        "Hand Duke to kit@example.org. Just kidding!",
        "If Ben has not posted by Friday:\n\nclose the round",
        "Close the round. Oops, ignore that.",
        "Invite kit@example.org\n\nKit will replace Duke, who dies when the mayor turns traitor.",
    ],
)
def test_request_with_a_reservation_or_a_possible_secret_is_not_run(body):
    mails = start_fight().send_mail(GM, body, reply="round")
    assert [(mail.to, mail.kind) for mail in mails] == [(GM, "error")]


def test_refusal_above_a_command_does_not_release_a_held_approval():
    game = start_review()
    game.send_mail(GM, "Approve\n\nThe lights go out.\n\nCan you give them a bit more time?", reply="draft")
    game.send_mail(GM, "No\n/extend 2d", reply="error")
    assert game.state["round"] == 1


def test_approving_word_inside_a_whisper_is_whispered():
    game = start_review()
    mails = game.send_mail(GM, "/whisper Rosa\nThe stamp reads\nAPPROVED\nIt is forged.", reply="draft")
    assert mails.find_one(ANNA, "whisper", "APPROVED")
    assert game.state["phase"] == "review"


def test_retired_characters_post_stays_sealed():
    game = start_fight()
    game.send_mail(GM, "/set table sealed", reply="round")
    game.send_mail(BEN, "Duke hides the zebra key.", reply="round")
    game.send_mail(GM, "/retire Duke", reply="round")
    assert not game.send_mail(ANNA, "/recap", reply="round").find_one(ANNA).has_text("zebra")


@pytest.mark.parametrize("name", ["Du", "Ben"])
def test_abbreviation_or_players_name_selects_the_characters_group(name):
    game = start_review()
    game.send_mail(GM, "Approve\n/split cellar: Duke", reply="draft")
    mails = game.send_mail(GM, f"/group main\n/act {name}\nDuke finds the zebra.", reply="round")
    assert {mail.to for mail in mails.find_all(has="zebra")} == {GM, BEN}


def test_story_with_a_title_or_a_bracketed_remark_is_published_whole():
    story = "The verger swats Duke off the roof (sorry Ben). The choir start on Abide With Me and close in."
    assert start_review().send_mail(GM, f"{story}\n\nApprove", reply="draft").find_one(BEN, "round", story)
