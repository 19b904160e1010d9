"""Rewriting a pasted sheet as plain `Key: value` lines."""

import re
from dataclasses import dataclass, field
from itertools import count

from pbem.rules import fold
from pbem.rules.sheets import MAX_CHARACTER_NAME_LENGTH, WRAP_WIDTHS, is_field_line
from pbem.rules.toolkit.vocabulary import VOCABULARY
from pbem.rulesets.freeform.rulebook import WORDS, build_key_set, get_canonical_key
from pbem.rulesets.freeform.sheets.attack_lines import parse_attack_line
from pbem.rulesets.freeform.sheets.fields import (
    FIGURE_KEYS,
    PROSE_KEYS,
    Field,
    split_keyed_line,
    split_unkeyed_line,
)
from pbem.rulesets.freeform.sheets.figures import parse_figure
from pbem.rulesets.freeform.sheets.layout import (
    FIGURE_HEADINGS,
    KEY_PATTERN,
    TEXT_HEADINGS,
    TRAIT_PATTERN,
    collapse_spaces,
    insert_heading_colon,
    is_heading,
    read_lines,
    remove_bullet,
)

MAX_PASTED_LENGTH = 20_000  # a longer text is not normalised
MAX_PASTED_LINE_COUNT = 1000
MAX_KEY_LENGTH = 31
MIN_FIGURE_COUNT = 2  # the minimum for a title to be used as the name
MAX_BARE_LABEL_WORD_COUNT = 2  # for a figure without a colon, directly below text

_OPEN_ENDED_KEYS = (TEXT_HEADINGS - PROSE_KEYS - build_key_set(["Appearance"])) | {"secret", "secrets"}
_SMALL_FIGURE_PATTERN = re.compile(r"[-+]?\d{1,3}(?:%|/\d{1,3})?|d\d{1,2}")
_NAME_KEYS = build_key_set(WORDS.name_keys)
# The title of a sheet that was copied from a game mail.
_PANEL_TITLE_PATTERN = re.compile(r"[> \n]*== [^=\n]+\n")
_NAME_WORD = r"[\"“'(]?[^\W\d_a-z][\w'’.-]*[\"”')]?"
_TITLE_PATTERN = re.compile(
    rf"(?P<name>{_NAME_WORD}(?: (?:{_NAME_WORD}|of|the|van|von|de|der|la|al)){{0,5}})(?<!\.)"
    r"(?:(?:,| [-–—|]| (?=\()) ?(?P<remainder>.+))?"
)


@dataclass(slots=True)
class _Entry:
    key: str  # empty for text that belongs to no key
    lines: list[str] = field(default_factory=list)
    is_verbatim: bool = False  # the input was a plain `Key: value` line

    @property
    def value(self) -> str:
        return "\n".join(self.lines)


def normalize_sheet(text: str, name: str = "") -> str:
    """Return `text` in the form that `Sheet.parse` reads. `name` is the sheet's name, if that is known."""
    is_too_long = len(text) > MAX_PASTED_LENGTH or text.count("\n") > MAX_PASTED_LINE_COUNT
    if is_too_long or _PANEL_TITLE_PATTERN.match(text):
        return text
    reader = _EntryReader()
    for line in read_lines(text.splitlines()):
        reader.read_line(line.text)
    entries = _merge_maximum_hp(_extract_name(reader.entries, name))
    _number_repeated_keys(entries)
    return "\n\n".join(f"{entry.key}: {entry.value}" if entry.key else entry.value for entry in entries)


