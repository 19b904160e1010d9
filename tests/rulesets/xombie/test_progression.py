"""Levels, XP, awards and game time."""

from itertools import pairwise
from math import ceil

import pytest

from pbem.rulesets.xombie.rulebook import RULEBOOK
from tests.rulesets.xombie.driver import (
    XombieDriver,
    build_sheet,
)
from tests.support import GM, RAJ, SUE


def get_progress(game, name="Sue"):
    return [game[name][key] for key in ("level", "flair", "xp")]


def test_each_level_costs_one_and_a_half_times_the_previous_level():
    assert (
        RULEBOOK.level_flair_costs[0],
        RULEBOOK.level_flair_costs[-1],
        len(RULEBOOK.level_xp_rewards),
    ) == (4, 6245, 19)
    assert all(
        cost == ceil(previous_cost * 1.5) for previous_cost, cost in pairwise(RULEBOOK.level_flair_costs)
    )


def test_ten_flair_at_level_three_reaches_level_four_and_carries_the_remainder():
    game = XombieDriver(build_sheet(level=3))
    game.send_gm_mail("/award Sue 10 flair")
    assert get_progress(game) == [4, 14 - 13, 2]


def test_one_round_can_give_several_levels_and_bonuses_use_the_starting_level():
    game = XombieDriver(build_sheet(weapon="pistol"))
    assert game.play_round(rulings="/flair Sue 5 4")["flair"] == 10
    assert get_progress(game) == [3, 0, 1 + 1 + 2]
    assert game.published_mails.find_one(to=SUE).has_text("level 2", "level 3", "5 Flair")


def test_flair_accumulates_at_the_maximum_level():
    game = XombieDriver(build_sheet(level=20))
    game.send_gm_mail("/award Sue 9999")
    assert get_progress(game) == [20, 9999, 0]


def test_the_round_mail_offers_only_what_the_player_can_afford_and_may_take():
    mail = XombieDriver(setup="/award Sue 5 xp").opening_mails.find_one(to=SUE, kind="round")
    assert mail.has_text("/spend muscle", "/spend synapse", "/spend Acrobatic")
    assert not any(mail.has_text(f"/spend {purchase}") for purchase in ("body", "First Aid", "Field Medic"))


def test_xp_purchases_of_stats_and_skills_apply_immediately():
    game = XombieDriver(setup="/adjust Sue xp 30")
    game.send_post("Sue", "/spend 4 XP on Muscles.\n/spend synapse and body\n/spend first aid")
    assert [game["Sue"][key] for key in ("muscle", "synapse", "body", "max_body", "xp")] == [3, 3, 3, 3, 4]
    assert game.send_invalid_mail(SUE, "/spend synapse").has_text("costs 5 XP")
    assert game.send_invalid_mail(SUE, "/spend Berserker").has_text("no stat or Skill")


def create_game_with_defeated_enemy(enemy_command):
    game = XombieDriver(build_sheet(level=10), build_sheet("Raj", level=10), scene=enemy_command)
    game.play_round(threat=(1, 1), rulings="/flair Sue 0 0")
    return game


def test_victory_awards_are_proposed_twice_and_paid_only_when_awarded():
    game = create_game_with_defeated_enemy("/horde points 1 threat 2")
    is_proposed_by_round = []
    for _ in range(3):
        is_proposed_by_round.append(
            game.draft.has_text("Still Alive, 6 Flair", "We All Made It, 2 Flair", "/award all")
        )
        game.play_round("I rest.")
    assert is_proposed_by_round == [True, True, False]
    assert get_progress(game, "Raj") == [10, 0, 0]


def test_one_award_or_all_is_paid_once():
    game = create_game_with_defeated_enemy("/named Brute body 1 threat 2")
    game.play_round("I finish it.", "/flair Sue 0\n/award heroic victory")
    assert get_progress(game, "Raj") == [10, 0, 1]
    game.send_gm_mail("/award all")
    assert get_progress(game, "Raj") == get_progress(game) == [10, 8, 1]
    assert game.send_mail(GM, "/award all", reply="round").find_one(GM, "receipt", "No Victory Awards")


def test_awarding_one_character_pays_only_their_share():
    game = create_game_with_defeated_enemy("/horde points 1 threat 2")
    game.send_gm_mail("/award Raj")
    assert (get_progress(game), get_progress(game, "Raj")) == ([10, 0, 0], [10, 8, 0])
    game.send_gm_mail("/award all")
    assert get_progress(game) == get_progress(game, "Raj") == [10, 8, 0]


