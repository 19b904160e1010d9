"""A player's answers in prose: to a numbered question, to an open choice and to the offer of an injury."""

import pytest

from tests.rulesets.outcast.driver import BORYS, HANNA, TAMARA, OutcastDriver, get_address

DOUBTFUL_POST = "Hanna zips her jacket up and tries to look calm in the queue."
SPADE_POST = "I'll take a melee weapon, a spade, the 2 harm one.\nBorys swings it at the nearest shambler"


def send_answer(game, name, post, answer):
    """Return the receipt for `answer`, after asserting that it is relayed neither as story nor as a pass."""
    game.send_player_mail(name, post)
    mails = game.send_mail(get_address(name), answer, reply="receipt")
    relayed_mails = mails.find_all(to=get_address("Tamara"))
    assert not any(mail.has_text(answer) or mail.has_text("passes") for mail in relayed_mails)
    return mails.find_one(to=get_address(name))


def start_game_with_find(*gm_commands):
    borys = BORYS | {"Moves": "Not a talker, Street honor, That might come in handy"}
    game = OutcastDriver(*gm_commands, sheets=(HANNA, borys, TAMARA))
    game.play_move("Borys", "scavenge", [6, 6])
    return game


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        ("none of those, with the spade!", "on Shambler 1 with spade (2 harm)"),
        ("neither, the spade", "on Shambler 1 with spade (2 harm)"),
        ("none of them, with the hatstand", "Reply with a number"),
        ("none of those, he wrestles with his conscience", 'reply "Post"'),
        ("none of those", "Your post stands as it is"),
    ],
)
def test_rejecting_the_choices_is_not_a_pass(answer, expected_text):
    game = start_game_with_find("/enemy Shambler x2")
    assert send_answer(game, "Borys", SPADE_POST, answer).has_text(expected_text)


@pytest.mark.parametrize(
    "answer",
    ["no, no roll, just the speech", "no", "Nothing", "just flavour, thanks", "I don't want to roll"],
)
def test_declining_closes_the_question(answer):
    game = OutcastDriver("/harm Borys 3")
    assert send_answer(game, "Hanna", DOUBTFUL_POST, answer).has_text("Your post stands as it is")
    assert not game.close_round().has_text("has not yet said")


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        ("keep your cool", "1. Keep your cool"),
        ("neither, I'd like to roll keep my cool please", "1. Keep your cool"),
        ("no, manipulate", "1. Manipulate"),
        ("gain trust", '"/move Gain Trust Tamara"'),
        ("wait in line", 'If that was story, reply "Post"'),
        ("nah, she is only bored", 'If that was story, reply "Post"'),
    ],
)
def test_an_answer_outside_the_choices_is_not_story(answer, expected_text):
    game = OutcastDriver("/harm Borys 3")
    assert send_answer(game, "Hanna", DOUBTFUL_POST, answer).has_text(expected_text)


def test_description_is_story_while_a_question_is_open():
    game = OutcastDriver("/harm Borys 3")
    game.send_player_mail("Hanna", DOUBTFUL_POST)
    mails = game.send_mail(get_address("Hanna"), "She rolls her eyes.", reply="receipt")
    assert mails.find_one(to=get_address("Tamara")).has_text("She rolls her eyes.")


@pytest.mark.parametrize(
    ("post", "answer"),
    [
        ("Hanna bandages the wound.", "herself"),
        ("Hanna bandages the wound.", "me"),
        ("Hanna bandages Borys.", "no, I meant myself"),
    ],
)
def test_a_reflexive_pronoun_selects_the_writer(post, answer):
    game = OutcastDriver("/harm Borys 3", "/harm Hanna 3", "/enemy Mr Pugh")
    assert send_answer(game, "Hanna", post, answer).has_text("Treat a wound (+Bright) on Hanna")


def test_a_move_order_accepts_a_reflexive_pronoun():
    receipt = OutcastDriver().send_player_mail("Hanna", "/move treat herself").find_one(kind="receipt")
    assert receipt.has_text("on Hanna", "Hanna has no Harm to heal")


@pytest.mark.parametrize(
    ("post", "harm"),
    [
        ("Borys packs up the first aid kit and nods to Hanna.", 0),
        ("I bandage Hanna.", 0),
        ("I bandage Hanna.", 3),
    ],
)
def test_prose_does_not_treat_an_unhurt_survivor(post, harm):
    game = OutcastDriver(f"/harm Tamara {harm}")
    game.send_player_mail("Borys", post)
    assert not game.close_round().has_text("Borys rolls")


@pytest.mark.parametrize(
    ("post", "is_selected"),
    [
        ("back up and drop their stuff.\n\nHanna stays by the pumps.", True),
        ("1 and 4. Hanna stays by the pumps.", True),
        ("Make them back up and drop their stuff!", True),
        ('"Back up!" Hanna says.', False),
        ("We stop and back up.", False),
    ],
)
def test_a_sentence_of_options_answers_a_choice(post, is_selected):
    game = OutcastDriver()
    game.play_move("Hanna", "scary huh", [6, 6])
    game.send_player_mail("Hanna", post)
    draft = game.close_round()
    assert (
        draft.has_text("they back up and they drop their stuff" if is_selected else "chooses") is is_selected
    )


@pytest.mark.parametrize(
    ("post", "expected_gear"),
    [
        ("a tool - bolt cutters. Borys starts the engine", "bolt cutters (Advantage)"),
        ("I'll take a melee weapon, a spade, the 1 harm one.", "spade (1 harm, Messy)"),
        ("ranged weapon (close): flare gun", "flare gun (2 harm, Close, Unreliable)"),
    ],
)
def test_a_find_keeps_its_name_and_variant(post, expected_gear):
    game = start_game_with_find()
    game.send_player_mail("Borys", post)
    game.publish_round()
    assert game.send_player_mail("Borys", "/status").find_one().has_text(expected_gear)


@pytest.mark.parametrize(
    ("post", "expected_harm"),
    [
        ("I'll take the injury, disenchanted, she was never nice anyway.", 0),
        ("Shocked please. Hanna sits down.", 0),
        ("I won't take the injury, shocked or not.", 2),
        ("Can I take the injury, shocked?", 2),
        ("Hanna is shocked, and takes the broken bottle.", 2),
    ],
)
def test_prose_trades_harm_for_an_injury(post, expected_harm):
    game = OutcastDriver("/harm Hanna 2 ap")
    game.send_player_mail("Hanna", post)
    game.publish_round()
    assert game["Hanna"]["harm"] == expected_harm


def test_an_unnamed_injury_is_asked_about():
    game = OutcastDriver("/harm Hanna 2 ap")
    mails = game.send_player_mail("Hanna", "I'll take the injury.")
    assert mails.find_one(kind="receipt").has_text("send /injury with Shocked")
