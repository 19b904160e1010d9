"""Mail that is wholly out of character, without an `OOC:` marker. The expected topics are model-labelled."""

import pytest

from pbem.game.parsing.cast import Cast
from pbem.game.parsing.table_talk import Topic, classify_table_talk
from tests.support import GM, RAJ, SUE, GameDriver, create_seated_game

CAST = Cast("Sue", ["Sue", "Raj"])


def start_game(**settings):
    game = GameDriver("freeform", **settings)
    game.send_mail(
        GM, f"/add {SUE}\nName: Sue\n/add {RAJ}\nName: Raj\n/scene\nThe gate is open.", reply="welcome"
    )
    return game


@pytest.mark.parametrize(
    ("text", "expected_topic"),
    [
        ("sorry everyone, work is crazy, I have to drop out", Topic.DEPARTURE),
        (
            "Guys I can't keep up with this. My roommate wants to take over Sue, he's gus@example.org",
            Topic.DEPARTURE,
        ),
        ("I'm going to have to bow out. It's been fun!", Topic.DEPARTURE),
        ("I'm away till Thursday, just have Sue follow Raj", Topic.ABSENCE),
        ("going camping, back on the 14th", Topic.ABSENCE),
        ("nothing from me this round", Topic.PASS),
        ("how many actions do I get again?", Topic.RULES_QUESTION),
        ("Sorry all, kid has the flu, will post tomorrow", Topic.REAL_WORLD),
    ],
)
def test_table_talk_is_classified(text, expected_topic):
    assert expected_topic in classify_table_talk(text, CAST).topics


@pytest.mark.parametrize(
    "text",
    [
        "sorry for the delay sue shoots the zombie",
        "Sorry for the delay. The door creaks open.",
        "work is crazy, so just a short one: attack the big guy",
        "brb, I'm shooting the dog",
        "Sorry guys, I'm out of ammo",
        "How do I get out of here?",
        "I have to drop out of the tree",
        "I have a go at the lock. do I roll?",
        "same as last time lol",
        '"How do I roll?"',
    ],
)
def test_story_is_not_table_talk(text):
    assert classify_table_talk(text, CAST) is None


def test_talk_is_not_a_post_until_confirmed():
    game = start_game()
    mails = game.send_mail(SUE, "work is crazy, I have to drop out", reply="round")
    assert mails.find_one(SUE, "receipt").has_text('"/leave"')
    game.advance_time("3m")
    assert game.get_mailbox(RAJ).find_one(kind="talk").has_text("drop out")
    assert game.state["posted"] == []
    game.send_mail(SUE, "Post", reply="receipt")
    assert game.state["posted"] == ["Sue"]


def test_talk_at_sealed_table_reaches_only_gm():
    game = start_game(table="sealed")
    mails = game.send_mail(SUE, "how do I roll?", reply="round") + game.advance_time("3m")
    assert {mail.to for mail in mails} == {SUE, GM}


def test_skip_request_passes():
    game = start_game()
    assert game.send_mail(SUE, "skip me this round", reply="round").find_one(SUE, "receipt").has_text("/pass")
    assert game.state["posted"] == ["Sue"]


def test_held_absence_notice_offers_away_command():
    game = start_game()
    command = "/away until Thursday 7 January"
    assert (
        game.send_mail(SUE, "I'm away till Thursday", reply="round")
        .find_one(SUE, "confirm")
        .has_text(command)
    )
    assert (
        game.send_mail(SUE, command, reply="confirm").find_one(GM, "notice").has_text("away until Thu 7 Jan")
    )


def test_reminder_has_scene_and_only_relevant_remark():
    game = start_game()
    game.send_mail(GM, "Raj, give me a roll", reply="round")
    mails = game.advance_time("2d")
    assert mails.find_one(RAJ, "reminder").has_text("The gate is open.", "give me a roll")
    assert mails.find_one(SUE, "reminder").has_text("The gate is open.")
    assert not mails.find_one(SUE, "reminder").has_text("give me a roll")


def test_action_in_reply_to_talk_can_be_added_to_the_post():
    game = create_seated_game()
    game.send_mail(SUE, "I wait.", reply="round")
    game.send_mail(GM, "OOC: you can redo your go", reply="round")
    game.send_mail(SUE, "ok then. Sue reloads.", reply="talk")
    assert game.send_mail(SUE, "Post", reply="receipt").find_one(to=RAJ, kind="post").has_text("reloads")


def test_talk_after_a_death_is_answered_with_the_way_to_a_new_character():
    game = create_seated_game()
    game.send_mail(GM, "/kill Sue", reply="round")
    mails = game.send_mail(SUE, "RIP me. That was great. Can I make a new guy?", reply="round")
    assert mails.find_one(SUE).has_text("/join")
