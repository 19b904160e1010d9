"""The stored state of a freeform game: `Key: value` entries for each character and each enemy."""

from enum import StrEnum
from typing import Self

from pydantic import Field, field_validator, model_validator

from pbem.rules import Options, Refusal, StoredModel, World, fold
from pbem.rules.expressions import is_expression
from pbem.rules.names import format_list
from pbem.rulesets.freeform.rulebook import SYSTEMS, System, get_canonical_key
from pbem.rulesets.freeform.sheets.attack_lines import parse_attack_line
from pbem.rulesets.freeform.sheets.figures import TEXT_KEYS, parse_figure

MAX_ENTRY_COUNT = 200
HP = "hp"
AC = "ac"


class SheetEntry(StoredModel):
    """One `Key: value` line. `12/20` has the `value` 12 and the `maximum` 20, and is drawn as a gauge."""

    label: str
    input_text: str = Field(alias="typed")  # the value as submitted; `/adjust` does not modify it
    value: int | str
    maximum: int | None = Field(None, alias="out_of")
    modifier: int | None = None  # if set, a roll adds this instead of `value`: the +4 of `18 (+4)`
    note: str = ""  # the text after a figure, such as `%` or `(leather)`

    @classmethod
    def from_text(cls, label: str, input_text: str) -> "SheetEntry":
        is_text = fold(label) in TEXT_KEYS or parse_attack_line(input_text)
        figure = None if is_text else parse_figure(input_text)
        if figure is None:
            return cls(label=label, input_text=input_text, value=input_text)
        return cls(label=label, input_text=input_text, **figure._asdict())

    @property
    def full_value(self) -> int:
        """The maximum of a gauge, or else the figure that was submitted."""
        figure = parse_figure(self.input_text)
        return self.maximum or (figure.value if figure else 0)

    def format_value(self) -> str:
        maximum_text = f"/{self.maximum}" if self.maximum else ""
        modifier_text = "" if self.modifier is None else f" ({self.modifier:+})"
        is_signed = isinstance(self.value, int) and self.input_text.startswith("+")
        note_text = self.note if self.note[:1] in ("", "%") else f" {self.note}"
        value_text = f"{self.value:+}" if is_signed and not modifier_text else self.value
        return f"{value_text}{maximum_text}{modifier_text}{note_text}"

    def __str__(self) -> str:
        return f"{self.label} {self.format_value()}"


class Visibility(StrEnum):
    """Whether the players see an enemy."""

    UNMENTIONED = "unmentioned"  # hidden until public narration names the enemy or it joins the fight
    SHOWN = "shown"
    HIDDEN = "hidden"  # hidden even if narration names the enemy


class StatBlock(StoredModel):
    """The entries of one character or enemy."""

    entries: dict[str, SheetEntry] = {}  # by folded label
    # The remaining rounds of each condition; None if it does not expire.
    conditions: dict[str, int | None] = {}
    visibility: Visibility = Visibility.UNMENTIONED  # applies only to an enemy
    is_dead: bool = False
    was_down: bool = False  # this enemy was already down at the start of the last resolved round

    def set_entry(self, label: str, input_text: str) -> None:
        """Add or replace the entry `label`, or delete it if `input_text` is a single dash.

        Raise `Refusal` if the number of entries then exceeds `MAX_ENTRY_COUNT`.
        """
        if input_text in ("-", "–", "—"):
            self.entries.pop(fold(label), None)
            return
        self.entries[fold(label)] = SheetEntry.from_text(label, input_text)
        if len(self.entries) > MAX_ENTRY_COUNT:
            raise Refusal(f"A sheet can have {MAX_ENTRY_COUNT} lines at most.")

    def find_entry(self, label: str) -> SheetEntry | None:
        """Return the entry `label`, else the first entry whose label is a synonym, else None."""
        if entry := self.entries.get(fold(label)):
            return entry
        key = get_canonical_key(label)
        synonymous_entries = (
            entry for entry in self.entries.values() if get_canonical_key(entry.label) == key
        )
        return next(synonymous_entries, None)

    def find_figure(self, label: str) -> int | None:
        entry = self.find_entry(label)
        return entry.value if entry and isinstance(entry.value, int) else None

    def set_dead(self, is_dead: bool) -> None:
        """Set `is_dead`, and set any HP figure to 0, or to at least 1 if `is_dead` is False."""
        self.is_dead = is_dead
        if (entry := self.find_entry(HP)) and isinstance(entry.value, int):
            entry.value = 0 if is_dead else max(entry.value, 1)

    @property
    def is_down(self) -> bool:
        hp = self.find_figure(HP)
        return self.is_dead or (hp is not None and hp <= 0)

    @property
    def stat_values(self) -> dict[str, int | str]:
        """The entries by lower-case label. Hit points and armour class are also `hp` and `ac`."""
        values = {entry.label.lower(): entry.value for entry in self.entries.values()}
        for key in (HP, AC):
            if (figure := self.find_figure(key)) is not None:
                values.setdefault(key, figure)
        if self.conditions:
            written_text = str(values.get("conditions", "none"))
            written_conditions = [] if fold(written_text) == "none" else [written_text]
            values["conditions"] = ", ".join([*written_conditions, *self.conditions])
        return values | {"dead": True} if self.is_dead else values


