"""Survivors and zombies."""

from typing import Literal

from pydantic import Field

from pbem.rules import StoredModel, Term
from pbem.rulesets.zombiepocalypse.models.hexes import Hex
from pbem.rulesets.zombiepocalypse.models.items import Item
from pbem.rulesets.zombiepocalypse.models.options import HouseRules

WIELDED_SLOT_COUNT = 4
MAX_INJURY_PENALTY = 3


class Creature(StoredModel):
    name: str
    hex: Hex
    injury_count: int = Field(0, alias="injuries")
    is_dead: bool = Field(False, alias="dead")
    is_staggered: bool = Field(False, alias="staggered")
    burning_round: int = Field(0, alias="burning")  # 1 in the round of ignition; 0 if not on fire

    @property
    def is_burning(self) -> bool:
        return self.burning_round != 0

    @property
    def injury_term(self) -> Term:
        """The injury penalty, which applies to every roll and to speed."""
        return Term("injuries", -min(self.injury_count, MAX_INJURY_PENALTY))

    def get_distance(self, other: "Creature") -> int:
        return self.hex.get_distance(other.hex)


class Zombie(Creature):
    is_alert: bool = Field(False, alias="alert")
    target_name: str = Field("", alias="quarry")  # the name of the survivor that the zombie pursues

    def get_speed(self, options: HouseRules) -> int:
        return max(options.zombie_speed + self.injury_term.value, 0)


class PendingTask(StoredModel):
    """An order that takes more than one round."""

    order_name: Literal["reload", "swap"] = Field(alias="order")
    args: str
    elapsed_rounds: int = Field(0, alias="rounds")


class Survivor(Creature):
    skill: str = ""
    background: dict[str, str] = Field({}, alias="about")  # the sheet's fields that the rules do not use
    # The previous sheet's gear, for comparison with a revision.
    sheet_entries: list[str] = Field([], alias="listed")
    bag: Item | None = None
    items: list[Item] = []
    armor_points: int = Field(0, alias="armor")
    drawn_item_name: str = Field("", alias="drawn")  # a stored item that is temporarily ready
    is_deployed: bool = Field(False, alias="deployed")
    pending_task: PendingTask | None = Field(None, alias="task")
    gm_modifier: int = Field(0, alias="modifier")  # applies to the current round only
    kill_count: int = Field(0, alias="kills")
    last_target_name: str = Field("", alias="last_target")  # the first target of the latest attack

    @property
    def slot_capacity(self) -> int:
        return WIELDED_SLOT_COUNT + (self.bag.extra_slots if self.bag else 0)

    @property
    def weapons(self) -> list[Item]:
        return [item for item in self.items if item.weapon_spec]

    @property
    def has_heavy_weapon(self) -> bool:
        return any(item.attack_spec.is_heavy for item in self.items)

    def count_used_slots(self, options: HouseRules) -> int:
        return sum(item.count_slots(options) for item in self.items)

    def count_free_wielded_slots(self, options: HouseRules) -> int:
        used_slots = sum(item.count_wielded_slots(options) for item in self.items if not item.is_stored)
        return WIELDED_SLOT_COUNT - used_slots

    def get_speed(self, options: HouseRules) -> int:
        speed = options.living_speed + self.injury_term.value
        if self.has_heavy_weapon:
            speed -= 1
        if options.armor:
            speed -= self.armor_points
        return max(speed, 0)

    def is_item_ready(self, item: Item) -> bool:
        """Return whether `item` is wielded or drawn, and so can be used in a fight."""
        return not item.is_stored or item.name == self.drawn_item_name

    def has_item_kind(self, kind: str) -> bool:
        return any(item.kind == kind for item in self.items)

    def create_armor_item(self) -> Item | None:
        if not self.armor_points:
            return None
        return Item(name="armor", kind="armor", size=0, charges=self.armor_points)

    def list_possessions(self) -> list[Item]:
        """Return the items, and then any bag and armor."""
        return [*self.items, *filter(None, (self.bag, self.create_armor_item()))]

    def discard_possessions(self, discarded_items: list[Item]) -> None:
        """Remove `discarded_items`, which are elements of a result of `list_possessions`."""
        discarded_ids = set(map(id, discarded_items))
        self.items = [item for item in self.items if id(item) not in discarded_ids]
        if any(item.kind == "armor" for item in discarded_items):
            self.armor_points = 0
        if id(self.bag) in discarded_ids:
            self.bag = None
            for item in self.items:
                item.is_stored = False
