"""Dividing one line of a sheet into its keys and values."""

import re
from collections.abc import Iterator

from pbem.game.parsing.sheets.vocabulary import NAME_KEY, WORDS, SheetKeys, is_prose_key, is_secret_key
from pbem.rules import fold
from pbem.rules.sheets import split_field_line

Field = tuple[str, str]

MAX_SPLIT_LENGTH = 500  # characters of a line that are searched for further keys

_SEPARATORS = " ,;|/•·"
_NUMBER = r"[-+−]?\d{1,3}"
_LABEL = r"[^\W\d_]{1,20}"
_NUMBER_PATTERN = re.compile(rf"{_NUMBER}(?: ?(?:/|of) ?\d{{1,3}})?\.?")
_LABEL_FIRST_PATTERN = re.compile(rf"(?P<label>{_LABEL}) ?[:=]? ?(?P<number>{_NUMBER})[ ,;|/.]*(?:and )?")
_NUMBER_FIRST_PATTERN = re.compile(rf"(?P<number>{_NUMBER}) ?(?:in )?(?P<label>{_LABEL})[ ,;|/.]*(?:and )?")
_LIST_MARKER_PATTERN = re.compile(r"^(?:[-*•·]|\d\d?[.)]) ")
_DASHED_LINE_PATTERN = re.compile(rf"(?P<key>{_LABEL}(?: {_LABEL})?)(?: ?[-–—]{{1,2}} | ?[–—])(?P<value>.+)")
_TRAILING_THANKS_PATTERN = re.compile(r"(?i)[.,!] (?:thanks|thank you|cheers)[.!]*$")
_TRAILING_SEPARATOR_PATTERN = re.compile(r"(?<=\d) and$|(?<=[\w)])\.$")
_GAUGE_PATTERN = re.compile(r"(-?\d{1,7}) of (\d{1,7})(?P<bar> ?\[[^\w\]]*\])?")


def split_keyed_line(line: str, keys: SheetKeys) -> list[Field]:
    """Return the fields of `line` if it starts with `Key:`, or has only numbers with their keys."""
    if pairs := _split_pairs(line, keys):
        return pairs
    field = split_field_line(line)
    if field is None:
        return []
    key, value = field
    numbers = re.split(r" ?[/,] ?| ", value)
    labels = key.split("/")
    if len(labels) == len(numbers) > 1 and (expanded_keys := keys.expand_labels(labels)):
        return list(zip(expanded_keys, numbers, strict=True))
    if not keys.find_key(key) and not is_prose_key(key) and (pairs := _split_pairs(value, keys)):
        return pairs  # the key is a heading, as in `Stats: Body 2, Muscle 2`
    return list(_split_value(key, value, keys))


def split_colonless_line(line: str, keys: SheetKeys, needs_separator: bool) -> list[Field]:
    """Return the fields of `Body 2`, `Name - Sue` or, unless `needs_separator`, `Defects Paranoid`."""
    line = _LIST_MARKER_PATTERN.sub("", line).replace("**", "")
    match = re.fullmatch(rf"(?P<key>{keys.pattern})(?P<gap>[-–—]| ?[-–—] | is | ?)(?P<value>.+)", line)
    if not match or not (key := keys.find_key(match["key"])):
        return []
    fields = list(_split_value(key, match["value"], keys, has_colon=False))
    has_separator = match["gap"].strip() not in ("", "is") or is_number(fields[0][1])
    if match["gap"] == "-" and not is_number(fields[0][1]):  # a hyphenated word such as `Level-headed`
        return []
    return fields if has_separator or (match["gap"] and not needs_separator) else []


def split_dashed_line(line: str, keys: SheetKeys) -> list[Field]:
    """Return the fields of `gear - shotgun`, if its key is a known key or a prose key."""
    match = _DASHED_LINE_PATTERN.fullmatch(line)
    if match is None:
        return []
    label = match["key"]
    key = keys.find_similar_key(label) or (label.capitalize() if is_prose_key(label) else "")
    return list(_split_value(key, match["value"], keys, has_colon=False)) if key else []


