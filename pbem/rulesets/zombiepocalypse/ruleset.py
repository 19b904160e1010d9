"""The `Ruleset` implementation, which delegates to the other modules of the package."""

from collections.abc import Mapping, Sequence

from pbem.rules import (
    ActionMenu,
    Audience,
    Call,
    Dice,
    Fight,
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
from pbem.rules.toolkit.fields import AdjustableField
from pbem.rules.toolkit.sheet_figures import enrol_with_figures
from pbem.rulesets.zombiepocalypse import creation, orders, resolution
from pbem.rulesets.zombiepocalypse.actions import declare_actions
from pbem.rulesets.zombiepocalypse.commands import GM_COMMANDS, adjustments
from pbem.rulesets.zombiepocalypse.mechanics.auto_control import choose_aggressive_orders
from pbem.rulesets.zombiepocalypse.models import ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.views.overview import build_view
from pbem.rulesets.zombiepocalypse.views.sheets import build_sheet
from pbem.rulesets.zombiepocalypse.views.stats import export_survivor_stats, export_zombie_stats

_FIGURE_FIELDS = ("injuries",)


class Zombiepocalypse(AdjustableRuleset[ZombiepocalypseWorld]):
    title = "Zombiepocalypse"
    credit = "Zombiepocalypse is by Spalls Hurgenson; read its rules at zombiepocalypserpg.com."
    how_to_post = "Write what you do: 'I shoot Z1', 'I run to D5'. A line such as /attack Z1 is exact."
    stat_roll_template = "d6+{stat}"
    public_dice = frozenset({"hit", "damage", "splash", "check", CALLED_CHECK_PURPOSE})
    item_commands = ("/give {name} {items}", "/take {name} {items}")
    sheet_keys = creation.SHEET_KEYS
    panel_keys = ("Hex", "State", "Speed", "Slots", "Wielded", "Stored", "Kills")
    world_type = ZombiepocalypseWorld
    commands = (*orders.ORDER_COMMANDS, *GM_COMMANDS)

    def form(self, world: ZombiepocalypseWorld, dice: Dice) -> tuple[str, str]:
        return creation.CREATION_GUIDE, creation.SHEET_FORM

    def enrol(self, world: ZombiepocalypseWorld, sheet: Sheet, dice: Dice, by_gm: bool) -> Sequence[str]:
        return enrol_with_figures(
            self,
            Call(world=world, dice=dice),
            sheet,
            by_gm,
            _FIGURE_FIELDS,
            lambda sheet: creation.enrol_survivor(world, sheet),
        )

    def convert_panel(self, world: ZombiepocalypseWorld, sheet: Sheet) -> Sheet:
        return creation.convert_panel(sheet)

    def remove(self, world: ZombiepocalypseWorld, name: str) -> None:
        survivor = world.survivors.pop(name)
        if survivor.is_dead:  # the body's gear can still be taken
            world.add_loot(survivor.hex, survivor.list_possessions())
        for zombie in world.zombies.values():
            if zombie.target_name == name:
                zombie.target_name = ""

    def place_arrivals(self, world: ZombiepocalypseWorld, names: Sequence[str]) -> None:
        creation.place_arrivals(world, names)

    def list_fields(self, call: Call[ZombiepocalypseWorld], name: str) -> Sequence[AdjustableField]:
        return adjustments.list_fields(call, name)

    def create_field(
        self, call: Call[ZombiepocalypseWorld], name: str, field_text: str
    ) -> AdjustableField | None:
        return adjustments.create_field(call, name, field_text)

    def declare_actions(self, world: ZombiepocalypseWorld, post: Post) -> ActionMenu:
        return declare_actions(world, post)

    def read_post(self, world: ZombiepocalypseWorld, post: Post) -> Reading:
        return orders.read_post(world, post)

    def awaited(self, world: ZombiepocalypseWorld, name: str) -> bool:
        return not world.survivors[name].is_dead

    def is_dead(self, world: ZombiepocalypseWorld, name: str) -> bool:
        return name in world.survivors and world.survivors[name].is_dead

    def resolve(self, turn: Turn[ZombiepocalypseWorld]) -> None:
        resolution.resolve_round(turn)

    def fight(self, world: ZombiepocalypseWorld) -> Fight | None:
        if not world.zombies:
            return None
        dead_names = [name for name, survivor in world.survivors.items() if survivor.is_dead]
        return Fight(len(world.active_zombies), dead_names)

    def typical_post(self, world: ZombiepocalypseWorld, name: str) -> Post:
        return Post(name, orders=tuple(choose_aggressive_orders(world, world.survivors[name])))

    def end_battle(self, call: Call[ZombiepocalypseWorld]) -> None:
        if not call.world.zombies:
            raise Refusal("There is no zombie on the map.")
        call.world.zombies = {}
        for survivor in call.world.survivors.values():
            survivor.burning_round = 0
            survivor.is_staggered = False
        call.tell_table("The fight is over.")
        call.reply("Every zombie is off the map. Injuries and loot stay.")

    def sheet(self, world: ZombiepocalypseWorld, name: str, audience: Audience) -> Panel:
        return build_sheet(world.survivors[name], world.options, audience)

    def view(self, world: ZombiepocalypseWorld, audience: Audience) -> View:
        return build_view(world, audience)

    def characters(self, world: ZombiepocalypseWorld) -> Mapping[str, StatValues]:
        return {
            name: export_survivor_stats(survivor, world.options) for name, survivor in world.survivors.items()
        }

    def enemies(self, world: ZombiepocalypseWorld) -> Mapping[str, StatValues]:
        return {name: export_zombie_stats(zombie) for name, zombie in world.zombies.items()}

    def progress(self, world: ZombiepocalypseWorld, name: str) -> Mapping[str, int]:
        survivor = world.survivors[name]
        return {"kills": survivor.kill_count, "injuries": survivor.injury_count}