def test_a_replaced_casualty_forfeits_we_all_made_it():
    game = XombieDriver(build_sheet(), build_sheet("Raj"), scene="/horde points 1 threat 1")
    game.send_gm_mail("/kill Raj\n/retire Raj")
    game.send_post("Sue", attack=(3, 4), threat=(1,))
    draft = game.close_round()
    assert draft.has_text("Still Alive") and not draft.has_text("We All Made It")


def test_a_knock_out_forfeits_we_all_made_it():
    game = XombieDriver(build_sheet(), build_sheet("Raj", body=1), scene="/horde points 1 threat 1")
    game.send_post("Raj", attack=(1, 1), threat=(6,))
    game.send_post("Sue", attack=(3, 4), threat=(1,))
    draft = game.close_round()
    assert draft.has_text("For Sue: Still Alive, 3 Flair (") and not draft.has_text("We All Made It")


@pytest.mark.parametrize(
    ("arguments", "flair", "xp"),
    [
        ("Most Stylish Sue", 5, 0),
        ("Sue jackie chan", 5, 0),
        ("best roleplaying to Sue, 7", 7, 0),
        ("treasure hunter: Sue", 0, 1),
        ("campaign completion", 0, 3),
        ("all 2 xp", 0, 2),
    ],
)
def test_the_gm_pays_judged_awards(arguments, flair, xp):
    game = XombieDriver(build_sheet(level=10), build_sheet("Raj"))
    game.send_gm_mail(f"/award {arguments}")
    assert get_progress(game) == [10, flair, xp]


def test_the_living_heal_a_point_every_twelve_hours_out_of_a_fight():
    game = XombieDriver(build_sheet(body=3), setup="/adjust Sue body 0")
    body_history = []
    for command in ("/time 1d", "/endbattle\n/time 6h", "/time 6 hours", "/time 1 week"):
        game.send_gm_mail(command)
        body_history.append(game["Sue"]["body"])
    assert body_history == [0, 0, 1, 3]


def test_a_variant_is_warned_then_rots_hourly_and_needs_a_vat_at_zero_body():
    game = XombieDriver(build_sheet(species="Variant"), build_sheet("Raj"), scene="")
    assert game.send_gm_mail("/time 6h").find_one(to=SUE, kind="notice").has_text("injection is due")
    assert game["Sue"]["body"] == 3
    game.send_gm_mail("/time 90m\n/time 30m")
    assert game["Sue"]["body"] == 1
    game.send_gm_mail("/time 2d")
    assert game["Sue"]["body"] == 0 and game.send_invalid_mail(RAJ, "/inject Sue").has_text("vat")
    game.send_gm_mail("/soak Sue")
    assert game["Sue"]["body"] == 3


def test_spend_ignores_filler_words_and_quotes_an_unknown_purchase_verbatim():
    game = XombieDriver(build_sheet(xp=4))
    assert game.send_invalid_mail(SUE, "/spend Vicious").has_text('called "Vicious"')
    game.send_post("Sue", "/spend 4 xp on muscles please")
    assert (game["Sue"]["muscle"], game["Sue"]["xp"]) == (3, 0)


def test_an_injection_restores_one_body_resets_the_timer_and_is_consumed():
    game = XombieDriver(build_sheet(species="Variant"), build_sheet("Raj"), scene="", injections=1)
    game.send_gm_mail("/time 8h")
    game.play_round("/inject", "/time 6h")
    assert (game["Sue"]["body"], game["Sue"]["injections"]) == (2, 0)
    assert game.send_invalid_mail(SUE, "/inject").has_text("no injections left")
    assert game.send_invalid_mail(RAJ, "/inject Raj").has_text("only for Variants")
    game.send_gm_mail("/give Sue 2 injections")
    assert game["Sue"]["injections"] == 2


def test_a_level_announcement_states_the_flair_remaining_to_the_next_level():
    game = XombieDriver(build_sheet(level=3, synapse=3))
    game.play_round("1. A.\n2. B.\n3. C.", "/flair Sue 4 3 3")
    assert game.published_mails.find_one(to=SUE, kind="round").has_text("level 4", "13 Flair to go")
