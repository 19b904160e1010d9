"""The actions that roll a check: a plain check, stabilizing a character, and escaping a grapple."""

from dataclasses import dataclass
from typing import ClassVar

from pbem.rules import Offer, Sum, Term, Tone
from pbem.rules.names import format_list
from pbem.rulesets.xrrpg.mechanics.advantage import (
    DISADVANTAGE,
    build_ruling_sources,
    count_required_dice,
    format_advantage,
    select_dice_pair,
)
from pbem.rulesets.xrrpg.mechanics.first_aid import offer_healing
from pbem.rulesets.xrrpg.mechanics.health import clear_acute_injury
from pbem.rulesets.xrrpg.mechanics.turns import Action, ActionContext
from pbem.rulesets.xrrpg.models import Character, Enemy
from pbem.rulesets.xrrpg.rulebook import MAX_WEAR

DEFAULT_CHECK_DC = 11
STABILIZE_DC = 11


def can_be_stabilized(patient: Character) -> bool:
    """Return whether `patient` is alive, and dying or at 0 HP. At `MAX_WEAR` only a Deep Rest helps."""
    return (patient.is_dying or not patient.hp) and not patient.is_dead and patient.wear < MAX_WEAR


@dataclass(kw_only=True)
class CheckAction(Action):
    dice_group: ClassVar[str] = "check"
    stat: str
    skill: str = ""
    is_proficient: bool = False

    def apply_effects(self, context: ActionContext) -> None:
        name = context.character.name
        dc = context.world.rulings.check_dcs.get(name)
        if dc is None:
            dc = DEFAULT_CHECK_DC
            text = f"{name}'s check is against DC {dc} unless you set another."
            context.turn.tell_gm(text, name, tone=Tone.DECISION, offer=Offer("Set the DC", f"/dc {name} 14"))
        else:
            context.turn.tell_gm(f"{name}'s check is against DC {dc}.", name)
        if self.roll_check(context, dc, f"the {self.stat} check"):
            offer_healing(context, self.skill)

    def roll_check(self, context: ActionContext, dc: int, description: str) -> bool:
        """Return whether the roll is at least `dc`. `description` names the check in the event text."""
        character = context.character
        sources = build_ruling_sources(context.world, character)
        if character.has_effect("ill") and self.stat in ("Vigor", "Endurance"):
            sources["Spirit Decay"] = DISADVANTAGE

        def roll_attempt() -> bool:
            terms = [select_dice_pair(context.roll_dice("check", count_required_dice(sources), 10), sources)]
            if self.is_proficient:
                terms += context.roll_proficiency("check proficiency")
            terms += character.build_stat_terms(self.stat)
            terms.append(Term(self.skill, character.skills.get(self.skill, 0)))
            check = Sum.of(terms)
            is_success = check.total >= dc
            context.result.update(check=check.total, success=is_success)
            verb = "passes" if is_success else "fails"
            text = f"{character.name} {verb} {description}{format_advantage(sources)}"
            context.turn.tell_table(text, character.name, check)
            return is_success

        return context.roll_with_push(roll_attempt)

    def roll_contest(self, context: ActionContext, enemy: Enemy, enemy_action: str, description: str) -> bool:
        """Return whether the check equals or exceeds a roll by `enemy`, labelled `enemy_action`."""
        contest = Sum.of([context.roll_dice("contest", 2, 10).term(), Term("", enemy.attack_bonus)])
        context.turn.tell_table(f"{enemy.name} {enemy_action}", context.character.name, contest)
        return self.roll_check(context, contest.total, description)

    def format_modifiers(self) -> str:
        """Return the stat, skill, proficiency and cost, as in `with Wit and Climbing, 1 stamina`."""
        modifiers = [self.stat]
        if self.skill:
            modifiers.append(self.skill)
        if self.is_proficient:
            modifiers.append("your proficiency die")
        text = f"with {format_list(modifiers)}"
        return f"{text}, {self.stamina} stamina" if self.stamina else text

    def __str__(self) -> str:
        return f"Check {self.format_modifiers()}"


@dataclass(kw_only=True)
class StabilizeAction(CheckAction):
    patient_name: str

    def prepare_execution(self, context: ActionContext) -> bool:
        patient = context.world.characters[self.patient_name]
        if can_be_stabilized(patient):
            return True
        context.tell_table(f"{context.character.name} finds nothing to do for {patient.name}.")
        return False

    def apply_effects(self, context: ActionContext) -> None:
        patient = context.world.characters[self.patient_name]
        if self.roll_check(context, STABILIZE_DC, f"the check to stabilize {patient.name}"):
            patient.hp = max(1, patient.hp)
            clear_acute_injury(patient)
            context.tell_table(f"{patient.name} is stable, and unconscious with {patient.hp} HP.")

    def __str__(self) -> str:
        return f"Stabilize {self.patient_name} {self.format_modifiers()}; it takes {STABILIZE_DC} or more"


@dataclass(kw_only=True)
class EscapeAction(CheckAction):
    def prepare_execution(self, context: ActionContext) -> bool:
        return context.character.grappled_by in context.world.enemies

    def apply_effects(self, context: ActionContext) -> None:
        grappler = context.world.enemies[context.character.grappled_by]
        if self.roll_contest(context, grappler, "holds on", "the check to break free"):
            context.character.grappled_by = ""

    def __str__(self) -> str:
        return f"Break free {self.format_modifiers()}"
