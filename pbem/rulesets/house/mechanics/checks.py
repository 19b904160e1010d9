"""Skill checks against a difficulty that the GM sets."""

import re
from dataclasses import dataclass

from pbem.rules import Dice, Offer, Refusal, Sum
from pbem.rules.words import Words
from pbem.rulesets.house.mechanics.grades import extract_grade
from pbem.rulesets.house.mechanics.skills import format_roll_formula, roll_skill, split_skill
from pbem.rulesets.house.mechanics.turns import Action, PersonTurn
from pbem.rulesets.house.models import HouseWorld, Person
from pbem.rulesets.house.rulebook import AVERAGE_GRADE, GRADES, Outcome

MAX_CHECKS_PER_TURN = 6


@dataclass
class CheckAction(Action):
    skill_names: list[str]

    @classmethod
    def parse_order(cls, world: HouseWorld, person: Person, args: str) -> "CheckAction":
        """Parse `args` such as `Jump`, `Jump across the gap` or `Jump, then Drive`."""
        words = Words(args)
        remarks = ["The GM sets the difficulty."] if extract_grade(words) else []
        first_skill_name, remaining_text = split_skill(person, words.rest)
        skill_names = [first_skill_name]
        for phrase in re.split(r"(?i),|\b(?:and|then)\b", remaining_text):
            matching_names = [name for name in person.skills if name.lower() == phrase.strip().lower()]
            skill_names += [name for name in matching_names if name not in skill_names]
        validate_check_count(len(skill_names))
        return cls(skill_names, remarks=remarks)

    def format_summary(self, person: Person) -> str:
        return ", then ".join(
            f"Check {skill_name} ({format_roll_formula(person, skill_name)})"
            for skill_name in self.skill_names
        )

    def roll_dice(self, person: Person, dice: Dice) -> list[Sum]:
        return [roll_skill(person, skill_name, dice) for skill_name in self.skill_names]

    def apply_effects(self, person_turn: PersonTurn, rolls: list[Sum]) -> None:
        name = person_turn.person.name
        rulings = person_turn.world.rulings
        grade_names = [
            rulings.called_checks.get(name, {}).get(skill_name) or rulings.difficulties.get(name)
            for skill_name in self.skill_names
        ]
        for skill_name, roll, grade_name in zip(self.skill_names, rolls, grade_names, strict=True):
            grade = GRADES[grade_name] if grade_name else AVERAGE_GRADE
            outcome = person_turn.record_roll(roll, grade)
            gloss = " (it partly works)" if outcome is Outcome.SECONDARY else ""
            person_turn.report_result(
                f"{name}'s {skill_name} check against {grade} is a {outcome}{gloss}", roll
            )
            if outcome is Outcome.SUCCESS:
                person_turn.passed_check_skills.append(skill_name)
                person_turn.award_check_mark(skill_name, grade)
        if not all(grade_names):
            person_turn.report_guess(
                f"No difficulty was given for {name}, so it is Average. The die stays if you change it.",
                Offer("Make it Hard", f"/difficulty {name} hard"),
            )


def validate_check_count(check_count: int) -> None:
    """Raise `Refusal` if `check_count` exceeds `MAX_CHECKS_PER_TURN`."""
    if check_count > MAX_CHECKS_PER_TURN:
        raise Refusal(f"A turn has room for {MAX_CHECKS_PER_TURN} checks at most.")
