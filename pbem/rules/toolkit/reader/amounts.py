"""Extraction of the `{amount}` of a deed, such as the number of items that it uses."""

from functools import lru_cache

from pbem.rules.actions import ActionOption
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.lexicon import get_lexicon, list_noun_forms
from pbem.rules.toolkit.reader.mentions import Role, parse_number
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.tokens import find_indexes

_NEIGHBOUR_OFFSETS = (-1, -2, -3, -4, 1, 2)


def find_amount(narrative: Narrative, option: ActionOption, deed: Deed) -> int:
    """Return the number beside one of the option's units, or after a verb such as "eat". The default is 1."""
    if not option.units:
        return 1
    classes = get_lexicon().classes
    words = narrative.words
    unit_words = narrative.word_set & _get_unit_words(tuple(option.units))
    unit_indexes = find_indexes(words, unit_words) if unit_words else []
    unit_indexes.sort(key=lambda index: (index < deed.verb_index, abs(index - deed.verb_index)))
    neighbours = [
        index + offset
        for index in unit_indexes[:4]
        for offset in _NEIGHBOUR_OFFSETS
        if 0 <= index + offset < len(words) and _is_same_phrase(words, index, index + offset)
    ]
    if option.is_extra:
        clause_end = narrative.clauses[deed.clause_index].end
        neighbours[:0] = range(deed.verb_index + 1, min(deed.verb_index + 6, clause_end))
    neighbours = [index for index in neighbours if not narrative.has_role(index - 1, Role.ENEMY)]
    for index in neighbours:
        if number := parse_number(words[index]):
            return number
        if words[index] in classes["total"] and not parse_number("".join(words[index + 1 : index + 2])):
            return option.max_amount
    return 1


@lru_cache(maxsize=64)
def _get_unit_words(units: tuple[str, ...]) -> frozenset[str]:
    classes = get_lexicon().classes
    return frozenset().union(*(classes.get(unit) or list_noun_forms(unit) for unit in units))


def _is_same_phrase(words: list[str], first_index: int, second_index: int) -> bool:
    between_words = words[min(first_index, second_index) : max(first_index, second_index)]
    return all((word[0].isalnum() and word != "and") or word == ":" for word in between_words)
