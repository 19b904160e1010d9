"""The stored state of a game of Zombies in the House!"""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from pbem.rules import Options, StoredModel, fold
from pbem.rules.toolkit.checks import CheckWorld
from pbem.rulesets.house.rulebook import (
    GRADES,
    MONSTER_KINDS,
    MONSTER_KINDS_BY_FOLDED_NAME,
    Grade,
    MonsterKind,
    get_defense_grade,
)

DEATH_HP = -2
POUNDS_PER_PHYSICAL = 20
MAX_MARKS_PER_SKILL = 5
MAX_FOOD_PER_DAY = 5
MINUTES_PER_DAY = 24 * 60
MAX_STAT = 30
MAX_HP = 1000
ALLY_ATTACK_SKILL = "Attack"

Stance = Literal["friendly", "neutral", "hostile"]


class HouseOptions(Options):
    show_hits: bool = Field(False, description="Players are told how many hits each monster has left.")


class Skill(StoredModel):
    die_sides: int = Field(alias="die")
    stat: str
    mark_count: int = Field(0, alias="checks")  # check marks
    # Check marks from a survived invasion. They expire with `Character.survival_roll_count`.
    survival_mark_count: int = Field(0, alias="kept_checks")


class Item(StoredModel):
    """An entry in a person's gear. Only `bullets` and `food` stack; any other item has a `count` of 1."""

    name: str
    count: int = 1
    pounds: float = 0  # the weight of the whole stack


class SubmittedSheet(StoredModel):
    """The values on the last accepted sheet, which a revision uses to detect changes made in play."""

    stats: dict[str, int]
    skills: dict[str, Skill]
    hp: int
    gear: list[Item]


class Person(StoredModel):
    """The base class of characters and allies."""

    name: str
    stats: dict[str, int]
    skills: dict[str, Skill]
    hp: int
    max_hp: int
    gear: list[Item] = []
    rest_minutes: int = Field(0, alias="rested")  # minutes of poor rest accumulated toward the next HP

    @property
    def physical(self) -> int:
        return self.stats["Physical"]

    @property
    def defense(self) -> Grade:
        return get_defense_grade(self.physical)

    @property
    def is_conscious(self) -> bool:
        return self.hp > 0

    @property
    def is_dead(self) -> bool:
        return self.hp <= DEATH_HP

    @property
    def condition(self) -> str:
        """`dead`, `unconscious`, or an empty string for a conscious person."""
        if self.is_conscious:
            return ""
        return "dead" if self.is_dead else "unconscious"

    @property
    def weight_limit(self) -> int:
        return self.physical * POUNDS_PER_PHYSICAL

    @property
    def carried_pounds(self) -> float:
        return round(sum(item.pounds for item in self.gear), 2)

    @property
    def is_overloaded(self) -> bool:
        return self.carried_pounds > self.weight_limit

    def count_items(self, item_name: str) -> int:
        return sum(item.count for item in self.gear if item.name == item_name)


class Character(Person):
    """A player's character."""

    submitted_sheet: SubmittedSheet = Field(alias="start")
    background_fields: dict[str, str] = Field({}, alias="about")
    food_eaten_today: int = Field(0, alias="eaten")  # each Food Point restored 1 HP
    has_escaped: bool = Field(False, alias="escaped")
    kill_roll_count: int = Field(0, alias="kill_rolls")  # unused advancement rolls from kills
    survival_roll_count: int = Field(0, alias="survival_rolls")  # unused advancement rolls from `/survived`
    stat_points: int = 0
    last_target_name: str = Field("", alias="last_target")  # the monster that was attacked last

    @property
    def mark_count(self) -> int:
        """The number of check marks in all skills."""
        return sum(skill.mark_count for skill in self.skills.values())

    @property
    def max_mark_count(self) -> int:
        return MAX_MARKS_PER_SKILL + self.stats["Mental"]

    @property
    def advancement_roll_count(self) -> int:
        return self.kill_roll_count + self.survival_roll_count


class Ally(Person):
    """A survivor whom the GM controls."""

    stance: Stance = "friendly"
    defense_class: str = ""  # if set, overrides the Defense class derived from Physical

    @property
    def defense(self) -> Grade:
        return GRADES[self.defense_class] if self.defense_class else get_defense_grade(self.physical)

    def build_monster_kind(self) -> MonsterKind:
        """Return the stats with which a hostile ally fights. The level is 0, so a kill earns no reward."""
        return MonsterKind(
            name=self.name,
            level=0,
            hits=2,
            die_sides=self.skills[ALLY_ATTACK_SKILL].die_sides,
            attack_bonus=self.physical,
            speed="Average",
            defense=self.defense.name,
        )


