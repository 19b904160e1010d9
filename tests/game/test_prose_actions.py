"""Prose that is read as an action: the receipt's question, its answer, and the draft."""

import pytest

from tests.support import GM, GameDriver

JOE = "joe@example.org"
SETUP = f"""/add {JOE}
Name: Joe
Physical: 4
Mental: 2
Social: 3
HP: 8
Skills: Guns 6, Athletics 3, Jump 3, Golf 3
Gear: handgun, 12 bullets, golf club, 2 food
/add sally@example.org
Name: Sally
Physical: 5
Mental: 3
Social: 2
HP: 9
Skills: Baseball 6, Athletics 4, Hide 4
Gear: bat
"""
MONSTERS = "/monster Frank\n/monster Mummy\n"


def start_game(monsters=MONSTERS, scene="Frank, a giant in a top hat, comes in with a mummy."):
    game = GameDriver("house")
    game.send_mail(GM, f"{SETUP}{monsters}/scene\n{scene}", reply="welcome")
    return game


def send_post(game, text, reply="round"):
    return game.send_mail(JOE, text, reply=reply).find_one(to=JOE)


def close_round(game):
    return game.send_mail(GM, "/close", reply="round").find_one(kind="draft")


def has_joe_rolled(game):
    return game.state["results"]["Joe"]["totals"] != []


def test_a_clear_action_is_named_in_the_receipt_and_done_but_not_added_to_the_story():
    game = start_game()
    assert send_post(game, "I shoot the one in the top hat.").has_text("Attack Frank with handgun")
    assert close_round(game).has_text('read as "/attack Frank with handgun"', "Nothing needs a decision")
    round_mail = game.send_mail(GM, "Approve", reply="draft").find_one(to=JOE, kind="round")
    assert game.state["characters"]["Joe"]["bullets"] == 8
    assert "/attack" not in round_mail.text.partition("Or reply")[0]


def test_an_open_question_does_nothing_and_the_gm_can_answer_it():
    game = start_game()
    assert send_post(game, "I shoot Dracula.").has_text("not recognised", "2. /attack Mummy with handgun")
    draft = close_round(game)
    assert draft.has_text("To decide", "/act Joe /attack Mummy with handgun")
    assert not draft.has_text("Nothing needs a decision")
    assert not has_joe_rolled(game)
    mails = game.send_mail(GM, "/act Joe /attack Mummy with handgun", reply="draft")
    assert not mails.find_one(kind="draft").has_text("has not yet said")
    assert has_joe_rolled(game)


@pytest.mark.parametrize(
    "answer", ["2", "2.", "the second one", "Option 2, please", "the mummy", "/attack Mummy with handgun"]
)
def test_an_answer_picks_a_choice(answer):
    game = start_game()
    send_post(game, "I shoot Dracula.")
    assert send_post(game, answer, "receipt").has_text("Attack Mummy with handgun")
    assert close_round(game).has_text("Nothing needs a decision")
    assert has_joe_rolled(game)


def test_a_second_number_changes_the_answer_and_one_out_of_range_is_refused():
    game = start_game()
    send_post(game, "I shoot Dracula.")
    send_post(game, "2", "receipt")
    receipt = send_post(game, "1", "receipt")
    assert receipt.has_text("Attack Frank") and not receipt.has_text("Mummy")
    assert send_post(game, "7", "receipt").has_text("There is no choice 7")


def test_a_number_without_a_question_is_not_published():
    game = start_game()
    send_post(game, "I shoot Frank.")
    assert send_post(game, "1", "receipt").kind == "error"


@pytest.mark.parametrize(
    ("addition", "expected_action"),
    [
        ("My hands are shaking.", "Attack Frank"),
        ("Actually I run for the door.", "Flee"),
        ("I hold my fire.", "makes no attack"),
    ],
)
def test_a_later_mail_replaces_the_action_only_with_another_or_a_refusal(addition, expected_action):
    game = start_game()
    send_post(game, "I shoot Frank.")
    assert send_post(game, addition, "receipt").has_text(expected_action)


def test_a_post_without_an_action_draws_no_question():
    game = start_game()
    assert not send_post(game, '"Shoot it, Sally!" I stay where I am.').has_text("What does Joe do?")
    assert close_round(game).has_text("Nothing needs a decision")
    assert not has_joe_rolled(game)


def test_prose_from_before_a_fight_is_no_action_in_it():
    game = start_game(monsters="", scene="A quiet kitchen.")
    send_post(game, "I try to jump over the table.")
    game.send_mail(GM, MONSTERS, reply="round")
    assert close_round(game).has_text("before the fight began")
    assert not has_joe_rolled(game)


def test_an_immediate_command_runs_once_although_the_post_is_rewritten():
    game = start_game()
    assert send_post(game, "I toss Sally 4 bullets.").has_text("Sally gets 4 bullets")
    assert send_post(game, "/post\nGrinning, I toss Sally 4 bullets.", "receipt").has_text("done already")
    assert game.state["characters"]["Sally"]["bullets"] == 4


def test_a_conditional_standing_order_is_read():
    game = start_game()
    send_post(game, "/standing\nI shoot if anything comes close.")
    close_round(game)
    game.send_mail(GM, "Approve", reply="draft")
    assert game.state["characters"]["Joe"]["bullets"] == 8


def test_a_target_is_found_in_an_earlier_scene():
    game = start_game()
    send_post(game, "/pass")
    close_round(game)
    game.send_mail(GM, "They come closer.\nApprove", reply="draft", dice={})
    assert send_post(game, "I shoot the one in the top hat.").has_text("Attack Frank")


def test_a_round_mail_has_a_button_for_each_enemy_with_room_to_write():
    round_mail = start_game().get_mailbox(JOE).find_one(kind="round")
    assert round_mail.has_text('"/attack Frank with handgun"', '"/attack Mummy with handgun"')
    assert "Mummy%20with%20handgun%0D%0A%0D%0A" in round_mail.html


@pytest.mark.parametrize(
    "answer",
    ["I choose: they run away and drop their stuff", "They run away and they drop their stuff.", "3 and 4"],
)
def test_an_open_choice_is_answered_in_prose(answer):
    game = GameDriver("outcast")
    moves = "Scary huh, Haunted by the past, One tough bastard"
    sheet = f"Name: Joe\nStats: 2\nMoves: {moves}\nGear: shotgun, motorcycle"
    game.send_mail(
        GM, f"/add {JOE}\n{sheet}\n/enemy Looter health 6 harm 1\n/scene\nA looter.", reply="welcome"
    )
    game.send_mail(JOE, "I stare the looter down.", reply="round", dice={"Joe": {"move": [6, 6]}})
    close_round(game)
    game.send_mail(GM, "Approve", reply="draft")
    assert send_post(game, answer).has_text("they run away and they drop their stuff.", "/choose 3, 4")