class _EntryReader:
    def __init__(self) -> None:
        self.entries: list[_Entry] = []
        self._heading_key = ""  # the key of the latest heading
        self._open_entry: _Entry | None = None  # the entry that a continuation line extends
        self._is_stat_block = False  # figures have been written without colons
        self._line_length = 0  # of the previous line

    def read_line(self, line: str) -> None:
        text = remove_bullet(line)
        if not text:
            self._open_entry = None if self._open_entry and self._open_entry.lines else self._open_entry
        elif is_heading(text) and (text[0].isupper() or text.endswith(":")) and text == line:
            self._read_heading(text.rstrip(" :"))
        elif not (text.endswith(":") and _is_greeting(text)) and (fields := self._split_line(text)):
            self._add_fields(fields, is_verbatim=len(fields) == 1 and is_field_line(text))
        elif self._open_entry:
            self._open_entry.lines.append(collapse_spaces(line))
        else:
            self.entries.append(_Entry("", [collapse_spaces(line)]))
        self._line_length = len(line)

    def _read_heading(self, heading: str) -> None:
        self._heading_key = get_canonical_key(heading)
        self._open_entry = _Entry(heading.title() if heading.isupper() else heading)
        self.entries.append(self._open_entry)

    def _split_line(self, text: str) -> list[Field]:
        open_key = get_canonical_key(self._open_entry.key) if self._open_entry else ""
        is_in_text = bool(open_key) and open_key not in FIGURE_HEADINGS
        trait_match = TRAIT_PATTERN.fullmatch(collapse_spaces(text))
        keyed_text = text if open_key in PROSE_KEYS else insert_heading_colon(text)
        fields = split_unkeyed_line(text, self._heading_key) if keyed_text == text else []
        if fields and not is_field_line(text):
            if is_in_text and not (_are_certain_figures(fields, open_key) or self._follows_value(fields)):
                return []
            self._is_stat_block = True
            return fields
        if trait_match and self._is_stat_block and open_key not in PROSE_KEYS:
            return fields or [(trait_match["key"], trait_match["text"])]
        key_match = KEY_PATTERN.match(keyed_text)
        if not key_match or not (is_field_line(keyed_text) or len(key_match["key"].split()) <= 3):
            return []
        keyed_fields = split_keyed_line(keyed_text)
        is_figure_list = len(fields) >= len(keyed_fields) and self._heading_key
        return fields if is_figure_list else keyed_fields

    def _follows_value(self, fields: list[Field]) -> bool:
        """Return whether `fields`, such as `lore 3`, have short labels and follow a complete text value.

        A list or a secret is never complete, and neither is text that ends in the middle of a phrase.
        """
        entry = self._open_entry
        if not (entry and entry.lines) or get_canonical_key(entry.key) in _OPEN_ENDED_KEYS:
            return False
        last_word = entry.lines[-1].split()[-1]
        if last_word.endswith((",", ":")) or fold(last_word) in VOCABULARY.stop_words:
            return False
        is_wrapped = WRAP_WIDTHS.start - len(fields[0][0].split()[0]) <= self._line_length < WRAP_WIDTHS.stop
        return (not is_wrapped or last_word.endswith(".")) and all(
            len(label.split()) <= MAX_BARE_LABEL_WORD_COUNT and _SMALL_FIGURE_PATTERN.fullmatch(value)
            for label, value in fields
        )

    def _add_fields(self, fields: list[Field], is_verbatim: bool) -> None:
        for key, value in fields:
            self.entries.append(_Entry(_format_key(key), [value] if value else [], is_verbatim))
        key, value = fields[-1]
        is_complete = value and (parse_figure(value) or parse_attack_line(value) or fold(key) in _NAME_KEYS)
        self._open_entry = None if is_complete else self.entries[-1]


def _are_certain_figures(fields: list[Field], open_key: str) -> bool:
    """Return whether `fields` are new figures rather than a continuation of the text of `open_key`."""
    if any(get_canonical_key(key) in FIGURE_KEYS or parse_attack_line(value) for key, value in fields):
        return len(fields) > 1 or open_key not in PROSE_KEYS
    is_in_list = open_key in TEXT_HEADINGS
    return not is_in_list and (len(fields) > 1 or not fields[0][1].isdigit())


