"""Several characters or enemies in one command: `all`, `Goblins`, `Goblin 1-3`, `Sue, Raj and Goblin 2`."""

import re
from collections.abc import Collection

from pbem.rules.errors import Refusal
from pbem.rules.names import MAX_NAME_WORD_COUNT, find_matching_names, fold, split_name
from pbem.rules.toolkit.name_search import MAX_NAME_COUNT, find_full_names, is_everyone
from pbem.rules.toolkit.quantities import singularize_noun
from pbem.rules.toolkit.vocabulary import VOCABULARY

_MAX_SCANNED_LENGTH = 100  # characters in one list item
# `Goblin 1-3`, `Goblins 1 to 3`, `Z1-Z3`. In `Goblin 1 -3 hp`, the dash is a sign.
_RANGE_PATTERN = re.compile(
    r"(?P<stem>[^\W\d][^\d,:]{0,40}?) ?(?P<first>\d{1,6})(?:[-–]|\.\.| to | through )"
    r"(?:(?P=stem) ?)?(?P<last>\d{1,6})(?![\w/])",
    re.IGNORECASE,
)
_SEPARATOR_PATTERN = re.compile(r" ?(?:,(?: and\b| &)?|(?<= )(?:and\b|&)) ?", re.IGNORECASE)
_NUMBER_PATTERN = re.compile(r"\d{1,6}(?:[-–]\d{1,6})?(?![\w/])")
_EXCEPTION_PATTERN = re.compile(
    r",? \(?(?:except(?: for)?|but(?: not)?|apart from|other than) ", re.IGNORECASE
)
_QUANTIFIER_PATTERN = re.compile(r"(?:(?:all|both|every|each|of|the) )*", re.IGNORECASE)


def get_name_stem(name: str) -> str:
    """Return `name` without its number: `Goblin` for `Goblin 2`."""
    return name.rstrip("0123456789").strip() or name


def split_name_groups(
    text: str, names: Collection[str], everyone: Collection[str], what: str = "character or enemy"
) -> tuple[list[str], str]:
    """Return the `names` that the start of `text` lists, and the text after them.

    `all` stands for `everyone`, and `enemies` for the other names; `except Sue` removes names.
    Raise `Refusal` as `split_name` does.
    """
    matched_names, remaining_text = _split_list(" ".join(text.split()), names, everyone, what)
    if exception_match := _EXCEPTION_PATTERN.match(remaining_text):
        exception_text = remaining_text[exception_match.end() :]
        excluded_names, remaining_text = _split_list(exception_text, names, everyone, what)
        matched_names = [name for name in matched_names if name not in excluded_names]
        if not matched_names:
            raise Refusal(f"The exception leaves no {what}.")
    return matched_names, remaining_text.lstrip(" :,)")


def collect_name_words(names: Collection[str], everyone: Collection[str]) -> set[str]:
    """Return the folded words that can start a list item: any word of `everyone`, or the first of `names`."""
    words = [*(name.split()[0] for name in names), *(word for name in everyone for word in name.split())]
    return set(map(fold, words)) - VOCABULARY.stop_words - {""}


def _split_list(
    text: str, names: Collection[str], everyone: Collection[str], what: str
) -> tuple[list[str], str]:
    matched_names, remaining_text = _split_group(text, names, everyone, what)
    for _ in range(MAX_NAME_COUNT):
        separator_match = _SEPARATOR_PATTERN.match(remaining_text)
        item_text = remaining_text[separator_match.end() :] if separator_match else ""
        if _NUMBER_PATTERN.match(item_text) and matched_names[-1][-1].isdigit():  # `Goblin 1 and 3`
            item_text = f"{get_name_stem(matched_names[-1])} {item_text}"
        elif not separator_match or not _continues_list(separator_match[0], item_text, names, everyone):
            return list(dict.fromkeys(matched_names)), remaining_text
        item_names, remaining_text = _split_group(item_text, names, everyone, what)
        matched_names += item_names
    raise Refusal(f'A command can list {MAX_NAME_COUNT} names. Write "all" for the whole party.')


