"""Extracting fields from a sheet or a correction that is written as prose."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pbem.game.parsing.sheets.typed_sheet import TypedSheet
from pbem.game.parsing.sheets.vocabulary import NAME_KEY, WORDS, SheetKeys, is_prose_key
from pbem.rules import Sheet, fold
from pbem.rules.toolkit.weapons import list_weapon_types
from pbem.rules.words import remove_article

MAX_PROSE_LENGTH = 2000

_MAX_ITEM_WORD_COUNT = 3
_WEAPON_KEY = "Weapon"
_STATS_KEY = "Stats"
_STAT_SET_PATTERN = re.compile(
    rf"(?i)\b(?:(?P<ordinal>{'|'.join(WORDS.ordinal_words)}|\d(?:st|nd|rd|th)) "
    r"(?:(?:set|lot) of stats|stats? set|stats|set(?! of))"
    r"|(?:stats? )?set (?:number |#)?(?P<number>\d)(?: of stats)?)\b"
)
_NAME_PATTERN = re.compile(r"(?=\b((?:[\w'’]+ )?\w+) ([A-Z][\w'-]+(?: [A-Z][\w'-]+)?))")
_LOWER_CASE_NAME_PATTERN = re.compile(r"(?=\b((?:[\w'’]+ )?\w+) ([a-z]+)(?:[.,!]|$))")
_CLAUSE_SEPARATOR = re.compile(r"[.,;!\n]| and | but ")


def extract_fields(text: str, keys: SheetKeys) -> dict[str, str]:
    """Return the name and each `key number` pair in `text`."""
    name = _find_name(_NAME_PATTERN, text, WORDS.name_phrases)
    fields = {NAME_KEY: name} if name else {}
    matches = _compile_pair_pattern(keys).finditer(expand_stat_set(text, keys))
    return fields | {keys.find_key(match[1]): match[2] for match in matches if keys.find_key(match[1])}


def expand_stat_set(text: str, keys: SheetKeys) -> str:
    """Rewrite `third set of stats` or `stat set 3` as `Stats 3`, if the form has a `Stats` key."""
    if _STATS_KEY not in keys.form_keys:
        return text

    def format_field(match: re.Match[str]) -> str:
        word = (match["ordinal"] or "").lower()
        number = WORDS.ordinal_words.index(word) + 1 if word.isalpha() else word[:1] or match["number"]
        return f"{_STATS_KEY} {number}"

    return _STAT_SET_PATTERN.sub(format_field, text)


def infer_fields(text: str, keys: SheetKeys) -> dict[str, str]:
    """Return the name, the ruleset's terms and the possessions that `text` implies.

    These are guesses, which the sender must review.
    """
    items_by_key: dict[str, list[str]] = defaultdict(list)
    if name := infer_name(text):
        items_by_key[NAME_KEY].append(name)
    for key, item in [*iterate_terms(text, keys), *_iterate_possessions(text, keys)]:
        items_by_key[key].append(item)
    has_fields = bool(items_by_key or extract_fields(text, keys))
    if not name and (name := _find_name(_NAME_PATTERN, text, WORDS.weak_introduction_phrases)):
        is_term = any(fold(name) in map(fold, terms) for terms in keys.terms.values())
        if not is_term and (has_fields or re.search(rf"{re.escape(name)}, an? ", text)):
            items_by_key[NAME_KEY].append(name)
    return {key: ", ".join(dict.fromkeys(items)) for key, items in items_by_key.items()}


def infer_name(text: str) -> str:
    if name := _find_name(_NAME_PATTERN, text, WORDS.name_phrases | WORDS.introduction_phrases):
        return name
    return _find_name(_LOWER_CASE_NAME_PATTERN, text, WORDS.name_phrases).title()


def _find_name(pattern: re.Pattern[str], text: str, phrases: frozenset[str]) -> str:
    """Return the first name that `pattern` matches after one of `phrases`, or ""."""
    matches = pattern.finditer(text)
    return next((match[2] for match in matches if phrases & {fold(match[1]), fold(match[1].split()[-1])}), "")


def iterate_terms(text: str, keys: SheetKeys) -> Iterator[tuple[str, str]]:
    """Yield (key, term) for each of the ruleset's terms that `text` affirms, with its number or detail."""
    entries = {fold(term): (key, term) for key, terms in keys.terms.items() for term in terms}
    for match in _compile_term_pattern(keys).finditer(text) if entries else ():
        clause_start = _CLAUSE_SEPARATOR.split(text[: match.start()])[-1]
        is_negated = not WORDS.term_negations.isdisjoint(map(fold, clause_start.split()))
        entry = entries.get(fold(match[1]))
        if entry and not (is_negated or fold(match[3]) in WORDS.term_modified_nouns):
            yield entry[0], entry[1] + (match[2] or "")


def _compile_term_pattern(keys: SheetKeys) -> re.Pattern[str]:
    """Return a pattern whose groups are a term, its number or detail, and the next word."""
    terms = [term for terms in keys.terms.values() for term in terms]
    spellings = ["(?:[ -]|, )?".join(map(re.escape, re.split("[ -]", term))) for term in terms]
    spellings.sort(key=len, reverse=True)
    return re.compile(rf"(?i)\b({'|'.join(spellings)})\b( \d\d?\b| \([^()]*\))?(?= ?(\w*))")


