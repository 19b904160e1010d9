"""The stored world, and the part of it that is visible to the players."""

from collections import Counter

from pydantic import Field

from pbem.rules import StoredModel
from pbem.rules.toolkit.checks import CheckWorld
from pbem.rulesets.zombiepocalypse.models.board import (
    Board,
    Terrain,
    compute_shared_visibility,
    create_open_terrain,
    get_board,
    merge_visible_walls,
)
from pbem.rulesets.zombiepocalypse.models.creatures import Creature, Survivor, Zombie
from pbem.rulesets.zombiepocalypse.models.hexes import Hex
from pbem.rulesets.zombiepocalypse.models.items import Item, LootPile
from pbem.rulesets.zombiepocalypse.models.options import HouseRules

DEFAULT_TERRAIN = create_open_terrain(26, 26)


class ZombiepocalypseWorld(CheckWorld, StoredModel):
    options: HouseRules = HouseRules()
    terrain: Terrain = DEFAULT_TERRAIN
    known_terrain: Terrain = Field(DEFAULT_TERRAIN, alias="known")  # only the walls that players have seen
    survivors: dict[str, Survivor] = Field(default_factory=dict)
    zombies: dict[str, Zombie] = Field(default_factory=dict)
    loot_piles: list[LootPile] = Field(default_factory=list, alias="piles")

    @property
    def board(self) -> Board:
        return get_board(self.terrain)

    @property
    def living_survivors(self) -> list[Survivor]:
        return [survivor for survivor in self.survivors.values() if not survivor.is_dead]

    @property
    def active_zombies(self) -> list[Zombie]:
        """The zombies that have not been killed."""
        return [zombie for zombie in self.zombies.values() if not zombie.is_dead]

    @property
    def has_active_zombies(self) -> bool:
        return not all(zombie.is_dead for zombie in self.zombies.values())

    @property
    def loot_sources(self) -> list[LootPile | Survivor]:
        """The piles and dead survivors that have at least one item."""
        dead_survivors = [survivor for survivor in self.survivors.values() if survivor.is_dead]
        sources: list[LootPile | Survivor] = [*self.loot_piles, *dead_survivors]
        return [source for source in sources if source.list_possessions()]

    def get_creature(self, name: str) -> Creature:
        return self.survivors.get(name) or self.zombies[name]

    def compute_occupancy(self) -> Counter[Hex]:
        """Return the number of living survivors and active zombies in each hex."""
        creatures = (*self.survivors.values(), *self.zombies.values())
        return Counter([creature.hex for creature in creatures if not creature.is_dead])

    def get_visible_hexes(self) -> frozenset[Hex]:
        """Return the hexes shown to all players: those that any living survivor can see.

        If every survivor is dead, the dead survivors' hexes are the viewpoints.
        """
        viewers = self.living_survivors or self.survivors.values()
        return compute_shared_visibility(self.board, frozenset(viewer.hex for viewer in viewers))

    def list_visible_zombies(self) -> list[Zombie]:
        return self.list_zombies_in(self.get_visible_hexes())

    def list_zombies_in(self, hexes: frozenset[Hex]) -> list[Zombie]:
        """Return the active zombies that stand in `hexes`."""
        return [zombie for zombie in self.zombies.values() if zombie.hex in hexes and not zombie.is_dead]

    def compute_known_terrain(self) -> Terrain:
        """Return `known_terrain` updated with the walls that are visible now."""
        return merge_visible_walls(self.terrain, self.known_terrain, self.get_visible_hexes())

    def copy_visible_state(self) -> "ZombiepocalypseWorld":
        """Return a shallow copy without hidden walls, zombies and loot. Creatures are shared with `self`."""
        visible_hexes = self.get_visible_hexes()
        visible_world = self.model_copy()
        visible_world.terrain = self.compute_known_terrain()
        if self.board.walls:
            visible_world.zombies = {
                name: zombie for name, zombie in self.zombies.items() if zombie.hex in visible_hexes
            }
        else:  # only walls hide anything
            visible_world.zombies = self.zombies.copy()
        visible_world.loot_piles = [pile for pile in self.loot_piles if pile.hex in visible_hexes]
        return visible_world

    def add_loot(self, position: Hex, items: list[Item]) -> None:
        """Add `items` to the pile at `position`, and remove every empty pile."""
        self.loot_piles = [pile for pile in self.loot_piles if pile.items]
        existing_pile = next((pile for pile in self.loot_piles if pile.hex == position), None)
        if existing_pile:
            existing_pile.items += items
        elif items:
            self.loot_piles.append(LootPile(hex=position, items=items))

    def remove_dead_zombies(self) -> None:
        self.zombies = {zombie.name: zombie for zombie in self.active_zombies}
