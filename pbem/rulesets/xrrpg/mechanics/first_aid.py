"""The GM's decision after a successful check with a medical skill, for which the rules give no amount."""

import re

from pbem.rules import Offer, Tone
from pbem.rules.toolkit.name_search import find_full_names
from pbem.rulesets.xrrpg.mechanics.turns import ActionContext

_MEDICAL_SKILL_PATTERN = re.compile(r"\b(?:aid\b|(?:para)?medic|heal|herb|doctor|surg|nurs)", re.IGNORECASE)
_SUGGESTED_HP = 3


def offer_healing(context: ActionContext, skill: str) -> None:
    """Ask the GM how much a check with `skill` heals, if `skill` is medical and a character is wounded.

    The offer is for the first wounded ally whom the post names, or else for whoever has lost the most HP.
    """
    patients = [patient for patient in context.world.living_characters if patient.hp < patient.max_hp]
    if not (patients and _MEDICAL_SKILL_PATTERN.search(skill)):
        return
    name = context.character.name
    text = " ".join(post.text for post in context.turn.posts if post.character == name)
    names_by_word = {
        word: patient.name for patient in patients if patient.name != name for word in patient.name.split()
    }
    mentioned_names = (names_by_word[match.name] for match in find_full_names(text, names_by_word))
    most_wounded = max(patients, key=lambda patient: patient.max_hp - patient.hp)
    patient_name = next(mentioned_names, most_wounded.name)
    context.turn.tell_gm(
        f"{name}'s {skill} heals nothing unless you give an amount.",
        name,
        tone=Tone.DECISION,
        offer=Offer(f"Heal {patient_name}", f"/adjust {patient_name} hp +{_SUGGESTED_HP}"),
    )
