"""The Defects that have effects in a fight."""

import re
from collections.abc import Iterable

from pbem.rules import Offer, Refusal, Sum, Term, Tone
from pbem.rulesets.xombie.mechanics.lexicon import extract_stems
from pbem.rulesets.xombie.mechanics.move import ALONE_CONDITION, GUNFIRE_CONDITION, NOISE_CONDITION, Move
from pbem.rulesets.xombie.mechanics.traits.base import Defect
from pbem.rulesets.xombie.mechanics.traits.narrative import DetailCueTrait
from pbem.rulesets.xombie.models import XombieContext, XombieWorld

HALLUCINATIONS = (
    "Every one of them is wearing your face, and they all look disappointed.",
    "The ground has turned to warm tar, and it is already over your knees.",
    "Your weapon is a live eel. It has always been a live eel.",
    "Someone you buried is standing just behind the enemy, calling you in for dinner.",
    "Moths are pouring out of your sleeves, and there is less of you with each one.",
    "Your friends' mouths have healed over, and they are closing in on you.",
)


class BadLuck(Defect):
    name = "Bad Luck"
    description = "Now and then the GM tips a close call against you, and does not tell you."
    point_options = (1,)
    aliases = ("Unlucky",)
    luck_modifier = -1
    scene_cue_pattern = r"ambush|surpris|sudden"
    post_cue_pattern = r"luck|gambl|coin\b|at random|hope\b|hoping"
    cue_text = "if this comes down to chance, it may go against them"


class Bumbling(Defect):
    name = "Bumbling"
    description = "Each 1 that you roll costs a point of Attack."
    point_options = (2,)

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        return self.build_terms(-move.attack_faces.count(1))


class Clingy(Defect):
    name = "Clingy"
    description = "-4 Flair when you are alone, or the last one standing."
    point_options = (2,)

    def build_flair_terms(self, move: Move) -> Iterable[Term]:
        if move.is_under_condition(ALONE_CONDITION) or not any(ally.is_standing for ally in move.allies):
            return self.build_terms(-4)
        return ()


class Cowardly(Defect):
    name = "Cowardly"
    description = "-3 Attack and -3 Flair."
    point_options = (4,)

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        return self.build_terms(-3)

    def build_flair_terms(self, move: Move) -> Iterable[Term]:
        return self.build_terms(-3)


class Desecrator(Defect):
    name = "Desecrator"
    description = (
        "One action of each post goes on a corpse, for 2 Flair at most, and Muscle comes off your Attack."
    )
    point_options = (4,)

    def modify_move(self, move: Move) -> None:
        actions = [action for action in move.actions[: move.action_limit] if not action.assist]
        desecration_actions = [action for action in actions if "desecrat" in action.label.lower()]
        if actions and not desecration_actions and not move.post.auto:
            move.remarks.append("No action is labelled [Desecrator action], so the last one counts as that.")
        for action in desecration_actions or actions[-1:]:
            action.cap_grade(2, self.name)

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        return self.build_terms(-self.character.get_effective_stat("muscle"))


class GunShy(Defect):
    name = "Gun Shy"
    description = "-3 Attack in any round in which a gun is fired."
    point_options = (2,)

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        return self.build_terms(-3) if move.is_under_condition(GUNFIRE_CONDITION) else ()


class Jumpy(Defect):
    name = "Jumpy"
    description = "-3 Attack in any round with gunfire or another sudden noise."
    point_options = (3,)
    scene_cue_pattern = r"explo|bang|crash|siren|alarm|thunder|gunshot"
    cue_text = 'a sudden noise costs them 3 Attack if you give "/condition noise"'

    def list_trigger_conditions(self) -> list[str]:
        return [GUNFIRE_CONDITION, NOISE_CONDITION]

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        if any(map(move.is_under_condition, self.list_trigger_conditions())):
            return self.build_terms(-3)
        return ()


class Monologue(Defect):
    """A Defect whose fight counter is 1 after the speech has been made."""

    name = "Monologue"
    description = "Your first post of each fight is a speech, worth 1 to 3 Flair in all."
    point_options = (4,)
    aliases = ("Inner Monologue", "Monologue/Inner Monologue")

    def build_prompts(self, world: XombieWorld) -> Iterable[str]:
        if world.active_battle and not self.character.fight_counters.get(self.name):
            yield "Monologue: your first post of this fight is a speech of four lines or more, aloud or not."

    def modify_move(self, move: Move) -> None:
        if self.character.fight_counters.get(self.name) or move.post.auto:
            return
        move.single_grade_reason = self.name
        move.single_grade_cap = 3
        for action in move.actions:  # a speech has no unarmed attack and no assumed ranged attack
            action.is_unarmed = False
            if not action.has_explicit_weapons:
                action.weapons = [weapon for weapon in action.weapons if not weapon.is_ranged]
        move.remarks.append("This post is the Monologue: one grade of 1 to 3, and the usual roll.")

    def on_move_resolved(self, move: Move, context: XombieContext) -> None:
        if move.single_grade_reason == self.name:
            self.character.fight_counters[self.name] = 1


