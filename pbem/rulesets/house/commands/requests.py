"""The command that a GM asks for in words: a change of a monster's target."""

import re
from collections.abc import Sequence

from pbem.rules.names import find_matching_names
from pbem.rulesets.house.models import HouseWorld

_RETARGET_PATTERN = re.compile(
    r"(?:the )?(?P<monster>[a-z\d ]+?) (?:should|would|ought to) (?:be |have )?"
    r"(?:hit(?:ting)?|attack(?:ing|ed)?|bit(?:e|ing|ten)|go(?:ing|ne)? (?:for|after)) "
    r"(?P<victim>NAME|him|her|them)\b.*"
)


def propose_command(world: HouseWorld, words: str, names: Sequence[str]) -> str:
    """Return `/retarget` if `words` say whom a monster should attack. A pronoun becomes `NAME`."""
    match = _RETARGET_PATTERN.fullmatch(words)
    if match is None:
        return ""
    monster_names = find_matching_names(match["monster"], list(world.iterate_living_monsters()))
    if not monster_names:
        return ""
    monster_name = monster_names[0] if len(monster_names) == 1 else "MONSTER"
    return f"/retarget {monster_name} {names[0] if names and match['victim'] == 'NAME' else 'NAME'}"
