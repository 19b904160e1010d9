"""The `View` for one audience. Except for a GM, it is built only from `copy_visible_state`."""

from collections.abc import Callable
from functools import partial
from string import ascii_uppercase
from typing import TypeVar

from pbem.rules import Audience, Panel, Picture, Row, View
from pbem.rules.names import format_list
from pbem.rules.toolkit.panels import build_list_rows
from pbem.rules.wording import counted
from pbem.rulesets.zombiepocalypse.mechanics.inventory import format_item_names
from pbem.rulesets.zombiepocalypse.models import (
    Creature,
    Hex,
    LootPile,
    Survivor,
    Zombie,
    ZombiepocalypseWorld,
)
from pbem.rulesets.zombiepocalypse.models.board import Board
from pbem.rulesets.zombiepocalypse.models.hexes import format_distance, sort_by_distance
from pbem.rulesets.zombiepocalypse.rulebook import MELEE_RANGE
from pbem.rulesets.zombiepocalypse.views.map_snapshot import (
    MapSnapshot,
    assign_survivor_labels,
    build_map_snapshot,
)
from pbem.rulesets.zombiepocalypse.views.prompts import build_offers, build_prompts
from pbem.rulesets.zombiepocalypse.views.sheets import format_condition
from pbem.rulesets.zombiepocalypse.views.text_map import render_text_map

EntityT = TypeVar("EntityT", bound=Creature | LootPile)


def build_view(world: ZombiepocalypseWorld, audience: Audience) -> View:
    visible_hexes = world.get_visible_hexes()
    if not audience.gm:
        world = world.copy_visible_state()
    viewer = world.survivors.get(audience.character)
    zombies = world.active_zombies
    visible_zombie_count = len(world.list_visible_zombies() if audience.gm else zombies)
    headline = f"{counted(visible_zombie_count, 'zombie')} in sight" if visible_zombie_count else ""
    prompts = build_prompts(world, viewer) if viewer else []
    offers = build_offers(world, viewer) if viewer else []
    if audience.gm and not zombies:
        last_hex = Hex(world.board.column_count - 1, world.board.row_count - 1)
        prompts = [
            f"No zombie is on the map, which runs from A1 to {last_hex}. /place moves a survivor, and "
            "/zombie Z1 at C10 starts a fight."
        ]
    return View(headline, prompts, offers, _build_panels(world, zombies, viewer, visible_hexes, audience.gm))


def _build_panels(
    world: ZombiepocalypseWorld,
    zombies: list[Zombie],
    viewer: Survivor | None,
    visible_hexes: frozenset[Hex],
    is_gm: bool,
) -> list[Panel]:
    survivor_labels = assign_survivor_labels(tuple(world.survivors))

    def build_zombie_row(zombie: Zombie) -> Row:
        text = _describe_creature(zombie, viewer)
        if is_gm:
            text += _format_gm_suffix(zombie, visible_hexes)
        elif viewer and zombie.hex not in world.board.get_visible_hexes(viewer.hex):
            text += ", behind a wall from you"
        return Row(zombie.name, text)

    def build_survivor_row(survivor: Survivor) -> Row:
        return Row(
            f"{survivor.name} ({survivor_labels[survivor.name]})", _describe_creature(survivor, viewer)
        )

    def build_loot_row(source: LootPile | Survivor) -> Row:
        text = format_item_names(source.list_possessions())
        if viewer and not viewer.is_dead and viewer.hex.get_distance(source.hex) <= MELEE_RANGE:
            text += ", within reach for /take"
        return Row(str(source.hex), text)

    has_map = bool(zombies or world.loot_sources or world.board.walls)
    panels = [
        _build_map_panel(world, zombies, visible_hexes, is_gm) if has_map else Panel("Map"),
        _build_list_panel("Zombies", zombies, viewer, build_zombie_row),
        _build_list_panel("Survivors", world.living_survivors, viewer, build_survivor_row),
        _build_list_panel("Loot", world.loot_sources, viewer, build_loot_row),
    ]
    return [panel for panel in panels if panel.rows or panel.picture]


def _build_map_panel(
    world: ZombiepocalypseWorld, zombies: list[Zombie], visible_hexes: frozenset[Hex], is_gm: bool
) -> Panel:
    snapshot = build_map_snapshot(world, zombies, visible_hexes, include_all_walls=is_gm)
    first_hex = Hex(snapshot.columns[0], snapshot.rows[0])
    last_hex = Hex(snapshot.columns[-1], snapshot.rows[-1])
    alt_text = f"Hex map from {first_hex} to {last_hex}. Who stands where is listed below it."
    picture = Picture(alt_text, render_text_map(snapshot), partial(_render_png, snapshot))
    edges = _list_edges(world.board, snapshot)
    return Panel("Map", [Row("The map ends at", format_list(edges))] if edges else [], picture=picture)


def _list_edges(board: Board, snapshot: MapSnapshot) -> list[str]:
    """Return the outermost rows and columns of `board` that `snapshot` includes."""
    rows = [row for row in sorted({0, board.row_count - 1}) if row in snapshot.rows]
    columns = [column for column in sorted({0, board.column_count - 1}) if column in snapshot.columns]
    return [*(f"row {row + 1}" for row in rows), *(f"column {ascii_uppercase[column]}" for column in columns)]


def _render_png(snapshot: MapSnapshot) -> bytes:
    # Imported lazily, because Pillow is slow to import.
    from pbem.rulesets.zombiepocalypse.views.png_map import render_png_map

    return render_png_map(snapshot)


def _build_list_panel(
    title: str, entities: list[EntityT], viewer: Survivor | None, build_row: Callable[[EntityT], Row]
) -> Panel:
    """Return a panel of the entities nearest to `viewer`, and a count of the others."""
    if viewer:
        entities = sort_by_distance(viewer.hex, entities)
    return Panel(title, build_list_rows(entities, build_row))


def _describe_creature(creature: Creature, viewer: Survivor | None) -> str:
    labels = [str(creature.hex)]
    if viewer and viewer is not creature:
        labels.append(f"{format_distance(viewer.get_distance(creature))} away")
    if condition := format_condition(creature):
        labels.append(condition)
    return ", ".join(labels)


def _format_gm_suffix(zombie: Zombie, visible_hexes: frozenset[Hex]) -> str:
    """Return the state of `zombie` that only a GM sees: its target or alertness, and whether it is hidden."""
    suffix = ""
    if zombie.target_name:
        suffix = f", after {zombie.target_name}"
    elif zombie.is_alert:
        suffix = ", alert"
    if zombie.hex not in visible_hexes:
        suffix += ", out of sight"
    return suffix
