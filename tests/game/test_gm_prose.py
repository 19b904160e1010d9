"""A GM who writes prose in place of commands, or beside them."""

import pytest

from pbem.game.parsing.answers.applications import has_acceptance
from pbem.game.parsing.answers.remarks import is_table_talk
from pbem.game.parsing.answers.requests import find_requests
from pbem.game.parsing.cast import Cast
from tests.support import GM, SUE, create_game_under_review, create_seated_game

CAST = Cast("GM", ["Sue", "Raj", "Ann"])


@pytest.mark.parametrize(
    ("text", "expected_rule"),
    [
        ("Let's not wait for Raj.", "close"),
        ("Raj is slow, so can we close this round early?", "close"),
        ("Give Raj a couple more days", "extend"),
        ("Ann is leaving and gus@example.org takes over", "handover"),
        ("My friend wants to join, she is fay@example.org", "invite"),
        ("Gus is going to take over Ann", "handover"),
        ("Who hasn't posted?", "status"),
        ("Mark Ann as dead", "death"),
        ("Please add five zombies", "enemies"),
        ("Sue takes over from Raj at the oars.", None),
        ("Hand Sue over to the guards.", None),
        ('"Kill Sue!" The walls close around you.', None),
        ("Give them two more days, the captain says.", None),
    ],
)
def test_request_is_recognized(text, expected_rule):
    rule_names = [request.rule_name for request in find_requests(text, CAST) if not request.is_mention]
    assert rule_names == ([expected_rule] if expected_rule else [])


@pytest.mark.parametrize(
    ("text", "is_expected"),
    [
        ("Sorry for the delay, busy week.", True),
        ("I'm going to be away till Monday", True),
        ("No worries Ann, thanks for playing!", True),
        ('"No worries," the guard says.', False),
        ("The door gives way. Sorry for the delay.", False),
    ],
)
def test_table_talk_is_recognized(text, is_expected):
    assert is_table_talk(text, CAST) is is_expected


@pytest.mark.parametrize(
    ("text", "is_expected"),
    [
        ("Ha, of course you can be Marge", True),
        ("Glad to have you!", True),
        ("You can be Marge if you drop the gun", False),
        ("You can be anyone", False),
    ],
)
def test_acceptance_is_recognized(text, is_expected):
    assert has_acceptance(text, CAST, "Marge") is is_expected


@pytest.mark.parametrize(
    "text", ["Bob needs more time\n/set pace 2d", "Tom's sister steps in\n/handover Ann gus@example.org"]
)
def test_remark_beside_an_administrative_command_is_not_story(text):
    game = create_seated_game()
    mails = game.send_mail(GM, text, reply="round")
    remark = text.splitlines()[0]
    assert [(mail.to, mail.kind) for mail in mails if mail.has_text(remark)] == [(GM, "receipt")]


def test_exact_request_runs_its_command():
    game = create_seated_game()
    game.send_mail(GM, "Please close the round", reply="round")
    assert game.state["phase"] == "review"


@pytest.mark.parametrize(("answer", "expected_phase"), [("Yes", "review"), ("Post", "collecting")])
def test_request_is_held_until_the_gm_answers(answer, expected_phase):
    game = create_seated_game()
    error = game.send_mail(GM, "The door creaks. Let's not wait for Raj.", reply="round").find_one()
    assert error.kind == "error" and error.has_text('"/close"')
    mails = game.send_mail(GM, answer, reply="error")
    assert game.state["phase"] == expected_phase
    assert any(mail.has_text("The door creaks.") for mail in mails)


def test_incomplete_request_is_completed_by_an_address():
    game = create_seated_game()
    game.send_mail(GM, "Gus is going to take over Ann.", reply="round")
    assert game.send_mail(GM, "Yes", reply="error").find_one().has_text("/handover Ann ADDRESS")
    mails = game.send_mail(GM, "gus@example.org", reply="error")
    assert mails.find_one(to=GM).has_text("played by gus@example.org")


def test_stale_answer_is_applied_only_after_confirmation():
    game = create_game_under_review()
    mails = game.send_mail(GM, "The wind rises.\n/close", reply="round")
    assert mails.find_one().has_text("has closed already")
    game.send_mail(GM, "Good to go\n\nThe horn sounds.", reply="draft", back=1)
    assert game.state["phase"] == "review"
    assert (
        game.send_mail(GM, "Yes", reply="draft")
        .find_one(to=SUE)
        .has_text("The wind rises.", "The horn sounds.")
    )


def test_remark_to_a_player_beside_an_approval_is_table_talk():
    game = create_game_under_review()
    mails = game.send_mail(GM, "Approve\n\nThe wolf howls.\n\nAnn, you get 2 actions btw", reply="draft")
    assert [mail.kind for mail in mails if mail.to == SUE and mail.has_text("2 actions")] == ["talk"]
    assert game.state["round"] == 2


def test_bare_refusal_of_a_receipt_is_not_a_note():
    game = create_seated_game()
    game.send_mail(GM, "/resume", reply="round")
    assert game.send_mail(GM, "No", reply="receipt").find_one().has_text("Nothing was done")
