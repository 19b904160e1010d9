"""Parsing a GM's statement of whom an enemy attacks: `have the eel attack NAME`."""

import re
from collections.abc import Collection

from pbem.rules.names import find_matching_names
from pbem.rules.toolkit.name_groups import get_name_stem
from pbem.rules.toolkit.reader.lexicon import get_lexicon

_ATTACK_PATTERN = re.compile(
    r"(?:(?:have|make|let) )?(?:the )?(?P<attacker>\w+(?: \w+){0,3}?) (?:(?:should|will|must) )?"
    r"(?:attacks?|targets?|go(?:es)? (?:for|after|at)) NAME(?: (?:this round|now|next|instead|again|too))*"
)


def find_attacking_enemy(words: str, enemy_names: Collection[str]) -> str:
    """Return the one of `enemy_names` that attacks `NAME` in `words`, or "" if there is not exactly one.

    `words` are as for `Ruleset.propose_command`. `second rat` is `Rat 2`, as is `second one` among rats.
    """
    match = _ATTACK_PATTERN.fullmatch(words)
    if match is None:
        return ""
    names = find_matching_names(match["attacker"], list(enemy_names))
    first_word, _, noun = match["attacker"].partition(" ")
    if not names and (number := get_lexicon().ordinals.get(first_word)):
        group = enemy_names if noun in ("", "one") else find_matching_names(noun, list(enemy_names))
        names = [name for name in group if name == f"{get_name_stem(name)} {number}"]
    return names[0] if len(names) == 1 else ""