class Monster(StoredModel):
    kind_name: str = Field(alias="kind")  # the name of a kind, or of a hostile ally
    remaining_hits: int = Field(alias="hits")
    is_far: bool = Field(False, alias="far")


class Stock(StoredModel):
    """The monsters of an area that have not been placed yet."""

    area_name: str = Field(alias="area")
    counts_by_level: dict[int, int] = Field(alias="left")


class Hazard(StoredModel):
    """Damage that ignores Defense."""

    victim_name: str = Field(alias="name")
    damage: int
    cause: str


class Rulings(StoredModel):
    """The GM's rulings for the current round. Each dictionary is keyed by the actor's name."""

    difficulties: dict[str, str] = Field({}, alias="difficulty")
    attack_skills: dict[str, str] = Field({}, alias="skill")  # an empty value means no skill
    fire_overrides: dict[str, bool] = Field({}, alias="fire")
    # The checks that the GM called for: by skill, the check's own difficulty or an empty string.
    called_checks: dict[str, dict[str, str]] = Field({}, alias="checks")
    targets: dict[str, str] = {}  # an empty value means no attack
    hazards: list[Hazard] = []

    def remove_person(self, name: str) -> None:
        """Delete the rulings that apply to or target the person `name`."""
        for rulings in (self.difficulties, self.attack_skills, self.fire_overrides, self.called_checks):
            rulings.pop(name, None)
        self.targets = {attacker: target for attacker, target in self.targets.items() if target != name}
        self.hazards = [hazard for hazard in self.hazards if hazard.victim_name != name]


class HouseWorld(CheckWorld, StoredModel):
    options: HouseOptions = HouseOptions()
    characters: dict[str, Character] = Field(default_factory=dict)
    allies: dict[str, Ally] = Field(default_factory=dict)
    monsters: dict[str, Monster] = Field(default_factory=dict)  # dead monsters remain until the next fight
    # The kinds that the GM defined, by name.
    custom_kinds: dict[str, MonsterKind] = Field(default_factory=dict)
    stock: Stock | None = None
    elapsed_minutes: int = Field(0, alias="minutes")  # game time
    rulings: Rulings = Rulings()

    @property
    def people(self) -> dict[str, Person]:
        """The characters and then the allies, by name."""
        return {**self.characters, **self.allies}

    @property
    def has_party_escaped(self) -> bool:
        """Whether at least one character is conscious and every conscious character has escaped."""
        escape_flags = [
            character.has_escaped for character in self.characters.values() if character.is_conscious
        ]
        return bool(escape_flags) and all(escape_flags)

    @property
    def is_fight_active(self) -> bool:
        return self.has_living_monsters() and not self.has_party_escaped

    def iterate_living_monsters(self) -> Iterator[str]:
        """Return an iterator of the names of the monsters that have hits left, in order of placement."""
        return (name for name, monster in self.monsters.items() if monster.remaining_hits)

    def count_living_monsters(self) -> int:
        return sum(1 for _ in self.iterate_living_monsters())

    def has_living_monsters(self) -> bool:
        return any(self.iterate_living_monsters())

    def is_living_monster(self, name: str) -> bool:
        return name in self.monsters and self.monsters[name].remaining_hits > 0

    def get_monster_kind(self, monster_name: str) -> MonsterKind:
        kind_name = self.monsters[monster_name].kind_name
        if kind_name in MONSTER_KINDS:
            return MONSTER_KINDS[kind_name]
        return self.custom_kinds.get(kind_name) or self.allies[kind_name].build_monster_kind()

    def find_monster_kind(self, input_text: str) -> MonsterKind | None:
        """Return the book's or the GM's kind that `input_text` names in full, singular or plural, or None."""
        key = fold(input_text)
        custom_kinds = (
            kind for name, kind in self.custom_kinds.items() if key in (fold(name), f"{fold(name)}s")
        )
        return MONSTER_KINDS_BY_FOLDED_NAME.get(key) or next(custom_kinds, None)

    def clear_escapes(self) -> None:
        for character in self.characters.values():
            character.has_escaped = False

    def end_fight(self) -> None:
        self.monsters = {}
        self.clear_escapes()
