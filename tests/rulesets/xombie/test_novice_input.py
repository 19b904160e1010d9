"""Loosely written posts and GM commands, and the mails that answer them."""

import pytest

from tests.rulesets.xombie.driver import ADDRESSES, LOSING_DICE, WINNING_DICE, XombieDriver, build_sheet
from tests.support import GM, RAJ, SUE

TWO_ENEMY_SCENE = "/named The Pharmacist body 3 threat 12\n/horde dogs points 50 threat 1"


def create_game(scene=TWO_ENEMY_SCENE, **overrides):
    return XombieDriver(build_sheet(**overrides), build_sheet("Raj"), scene=scene)


def get_receipt(game, body):
    return game.send_post("Sue", body).find_one(to=SUE)


@pytest.mark.parametrize("name", ["Tank", "Rob", "Hawk"])
def test_lower_case_name_is_the_writer(name, monkeypatch):
    monkeypatch.setitem(ADDRESSES, name, SUE)
    game = XombieDriver(build_sheet(name, weapon="shotgun (Heavy Ranged)"))
    body = f"{name.lower()} puts his shades on, flexes, then blasts the nearest one and headbutts another"
    assert game.send_post(name, body).find_one(to=SUE).has_text("2 actions")


@pytest.mark.parametrize("body", ["1 pose\n2 kick the dogs", "1. I pose\n2 I kick the dogs"])
def test_numbers_without_punctuation_are_labels(body):
    game = create_game()
    game.play_round(body)
    assert game["dogs"]["points"] < 50
    assert game.draft.has_text("for action 2")


def test_quantities_are_not_labels():
    assert get_receipt(create_game(), "1 bottle of water\n2 sandwiches").has_text("takes no action")


@pytest.mark.parametrize("body", ["same as last time", "Same again!", "do it again"])
def test_repeat_request_offers_previous_order(body):
    game = create_game()
    game.play_round("I punch the dogs.")
    assert get_receipt(game, body).has_text("1. /target dogs")
    assert get_receipt(game, "1").has_text("The target is dogs")


def test_repeat_request_without_previous_order_offers_likely_orders():
    assert get_receipt(create_game(), "same as before").has_text("no action that can be", "/target dogs")


@pytest.mark.parametrize("answer", ["the dogs I guess?", "maybe the dogs", "2 I think"])
def test_hedged_answer_selects_choice(answer):
    game = create_game()
    assert get_receipt(game, "same as before").has_text("2. /target dogs")
    assert get_receipt(game, answer).has_text("The target is dogs")


def test_berserk_attack_needs_no_question():
    game = create_game(weapon="fire axe (Heavy Melee)")
    receipt = get_receipt(game, "Sue rips the axe free and goes berserk on the dogs")
    assert receipt.has_text("The target is dogs")


def test_correction_removes_no_action_guess():
    game = create_game(weapon="shotgun (Heavy Ranged)")
    game.send_post("Sue", "I wait.")
    assert game.close_round().has_text("The words take no action")
    draft = game.send_gm_mail("/correct Sue gun").find_one(to=GM, kind="draft")
    assert draft.has_text("Sue takes 1 action")
    assert not draft.has_text("The words take no action")


def test_roll_hint_is_a_valid_dice_pool():
    game = create_game()
    assert game.send_invalid_mail(SUE, "/roll muscle").has_text("/roll (muscle)d6")
    assert game.send_mail(RAJ, "/roll (muscle)d6", reply="round").find_one(to=RAJ).has_text("d6 (")


def test_only_public_check_notifies_players():
    game = create_game()
    assert not game.send_gm_mail("/check all synapse secret").find_all(to=SUE)
    assert game.send_gm_mail("/check all muscle").find_one(to=SUE).has_text("roll from Sue: Muscle")


@pytest.mark.parametrize("value", ["full", "max", "to full"])
def test_full_restores_each_maximum(value):
    game = create_game(body=3)
    game.send_gm_mail("/adjust all body 0")
    game.send_gm_mail(f"/adjust all body {value}")
    assert (game["Sue"]["body"], game["Raj"]["body"]) == (3, 2)


def test_full_is_refused_for_field_without_maximum():
    assert create_game().send_invalid_mail(GM, "/adjust Sue xp full").has_text("no full value")


@pytest.mark.parametrize("command", ["/kill Sue", "/adjust Sue dead yes"])
def test_dead_character_is_not_restored(command):
    game = create_game()
    game.send_gm_mail(command)
    game.send_gm_mail("/adjust all body full")
    assert (game["Sue"]["dead"], game["Sue"]["body"]) == (True, 0)
    game.send_gm_mail("/adjust Sue dead no")
    assert not game["Sue"]["dead"]


def test_knockout_and_help_explain_recovery():
    game = create_game("/horde points 50 threat 1", body=1)
    game.play_round(**LOSING_DICE)
    assert game.draft.has_text("/kill Sue", "/adjust Sue body full", "/time 12h")
    assert game.published_mails.find_one(to=SUE, kind="round").has_text("You can recover")
    assert game.send_gm_mail("/help").find_one(to=GM).has_text("/kill NAME", "body full")


def test_auto_control_attacks_lowest_threat():
    game = create_game()
    game.send_post("Raj", "/pass")
    assert game.close_round(Sue=WINNING_DICE).has_text("Attack on dogs", "dogs go from")


def test_articles_and_verbs_agree_with_names():
    game = create_game(weapon="his left arm (Light Melee)")
    assert game.send_gm_mail("/horde shoppers points 5 threat 1").find_all(to=GM, has="shoppers join the")
    assert get_receipt(game, "1. I club the dogs with my left arm").has_text("uses his left arm")


def test_finale_uses_title():
    game = XombieDriver(setup="/set title Night Shift")
    game.play_round()
    game.send_gm_mail("/finish")
    mails = game.send_mail(GM, "Approve", reply="confirm")
    assert mails.find_one(to=SUE).has_text("Night Shift is over")


def test_results_out_of_story_order_have_their_own_heading():
    game = XombieDriver(build_sheet(), build_sheet("Raj"), build_sheet("Ann"))
    game.send_post("Sue", "1. I hit one.", **WINNING_DICE)
    game.send_post("Raj", "1. I kick one.", **LOSING_DICE)
    game.send_post("Sue", "2. I hit another.")
    game.publish_round(Ann=WINNING_DICE)
    for mail in (game.draft, game.published_mails.find_one(to=RAJ, kind="round")):
        section = mail.text.partition("== Raj (results)")[2].partition("==")[0]
        assert "Raj loses 1 Body" in section
        assert "Flair" in section


def test_repeat_request_attacks_the_only_enemy():
    game = create_game("/horde dogs points 50 threat 1")
    assert get_receipt(game, "same again").has_text('count as "/target dogs"')


@pytest.mark.parametrize(
    "body",
    [
        "Sue stays out of the fight and works on the engine, whacking the solenoid with her wrench",
        "1. I kneel by Raj\n2. I patch him up",
    ],
)
def test_repair_or_healing_is_not_an_attack(body):
    assert get_receipt(create_game("/horde dogs points 50 threat 1"), body).has_text("takes no action")


def test_pronoun_for_a_crowd_member_does_not_select_the_named_enemy():
    receipt = get_receipt(create_game(), "I choose the biggest and give him my right hook.")
    assert receipt.has_text("The target is not clear", "1. /target dogs")


def test_receipt_explains_the_roll_of_a_post_with_only_an_assist():
    assert get_receipt(create_game(), "I shield Raj.").has_text("still rolls against the enemy")
