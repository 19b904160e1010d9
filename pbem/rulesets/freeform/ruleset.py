"""The `Ruleset` implementation, which automates rolls and arithmetic. The GM applies the rules."""

from collections.abc import Mapping, Sequence
from functools import partial

from pbem.rules import (
    ActionMenu,
    Audience,
    Call,
    Dice,
    Event,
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
from pbem.rules.expressions import RollStats
from pbem.rules.names import format_list
from pbem.rules.ruleset import StatValues
from pbem.rules.toolkit.adjustments import AdjustableRuleset
from pbem.rules.toolkit.enemy_targets import find_attacking_enemy
from pbem.rules.toolkit.fields import AdjustableField
from pbem.rules.toolkit.own_adjustments import OWN_ADJUSTMENT_ORDER, describe_own_adjustment
from pbem.rulesets.freeform import actions, creation, named_rolls, new_attacks, orders, resolution, views
from pbem.rulesets.freeform.commands import adjustments
from pbem.rulesets.freeform.commands.attacks import handle_ac, handle_attack, handle_initiative
from pbem.rulesets.freeform.commands.checks import CHECK_PURPOSE, DAMAGE_PURPOSE, handle_check
from pbem.rulesets.freeform.commands.conditions import handle_condition
from pbem.rulesets.freeform.commands.enemies import handle_enemy, show_mentioned_enemies
from pbem.rulesets.freeform.mechanics.attacks import ATTACK_PURPOSE
from pbem.rulesets.freeform.mechanics.figures import list_roll_values
from pbem.rulesets.freeform.mechanics.initiative import INITIATIVE_PURPOSE
from pbem.rulesets.freeform.models import FreeformWorld
from pbem.rulesets.freeform.sheets.normalizer import normalize_sheet


class Freeform(AdjustableRuleset[FreeformWorld]):
    title = "Freeform"
    how_to_post = (
        "Write what your character does. Dice in double brackets, like [[d20+2]], are rolled for you, "
        "and so is the name of a figure on your sheet, like [[Stealth]]."
    )
    public_dice = frozenset({ATTACK_PURPOSE, CHECK_PURPOSE, DAMAGE_PURPOSE, INITIATIVE_PURPOSE})
    commands = (
        handle_enemy,
        handle_check,
        handle_attack,
        handle_ac,
        handle_initiative,
        handle_condition,
        adjustments.KILL_COMMAND,
        orders.ATTACK_ORDER,
        OWN_ADJUSTMENT_ORDER,
    )
    world_type = FreeformWorld

    def form(self, world: FreeformWorld, dice: Dice) -> tuple[str, str]:
        instructions = (
            "Give your character a name, and add any other lines that your game needs, or paste a sheet that "
            'you have. A line with a number, such as "Stealth: 3", can go into your rolls, and '
            '"Sword: d20+4, 1d8+2" is an attack.'
        )
        return instructions, "Name:\nDescription:"

    def normalize_sheet(self, text: str, name: str) -> str:
        return normalize_sheet(text, name)

    def enrol(self, world: FreeformWorld, sheet: Sheet, dice: Dice, by_gm: bool) -> Sequence[str]:
        return creation.enrol_character(world, sheet, by_gm)

    def remove(self, world: FreeformWorld, name: str) -> None:
        world.remove_combatant(name)

    def list_fields(self, call: Call[FreeformWorld], name: str) -> Sequence[AdjustableField]:
        return adjustments.list_fields(call.world.combatants[name])

    def create_field(self, call: Call[FreeformWorld], name: str, field_text: str) -> AdjustableField | None:
        return adjustments.create_field(call.world.combatants[name], field_text)

    def add_field(self, call: Call[FreeformWorld], name: str, field_text: str, value: str) -> bool:
        return adjustments.add_figure(call, name, field_text, value)

    def apply_custom_adjustment(self, call: Call[FreeformWorld], names: Sequence[str], text: str) -> bool:
        return adjustments.set_attacks(call, names, text)

    def list_roll_stats(self, world: FreeformWorld, name: str) -> RollStats:
        if name not in world.characters:
            return RollStats({})
        return RollStats(
            list_roll_values(world.characters[name]), partial(named_rolls.parse_named_roll, world, name)
        )

    def declare_actions(self, world: FreeformWorld, post: Post) -> ActionMenu | None:
        return actions.declare_actions(new_attacks.preview_new_attacks(self, world, post), post)

    def read_post(self, world: FreeformWorld, post: Post) -> Reading:
        world = new_attacks.preview_new_attacks(self, world, post)
        descriptions = [self._describe_order(world, post.character, order) for order in post.orders]
        stats = self.list_roll_stats(world, post.character)
        remarks = [
            *actions.list_own_roll_remarks(world, post),
            *named_rolls.list_unrolled_remarks(post, stats),
            *named_rolls.list_single_bracket_remarks(post, stats),
        ]
        remarks = (
            remarks
            or new_attacks.list_attack_line_remarks(world, post)
            or actions.list_missing_attack_remarks(world, post)
            or named_rolls.list_prose_roll_remarks(world, post)
            or actions.list_no_attack_remarks(world, post)
        )
        return Reading(descriptions, remarks)

    def propose_command(self, world: FreeformWorld, words: str, names: Sequence[str]) -> str:
        standing_names = [name for name, enemy in world.enemies.items() if not enemy.is_down]
        enemy_name = find_attacking_enemy(words, standing_names)
        return f"/attack {enemy_name} at {names[0]}" if enemy_name and names else ""

    def awaited(self, world: FreeformWorld, name: str) -> bool:
        return not world.characters[name].is_dead

    def set_scene(self, call: Call[FreeformWorld]) -> None:
        show_mentioned_enemies(call)

    def resolve(self, turn: Turn[FreeformWorld]) -> None:
        resolution.resolve_round(self, turn)

    def update_decision(self, world: FreeformWorld, decision: Event) -> Event | None:
        return resolution.update_decision(world, decision)

    def fight(self, world: FreeformWorld) -> Fight | None:
        return resolution.describe_fight(world)

    def typical_post(self, world: FreeformWorld, name: str) -> Post:
        return Post(name, orders=(orders.SIMULATED_ORDER,), auto=True)

    def end_battle(self, call: Call[FreeformWorld]) -> None:
        world = call.world
        if not world.enemies:
            super().end_battle(call)  # raises `Refusal`
        call.reply(f"Dropped the numbers of {format_list(world.enemies)}.")
        for name in list(world.enemies):
            world.remove_combatant(name)
        world.initiative = {}

    def sheet(self, world: FreeformWorld, name: str, audience: Audience) -> Panel:
        return views.build_sheet_panel(world, name, audience)

    def view(self, world: FreeformWorld, audience: Audience) -> View:
        return views.build_view(world, audience)

    def characters(self, world: FreeformWorld) -> Mapping[str, StatValues]:
        return {
            name: {"name": name, **stat_block.stat_values} for name, stat_block in world.characters.items()
        }

    def enemies(self, world: FreeformWorld) -> Mapping[str, StatValues]:
        return {name: stat_block.stat_values for name, stat_block in world.enemies.items()}

    def progress(self, world: FreeformWorld, name: str) -> Mapping[str, int]:
        return {
            entry.label: entry.value
            for entry in world.characters[name].entries.values()
            if isinstance(entry.value, int) and world.options.is_public(entry.label)
        }

    def _describe_order(self, world: FreeformWorld, name: str, order: Order) -> str:
        try:
            if order.name == OWN_ADJUSTMENT_ORDER.name:
                return describe_own_adjustment(self, world, name, order)
            return orders.describe_attack_order(world, name, order.args)
        except Refusal as refusal:
            raise Refusal(refusal.message, refusal.form, order.name) from None