def extract_selection(text: str, keys: SheetKeys) -> dict[str, list[str]]:
    """Return the values by key if `text` only selects terms or a stat set: `ok Brawler and Acrobatic then`.

    Return an empty dict if `text` has any other content.
    """
    expanded_text = expand_stat_set(text, keys)
    values_by_key: dict[str, list[str]] = defaultdict(list)
    for key, term in iterate_terms(text, keys):
        values_by_key[key].append(term)
    if not values_by_key and expanded_text == text:
        return {}
    remainder = _compile_term_pattern(keys).sub("", expanded_text)
    other_words = set(map(fold, _compile_pair_pattern(keys).sub("", remainder).split())) - {""}
    other_words -= WORDS.filler_words | WORDS.choice_words
    if not all(map(keys.find_key, other_words)):
        return {}
    return {key: [value] for key, value in extract_fields(remainder, keys).items()} | values_by_key


def _iterate_possessions(text: str, keys: SheetKeys) -> Iterator[tuple[str, str]]:
    """Yield (key, item) for each known weapon that the character has, and each item that they carry."""
    gear_key = next((key for key in keys.form_keys if fold(key) in WORDS.gear_keys), "")
    weapon_key = _WEAPON_KEY if _WEAPON_KEY in keys.form_keys else gear_key
    phrases = WORDS.possession_phrases | WORDS.weapon_phrases
    for sentence in re.split(r"[.;!?]", text):
        phrase = ""
        for clause in _CLAUSE_SEPARATOR.split(sentence):
            words = clause.split()
            end = max(
                (index + 1 for index in range(len(words)) if _match_phrase(words, index, phrases)), default=0
            )
            if end:
                is_negated = not WORDS.term_negations.isdisjoint(map(fold, words[: end + 1]))
                phrase = "" if is_negated else _match_phrase(words, end - 1, phrases)
            item = remove_article(" ".join(words[end:]))
            is_item = phrase and 0 < len(item.split()) <= _MAX_ITEM_WORD_COUNT
            has_article = item != " ".join(words[end:])
            if is_item and weapon_key and list_weapon_types(item):
                yield weapon_key, item
            elif is_item and gear_key and phrase in WORDS.possession_phrases and (end or has_article):
                yield gear_key, item
            elif words:
                phrase = ""


def _match_phrase(words: list[str], index: int, phrases: frozenset[str]) -> str:
    """Return the longest of `phrases` that ends at `words[index]`, or ""."""
    candidates = (fold("".join(words[max(start, 0) : index + 1])) for start in (index - 1, index))
    return next((candidate for candidate in candidates if candidate in phrases), "")


def apply_prose_correction(sheet: TypedSheet, text: str, keys: SheetKeys) -> list[str]:
    """Apply each unambiguous clause of `text` to `sheet`, and return the other clauses."""
    unparsed_clauses = []
    for clause in _CLAUSE_SEPARATOR.split(text):
        remainder = _compile_pair_pattern(keys).sub("", clause)
        words = [word for word in remainder.split() if fold(word) not in WORDS.filler_words]
        if name := infer_name(clause):
            sheet.apply_correction(TypedSheet(extract_fields(clause, keys) | {NAME_KEY: name}))
        elif not words and not clause.lower().strip().startswith("no "):
            sheet.apply_correction(TypedSheet(extract_fields(clause, keys)))
        elif not (words and _edit_list(sheet, fold(words[0]), " ".join(words[1:]), keys)):
            unparsed_clauses.append(clause.strip())
    return unparsed_clauses


def _compile_pair_pattern(keys: SheetKeys) -> re.Pattern[str]:
    return re.compile(rf"\b({keys.pattern}) ?(?:to |is |of |= ?)?((?:(?<= )[-+])?\d{{1,3}})\b(?!/)")


def _edit_list(sheet: TypedSheet, verb: str, name: str, keys: SheetKeys) -> bool:
    """Apply `drop NAME` or `add NAME` to `sheet`, and return whether it was changed."""
    if verb in WORDS.removal_words:
        return _remove_item(sheet, name)
    key = next((key for key, terms in keys.terms.items() if fold(name) in map(fold, terms)), "")
    if not (key and verb in WORDS.addition_words):
        return False
    items = [*Sheet(sheet.fields).items(key), name]
    typed_key = next((label for label in sheet.fields if keys.find_key(label) == key), key)
    sheet.fields[typed_key] = ", ".join(items)
    return True


def _remove_item(sheet: TypedSheet, name: str) -> bool:
    """Remove the list item `name` from `sheet`, and return whether it was present."""
    for key in sheet.fields:
        items = [] if key == NAME_KEY or is_prose_key(key) else Sheet(sheet.fields).items(key)
        other_items = [item for item in items if fold(item.partition("(")[0]) != fold(name)]
        if len(other_items) < len(items):
            sheet.fields[key] = ", ".join(other_items)
            return True
    return False
