"""The Skills that restore Body."""

from collections.abc import Iterable

from pbem.rules import Refusal, Term
from pbem.rules.names import find_matching_names
from pbem.rules.toolkit.reader.names import find_mentioned_names
from pbem.rulesets.xombie.mechanics.move import Move
from pbem.rulesets.xombie.mechanics.traits.base import Skill
from pbem.rulesets.xombie.models import Character, XombieContext, XombieWorld

TREATMENT_ROUNDS_PER_POINT = 4


class FirstAid(Skill):
    name = "First Aid"
    description = (
        "Outside a fight, the worst hurt of the Living regains 1 Body for every four rounds in your care."
    )
    point_options = (2,)
    scene_cue_pattern = r"pharmac|hospital|clinic|ambulance|herb|medic|drugstore"
    cue_text = "they would know what here is good for wounds"

    def on_noncombat_round(self, context: XombieContext) -> None:
        candidates = list(filter(_needs_first_aid, context.world.characters.values()))
        if not candidates or not self.character.is_standing:
            return
        patient = min(
            candidates,
            key=lambda candidate: (-candidate.treatment_rounds, candidate.body, candidate is self.character),
        )
        patient.treatment_rounds += 1
        if patient.treatment_rounds >= TREATMENT_ROUNDS_PER_POINT:
            patient.treatment_rounds = 0
            patient.has_new_dressing = True
            context.tell_table(f"{self.character.name}'s First Aid has done its work on {patient.name}.")
        elif patient.treatment_rounds == 1:
            context.tell_table(
                f"{self.character.name} tends {patient.name}, who regains 1 Body after "
                f"{TREATMENT_ROUNDS_PER_POINT - 1} more rounds without a fight."
            )


class FieldMedic(Skill):
    name = "Field Medic"
    description = "Spend a post to /patch a fallen ally back to 1 Body, at -4 Attack. It needs First Aid."
    point_options = (1,)
    command_names = ("patch",)

    def on_acquired(self) -> None:
        if not self.character.has_trait(FirstAid.name):
            raise Refusal(f"{self.name} needs the {FirstAid.name} skill.")

    def build_prompts(self, world: XombieWorld) -> Iterable[str]:
        if world.active_battle and (patients := find_patchable_characters(world)):
            yield f'You can spend your post on a fallen friend, with "/patch {next(iter(patients))}".'

    def modify_move(self, move: Move) -> None:
        patients = find_patchable_characters(move.world)
        if not patients or not self.character.is_standing:
            return
        patch_order = move.post.order("patch")
        if not move.get_corrected_flag("patch", bool(patch_order)):
            return
        requested_name = move.ruling.ally_name or (patch_order.args if patch_order else "")
        candidate_names = (
            find_matching_names(requested_name, patients)
            or find_mentioned_names(move.post.text, patients)
            or list(patients)
        )
        move.patient = patients[candidate_names[0]]
        move.remarks.append(f"The whole post goes on patching up {move.patient.name}.")
        for action in move.actions:
            action.weapons = []
            action.is_unarmed = False
            action.assist = None

    def build_attack_terms(self, move: Move) -> Iterable[Term]:
        return self.build_terms(-4) if move.patient else ()

    def build_flair_override(self, move: Move) -> list[Term] | None:
        if not move.patient:
            return None
        terms = self.build_terms(2 * self.character.get_effective_stat("synapse"))
        if self.character.is_standing:
            terms.append(Term("revival", 2))
        return terms

    def on_move_resolved(self, move: Move, context: XombieContext) -> None:
        if not move.patient:
            return
        medic_name = move.character_name
        if self.character.is_standing:
            move.patient.has_new_dressing = True
            context.tell_table(f"{medic_name} patches up {move.patient.name}.", medic_name)
        else:
            context.tell_table(f"{medic_name} falls before {move.patient.name} is patched up.", medic_name)


def find_patchable_characters(world: XombieWorld) -> dict[str, Character]:
    """Return, by name, the knocked-out Living characters who can be healed and have no pending dressing."""
    return {
        character.name: character
        for character in world.characters.values()
        if not character.is_standing
        and not character.rounds_until_healing
        and character.healable_damage
        and not character.is_variant
    }


def _needs_first_aid(character: Character) -> bool:
    pending_points = 1 if character.rounds_until_healing else 0
    return character.healable_damage > pending_points and not character.is_variant