def is_number(text: str) -> bool:
    return bool(_NUMBER_PATTERN.fullmatch(text))


def is_list_item(line: str) -> bool:
    return bool(_LIST_MARKER_PATTERN.match(line))


def has_gauge_bar(value: str) -> bool:
    match = _GAUGE_PATTERN.fullmatch(value)
    return bool(match and match["bar"])


def normalize_value(value: str, is_known_key: bool) -> str:
    """Return `2 of 3 [##.]` as `2/3` and, for a key that the ruleset reads, `two points` as `2`."""
    if match := _GAUGE_PATTERN.fullmatch(value):
        return f"{match[1]}/{match[2]}"
    if not is_known_key:
        return value
    value = _TRAILING_THANKS_PATTERN.sub("", value)
    match = re.fullmatch(r"(?i)(\w+)(?: (?:points?|pts?))?(?: \([^()]*\))?[.,;]?", value)
    if match and fold(match[1]) in WORDS.number_words:
        return str(WORDS.number_words.index(fold(match[1])))
    return match[1] if match and match[1].isdecimal() else value


def _split_pairs(text: str, keys: SheetKeys) -> list[Field]:
    """Return the fields of `Body 2, Muscle 2`, `2 Body and 2 Muscle` or `B2 M2 S3`.

    Return an empty list unless the pairs span the whole of `text`.
    """
    if len(text) > MAX_SPLIT_LENGTH:
        return []
    if "+" not in text:
        text = re.sub(r"(?<=[^\W\d])-(?=\d)| - ", " ", text)  # remove dashes, but keep minus signs
    for pattern in (_LABEL_FIRST_PATTERN, _NUMBER_FIRST_PATTERN):
        matches = list(pattern.finditer(text))
        is_whole_text = len(matches) > 1 and sum(len(match[0]) for match in matches) == len(text)
        if is_whole_text and (expanded_keys := keys.expand_labels([match["label"] for match in matches])):
            return [(key, match["number"]) for key, match in zip(expanded_keys, matches, strict=True)]
    return []


def _split_value(key: str, value: str, keys: SheetKeys, has_colon: bool = True) -> Iterator[Field]:
    """Yield `key` with its part of `value`, and then each further field that `value` has."""
    pattern = re.compile(
        rf"(?<![\w-])(?:(?P<known>{keys.pattern})(?:(?P<colon> ?[:=])|(?P<number>(?= ?{_NUMBER}))| (?=\w))"
        rf"|(?<=[,;|] )(?P<other>{_LABEL}):)"
    )
    start = 0
    for match in pattern.finditer(value, 0, MAX_SPLIT_LENGTH):
        preceding_text = value[start : match.start()]
        if _starts_field(key, preceding_text, match, keys, has_colon):
            yield key, _trim_value(preceding_text)
            key = match["known"] or match["other"]
            has_colon = bool(match["colon"] or match["other"])
            start = match.end()
    yield key, value[start:].strip()


def _trim_value(text: str) -> str:
    return _TRAILING_SEPARATOR_PATTERN.sub("", text.strip(_SEPARATORS))


def _starts_field(
    key: str, preceding_text: str, match: re.Match[str], keys: SheetKeys, has_colon: bool
) -> bool:
    """Return whether the label of `match` is a key, and not part of the value of `key`."""
    if preceding_text.count("(") > preceding_text.count(")") or is_secret_key(key):
        return False
    follows_separator = preceding_text.rstrip().endswith(tuple(",;|./"))
    if is_prose_key(key):
        return bool(match["colon"]) and follows_separator
    is_complete = keys.find_key(key) == NAME_KEY or is_number(_trim_value(preceding_text))
    if match["colon"] or match["other"] or match["number"] is not None:
        return bool(match["colon"]) or is_complete
    label = match["known"].title()  # in a list, `Weapon Connection` is an item, and `Skills Brawler` is not
    return follows_separator and (
        is_complete or (not has_colon and label in keys.form_keys and label.endswith("s"))
    )