def _format_key(key: str) -> str:
    """Return `key` in the characters that a sheet allows: `.38 Revolver` becomes `Revolver 38`."""
    if is_field_line(f"{key}:"):
        return collapse_spaces(key)
    key = re.sub(r"[^\w '’/()-]", "", re.sub(r"\+ ?(?=\d)", "plus ", key).replace("&", "and"))
    key = collapse_spaces(re.sub(r"^([\d\W_]\S*) (.+)", r"\2 \1", key.strip()))
    key = key if len(key) <= MAX_KEY_LENGTH else key.partition(" (")[0][:MAX_KEY_LENGTH].strip()
    return key if is_field_line(f"{key}:") else f"Line {key}"[:MAX_KEY_LENGTH]


def _extract_name(entries: list[_Entry], known_name: str) -> list[_Entry]:
    """Return `entries` with a `Name` entry, if another key or the sheet's title supplies the name."""
    entries = [entry for entry in entries if entry.lines]
    if any(fold(entry.key) == "name" for entry in entries):
        return entries
    for entry in entries if not known_name else ():
        if fold(entry.key) in _NAME_KEYS:
            entry.key = "Name"
            return entries
    figure_count = sum(bool(parse_figure(entry.value) or parse_attack_line(entry.value)) for entry in entries)
    if not known_name and figure_count < MIN_FIGURE_COUNT:
        return entries
    for index, entry in enumerate(entries):
        if entry.key:
            break
        match = _TITLE_PATTERN.fullmatch(entry.value)
        if match and _is_name(match["name"], known_name):
            name = known_name or (match["name"].title() if match["name"].isupper() else match["name"])
            remainder = [_Entry("", [match["remainder"]])] if match["remainder"] else []
            return [*entries[:index], _Entry("Name", [name]), *remainder, *entries[index + 1 :]]
    return entries


def _is_name(title: str, known_name: str) -> bool:
    if known_name:
        return fold(title) == fold(known_name)
    return len(title) <= MAX_CHARACTER_NAME_LENGTH and not _is_greeting(title)


def _is_greeting(text: str) -> bool:
    return not WORDS.greetings.isdisjoint(map(fold, text.split()))


def _merge_maximum_hp(entries: list[_Entry]) -> list[_Entry]:
    """Return `entries` with `HP: 30` and `Max HP: 33` as the gauge `HP: 30/33`."""
    entries_by_key = {get_canonical_key(entry.key): entry for entry in entries}
    maximum_entry = entries_by_key.get("maxhp")
    if not maximum_entry or not maximum_entry.value.isdigit():
        return entries
    hp_entry = entries_by_key.get("hp")
    if hp_entry is None:
        return [*entries, _Entry("HP", [f"{maximum_entry.value}/{maximum_entry.value}"])]
    if hp_entry.value.isdigit():
        hp_entry.lines = [f"{hp_entry.value}/{maximum_entry.value}"]
    return entries


def _number_repeated_keys(entries: list[_Entry]) -> None:
    """Append a number to each repeated key in `entries` that has a different value.

    If both entries are `is_verbatim`, they are left unchanged, so that validation refuses them.
    """
    first_entries: dict[str, _Entry] = {}
    for entry in filter(lambda entry: fold(entry.key) not in {"", "name", *PROSE_KEYS}, entries):
        first_entry = first_entries.setdefault(fold(entry.key), entry)
        first_figure = parse_figure(first_entry.value)
        figure = parse_figure(entry.value)
        if first_figure and figure and first_figure.value == figure.value:
            entry.lines = first_entry.lines
        elif entry.value != first_entry.value and not (entry.is_verbatim and first_entry.is_verbatim):
            keys = (f"{entry.key[: MAX_KEY_LENGTH - 5]} {number}" for number in count(2))
            entry.key = next(key for key in keys if fold(key) not in first_entries)
            first_entries[fold(entry.key)] = entry
