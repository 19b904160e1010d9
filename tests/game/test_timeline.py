"""A round's story is its in-character mail, in the order in which it was written."""

import pytest

from tests.support import ANN, GM, RAJ, SUE, create_fight, create_game_under_review, create_seated_game


def assert_in_order(text, *phrases):
    positions = [text.index(phrase) for phrase in phrases]
    assert positions == sorted(positions), text


def publish_round(game, narration=""):
    """Close and approve the round. Return the draft and Ann's next round mail."""
    draft = game.send_mail(GM, "/close", reply="round").find_one(kind="draft")
    return draft, game.send_mail(GM, f"Approve\n\n{narration}", reply="draft").find_one(to=ANN, kind="round")


def test_a_conversation_is_published_in_the_order_in_which_it_was_written():
    game = create_seated_game()
    game.send_mail(SUE, '"Where is the key?" [[d1+1]]', reply="round")
    game.send_mail(GM, '/as The guard\n"My sister has it."', reply="post")
    game.send_mail(RAJ, '"He is lying," I say.', reply="post", back=1)
    game.send_mail(SUE, '"Take us to her."\n\nI wait. [[d1+2]]', reply="post")
    assert game.state["posted"] == ["Sue", "Raj"]
    for mail in publish_round(game):
        assert_in_order(mail.text, "Where is", "= 2]", "The guard", "My sister", "lying", "Take us", "= 3]")


def test_an_answer_in_a_fight_is_story_but_not_an_action():
    game = create_fight()
    game.send_mail(SUE, "I shout a warning.", reply="round")
    mails = game.send_mail(RAJ, '"I see it!"', reply="post")
    assert mails.find_one(to=RAJ).has_text("not your action")
    assert game.state["posted"] == ["Sue"]
    assert_in_order(publish_round(game)[1].text, "a warning", "I see it")


@pytest.mark.parametrize(
    "body",
    [
        "I knock.\n\nOOC: away on Friday",
        "I knock. (OOC: away on Friday)",
        "[ooc: away on Friday]\nI knock.",
        "OOC - away on Friday\nIC: I knock.",
        "I knock.\n/ooc away on Friday",
    ],
)
def test_talk_reaches_the_table_and_stays_out_of_the_story(body):
    game = create_seated_game()
    assert game.send_mail(SUE, body, reply="round").find_one(to=ANN, kind="talk").has_text("away on Friday")
    for mail in publish_round(game):
        assert mail.has_text("I knock.")
        assert not mail.has_text("Friday")


def test_talk_alone_is_not_a_post():
    game = create_seated_game()
    game.send_mail(SUE, "OOC: is the gate locked?", reply="round")
    assert game.state["posted"] == []


def test_a_gms_talk_beside_an_approval_is_not_narration():
    game = create_game_under_review()
    mails = game.send_mail(GM, "Approve\n\nRain falls.\n\nOOC: I'm not here next week", reply="draft")
    assert mails.find_one(to=ANN, kind="talk").has_text("next week")
    assert not mails.find_one(to=ANN, kind="round").has_text("next week")


def test_a_post_during_review_revises_the_draft_only_if_it_changes_a_result():
    game = create_game_under_review()
    mails = game.send_mail(SUE, "I look back.", reply="round")
    assert mails.find_one(to=GM, has="I look back.").kind == "post"
    assert (
        game.send_mail(RAJ, "I follow her.", reply="round").find_one(kind="draft").has_text("I follow her.")
    )
    assert not game.send_mail(SUE, "I wave.", reply="round").find_all(kind="draft")
    mail = game.send_mail(GM, "Approve", reply="draft").find_one(to=ANN)
    assert_in_order(mail.text, "I slip through", "I look back", "I follow her", "I wave")


def test_a_sealed_tables_gm_reads_a_post_that_joins_the_draft():
    game = create_game_under_review(table="sealed")
    assert {mail.to for mail in game.send_mail(SUE, "I look back.", reply="round")} == {SUE, GM}


@pytest.mark.parametrize("body", ["/post I stay.", "/withdraw"])
def test_replaced_text_leaves_the_story(body):
    game = create_seated_game()
    game.send_mail(SUE, "I leap.", reply="round")
    game.send_mail(RAJ, "I gasp.", reply="round")
    game.send_mail(SUE, "I fall.", reply="round")
    game.send_mail(SUE, body, reply="round")
    mail = publish_round(game)[1]
    assert mail.has_text("I gasp.")
    assert "I leap" not in mail.text and "I fall" not in mail.text


def test_speech_in_a_reply_to_the_draft_opens_the_next_round():
    game = create_game_under_review()
    body = 'The inn is warm.\n/as Old Nan: "Shut that door."\n/end\nShe spits.\n\nApprove'
    mail = game.send_mail(GM, body, reply="draft").find_one(to=ANN)
    assert_in_order(mail.text, "The inn is warm", "== Old Nan", "Shut that door", "She spits")


def test_an_edit_corrects_a_published_round_and_mails_nobody_else():
    game = create_seated_game()
    game.send_mail(SUE, "I open teh\ndoor.", reply="round")
    publish_round(game)
    assert game.send_mail(SUE, '/edit "teh door" "the door"', reply="round").find_one().to == SUE
    assert (
        game.send_mail(GM, "/edit 1 “gate is open” “gate is ajar”", reply="round").find_one().has_text("ajar")
    )
    assert game.send_mail(ANN, "/resend", reply="round").find_one().has_text("I open the door.")


@pytest.mark.parametrize(
    ("sender", "command", "expected_error"),
    [
        (RAJ, '/edit "slip" "trip"', "No text of yours"),
        (SUE, '/edit "gate is open" "gate is mine"', "No text of yours"),
        (SUE, '/edit "Stealth" "99"', "cannot add or change a roll"),
        (SUE, "/edit slip trip", "quotation marks"),
        (GM, '/edit 7 "slip" "trip"', "round 7"),
    ],
)
def test_an_invalid_edit_is_refused(sender, command, expected_error):
    error = create_game_under_review().send_mail(sender, command, reply="round").find_one()
    assert (error.kind, error.has_text(expected_error)) == ("error", True)


def test_narration_that_an_edit_empties_leaves_no_heading():
    game = create_seated_game()
    game.send_mail(GM, "A stray line falls.", reply="round")
    game.send_mail(SUE, "I wait.", reply="round")
    assert game.send_mail(GM, '/edit "A stray line falls." ""', reply="round").find_one().has_text("removed")
    game.send_mail(GM, "/close", reply="round")
    assert "== GM" not in game.send_mail(GM, "Approve", reply="draft").find_one(RAJ, "round").text