class Phobia(DetailCueTrait, Defect):
    name = "Phobia"
    description = "While you face your fear, your 1s count for nothing; at 2 points, your 2s as well."
    point_options = (1, 2)
    cue_text = 'if they face their fear here, send "/condition Phobia for NAME"'

    def on_acquired(self) -> None:
        if not self.entry.detail:
            raise Refusal("Say what the Phobia is of.", form="Defects: Phobia (darkness, 2 points)")

    def list_trigger_conditions(self) -> list[str]:
        trigger_conditions = [self.entry.detail, self.name]
        if "gun" in extract_stems(self.entry.detail):
            trigger_conditions.append(GUNFIRE_CONDITION)
        return trigger_conditions

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        if not any(map(move.is_under_condition, self.list_trigger_conditions())):
            return ()
        return self.build_terms(-sum(face for face in move.attack_faces if face <= self.entry.points))


class PhysicallyDisabled(Defect):
    name = "Physically Disabled"
    description = "1 point (an eye): -3 Flair. 2 points (an arm): -1 Muscle. 3 points (both legs): -2 Muscle."
    point_options = (1, 2, 3)
    impairs_stats = True

    @property
    def affects_limb(self) -> bool:
        return self.entry.points > 1 or bool(re.search(r"\b(arm|leg|hand|foot)", self.entry.detail, re.I))

    def on_acquired(self) -> None:
        self.character.impaired_stats["muscle"] = self.entry.points - 1

    def build_flair_terms(self, move: Move) -> Iterable[Term]:
        return self.build_terms(-3) if self.entry.points == 1 else ()


class PoorShape(Defect):
    name = "Poor Shape"
    description = "-1 Attack for each round of a fight after the first."
    point_options = (3,)
    required_species = "Living"

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        return self.build_terms(1 - move.round_number)


class Psychosis(Defect):
    """A Defect whose counter is 1 while a hallucination applies to the next move."""

    name = "Psychosis"
    description = "One post in six brings a hallucination. The next earns 1 Flair, with 2 off each die."
    point_options = (3,)

    def build_prompts(self, world: XombieWorld) -> Iterable[str]:
        if world.active_battle and self.character.trait_counters.get(self.name):
            yield "Your next post reacts to what only you can see. A sentence or three will do."

    def modify_move(self, move: Move) -> None:
        if self.character.trait_counters.get(self.name):
            move.active_modes.add(self.name)

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        if self.name not in move.active_modes:
            return ()
        return self.build_terms(-sum(min(face, 2) for face in move.attack_faces))

    def build_flair_override(self, move: Move) -> list[Term] | None:
        return self.build_terms(1) if self.name in move.active_modes else None

    def on_move_resolved(self, move: Move, context: XombieContext) -> None:
        roll = context.dice.roll(move.character_name, "psychosis")
        is_hallucinating = roll.total == 1
        self.character.trait_counters[self.name] = 1 if is_hallucinating else 0
        context.tell_gm("Psychosis, which strikes on a 1", move.character_name, sum=Sum((roll.term(),)))
        if is_hallucinating:
            _send_hallucination(move, context)


class Showoff(Defect):
    name = "Showoff"
    description = "The first action of each post is a pose, for 2 Flair at most."
    point_options = (3,)

    def modify_move(self, move: Move) -> None:
        if move.actions:
            move.actions[0].cap_grade(2, f"the {self.name}'s pose")


def _send_hallucination(move: Move, context: XombieContext) -> None:
    """Send the GM's `/hallucination` text to the player, or else a random element of `HALLUCINATIONS`."""
    name = move.character_name
    hallucination = move.ruling.hallucination
    if not hallucination:
        hallucination = HALLUCINATIONS[context.dice.roll(name, "hallucination").total - 1]
        offer = Offer("Write your own", f"/hallucination {name}: WHAT THEY SEE")
        context.tell_gm("The hallucination below is a suggestion.", name, tone=Tone.GUESS, offer=offer)
    context.tell_player(name, f"A hallucination, to act on in your next post of a fight: {hallucination}")
