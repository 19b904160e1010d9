import pytest

from pbem.rules import GM, TABLE, Audience, Call, Dice, Post, Refusal, Row, Sheet, Turn
from pbem.rulesets.freeform import Freeform
from pbem.rulesets.freeform.commands.enemies import handle_enemy

RULESET = Freeform()
WREN_SHEET = "Name: Wren\nClass: Thief\nHP: 9/12\nSleight of hand: +4\nSecret: a spy"


@pytest.fixture
def world():
    world = RULESET.world_type()
    enrol_character(world, WREN_SHEET)
    return world


def enrol_character(world, text):
    RULESET.enrol(world, Sheet.parse(text), Dice("", ""), by_gm=False)


def run_enemy_command(world, args):
    handle_enemy.run(Call(world=world, dice=Dice("", ""), args=args))
    return RULESET.enemies(world)


def run_adjust_command(world, name, field, change):
    call = Call(world=world, dice=Dice("", ""))
    RULESET.adjust(call, name, field, change)
    return call.events


def test_every_line_is_exported_and_numeric_values_are_integers(world):
    expected_stats = {"name": "Wren", "class": "Thief", "hp": 9, "sleight of hand": 4, "secret": "a spy"}
    assert RULESET.characters(world) == {"Wren": expected_stats}


def test_other_readers_see_only_the_public_lines(world):
    for audience in (TABLE, Audience(character="Tam")):
        assert RULESET.sheet(world, "Wren", audience).rows == [Row("Class", "Thief"), Row("HP", 9, 12)]
    for audience in (GM, Audience(character="Wren")):
        assert Row("Secret", "a spy") in RULESET.sheet(world, "Wren", audience).rows
    world.options.public = "sleight of hand"
    assert RULESET.progress(world, "Wren") == {"Sleight of hand": 4}


def test_a_revision_adds_and_removes_lines_and_preserves_adjustments(world):
    run_adjust_command(world, "Wren", "hp", "-5")
    enrol_character(world, "Name: Wren\nHP: 9/12\nSecret: -\nLuck: 2")
    expected_stats = {"name": "Wren", "class": "Thief", "hp": 4, "sleight of hand": 4, "luck": 2}
    assert RULESET.characters(world)["Wren"] == expected_stats


@pytest.mark.parametrize(
    ("args", "expected_enemies"),
    [
        ("Ogre hp 30 ac 11", {"Ogre": {"hp": 30, "ac": 11}}),
        ("Ogre HP: 30, AC=11.", {"Ogre": {"hp": 30, "ac": 11}}),
        ("Ogre Body 3 Armor 1", {"Ogre": {"body": 3, "armor": 1}}),
        ("Goblin chief hp 12 and init -1", {"Goblin chief": {"hp": 12, "init": -1}}),
        ("Big Goblin 2 hp 7", {"Big Goblin 2": {"hp": 7}}),
        ("Troll: hit points 84, club 2d6+4", {"Troll": {"hit points": 84, "hp": 84, "club": "2d6+4"}}),
        ("Ogre hp 30, afraid of fire", {"Ogre": {"hp": 30, "note": "afraid of fire"}}),
        ("Ogre hp 30, ac 11", {"Ogre": {"hp": 30, "ac": 11}}),
        ("Ogre, hp 30", {"Ogre": {"hp": 30}}),
        ("The Stranger", {"The Stranger": {}}),
    ],
)
def test_enemy_arguments_are_parsed_in_each_supported_format(world, args, expected_enemies):
    assert run_enemy_command(world, args) == expected_enemies


def test_an_enemy_is_extended_adjusted_and_removed_without_players_seeing_it(world):
    run_enemy_command(world, "Ogre hp 30")
    assert [event.audience for event in run_adjust_command(world, "Ogre", "HP", "-8")] == [GM]
    assert run_enemy_command(world, "ogre ac 11") == {"Ogre": {"hp": 22, "ac": 11}}
    assert RULESET.view(world, GM).panels[0].rows == [Row("Ogre", "hp 22, ac 11 (not shown)")]
    assert not RULESET.view(world, Audience(character="Wren")).panels
    assert run_enemy_command(world, "Ogre gone") == {}


@pytest.mark.parametrize("args", ["", "wren hp 3", "Nobody gone"])
def test_a_missing_conflicting_or_unknown_enemy_name_is_refused(world, args):
    with pytest.raises(Refusal):
        run_enemy_command(world, args)


@pytest.mark.parametrize(
    ("field", "change", "message_pattern"),
    [
        ("mana", "lots", "Choose from: Class, HP"),
        ("class", "+1", "not a number"),
        ("hp", "lots", "whole number"),
    ],
)
def test_an_invalid_adjustment_is_refused(world, field, change, message_pattern):
    with pytest.raises(Refusal, match=message_pattern):
        run_adjust_command(world, "Wren", field, change)


def test_results_are_the_inline_roll_totals_and_a_missing_player_gets_the_default_event(world):
    posts = [
        Post("Wren", "I hide", rolls=(22, 3)),
        Post("Ann", rolls=(5,), vetoed=True),
        Post("Tam", auto=True),
    ]
    turn = Turn(world=world, dice=Dice("", ""), posts=posts)
    RULESET.resolve(turn)
    assert turn.results == {"Wren": {"rolls": [22, 3]}, "Ann": {"rolls": []}, "Tam": {"rolls": []}}
    assert [str(event) for event in turn.events] == ["Tam follows along."]
