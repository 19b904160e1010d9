"""Processing of the GM's narration: props for grading, and trait cues."""

from pbem.rulesets.xombie.mechanics.lexicon import extract_content_stems
from pbem.rulesets.xombie.mechanics.move import is_condition_active
from pbem.rulesets.xombie.mechanics.traits import build_traits
from pbem.rulesets.xombie.models import Character, XombieContext

MAX_SCENE_STEM_COUNT = 300
CUE_COOLDOWN_ROUND_COUNT = 3


def record_scene_stems(context: XombieContext) -> None:
    """Append the content stems of `context.scene` to `scene_stems`, dropping the oldest above the limit."""
    world = context.world
    new_stems = extract_content_stems(context.scene)
    older_stems = [stem for stem in world.scene_stems if stem not in new_stems]
    world.scene_stems = [*older_stems, *sorted(new_stems)][-MAX_SCENE_STEM_COUNT:]


def report_cues(character: Character, scene_text: str, post_text: str, context: XombieContext) -> None:
    """Notify the GM of each trait of a standing `character` that `scene_text` or `post_text` triggers.

    A cue is repeated only after its cooldown, which each trigger restarts. A cue that asks for a condition is
    repeated in the next round.
    """
    if not character.is_standing:
        return
    for trait in build_traits(character):
        conditions = trait.list_trigger_conditions()
        is_answered = any(is_condition_active(context.world, character.name, name) for name in conditions)
        if is_answered or not trait.is_cue_triggered(scene_text, post_text):
            continue
        label = trait.name + (f" ({trait.entry.detail})" if trait.entry.detail else "")
        if label not in character.cue_cooldowns:
            context.tell_gm(
                f"Cue for {character.name}, {label}: {trait.cue_text.rstrip('.')}.", character.name
            )
        character.cue_cooldowns[label] = 1 if conditions else CUE_COOLDOWN_ROUND_COUNT


def advance_cue_cooldowns(character: Character) -> None:
    character.cue_cooldowns = {
        label: count - 1 for label, count in character.cue_cooldowns.items() if count > 1
    }
