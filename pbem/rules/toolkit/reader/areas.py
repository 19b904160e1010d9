"""Recognition of an attack on several enemies at once: `I throw a bomb at both of them`."""

import re

from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.lexicon import ATTACK, Strength
from pbem.rules.toolkit.reader.mentions import Role
from pbem.rules.toolkit.reader.narrative import Narrative

_AREA_MANNERS = ("throw", "cast", "any")
_MAX_OBJECT_LENGTH = 14  # tokens after the verb
# Matches the tokens after the verb, in which each word of an enemy's name is `ENEMY`.
_PLURAL_OBJECT_PATTERN = re.compile(
    r"\b(?:(?<!one of )(?<!first of )them (?:both|all)|(?:both|all|two|three|pair|lot)[ _]of[ _]them"
    r"|(?:both|all) (?:of )?(?:the )?ENEMY|at (?:both|them)$|(?:among|between) them)\b"
)
_LISTED_OBJECT_PATTERN = re.compile(
    r"\bENEMY and (?:the )?ENEMY(?: ENEMY)*(?:$| [^\w']| with| aoe| stamina| \d)"
)


def has_several_targets(narrative: Narrative, deed: Deed) -> bool:
    """Return whether `deed` is an attack that could cover an area, and whose object is several enemies."""
    if deed.intent != ATTACK or deed.manner not in _AREA_MANNERS:
        return False
    if deed.manner == "throw" and deed.strength is not Strength.CLEAR:  # what is thrown may be a rope
        return False
    start = deed.verb_index + 1
    end = min(start + _MAX_OBJECT_LENGTH, len(narrative.words))
    tokens = [
        "ENEMY" if narrative.has_role(index, Role.ENEMY) else narrative.words[index]
        for index in range(start, end)
    ]
    clause_length = max(narrative.clauses[deed.clause_index].end - start, 0)
    if _PLURAL_OBJECT_PATTERN.search(" ".join(tokens[:clause_length])):
        return True
    match = _LISTED_OBJECT_PATTERN.search(" ".join(tokens))
    return match is not None and match.start() < len(" ".join(tokens[:clause_length]))
