"""The state of one person's turn, and the base class of the actions in it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from pbem.rules import Dice, Event, Offer, Refusal, Sum, Tone, Turn
from pbem.rulesets.house.mechanics.skills import try_add_check_mark
from pbem.rulesets.house.models import MAX_MARKS_PER_SKILL, Character, HouseWorld, Person
from pbem.rulesets.house.rulebook import GRADES, RULEBOOK, Grade, Outcome


@dataclass
class PersonTurn:
    """The mutable state of one character's or ally's turn while a round is resolved."""

    turn: Turn[HouseWorld]
    person: Person
    is_auto_controlled: bool = False
    is_absent: bool = False
    roll_totals: list[int] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    hits_dealt: int = 0
    damage_taken: int = 0
    faces_parting_attack: bool = False  # fled with a secondary success, so escapes after one attack
    posted_check_skills: list[str] = field(default_factory=list)  # the skills that the post itself checks
    passed_check_skills: list[str] = field(default_factory=list)  # the skills checked with a full success
    has_attacked: bool = False
    guess_texts: set[str] = field(default_factory=set)  # the assumptions already reported to the GM
    reward_events: list[Event] = field(default_factory=list)  # withdrawn if the person dies in this round
    is_protected_from_death: bool = field(init=False)

    def __post_init__(self) -> None:
        # A character cannot die while the player is missing. An unconscious character is marked absent even
        # if the player is present, and so is not protected.
        is_player_missing = self.is_auto_controlled or self.is_absent
        self.is_protected_from_death = is_player_missing and self.person.is_conscious

    @property
    def world(self) -> HouseWorld:
        return self.turn.world

    @property
    def is_hidden(self) -> bool:
        """Whether the person passed a check of a concealment skill, and made no attack."""
        return not self.has_attacked and any(
            name in RULEBOOK.concealment_skills for name in self.passed_check_skills
        )

    def report_result(self, text: str, roll: Sum | None = None) -> None:
        """Emit a public event about the person."""
        self.turn.tell_table(text, self.person.name, roll)

    def report_reward(self, text: str) -> None:
        """Emit a public event about the person's advancement, and record it in `reward_events`."""
        self.report_result(text)
        self.reward_events.append(self.turn.events[-1])

    def report_guess(self, text: str, correction: Offer) -> None:
        """Notify the GM of an assumption, which the command in `correction` overrides."""
        if text not in self.guess_texts:
            self.guess_texts.add(text)
            self.turn.tell_gm(text, self.person.name, tone=Tone.GUESS, offer=correction)

    def get_combat_grade(self, default_grade: Grade) -> Grade:
        """Return the grade for an attack or a flight: the GM's `/difficulty`, or else `default_grade`.

        If the person makes any check this round, `/difficulty` applies to that check instead.
        """
        rulings = self.world.rulings
        if self.posted_check_skills or rulings.called_checks.get(self.person.name):
            return default_grade
        return GRADES[rulings.difficulties.get(self.person.name, default_grade.name)]

    def record_roll(self, roll: Sum, grade: Grade) -> Outcome:
        """Record the total of `roll` and its outcome against `grade`, and return the outcome."""
        total = roll.total
        outcome = grade.classify_total(total)
        self.roll_totals.append(total)
        self.outcomes.append(outcome)
        return outcome

    def award_check_mark(self, skill_name: str, grade: Grade) -> None:
        """Award any check mark for a full success against `grade`, unless the person is auto-controlled."""
        person = self.person
        if not isinstance(person, Character) or self.is_auto_controlled:
            return
        if try_add_check_mark(person, skill_name, grade):
            mark_count = person.skills[skill_name].mark_count
            self.report_reward(
                f"{person.name} earns a check mark in {skill_name} ({mark_count} of {MAX_MARKS_PER_SKILL})."
            )


@dataclass
class Action(ABC):
    """A parsed order. Rolling is separate from applying, so that a vetoed action can consume its dice."""

    remarks: list[str] = field(default_factory=list, kw_only=True)  # for the receipt

    @abstractmethod
    def format_summary(self, person: Person) -> str:
        """Return the action's line in the receipt."""

    def roll_dice(self, person: Person, dice: Dice) -> list[Sum]:
        return []

    @abstractmethod
    def apply_effects(self, person_turn: PersonTurn, rolls: list[Sum]) -> None:
        """Update the world and report the result. `rolls` is the return value of `roll_dice`."""


def require_conscious(character: Character) -> None:
    """Raise `Refusal` if `character` is unconscious or dead."""
    if not character.is_conscious:
        raise Refusal(f"{character.name} is {character.condition}, and cannot act.")