class EnemyAttack(StoredModel):
    """An attack that the GM has declared for the current round."""

    attacker: str
    target: str
    weapon: str
    modifiers: str = ""  # added to the roll to hit, such as `adv`


class FreeformOptions(Options):
    public: str = Field(
        "Class, Race, Level, HP, XP",
        description="The lines of a sheet that everyone may see. The rest are for its player and the GM.",
        max_length=500,
    )
    system: str = Field("d20", description=f"What [[Stealth]] rolls: {format_list(SYSTEMS, 'or')}.")
    pool: str = Field("d6>=5", description="In the pool system, the die and what counts as a success.")

    @field_validator("system")
    @classmethod
    def _normalize_system(cls, input_text: str) -> str:
        for name, system in SYSTEMS.items():
            if fold(input_text) in map(fold, (name, *system.aliases)):
                return name
        raise ValueError(f"choose {format_list(SYSTEMS, 'or')}")

    @field_validator("pool")
    @classmethod
    def _validate_pool(cls, input_text: str) -> str:
        if not (input_text.lower().startswith("d") and is_expression(f"2{input_text}")):
            raise ValueError("give a die and its target, such as d10>=7")
        return input_text

    def is_public(self, label: str) -> bool:
        return get_canonical_key(label) in map(get_canonical_key, self.public.split(","))


class FreeformWorld(World, StoredModel):
    options: FreeformOptions = FreeformOptions()
    characters: dict[str, StatBlock] = Field(default_factory=dict)
    enemies: dict[str, StatBlock] = Field(default_factory=dict)
    initiative: dict[str, int] = {}  # totals by name, in turn order
    enemy_attacks: list[EnemyAttack] = []

    @model_validator(mode="after")
    def _drop_absent_names(self) -> Self:
        """Remove the initiative and attacks of names that are not in this world, as after a party split."""
        names = self.combatants.keys()
        self.set_initiative_totals({name: total for name, total in self.initiative.items() if name in names})
        self.enemy_attacks = [
            attack for attack in self.enemy_attacks if {attack.attacker, attack.target} <= names
        ]
        return self

    @property
    def system(self) -> System:
        return SYSTEMS[self.options.system]

    @property
    def combatants(self) -> dict[str, StatBlock]:
        return self.characters | self.enemies

    def is_shown(self, name: str) -> bool:
        """Return whether the players know of the character or enemy `name`."""
        return name not in self.enemies or self.enemies[name].visibility is Visibility.SHOWN

    def set_initiative_totals(self, totals: dict[str, int]) -> None:
        """Store `totals` in turn order. In a tie, a character precedes an enemy."""
        self.initiative = dict(sorted(totals.items(), key=lambda item: (-item[1], item[0] in self.enemies)))

    def remove_combatant(self, name: str) -> None:
        self.characters.pop(name, None)
        self.enemies.pop(name, None)
        self.initiative.pop(name, None)
        self.enemy_attacks = [
            attack for attack in self.enemy_attacks if name not in (attack.attacker, attack.target)
        ]