def _continues_list(
    separator: str, item_text: str, names: Collection[str], everyone: Collection[str]
) -> bool:
    """Return whether `item_text`, which follows `separator`, continues the list of `names`."""
    first_word = re.split(r"[\s,:]", item_text, maxsplit=1)[0]
    return separator.strip() != "," or not collect_name_words(names, everyone).isdisjoint(
        map(fold, (first_word, singularize_noun(first_word)))
    )


def _split_group(
    text: str, names: Collection[str], everyone: Collection[str], what: str
) -> tuple[list[str], str]:
    """Return the names of the one list item that starts `text`, and all the text after it."""
    leading_text = text[:_MAX_SCANNED_LENGTH]
    range_match = _RANGE_PATTERN.match(leading_text)
    if range_match and (range_names := _list_range_names(range_match, names)):
        return range_names, text[range_match.end() :]
    if not any(match.start == 0 for match in find_full_names(leading_text, names)):
        end_indexes = [match.end() for match in re.finditer(r"[^\s,:]+", leading_text)]
        for end_index in reversed(end_indexes[:MAX_NAME_WORD_COUNT]):
            if group_names := _list_collective_names(text[:end_index], names, everyone):
                if not re.match(r" \d+(?:,| and\b| &)", text[end_index:]):
                    return group_names, text[end_index:]
                return _split_group(f"{get_name_stem(group_names[0])}{text[end_index:]}", names, (), what)
    if fold(text.partition(" ")[0]) == "the" and not find_matching_names(text.partition(" ")[0], names):
        text = text.partition(" ")[2]
    name, remaining_text = split_name(text, names, what)
    return [name], text[len(text[: len(text) - len(remaining_text)].rstrip(" :,")) :]


def _list_range_names(match: re.Match[str], names: Collection[str]) -> list[str]:
    """Return the `names` in the numbered range `match`, or [] if none has its stem.

    Raise `Refusal` if the first or last number of the range does not exist.
    """
    stem_keys = {fold(match["stem"]), fold(singularize_noun(match["stem"].strip()))}
    names_by_number = {
        int(name[len(get_name_stem(name)) :]): name
        for name in names
        if get_name_stem(name) != name and fold(get_name_stem(name)) in stem_keys
    }
    if not names_by_number:
        return []
    first_number, last_number = sorted((int(match["first"]), int(match["last"])))
    if unnumbered_name := next((name for name in names if fold(name) in stem_keys), ""):
        names_by_number.setdefault(1, unnumbered_name)  # `Rat` is followed by `Rat 2`
    for number in (first_number, last_number):
        if number not in names_by_number:
            stem = get_name_stem(next(iter(names_by_number.values())))
            raise Refusal(f'There is no {stem} {number}, so "{match[0]}" is not a range.')
    return [name for number, name in sorted(names_by_number.items()) if first_number <= number <= last_number]


def _list_collective_names(phrase: str, names: Collection[str], everyone: Collection[str]) -> list[str]:
    """Return the names that `all`, `the enemies`, `Goblins` or `every goblin` stands for, if any."""
    quantifier_match = _QUANTIFIER_PATTERN.match(phrase)
    quantifier = quantifier_match[0].lower() if quantifier_match else ""
    noun = phrase[len(quantifier) :]
    if is_everyone(phrase) or (quantifier and fold(noun) in VOCABULARY.character_nouns):
        return list(everyone)
    singular_noun = singularize_noun(noun)
    is_collective = singular_noun != noun or quantifier not in ("", "the ")
    if not is_collective or not fold(noun) or re.search(r"[,:]", noun):
        return []
    stem_names = [name for name in names if fold(get_name_stem(name)) in (fold(noun), fold(singular_noun))]
    if stem_names or fold(singular_noun) not in VOCABULARY.enemy_nouns:
        return stem_names
    return [name for name in names if name not in everyone]
