"""The `Ruleset` implementation, which delegates to the other modules of this package."""

from collections.abc import Mapping, Sequence

from pbem.rules import (
    ActionMenu,
    Audience,
    Call,
    Dice,
    Fight,
    Order,
    Panel,
    Post,
    Reading,
    Refusal,
    Sheet,
    Turn,
    View,
)
from pbem.rules.ruleset import StatValues
from pbem.rules.toolkit.adjustments import AdjustableRuleset
from pbem.rules.toolkit.fields import AdjustableField
from pbem.rulesets.house import creation, orders, resolution, views
from pbem.rulesets.house.actions import declare_actions
from pbem.rulesets.house.commands import COMMANDS, adjustments, requests
from pbem.rulesets.house.models import HouseWorld


class House(AdjustableRuleset[HouseWorld]):
    title = "Zombies in the House!"
    credit = "Zombies in the House! is the work of an author whom its rulebook does not name."
    how_to_post = (
        "Write what your character does. When it calls for dice, add a line such as "
        "/attack Zombie with bat, /check Jump or /flee."
    )
    public_dice = frozenset({"skill", "advance", "hazard"})
    item_commands = ("/give {name} {items}", "/take {name} {items}")
    sheet_keys = creation.SHEET_KEYS
    sheet_terms = creation.SHEET_TERMS
    panel_keys = ("Condition", "Defense", "Weight", "Check marks")
    world_type = HouseWorld
    commands = (*orders.ORDER_COMMANDS, *COMMANDS)

    def form(self, world: HouseWorld, dice: Dice) -> tuple[str, str]:
        return creation.build_form(dice)

    def enrol(self, world: HouseWorld, sheet: Sheet, dice: Dice, by_gm: bool) -> Sequence[str]:
        return creation.enrol_character(world, sheet, dice, by_gm)

    def convert_panel(self, world: HouseWorld, sheet: Sheet) -> Sheet:
        return creation.convert_panel(sheet)

    def is_dead(self, world: HouseWorld, name: str) -> bool:
        return world.characters[name].is_dead

    def remove(self, world: HouseWorld, name: str) -> None:
        del world.characters[name]
        world.rulings.remove_person(name)

    def list_fields(self, call: Call[HouseWorld], name: str) -> Sequence[AdjustableField]:
        return adjustments.list_fields(call, name)

    def create_field(self, call: Call[HouseWorld], name: str, field_text: str) -> AdjustableField | None:
        return adjustments.create_field(call, name, field_text)

    def list_adjustable_names(self, world: HouseWorld) -> list[str]:
        return list(world.people | world.monsters)

    def declare_actions(self, world: HouseWorld, post: Post) -> ActionMenu:
        return declare_actions(world, post)

    def propose_command(self, world: HouseWorld, words: str, names: Sequence[str]) -> str:
        return requests.propose_command(world, words, names)

    def read_post(self, world: HouseWorld, post: Post) -> Reading:
        return orders.read_post(world, post)

    def awaited(self, world: HouseWorld, name: str) -> bool:
        return world.characters[name].is_conscious

    def resolve(self, turn: Turn[HouseWorld]) -> None:
        resolution.resolve_round(turn)

    def fight(self, world: HouseWorld) -> Fight | None:
        if not world.monsters or world.has_party_escaped:
            return None
        defeated_names = [name for name, character in world.characters.items() if not character.is_conscious]
        return Fight(world.count_living_monsters(), defeated_names)

    def typical_post(self, world: HouseWorld, name: str) -> Post:
        return Post(name, orders=(Order("attack"),), passed=not world.characters[name].is_conscious)

    def end_battle(self, call: Call[HouseWorld]) -> None:
        if not call.world.has_living_monsters():
            raise Refusal("There is no fight to end.")
        call.world.end_fight()
        call.tell_table("The fight is over.")

    def sheet(self, world: HouseWorld, name: str, audience: Audience) -> Panel:
        return views.build_sheet(world.characters[name], audience)

    def view(self, world: HouseWorld, audience: Audience) -> View:
        return views.build_view(world, audience)

    def characters(self, world: HouseWorld) -> Mapping[str, StatValues]:
        return {name: views.export_character(character) for name, character in world.characters.items()}

    def enemies(self, world: HouseWorld) -> Mapping[str, StatValues]:
        return {name: views.export_monster(monster) for name, monster in world.monsters.items()}

    def progress(self, world: HouseWorld, name: str) -> Mapping[str, int]:
        character = world.characters[name]
        return {
            "HP": max(character.hp, 0),
            "Skill dice": sum(skill.die_sides for skill in character.skills.values()),
        }
