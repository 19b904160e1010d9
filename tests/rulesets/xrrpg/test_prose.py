"""Input from players and GMs who have not read the documentation, through mail."""

import pytest

from tests.rulesets.xrrpg.driver import XrrpgDriver
from tests.support import GM, RAJ, SUE, GameDriver

ENEMIES = "/enemy Drowned Cook hp 90 attack -50\n/enemy Drowned Diver hp 90 attack -50"
EXPERT = "Explosives Expert"


def start_game(character_class="Warrior", commands=ENEMIES):
    game = GameDriver("xrrpg", engine_options={"odds_time_limit_seconds": 0})
    sheet = f"Species: Pbosh\nChroma: Red\nClass: {character_class}\nSkills: hacking old locks, first aid"
    body = f"/add {SUE}\nName: Sue\n{sheet}\n/add {RAJ}\nName: Raj\n{sheet}\n/scene\nA dock.\n{commands}"
    game.send_mail(GM, body, reply="welcome").find_one(to=SUE, kind="round")
    return game


def send_post(game, text, **step_fields):
    return game.send_mail(SUE, text, reply="round", **step_fields).find_one(to=SUE)


@pytest.mark.parametrize(
    ("character_class", "text", "expected_command"),
    [
        (EXPERT, "I throw a bomb at both of them", "/attack all aoe stamina 1"),
        (EXPERT, "I throw a bomb at the cook and the diver.", "/attack all aoe stamina 1"),
        (EXPERT, "it's a bomb! /attack cook and diver aoe stamina 2", "/attack all aoe stamina 2"),
        (EXPERT, "Sue lobs a grenade down the cook's throat", "/attack Drowned Cook aoe stamina 1"),
        (EXPERT, "I attack the cook and the diver screams", "/attack Drowned Cook aoe stamina 1"),
        (EXPERT, "I hit the cook with a chair", "/attack Drowned Cook unarmed stamina 1"),
        (EXPERT, "I punch the cook", "/attack Drowned Cook unarmed stamina 1"),
        ("Swordmaster", "Sue stabs the diver with a powerful attack", "Diver melee powerful stamina 1"),
        ("Swordmaster", "I stab the diver. I save my powerful attack.", "Diver melee stamina 1"),
        ("Warrior", "Sue stabs the diver with a powerful attack", "Diver melee stamina 1"),
    ],
)
def test_prose_selects_the_attack_form(character_class, text, expected_command):
    assert send_post(start_game(character_class), text).has_text("Your words count as", expected_command)


@pytest.mark.parametrize("targets", ["both of them", "both", "them all", "all of them", "cook and diver"])
def test_an_area_attack_accepts_a_plural_target(targets):
    receipt = send_post(start_game(EXPERT), f"/attack {targets} aoe stamina 2")
    assert receipt.kind == "receipt"
    assert receipt.has_text("Drowned Cook", "Drowned Diver")


def test_a_melee_attack_on_two_abbreviated_names_is_refused():
    assert send_post(start_game(), "/attack cook and diver melee").has_text("has one target")


@pytest.mark.parametrize(
    ("text", "expected_command"),
    [
        (
            "Sue checks the radio for old messages. roll wit with hacking I guess",
            "/check wit hacking old locks",
        ),
        ("I heave at the door. Vigor check", "/check vigor"),
        ("roll hacking", "/check wit hacking old locks"),
    ],
)
def test_prose_that_names_a_stat_rolls_it(text, expected_command):
    assert send_post(start_game(commands=""), text).has_text(f'count as "{expected_command}"')


@pytest.mark.parametrize("text", ["I wait. I don't roll wit.", "I roll with vigor across the floor"])
def test_prose_that_requests_no_roll_makes_none(text):
    assert not send_post(start_game(commands=""), text).has_text("count as")


def test_a_thrown_rope_is_not_an_area_attack():
    assert not send_post(start_game(EXPERT), "I throw a rope to both of them").has_text("count as")


def test_an_attack_on_two_of_three_enemies_prompts_a_question():
    game = start_game(EXPERT, f"{ENEMIES}\n/enemy Eel hp 9")
    assert send_post(game, "I throw a bomb at the cook and the diver").has_text(
        "What does Sue do?", "/attack all aoe"
    )


def test_the_draft_offers_healing_after_first_aid():
    game = start_game(commands="/adjust Raj hp 1")
    send_post(game, "Sue heals Raj with first aid.\n/check first aid", dice={"Sue": {"check": [10, 10]}})
    assert game.send_mail(GM, "/close", reply="round").find_one(kind="draft").has_text("/adjust Raj hp +3")
    game.send_mail(GM, "/adjust Raj hp +3\n/approve", reply="draft")
    assert game.state["characters"]["Raj"]["hp"] == 4


def test_a_requested_target_is_answered_with_tactic():
    game = start_game()
    send_post(game, "/attack cook")
    game.send_mail(GM, "/close", reply="round")
    response = game.send_mail(GM, "No, the diver should attack Raj", reply="draft").find_one(to=GM)
    assert response.has_text("/tactic Drowned Diver attack Raj")


def test_a_timed_symptom_expires_outside_a_fight():
    driver = XrrpgDriver("")
    driver.resolve_round("/check wit\n/push", check=[1] * 4, decay=[75], symptom=[7])
    assert "glowing skin (for 7 minutes)" in str(driver.sheet)
    driver.resolve_round()
    assert "glowing skin (for 2 minutes)" in str(driver.sheet)
    driver.resolve_round()
    assert "This wears off for Vex: glowing skin" in driver.event_text


@pytest.mark.parametrize(
    ("text", "is_powerful"),
    [
        ("I stab the diver. Powerful attack!", True),
        ("I use my powerful attack and stab the diver.", True),
        ("I stab the diver before it can land another powerful attack.", False),
        ("I dodge the cook's powerful attack and stab the diver.", False),
        ("Reeling from the powerful attack, I stab the diver.", False),
        ("I stab the diver. Next round I'll use my powerful attack.", False),
        ("I stab the diver, keeping my powerful attack for later.", False),
    ],
)
def test_only_the_writers_current_attack_is_powerful(text, is_powerful):
    expected_command = "Diver melee powerful stamina 1" if is_powerful else "Diver melee stamina 1"
    assert send_post(start_game("Swordmaster"), text).has_text(expected_command)


def test_a_declined_check_is_not_rolled():
    assert not send_post(start_game(commands=""), "No vigor check for me, I just watch.").has_text("count as")


def test_a_remark_about_prose_does_not_cancel_a_typed_order():
    game = start_game()
    send_post(game, "/attack cook")
    send_post(game, "Sue spits and wipes her blade.")
    receipt = game.send_mail(SUE, "that's just flavour", reply="receipt").find_one()
    assert receipt.has_text("Your post is unchanged", "/pass")


@pytest.mark.parametrize(("text", "is_asked"), [("sue flees up the tunnel", False), ("I run", True)])
def test_running_draws_a_question_unless_the_verb_is_flee(text, is_asked):
    receipt = send_post(start_game(), text)
    assert receipt.has_text("/flee")
    assert receipt.has_text("What does Sue do?") == is_asked
