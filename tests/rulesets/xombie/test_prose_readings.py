"""Prose and commands whose effect must match the receipt, the draft and the round mail."""

import pytest

from tests.rulesets.xombie.driver import HORDE_COMMAND, LOSING_DICE, XombieDriver, build_sheet
from tests.support import GM, SUE

TWO_ENEMY_SCENE = "/named Punch body 4 threat 1\n/horde Gulls points 50 threat 1"


def start_game(scene=HORDE_COMMAND, setup="", **overrides):
    sheet = build_sheet(**({"weapon": "shotgun (Heavy Ranged)"} | overrides))
    return XombieDriver(sheet, scene=scene, setup=setup)


def get_receipt(game, text, reply="round"):
    return game.send_mail(SUE, text, reply=reply).find_one(to=SUE)


@pytest.mark.parametrize(
    ("request_text", "expected_muscle", "expected_text"),
    [
        ("Also I'd like to spend my 4 XP on Muscle please.", 3, "Muscle is now 3"),
        ("Can I put my XP into Muscle?", 2, "/spend muscle"),
        ("I'd like to spend my XP on Muscle, but not yet.", 2, 'To spend it, reply "/spend muscle"'),
    ],
)
def test_a_purchase_in_a_post_is_executed_or_answered(request_text, expected_muscle, expected_text):
    game = start_game(setup="/adjust Sue xp 4")
    receipt = get_receipt(game, f"1. Sue shoots one again. 2. Sue stamps on the puppet.\n\n{request_text}")
    assert receipt.has_text(expected_text)
    assert game["Sue"]["muscle"] == expected_muscle


@pytest.mark.parametrize(
    "command",
    [
        "/adjust Sue weapon fire axe (Heavy Melee)",
        "/adjust Sue Weapon: fire axe (Heavy Melee)",
        "/add Sue\nWeapon: shotgun (Heavy Ranged), fire axe (Heavy Melee)",
    ],
)
def test_an_error_offers_the_command_that_gives_a_weapon(command):
    game = start_game()
    expected_command = "/adjust Sue +fire axe (Heavy Melee)"
    assert game.send_invalid_mail(GM, command).has_text(expected_command)
    mails = game.send_mail(GM, expected_command, reply="error")
    assert mails.find_one(to=GM).has_text("gets the fire axe (Heavy Melee, found)")


@pytest.mark.parametrize("post", ["I shoot the horde", "1. I shoot one.\n2. I shoot another."])
@pytest.mark.parametrize("reply_kind", ["receipt", "round"])
def test_holding_fire_retracts_the_attack(post, reply_kind):
    game = start_game()
    get_receipt(game, post)
    assert get_receipt(game, "I hold my fire", reply_kind).has_text("takes no action")
    get_receipt(game, "It is cold.", reply_kind)
    assert not game.close_round().has_text("Attack on")


@pytest.mark.parametrize("retraction", ["I'm not attacking", "/pass"])
def test_later_description_does_not_restore_a_passed_attack(retraction):
    game = start_game()
    get_receipt(game, "I shoot the horde")
    get_receipt(game, retraction, "receipt")
    get_receipt(game, "My hands are shaking.", "receipt")
    assert not game.close_round().has_text("Attack on")


def test_an_action_after_a_retraction_counts_alone():
    game = start_game()
    get_receipt(game, "1. I shoot one.\n2. I shoot another.")
    get_receipt(game, "I hold my fire.")
    assert get_receipt(game, "1. I kick one.").has_text("Our guess is that Sue strikes unarmed in 1 action")


def test_a_contradiction_of_the_receipt_is_not_story():
    game = start_game(TWO_ENEMY_SCENE)
    get_receipt(game, "1) left barrel at Punch 2) right barrel")
    assert get_receipt(game, "no she fires it both times", "receipt").has_text(
        "unchanged", "under its number"
    )
    assert get_receipt(game, "no, Sue shoots the gulls", "receipt").has_text("/target Gulls")
    assert not game.close_round().has_text("both times")


@pytest.mark.parametrize(
    ("post", "expected_text"),
    [
        ("1 sue shoots at punch\n2 again", "fires the shotgun in 2 actions"),
        ("sue shoots Punch and shoots him again then headbutts him", "also strikes unarmed in 1 of them"),
        ("1. Sue shoots Punch.\n2. Sue shoots the gulls.", "one roll, so its only target is"),
    ],
)
def test_the_receipt_explains_the_actions(post, expected_text):
    assert get_receipt(start_game(TWO_ENEMY_SCENE), post).has_text(expected_text)


def test_a_weapon_that_is_not_carried_is_not_read_as_another():
    receipt = get_receipt(start_game(weapon="boat hook (Heavy Melee)"), "1. Sue chops one with the axe")
    assert receipt.has_text("The axe is not on the sheet", "has the boat hook in hand")


@pytest.mark.parametrize(
    ("post", "is_retreat"),
    [
        ("1. Sue rolls up her sleeve.\n2. She runs straight at Punch and buries a pen in his eye.", False),
        ("1. Sue shoots Punch.\n2. She runs straight at Punch.", False),
        ("1. Sue shoots Punch.\n2. She runs away.", True),
    ],
)
def test_only_a_final_retreat_is_reported(post, is_retreat):
    game = start_game(TWO_ENEMY_SCENE)
    game.send_post(body=post)
    assert game.close_round().has_text("seems to retreat") == is_retreat


def test_a_killed_character_is_not_promised_recovery():
    game = start_game(body=1)
    game.send_post(**LOSING_DICE)
    game.publish_round("/kill Sue")
    mail = game.published_mails.find_one(to=SUE, kind="round")
    assert mail.has_text("is dead")
    assert not mail.has_text("can recover")


def test_a_repeat_request_has_the_previous_action_count():
    game = start_game()
    game.play_round()
    assert get_receipt(game, "same as last time!").has_text("you take 2 actions")


def test_an_award_in_prose_is_offered_as_its_command():
    game = start_game()
    game.send_post()
    game.close_round()
    body = "/award all\nGive Most Stylish to Sue instead, that was lovely.\n\nThe ferry leaves.\n\napprove"
    assert game.send_invalid_mail(GM, body).has_text('"/award Most Stylish Sue"')


def test_an_error_in_a_nested_command_names_its_line():
    game = start_game()
    error = game.send_invalid_mail(GM, "/act Sue\nI shoot one.\n/spend muscle")
    assert error.has_text("this line: » /spend muscle Muscle costs 4 XP")
    assert not error.has_text("/act NAME")
    assert game.send_mail(GM, "/skip", reply="error").find_one(to=GM).has_text("post for round 1 is in")


def test_a_plural_enemy_has_a_plural_possessive():
    mails = start_game(TWO_ENEMY_SCENE).send_gm_mail("/adjust Gulls points 5")
    assert mails.find_one(to=GM).has_text("Gulls' count of Points")


def test_a_weapon_that_the_post_does_not_use_is_reported_as_held():
    game = start_game(weapon="candlestick (Light Melee)")
    text = (
        "1. Sue wraps the anchor chain round herself\n2. and throws herself off the ramp, dragging one along"
    )
    assert get_receipt(game, text).has_text("has the candlestick in hand")
