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
from pbem.rules.toolkit.checks import CALLED_CHECK_PURPOSE
from pbem.rules.toolkit.enemy_targets import find_attacking_enemy
from pbem.rules.toolkit.fields import AdjustableField
from pbem.rules.toolkit.sheet_figures import enrol_with_figures
from pbem.rulesets.xrrpg import views
from pbem.rulesets.xrrpg.actions import declare_actions
from pbem.rulesets.xrrpg.commands import adjustments
from pbem.rulesets.xrrpg.commands.advancement import handle_improve, handle_level
from pbem.rulesets.xrrpg.commands.checks import CHECK_RULES
from pbem.rulesets.xrrpg.commands.enemies import handle_enemy, handle_initiative, handle_tactic
from pbem.rulesets.xrrpg.commands.environment import handle_fall, handle_rest, handle_time
from pbem.rulesets.xrrpg.commands.rulings import (
    handle_advantage,
    handle_dc,
    handle_disadvantage,
    handle_injury,
    handle_power,
    handle_state,
)
from pbem.rulesets.xrrpg.creation.enrolment import SHEET_KEYS, SHEET_TERMS, enrol_character
from pbem.rulesets.xrrpg.creation.form import BLANK_SHEET, CREATION_GUIDE
from pbem.rulesets.xrrpg.creation.panel_conversion import convert_panel
from pbem.rulesets.xrrpg.mechanics.fights import end_fight
from pbem.rulesets.xrrpg.mechanics.turns import MAX_ACTION_COUNT, NUMBERED_PURPOSES, format_dice_purpose
from pbem.rulesets.xrrpg.models import XeonWorld
from pbem.rulesets.xrrpg.orders.attacks import format_suggested_attack
from pbem.rulesets.xrrpg.orders.declarations import ORDERS
from pbem.rulesets.xrrpg.orders.validation import validate_post
from pbem.rulesets.xrrpg.resolution import resolve_round

_FIGURE_FIELDS = ("stamina", "decay", "wear")


class Xrrpg(AdjustableRuleset[XeonWorld]):
    title = "Xeon Rapture RPG"
    credit = "Xeon Rapture RPG 1.0 is by Avi, under a Creative Commons BY-SA licence."
    how_to_post = (
        "Write what your character does. For a roll, add a line such as /attack Raider melee vigor stamina 2 "
        "or /check wit."
    )
    public_dice = frozenset(
        {"initiative", "injury", "decay", "symptom", "health", "fall", CALLED_CHECK_PURPOSE}
    ) | {
        format_dice_purpose(purpose, sequence_number)
        for purpose in NUMBERED_PURPOSES
        for sequence_number in range(1, MAX_ACTION_COUNT + 1)
    }
    commands = (
        *ORDERS,
        handle_improve,
        handle_enemy,
        handle_tactic,
        handle_initiative,
        handle_dc,
        CHECK_RULES.create_command(),
        handle_power,
        handle_injury,
        handle_advantage,
        handle_disadvantage,
        handle_state,
        adjustments.KILL_COMMAND,
        handle_fall,
        handle_time,
        handle_rest,
        handle_level,
    )
    sheet_keys = SHEET_KEYS
    sheet_terms = SHEET_TERMS
    panel_keys = ("Character", "Condition", "Defense", "Damage", "Proficiency", "Effort", "To spend")
    world_type = XeonWorld

    def form(self, world: XeonWorld, dice: Dice) -> tuple[str, str]:
        return CREATION_GUIDE, BLANK_SHEET

    def enrol(self, world: XeonWorld, sheet: Sheet, dice: Dice, by_gm: bool) -> Sequence[str]:
        return enrol_with_figures(
            self,
            Call(world=world, dice=dice),
            sheet,
            by_gm,
            _FIGURE_FIELDS,
            lambda sheet: enrol_character(world, sheet, dice, by_gm),
        )

    def convert_panel(self, world: XeonWorld, sheet: Sheet) -> Sheet:
        return convert_panel(sheet)

    def remove(self, world: XeonWorld, name: str) -> None:
        world.release_grapples(name)
        del world.characters[name]
        for enemy in world.enemies.values():
            if enemy.target_name == name:
                enemy.target_name = ""
        world.rulings.remove_character(name)

    def list_fields(self, call: Call[XeonWorld], name: str) -> Sequence[AdjustableField]:
        return adjustments.list_fields(call, name)

    def create_field(self, call: Call[XeonWorld], name: str, field_text: str) -> AdjustableField | None:
        return adjustments.create_field(call, name, field_text)

    def declare_actions(self, world: XeonWorld, post: Post) -> ActionMenu:
        return declare_actions(world, post)

    def read_post(self, world: XeonWorld, post: Post) -> Reading:
        return validate_post(world, post)

    def propose_command(self, world: XeonWorld, words: str, names: Sequence[str]) -> str:
        enemy_name = find_attacking_enemy(words, [enemy.name for enemy in world.active_enemies])
        return f"/tactic {enemy_name} attack {names[0]}" if enemy_name and names else ""

    def awaited(self, world: XeonWorld, name: str) -> bool:
        return world.is_combatant(world.characters[name])

    def resolve(self, turn: Turn[XeonWorld]) -> None:
        resolve_round(turn)

    def fight(self, world: XeonWorld) -> Fight | None:
        if not world.enemies:
            return None
        incapacitated_names = [
            name for name, character in world.characters.items() if not world.is_combatant(character)
        ]
        return Fight(len(world.active_enemies), incapacitated_names)

    def typical_post(self, world: XeonWorld, name: str) -> Post:
        if not world.is_in_fight or not self.awaited(world, name):
            return Post(name, passed=True)
        return Post(name, orders=(Order("attack", format_suggested_attack(world, world.characters[name])),))

    def end_battle(self, call: Call[XeonWorld]) -> None:
        if not call.world.enemies:
            raise Refusal("There is no battle to end.")
        call.world.enemies = {}
        end_fight(call)
        call.tell_table("The fight is over.")

    def sheet(self, world: XeonWorld, name: str, audience: Audience) -> Panel:
        return views.build_sheet_panel(world, world.characters[name], audience)

    def view(self, world: XeonWorld, audience: Audience) -> View:
        return views.build_world_view(world, audience)

    def characters(self, world: XeonWorld) -> Mapping[str, StatValues]:
        return {
            name: views.export_character_stats(world, character)
            for name, character in world.characters.items()
        }

    def enemies(self, world: XeonWorld) -> Mapping[str, StatValues]:
        return {name: views.export_enemy_stats(enemy) for name, enemy in world.enemies.items()}

    def progress(self, world: XeonWorld, name: str) -> Mapping[str, int]:
        character = world.characters[name]
        return {"HP": character.hp, "Level": character.level, "Spirit Decay": character.decay}
