"""Classifying a sheet line that has no key as a description or as list items."""

import re

from pbem.game.parsing.prose import split_words
from pbem.game.parsing.sheets.prose_fields import iterate_terms
from pbem.game.parsing.sheets.vocabulary import WORDS, SheetKeys
from pbem.rules.toolkit.weapons import list_weapon_types

MAX_BARE_ITEM_WORD_COUNT = 3
MAX_LINE_LENGTH = 500

_COUNTED_ITEM_PATTERN = re.compile(r"(?i)(?:\d+x?|an?|some) \w.*|\D+ (?:[dx+]?\d+)|\w+ of .+")


def is_description(line: str) -> bool:
    """Return whether `line` starts like a description of a person: `hes 38`, `ex army`, `44, a nurse`."""
    return bool(WORDS.description_pattern.match(re.sub("['’]", "", line[:MAX_LINE_LENGTH].lower())))


def is_item_list(line: str, keys: SheetKeys, allows_bare_nouns: bool) -> bool:
    """Return whether `line` has a ruleset term or a weapon, or has only items with a count or an article.

    If `allows_bare_nouns`, a line of up to `MAX_BARE_ITEM_WORD_COUNT` words is also an item.
    """
    if is_description(line):
        return False
    items = [item.strip() for item in re.split("[,;]", re.sub(r"\([^()]*\)", "", line[:MAX_LINE_LENGTH]))]
    short_items = [item for item in items if len(split_words(item)) <= MAX_BARE_ITEM_WORD_COUNT]
    has_known_item = any(list_weapon_types(item) or any(iterate_terms(item, keys)) for item in short_items)
    is_bare_item = allows_bare_nouns and bool(short_items)
    return has_known_item or is_bare_item or all(map(_COUNTED_ITEM_PATTERN.fullmatch, items))
