"""Sorting the lines below `/sheet`, `/add` and `/premade` into fields, notes and remarks."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from pbem.game.parsing.answers.confirmations import is_courtesy
from pbem.game.parsing.prose import split_words
from pbem.game.parsing.sheets import lines as sheet_lines
from pbem.game.parsing.sheets.acceptance import extract_acceptance
from pbem.game.parsing.sheets.descriptions import extract_description
from pbem.game.parsing.sheets.keyless_lines import is_description, is_item_list
from pbem.game.parsing.sheets.lines import Field
from pbem.game.parsing.sheets.prose_fields import MAX_PROSE_LENGTH, apply_prose_correction
from pbem.game.parsing.sheets.typed_sheet import TypedSheet
from pbem.game.parsing.sheets.vocabulary import (
    DESCRIPTION_KEY,
    NAME_KEY,
    WORDS,
    SheetKeys,
    is_prose_key,
    is_secret_key,
)
from pbem.game.parsing.sign_offs import is_personal_name
from pbem.rules import fold
from pbem.rules.sheets import WRAP_WIDTHS, parse_field_key

CORRECTION_MARKER = "(corrected)"
"""The line between a held sheet and the lines that its sender replied to the error with."""
INFERRED_MARKER = "(inferred)"
"""The first line of a sheet whose fields were inferred from prose."""

_PANEL_TITLE_PATTERN = re.compile(r"== (.+)")
_DANGLING_END_PATTERN = re.compile(r"(?:[,&]|\b(?:and|or|of|with|an?|the)|\([^()]*)$")
_EMPTY_OR_SMILEY_PATTERN = re.compile(r"(?:-?[)(]+)?")
_EMOTICON_PATTERN = re.compile(r" :[-']?[()DPp/](?![\w/])")
_SIGNATURE_PATTERN = re.compile(r"(?:[-–—~]{1,2}|[–—~] )[^\W\d]+(?: [^\W\d]+)?")
_DECORATED_NAME_PATTERN = re.compile(
    r"([^\W\d_]+)\.?(?: [^\W\d_]+)?(?:(?P<kiss> (?:x{1,4}|(?:xo){1,2}))| \| .{1,80}| ?:-?\)| <3)"
)
_SENTENCE_PATTERN = re.compile(r"(?:(?:I|[Ss]he|[Hh]e|[Tt]hey)(?:['’]\w+)?|[Hh]er|[Hh]is|[Mm]y) \S+ \S")
_DIRECT_QUESTION_PATTERN = re.compile(r"\b(?:I|you|we|ok|okay)\b[^?]{0,100}\?", re.IGNORECASE)


def read_sheet(text: str, keys: SheetKeys, sender_names: Collection[str] = ()) -> TypedSheet:
    """Parse `text` as a sheet. A last line that is one of `sender_names` is treated as a signature."""
    sheet_text, *correction_texts = text.split(f"\n{CORRECTION_MARKER}\n")
    typed_sheet = _SheetReader(sheet_text.removeprefix(INFERRED_MARKER), keys, sender_names).read_lines()
    typed_sheet.needs_review = sheet_text.startswith(INFERRED_MARKER) and not correction_texts
    if sheet_text.startswith(INFERRED_MARKER) and DESCRIPTION_KEY in keys.form_keys:
        extract_description(typed_sheet, sender_names, is_addressed_to_gm)
    unparsed_clauses: list[str] = []  # of the last correction only
    for correction_text in correction_texts:
        unparsed_clauses = _apply_correction(typed_sheet, correction_text, keys, sender_names)
    if unparsed_clauses:
        typed_sheet.problems.append(
            f'This was not understood: "{", ".join(unparsed_clauses)[:200]}". '
            'Give each change as "Key: value".'
        )
    return typed_sheet


def _apply_correction(
    typed_sheet: TypedSheet, text: str, keys: SheetKeys, sender_names: Collection[str]
) -> list[str]:
    """Apply the correction `text` to `typed_sheet`, and return the clauses that were not understood."""
    text, accepted_words = extract_acceptance(text, keys)
    previous_fields = dict(typed_sheet.fields)
    correction = _SheetReader(text, keys, sender_names).read_lines()
    unparsed_clauses = []
    if correction.fields and not (NAME_KEY in correction.fields and len(correction.fields) > 2):
        # Beside a few corrected fields, a keyless line usually comments on the error.
        correction.remarks[:0] = [note for note in correction.notes if not is_description(note)]
        correction.notes = list(filter(is_description, correction.notes))
    if correction.fields or len(text) > MAX_PROSE_LENGTH:
        typed_sheet.apply_correction(correction)
    else:
        unparsed_clauses = apply_prose_correction(typed_sheet, text, keys)
    if typed_sheet.fields | {NAME_KEY: ""} != previous_fields | {NAME_KEY: ""}:
        typed_sheet.accepted_words = None  # the new values may cause suggestions that the sender has not seen
    elif accepted_words is not None:
        typed_sheet.accepted_words = accepted_words
    return unparsed_clauses


def count_fields(line: str, keys: SheetKeys) -> int:
    """Return the number of fields in `line`, including a field with an empty value."""
    line = _normalize_line(line)
    if _PANEL_TITLE_PATTERN.fullmatch(line):
        return 1
    fields = sheet_lines.split_keyed_line(line, keys)
    if fields and _is_keyed_remark(line, fields[0], keys):
        return 0
    fields = fields or [
        field for field in sheet_lines.split_dashed_line(line, keys) if keys.find_key(field[0])
    ]
    return len(fields or sheet_lines.split_colonless_line(line, keys, needs_separator=len(line.split()) > 3))


def is_addressed_to_gm(line: str) -> bool:
    """Return whether `line` is a greeting, a sign-off, a postscript or a stock remark about the sheet."""
    words = " ".join(split_words(re.sub("['’]", "", line[:200])))
    is_postscript = ":" in line and fold(line.partition(":")[0]) in WORDS.remark_keys
    return is_postscript or bool(words and (WORDS.remark_pattern.match(words) or is_courtesy(line)))


def _is_keyed_remark(line: str, first_field: Field, keys: SheetKeys) -> bool:
    """Return whether `line` is a remark whose colon follows a greeting or is part of an emoticon."""
    key, value = first_field
    if keys.find_similar_key(key) or is_prose_key(key) or sheet_lines.is_number(value):
        return False
    key_words = " ".join(split_words(re.sub("['’]", "", key)))
    has_emoticon = _EMOTICON_PATTERN.match(line, line.find(":") - 1)
    is_question = len(key.split()) > 2 and _DIRECT_QUESTION_PATTERN.search(value) and '"' not in value
    return bool(has_emoticon or is_question or (value and WORDS.remark_key_pattern.match(key_words)))


def _normalize_line(line: str) -> str:
    """Remove quote marks and extra spaces. In a copied table, a tab follows the key."""
    line = re.sub(r"^([^\W\d_][\w ]{0,30})\t+(?=\S)", r"\1: ", line.lstrip("\ufeff\u200b> ").strip())
    return " ".join(line.split())


@dataclass
class _Entry:
    label: str
    lines: list[str] = field(default_factory=list)
    doubtful_line_count: int = 0  # the number of trailing `lines` that may not belong to this entry
    is_list: bool = False  # its value starts on the line below its key


class _SheetReader:
    def __init__(self, text: str, keys: SheetKeys, sender_names: Collection[str]) -> None:
        self._raw_lines = text.strip().splitlines()
        self._keys = keys
        self._sender_words = {word for name in sender_names for word in split_words(name)}
        self._explicit_keys = {keys.find_key(parse_field_key(line)) for line in self._raw_lines}
        dashed_lines = [
            sheet_lines.split_dashed_line(_normalize_line(line), keys) for line in self._raw_lines
        ]
        self._uses_dashes = sum(map(bool, dashed_lines)) > max(1, len(self._explicit_keys - {""}))
        self._max_line_length = max((len(line.rstrip()) for line in self._raw_lines), default=0)
        self._sheet = TypedSheet()
        self._entries: list[_Entry] = []
        self._open_entry: _Entry | None = None  # the field that a keyless line would continue
        self._is_in_remark = False

    def read_lines(self) -> TypedSheet:
        for index, raw_line in enumerate(self._raw_lines):
            if line := _normalize_line(raw_line):
                self._read_line(line, index)
        self._take_name_from_title()
        self._store_entries()
        return self._sheet

    def _read_line(self, line: str, index: int) -> None:
        previous_line = self._raw_lines[index - 1].rstrip() if index else ""
        entry = self._open_entry
        if entry and entry.lines and not previous_line and not is_prose_key(entry.label):
            entry = self._open_entry = None
        is_wrapped = bool(entry and entry.lines) and _is_wrapped(previous_line, line)
        fields = self._split_line(line, is_wrapped)
        is_keyed_remark = bool(fields) and not is_wrapped and _is_keyed_remark(line, fields[0], self._keys)
        if not self._entries and (title := _PANEL_TITLE_PATTERN.fullmatch(line)):
            self._sheet.is_panel = True
            self._add_fields([(NAME_KEY, title[1])])
        elif fields and not is_keyed_remark:
            self._add_fields(fields)
        elif is_keyed_remark or self._is_in_remark or self._is_remark(line, index, is_wrapped):
            self._sheet.remarks.append(line)
            self._is_in_remark = bool(self._entries)
            self._open_entry = None
        elif entry and is_wrapped:
            entry.lines[-1] += f" {line}"
        elif entry and self._follows_complete_list(entry, previous_line, line):
            self._extend_list(entry, line)
        elif entry and (is_prose_key(entry.label) or not (entry.lines and _SENTENCE_PATTERN.match(line))):
            self._continue_entry(entry, line)
        else:
            self._add_note(line)

    def _add_note(self, line: str) -> None:
        self._sheet.notes.append(line)
        self._open_entry = None

    def _follows_complete_list(self, entry: _Entry, previous_line: str, line: str) -> bool:
        """Return whether `entry` is a one-line list that `line` cannot continue as wrapped text.

        Text that is wrapped at any width breaks only where the next word would exceed the longest line.
        """
        is_list_key = (
            fold(entry.label) in WORDS.gear_keys or self._keys.find_key(entry.label) in self._keys.terms
        )
        if not is_list_key or entry.is_list or len(entry.lines) != 1 or sheet_lines.is_list_item(line):
            return False
        joined_length = len(previous_line) + 1 + len(line.split()[0])
        return joined_length <= self._max_line_length or is_description(line)

    def _extend_list(self, entry: _Entry, line: str) -> None:
        """Append the items of `line` to `entry`, or store `line` as a note if it is not a list of items."""
        has_separator = any(separator in entry.lines[0] + line for separator in ",;")
        if not is_item_list(line, self._keys, allows_bare_nouns=not has_separator):
            self._add_note(line)
        elif has_separator:
            entry.lines[0] += f", {line}"
        else:
            self._continue_entry(entry, line)

    def _split_line(self, line: str, is_wrapped: bool) -> list[Field]:
        entry = self._open_entry
        if fields := self._split_dashed_line(line, is_wrapped):
            return fields
        fields = sheet_lines.split_keyed_line(line, self._keys)
        if fields:
            key = fields[0][0]
            is_known = self._keys.find_similar_key(key) or is_prose_key(key)
            is_wrapped_prose = is_wrapped and line[0].islower() and entry and is_prose_key(entry.label)
            is_chat = _EMPTY_OR_SMILEY_PATTERN.fullmatch(fields[0][1]) and (
                fields[0][1] or is_addressed_to_gm(line)
            )
            is_text = fold(key) in WORDS.remark_keys or is_wrapped_prose or is_chat
            return [] if is_text and not is_known else fields
        if is_wrapped or (entry and is_secret_key(entry.label)):
            return []
        is_in_value = entry and (entry.is_list or not entry.lines or is_prose_key(entry.label))
        fields = sheet_lines.split_colonless_line(line, self._keys, bool(is_in_value or self._is_in_remark))
        return [] if fields and fields[0][0] in self._explicit_keys else fields

    def _split_dashed_line(self, line: str, is_wrapped: bool) -> list[Field]:
        """Return the fields of `Key - value` in a sheet of such lines, or below a full line of a list."""
        entry = self._open_entry
        follows_list = is_wrapped and entry is not None and not is_prose_key(entry.label)
        fields = sheet_lines.split_dashed_line(line, self._keys) if self._uses_dashes or follows_list else []
        return [] if fields and fields[0][0] in self._explicit_keys else fields

    def _is_decorated_signature(self, line: str, starts_paragraph: bool) -> bool:
        """Return whether `line` is a name with a kiss, a smiley or a job title: `Sue Ives | Analyst`.

        It needs two of these: a kiss, the sender's name or initial, and the start of a paragraph.
        """
        match = _DECORATED_NAME_PATTERN.fullmatch(line)
        if match is None:
            return False
        name = split_words(match[1])[0]
        is_sender = any(name in (word, word[0]) for word in self._sender_words)
        return bool(match["kiss"]) + is_sender + starts_paragraph > 1

    def _is_remark(self, line: str, index: int, is_wrapped: bool) -> bool:
        entry = self._open_entry
        starts_paragraph = not index or not self._raw_lines[index - 1].strip()
        is_in_prose = bool(entry and is_prose_key(entry.label))
        is_last = index == len(self._raw_lines) - 1
        if is_last and self._entries and self._is_decorated_signature(line, starts_paragraph):
            return True
        if is_wrapped and not line[0].isupper():
            return False
        if (
            is_last
            and _SIGNATURE_PATTERN.fullmatch(line)
            and not (entry and entry.is_list and not starts_paragraph)
        ):
            return True
        is_name_value = entry and not entry.lines and self._keys.find_key(entry.label) == NAME_KEY
        if is_last and self._entries and is_personal_name(line) and not is_name_value:
            name_lines = [
                line for other in self._entries if fold(other.label) == "name" for line in other.lines
            ]
            is_sender = self._sender_words.union(*map(split_words, name_lines)).issuperset(split_words(line))
            follows_sentence = bool(entry and entry.lines and entry.lines[-1].endswith((".", "!", "?")))
            if is_sender or starts_paragraph or (is_in_prose and follows_sentence):
                return True
        if _DIRECT_QUESTION_PATTERN.search(line) and (starts_paragraph or not is_in_prose):
            return '"' not in line and "“" not in line
        is_value = entry and not entry.lines and not starts_paragraph and len(line.split()) == 1
        return not is_value and is_addressed_to_gm(line)

    def _add_fields(self, fields: list[Field]) -> None:
        for label, value in fields:
            self._sheet.is_panel |= sheet_lines.has_gauge_bar(value)
            key = self._keys.find_similar_key(label)
            value = sheet_lines.normalize_value(value, key not in ("", NAME_KEY))
            self._entries.append(_Entry(label, [value] if value else [], is_list=not value))
        self._is_in_remark = False
        self._open_entry = self._entries[-1]
        self._close_complete_entry(self._entries[-1])

    def _continue_entry(self, entry: _Entry, line: str) -> None:
        entry.lines.append(line)
        if (
            not (entry.is_list or is_prose_key(entry.label) or sheet_lines.is_list_item(line))
            or entry.doubtful_line_count
        ):
            entry.doubtful_line_count += 1
        self._close_complete_entry(entry)

    def _close_complete_entry(self, entry: _Entry) -> None:
        """Close `entry` if its value is a name or a number, which cannot continue on another line."""
        is_name = self._keys.find_key(entry.label) == NAME_KEY
        if len(entry.lines) == 1 and (is_name or sheet_lines.is_number(entry.lines[0])):
            self._open_entry = None

    def _take_name_from_title(self) -> None:
        """Use a personal name on the first line as the `Name` field, if several fields follow without one."""
        has_name = any(self._keys.find_key(entry.label) == NAME_KEY for entry in self._entries)
        notes = self._sheet.notes
        is_title = notes and notes[0] == _normalize_line(self._raw_lines[0])
        if (
            is_title
            and not has_name
            and len(self._entries) > 2
            and is_personal_name(notes[0].partition(",")[0])
        ):
            self._entries.insert(0, _Entry(NAME_KEY, [notes.pop(0)]))

    def _store_entries(self) -> None:
        sheet = self._sheet
        entries = [entry for entry in self._entries if entry.lines]
        typed_labels = {fold(entry.label) for entry in entries}
        keys_by_spelling: dict[str, str] = {}
        for entry in entries:
            key = self._keys.find_similar_key(entry.label)
            if not key or (fold(key) in typed_labels and fold(key) != fold(entry.label)):
                key = entry.label  # a sheet may have both `Strength` and `Strengths`
            key = keys_by_spelling.setdefault(fold(key), key)
            if key in sheet.fields:
                self._merge_repeated_key(key, "\n".join(entry.lines))
                continue
            sheet.fields[key] = "\n".join(entry.lines)
            if entry.doubtful_line_count:
                sheet.doubtful_lines[key] = entry.lines[-entry.doubtful_line_count :]

    def _merge_repeated_key(self, key: str, value: str) -> None:
        sheet = self._sheet
        first_value = sheet.fields[key]
        sheet.doubtful_lines.pop(key, None)
        if fold(value) == fold(first_value):
            return
        if fold(key) == fold(DESCRIPTION_KEY) or is_secret_key(key):
            sheet.fields[key] = f"{first_value}\n{value}"
            return
        sheet.problems.append(
            f'The sheet has both "{key}: {first_value[:80]}" and "{key}: {value[:80]}". '
            "Give them as one line."
        )
        is_single = key == NAME_KEY or sheet_lines.is_number(value)
        sheet.fields[key] = value if is_single else f"{first_value}, {value}"


def _is_wrapped(previous_line: str, line: str) -> bool:
    """Return whether `line` continues `previous_line` after an automatic or a mid-phrase line break."""
    if not previous_line or sheet_lines.is_list_item(line):
        return False
    joined_length = len(previous_line) + 1 + len(line.split()[0])
    is_full = len(previous_line) < WRAP_WIDTHS.stop and joined_length > WRAP_WIDTHS.start
    return is_full or line.startswith("(") or bool(_DANGLING_END_PATTERN.search(previous_line[-80:]))
