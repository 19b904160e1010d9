"""The `Ruleset` implementation, which delegates to the other modules of this package."""

from collections.abc import Mapping, Sequence

from pbem.rules import ActionMenu, Audience, Call, Dice, Fight, Order, Panel, Post, Reading, Sheet, Turn, View
from pbem.rules.ruleset import StatValues
from pbem.rules.toolkit.adjustments import AdjustableRuleset
from pbem.rules.toolkit.checks import CALLED_CHECK_PURPOSE
from pbem.rules.toolkit.fields import AdjustableField
from pbem.rules.toolkit.sheet_figures import enrol_with_figures
from pbem.rulesets.outcast import resolution
from pbem.rulesets.outcast.actions import declare_actions
from pbem.rulesets.outcast.commands import COMMANDS, adjustments
from pbem.rulesets.outcast.creation import SHEET_KEYS, convert_panel, enrol_survivor, list_sheet_terms
from pbem.rulesets.outcast.mechanics.enemies import end_fight
from pbem.rulesets.outcast.mechanics.rolls import MOVE_DICE_PURPOSE
from pbem.rulesets.outcast.models.world import OutcastWorld
from pbem.rulesets.outcast.orders import MOVE_ORDER, is_roll_order
from pbem.rulesets.outcast.views.overview import build_view
from pbem.rulesets.outcast.views.reference import build_form
from pbem.rulesets.outcast.views.sheet import build_sheet, export_progress, export_survivor

_FIGURE_FIELDS = ("xp", "harm", "infection", "improvements")


class Outcast(AdjustableRuleset[OutcastWorld]):
    title = "ZombieApocalypse: the Outcast"
    credit = (
        "ZombieApocalypse is a Powered by the Apocalypse game by hbel (hbel.gitbooks.io/zombieapocalypse)."
    )
    how_to_post = 'Write what your character does. To roll for it, add a line such as "/move keep your cool".'
    stat_roll_template = "2d6+{stat}"
    public_dice = frozenset({MOVE_DICE_PURPOSE, CALLED_CHECK_PURPOSE})
    item_commands = ("/gear {name} {items}", "/gear {name} loses {items}")
    sheet_keys = SHEET_KEYS
    sheet_terms = list_sheet_terms()
    panel_keys = ("State", "Highlighted", "Injuries", "Rolls", "Stash", "Trust", "Bonds")
    world_type = OutcastWorld
    commands = (MOVE_ORDER, *COMMANDS)

    def form(self, world: OutcastWorld, dice: Dice) -> tuple[str, str]:
        return build_form(world)

    def enrol(self, world: OutcastWorld, sheet: Sheet, dice: Dice, by_gm: bool) -> Sequence[str]:
        return enrol_with_figures(
            self,
            Call(world=world, dice=dice),
            sheet,
            by_gm,
            _FIGURE_FIELDS,
            lambda sheet: enrol_survivor(world, sheet),
        )

    def convert_panel(self, world: OutcastWorld, sheet: Sheet) -> Sheet:
        return convert_panel(world, sheet)

    def is_dead(self, world: OutcastWorld, name: str) -> bool:
        return world.survivors[name].is_eliminated

    def remove(self, world: OutcastWorld, name: str) -> None:
        world.survivors.pop(name, None)
        for survivor in world.survivors.values():
            survivor.remove_references(name)

    def list_fields(self, call: Call[OutcastWorld], name: str) -> Sequence[AdjustableField]:
        return adjustments.list_fields(call, name)

    def declare_actions(self, world: OutcastWorld, post: Post) -> ActionMenu:
        return declare_actions(world, post)

    def read_post(self, world: OutcastWorld, post: Post) -> Reading:
        return resolution.read_post(world, post)

    def replaces(self, world: OutcastWorld, later: Order, earlier: Order) -> bool:
        return is_roll_order(world, later) and is_roll_order(world, earlier)

    def awaited(self, world: OutcastWorld, name: str) -> bool:
        return not world.survivors[name].incapacity

    def resolve(self, turn: Turn[OutcastWorld]) -> None:
        resolution.resolve_round(turn)

    def fight(self, world: OutcastWorld) -> Fight | None:
        if not world.enemies:
            return None
        incapacitated_names = [name for name, survivor in world.survivors.items() if survivor.incapacity]
        return Fight(len(world.active_enemies), incapacitated_names)

    def typical_post(self, world: OutcastWorld, name: str) -> Post:
        return Post(name, orders=() if world.survivors[name].incapacity else (Order("move", "fight"),))

    def end_battle(self, call: Call[OutcastWorld]) -> None:
        call.world.enemies = {}
        end_fight(call)

    def sheet(self, world: OutcastWorld, name: str, audience: Audience) -> Panel:
        return build_sheet(world, world.survivors[name], audience)

    def view(self, world: OutcastWorld, audience: Audience) -> View:
        return build_view(world, audience)

    def characters(self, world: OutcastWorld) -> Mapping[str, StatValues]:
        return {name: export_survivor(world, survivor) for name, survivor in world.survivors.items()}

    def enemies(self, world: OutcastWorld) -> Mapping[str, StatValues]:
        return {
            name: {"health": enemy.health, "harm": enemy.harm, "armor": enemy.armor}
            for name, enemy in world.enemies.items()
        }

    def progress(self, world: OutcastWorld, name: str) -> Mapping[str, int]:
        return export_progress(world.survivors[name])
