"""Fights whose enemies, sheets or posts lack a figure, an attack or a full name."""

import re

import pytest

from pbem.rules import GM, TABLE, Call, Dice, Order, Post, Refusal, Turn
from pbem.rules.odds import simulate_fights
from pbem.rules.toolkit.adjustments import run_adjustment
from pbem.rules.toolkit.reader.reading import read_prose
from pbem.rulesets.freeform.commands.enemies import handle_enemy
from pbem.rulesets.freeform.mechanics.attacks import list_attack_lines
from pbem.rulesets.freeform.models import StatBlock
from pbem.rulesets.freeform.rulebook import SYSTEMS
from tests.rulesets.freeform.test_table_phrasing import RULESET, create_world, run_command

MONKS = ["Drowned Monk 1", "Drowned Monk 2"]
GRASP = "Grasp: d20+3, 1d6+1"


def create_monk_world(system="d20"):
    """Return a world with Sue, Raj and two monks that the players have not been shown."""
    world = create_world(system, "HP: 9\nWits: +3\nHarpoon: d20+4, 1d8+2")
    world.enemies = {}
    world.characters["Raj"] = StatBlock()
    world.characters["Raj"].set_entry("Pistol", "d20+3, 1d10")
    run_command(world, "/enemy Drowned Monk x2 HP 9 AC 1")
    return world


def resolve_round(world, *posts):
    turn = Turn(world=world, dice=Dice("", ""), posts=posts)
    RULESET.resolve(turn)
    return "\n".join(str(event) for event in turn.events if event.audience == TABLE)


def list_armed_enemies(world):
    return [name for name, enemy in world.enemies.items() if list_attack_lines(enemy)]


@pytest.mark.parametrize(
    ("args", "block", "expected"),
    [
        ("Drowned Monk 1", GRASP, MONKS[:1]),
        ("drowned monk 1-2", GRASP, MONKS),
        ("Drowned Monk 1 and 2", GRASP, MONKS),
        ("Drowned Monk 2 HP 9 AC 11", GRASP, MONKS[1:]),
        ("Drowned Monk 1-2 Grasp d20+3, 1d6+1", "", MONKS),
        ("Drowned Monk 3", GRASP, ["Drowned Monk 3"]),
        ("Bell Ringer 1-2", GRASP, ["Bell Ringer 1", "Bell Ringer 2"]),
        ("Drowned Monk Abbot hp 20", GRASP, ["Drowned Monk Abbot"]),
    ],
)
def test_a_numbered_name_is_not_parsed_as_a_figure(args, block, expected):
    world = create_monk_world()
    handle_enemy.run(Call(world=world, dice=Dice("", ""), args=args, block=block))
    assert list_armed_enemies(world) == expected
    assert set(world.enemies) == {*MONKS, *expected}


def test_adjust_adds_an_attack_but_never_replaces_a_figure_with_one():
    world = create_monk_world()
    for args in ("Drowned Monk 1-2 Grasp d20+3, 1d6+1", "Sue Big Stick: +2 to hit, 1d4"):
        run_adjustment(RULESET, Call(world=world, dice=Dice("", ""), args=args))
    assert list_armed_enemies(world) == MONKS
    assert list(list_attack_lines(world.characters["Sue"])) == ["Harpoon", "Big Stick"]
    with pytest.raises(Refusal):
        run_adjustment(RULESET, Call(world=world, dice=Dice("", ""), args="Sue hp -3, 1d6"))


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_suggestion_for_a_missing_attack_adds_and_makes_it(system):
    world = create_monk_world(system)
    with pytest.raises(Refusal) as error:
        run_command(world, "/attack Drowned Monk 1-2 with Claws at Sue")
    run_command(world, error.value.form)
    assert len(re.findall(r"attacks Sue with Claws, and (?:hits|misses)", resolve_round(world))) == 2


