"""Tests of the fight simulation, on a ruleset whose exact probabilities are known."""

from itertools import chain, repeat

import pytest

from pbem.rules import Fight, Ruleset, World
from pbem.rules.odds import MAX_FIGHT_ROUND_COUNT, simulate_fights


class DuelWorld(World):
    win_percent: int  # the party wins if a d100 is at most this value
    loss_percent: int  # otherwise a character goes down if a second d100 is at most this value
    enemy_count: int = 1
    defeated_names: list[str] = []


class DuelRuleset(Ruleset[DuelWorld]):
    world_type = DuelWorld
    form = enrol = remove = adjust = sheet = view = characters = None

    def resolve(self, turn):
        if turn.dice.roll("Sue", "hit", 1, 100).total <= turn.world.win_percent:
            turn.world.enemy_count -= 1
        elif turn.dice.roll("Foe", "hurt", 1, 100).total <= turn.world.loss_percent:
            turn.world.defeated_names.append(turn.posts[len(turn.world.defeated_names)].character)

    def fight(self, world):
        return Fight(world.enemy_count, world.defeated_names)


def simulate_duels(world, character_names=("Sue",), should_continue=lambda: True, seed="seed"):
    return simulate_fights(DuelRuleset(), world, character_names, seed, should_continue)


def test_the_estimates_are_within_the_error_margin_of_the_exact_probabilities():
    odds = simulate_duels(DuelWorld(win_percent=50, loss_percent=100), ["Sue", "Raj"])
    assert odds.error_margin <= 0.06
    assert odds.win_probability == pytest.approx(0.75, abs=odds.error_margin)
    assert odds.defeat_probabilities == pytest.approx({"Sue": 0.5, "Raj": 0.25}, abs=odds.error_margin)
    assert f"Raj's risk of going down is {odds.defeat_probabilities['Raj']:.0%}." in odds.format_report()
    assert len(odds.format_summary()) == 1


def test_the_world_is_not_modified_and_a_seed_gives_the_same_odds():
    world = DuelWorld(win_percent=50, loss_percent=50)
    assert simulate_duels(world) == simulate_duels(world) != simulate_duels(world, seed="other")
    assert world == DuelWorld(win_percent=50, loss_percent=50)


def test_an_unwinnable_fight_gets_a_warning():
    odds = simulate_duels(DuelWorld(win_percent=0, loss_percent=100))
    assert (odds.win_probability, odds.median_round_count, odds.defeat_probabilities) == (0, 1, {"Sue": 1})
    assert odds.format_summary()[1].startswith("Warning: the party has almost no chance")
    assert odds.fight_count < 100


def test_a_fight_that_reaches_the_round_limit_is_undecided():
    odds = simulate_duels(DuelWorld(win_percent=0, loss_percent=0))
    assert (odds.win_probability, odds.median_round_count, odds.undecided_count) == (
        0,
        MAX_FIGHT_ROUND_COUNT,
        odds.fight_count,
    )
    assert "100% of fights were undecided after 50 rounds." in odds.format_report()


def test_there_are_no_odds_without_a_fight():
    assert simulate_duels(DuelWorld(win_percent=50, loss_percent=50, enemy_count=0)) is None


def test_stopping_during_the_first_fight_gives_no_estimate():
    continue_results = chain(repeat(True, 5), repeat(False))
    odds = simulate_duels(
        DuelWorld(win_percent=0, loss_percent=0), should_continue=lambda: next(continue_results)
    )
    assert odds.fight_count == 0
    assert "unknown" in odds.format_report()[0]
    assert "%" not in "".join(odds.format_summary())


def test_an_estimate_from_few_fights_is_marked_as_rough():
    continue_results = chain(repeat(True, 5), repeat(False))
    odds = simulate_duels(
        DuelWorld(win_percent=100, loss_percent=0), should_continue=continue_results.__next__
    )
    assert "rough figure, from 5 fights" in odds.format_summary()[0]


def test_a_character_who_is_already_down_is_not_reported():
    odds = simulate_duels(DuelWorld(win_percent=50, loss_percent=50, defeated_names=["Sue"]), ["Sue", "Raj"])
    assert "Raj is likeliest to go down" in odds.format_summary()[0]
    assert "Sue" not in " ".join(odds.format_report())


def test_a_party_that_is_already_down_gets_no_estimate():
    odds = simulate_duels(DuelWorld(win_percent=50, loss_percent=50, defeated_names=["Sue"]))
    assert odds.format_report() == ["The odds are unknown. Nobody in the party can fight."]
