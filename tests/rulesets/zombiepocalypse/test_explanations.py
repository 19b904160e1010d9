"""What the mail says about an action that the rules cannot take as written, and about the map."""

import pytest

from pbem.rules import TABLE, Dice, Post, Refusal, Sheet
from tests.rulesets.zombiepocalypse.driver import RULESET, ZombiepocalypseDriver
from tests.support import GM, SUE, GameDriver


def list_map_panels(game):
    return [panel for panel in RULESET.view(game.world, TABLE).panels if panel.title == "Map"]


def test_a_melee_attack_out_of_range_suggests_the_move_toward_its_target():
    game = ZombiepocalypseDriver("axe, pistol", "/zombie Z1 at C3", "/zombie Z2 at C8")
    with pytest.raises(Refusal, match="Melee reaches 1 hex, or 2 with the free step") as error:
        game.read_post("/attack Z2 with axe")
    assert error.value.form == "/move toward Z2"


@pytest.mark.parametrize("item_name", ["flare gun", "nail gun", "t-shirt cannon"])
def test_an_unknown_gun_is_a_club_only_on_request(item_name):
    game = ZombiepocalypseDriver(item_name, "/zombie Z1 at C3")
    assert "if the GM lets it fire" in game.read_post(f"/attack Z1 with {item_name}")
    assert "counts as a club" not in game.play_round(f"/attack Z1 with {item_name}")
    results = game.play_round(f"/attack Z1 with {item_name} as a club", hit=[6], damage=[1])
    assert "now counts as a club" in results
    assert "Z1 is staggered (no injury, but no attack this round)" in results
    assert "Z1 is staggered, and cannot attack Ann." in results


@pytest.mark.parametrize(
    ("text", "is_shot"),
    [
        ("Ann fires into the crowd to buy time.", True),
        ("I shoot at them as we run.", True),
        ("I clean the shotgun, and light a fire.", False),
        ("I shoot Bob a look.", False),
        ("I hit the door with the axe.", False),
    ],
)
def test_a_shot_outside_a_fight_gets_a_remark(text, is_shot):
    assert ("spends no shot" in ZombiepocalypseDriver("shotgun, axe").read_post(text)) == is_shot


def test_prose_does_not_repeat_a_check_that_the_gm_has_called():
    game = ZombiepocalypseDriver("", "/check Ann climbing", skill="Climbing")
    menu = RULESET.declare_actions(game.world, Post("Ann", "I try climbing."))
    assert "check" not in [option.command_name for option in menu.options]


def test_the_first_survivor_has_room_to_step_back():
    world = RULESET.world_type()
    RULESET.enrol(world, Sheet.parse("Name: Ann\nSkill: Running"), Dice("", ""), by_gm=True)
    assert str(world.survivors["Ann"].hex) == "M20"


def test_the_map_is_omitted_while_empty_and_otherwise_names_its_edges():
    game = ZombiepocalypseDriver()
    assert not list_map_panels(game)
    game.run_gm_command("/zombie Z1 at C5")
    assert [row.value for row in list_map_panels(game)[0].rows] == ["row 1 and column A"]


def test_the_first_choice_for_a_melee_attack_out_of_range_is_the_move_toward_its_target():
    game = GameDriver("zombiepocalypse")
    setup = f"/add {SUE}\nName: Sue\nSkill: Boats\nItems: crowbar, pistol\n/zombie Z1 at M17, Z2 at M15"
    game.send_mail(GM, f"{setup}\n/scene\nDusk.", reply="welcome")
    assert (
        game.send_mail(SUE, "crowbar on z2!!", reply="round").find_one(to=SUE).has_text("1. /move toward Z2")
    )