@pytest.mark.parametrize("subject", ["wits", "d20+wits"])
def test_a_check_adds_zero_for_a_sheet_without_the_figure(subject):
    sue_line, raj_line = run_command(create_monk_world(), f"/check all {subject} DC 12").splitlines()
    assert re.search(r"\+ (?:wits )?3 = ", sue_line, re.IGNORECASE)
    assert "(no wits on the sheet, so +0)" in raj_line


@pytest.mark.parametrize(
    ("system", "subject", "message", "form"),
    [
        ("percentile", "wits", "Raj has no figure", "/check Sue wits: 1d4"),
        (
            "d20",
            "luck DC 9 secret",
            "Sue and Raj have no figure",
            "/check Sue, Raj d20+0 luck DC 9 secret: 1d4",
        ),
    ],
)
def test_the_suggestion_for_a_missing_figure_drops_no_modifier(system, subject, message, form):
    with pytest.raises(Refusal, match=message) as error:
        run_command(create_monk_world(system), f"/check all {subject} : 1d4")
    assert error.value.form == form


@pytest.mark.parametrize("first_target", ["Monk 1", "Monk 2"])
def test_an_earlier_attack_does_not_change_a_target_named_in_prose(first_target):
    world = create_monk_world()
    world.enemies[MONKS[1]].set_entry("HP", "1")
    results = resolve_round(
        world,
        Post("Sue", orders=(Order("attack", first_target),)),
        Post("Raj", "Raj shoots the second monk.", (Order("attack", "with Pistol"),)),
    )
    assert "Raj attacks Drowned Monk 2" in results or "Drowned Monk 2 is already down, so Raj" in results


def test_a_player_attacks_by_the_noun_without_learning_the_whole_name():
    world = create_monk_world()
    post = Post("Sue", "HARPOON the first monk!!")
    orders = read_prose(post.text, "Sue", RULESET.declare_actions(world, post)).orders
    assert RULESET.read_post(world, Post("Sue", orders=orders)).actions == ["Attack Monk 1 with Harpoon"]
    call = Call(world=world, dice=Dice("", ""), scene="Two monks stand up.")
    RULESET.set_scene(call)
    assert "may mean Drowned Monk 1" in call.events[0].text
    assert not RULESET.view(world, TABLE).panels


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[d20+wits]", "[[d20+wits]]"),
        ("[Wits]", "[[Wits]]"),
        ("[d20 = 19]", "[[d20]]"),
        ("[[d20]] [sic]", ""),
    ],
)
def test_a_roll_in_single_brackets_gets_a_remark(text, expected):
    remarks = RULESET.read_post(create_monk_world(), Post("Sue", f"I look. {text}")).remarks
    assert [expected in remark for remark in remarks] == [True] * bool(expected)


def test_missing_figures_are_reported_instead_of_the_odds():
    world = create_monk_world()
    assert "Sue and Raj have no AC" in run_command(world, f"/enemy Sexton HP 16 AC 11, {GRASP}")
    [summary] = simulate_fights(RULESET, world, ["Sue", "Raj"], "", lambda: True).format_summary()
    assert re.match("The odds are unknown. Sue and Raj have no AC.*Raj has no HP", summary)
    run_command(world, "/attack Sexton at Sue")
    assert "and hits an AC of" in resolve_round(world.model_copy(deep=True))
    run_command(world, "/ac all 99")
    assert "Sexton attacks Sue with Grasp, and misses" in resolve_round(world)


def test_a_fallen_enemy_is_listed_for_one_more_round():
    world = create_monk_world()
    world.enemies[MONKS[0]].set_entry("HP", "1")
    listed_names = []
    for post in (Post("Sue", orders=(Order("attack", MONKS[0]),)), Post("Sue")):
        resolve_round(world, post)
        listed_names.append(sorted(row.label for row in RULESET.view(world, GM).panels[0].rows))
    assert listed_names == [MONKS, MONKS[1:]]
    reading = RULESET.read_post(world, Post("Sue", orders=(Order("attack", MONKS[0]),)))
    assert "Drowned Monk 1 is already down" in reading.actions[0]
