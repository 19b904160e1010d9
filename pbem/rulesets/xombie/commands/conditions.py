"""`/condition`: the circumstances that trigger traits."""

import re

from pbem.rules import Call, Refusal, When, Who, command, fold, match_name, split_name
from pbem.rules.names import find_matching_names, format_list
from pbem.rules.toolkit.reader.names import find_mentioned_names
from pbem.rulesets.xombie.mechanics.lexicon import extract_stems
from pbem.rulesets.xombie.mechanics.move import ALONE_CONDITION, GUNFIRE_CONDITION, NOISE_CONDITION
from pbem.rulesets.xombie.mechanics.weapons import MAX_ITEM_NAME_LENGTH
from pbem.rulesets.xombie.models import XombieWorld

MAX_CONDITION_COUNT = 20

_REMOVAL_PATTERN = re.compile(
    r"^(?:no|not|end|clear|remove|lift|stop|off|none)\b|^-|\b ?(?:is )?(?:off|ends?|over|lifted)(?= for |$)",
    re.I,
)
_SYNONYM_REGEXES = {
    GUNFIRE_CONDITION: r"gun ?(?:fire|shots?)|guns?|shots?|shooting",
    NOISE_CONDITION: r"(?:a )?(?:(?:loud|sudden) )*noises?|loud",
    ALONE_CONDITION: r"alone|separated",
}
_ALONE_PATTERN = re.compile(rf"\b(?:is )?(?:{_SYNONYM_REGEXES[ALONE_CONDITION]})\b", re.I)


@command("/condition darkness [for NAME] [off]", Who.GM, When.CIRCUMSTANCE)
def handle_condition(call: Call[XombieWorld]) -> None:
    """Names what traits react to: a fear, or alone, until the fight ends; gunfire or noise, for a round."""
    world = call.world
    if not fold(call.args):
        raise Refusal("Say which condition: gunfire, noise, alone, or something that a character fears.")
    for part in filter(fold, re.split(r"[,;]", call.args[:400])):
        text, removal_keyword_count = _REMOVAL_PATTERN.subn("", " ".join(part.split()).strip("."))
        condition = _normalise_condition(world, re.sub(r" on$", "", text.strip()))
        if removal_keyword_count:
            _remove_condition(world, condition)
        else:
            _add_condition(call, condition)
    if len(world.conditions) > MAX_CONDITION_COUNT:
        raise Refusal(f"At most {MAX_CONDITION_COUNT} conditions hold at once.", form="/condition none")
    call.reply(f"Conditions now: {format_list(world.conditions) or 'none'}.")


def _add_condition(call: Call[XombieWorld], condition: str) -> None:
    if condition not in call.world.conditions:
        call.world.conditions.append(condition)
    if call.posts:  # only a ruling on a draft has posts
        call.world.new_conditions.append(condition)


def _remove_condition(world: XombieWorld, condition: str) -> None:
    """Remove the active condition that matches `condition`, or all conditions for "" or "all"."""
    if fold(condition) in ("", "all"):
        world.conditions = []
        return
    for active_condition in world.conditions:
        if extract_stems(active_condition) == extract_stems(condition):
            world.conditions.remove(active_condition)
            return
    world.conditions.remove(match_name(condition, world.conditions, "condition"))


def _normalise_condition(world: XombieWorld, text: str) -> str:
    """Return the stored form of `text`. "Sue alone" and "separated Sue" both become "alone for Sue"."""
    condition, _, name_text = text.partition(" for ")
    character_name = ""
    if name_text:
        character_name = match_name(name_text, world.characters)
    elif _ALONE_PATTERN.search(condition):
        names = find_matching_names(_ALONE_PATTERN.sub("", condition), world.characters)
        character_name = names[0] if names else ""
        condition = ALONE_CONDITION
    elif " " in condition and (names := find_mentioned_names(condition.partition(" ")[0], world.characters)):
        character_name, condition = split_name(condition, names)
    canonical_names = (
        name for name, regex in _SYNONYM_REGEXES.items() if re.fullmatch(regex, condition, re.I)
    )
    condition_name = next(canonical_names, condition).casefold()[:MAX_ITEM_NAME_LENGTH]
    return f"{condition_name} for {character_name}" if character_name else condition_name
