"""Removal of a sheet's layout: markup, tables and line wrapping."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pbem.rules import fold
from pbem.rules.sheets import WRAP_WIDTHS
from pbem.rules.toolkit.vocabulary import VOCABULARY
from pbem.rulesets.freeform.rulebook import WORDS, build_key_set, get_canonical_key
from pbem.rulesets.freeform.sheets.attack_lines import split_named_attack
from pbem.rulesets.freeform.sheets.figures import DICE, split_pairs, split_values

MAX_STACKED_VALUE_COUNT = 3

FIGURE_HEADINGS = build_key_set(WORDS.figure_headings, WORDS.save_headings)
TEXT_HEADINGS = build_key_set(WORDS.text_headings, WORDS.prose_keys, VOCABULARY.fields.inventory)
KEY_PATTERN = re.compile(r"(?P<key>[^\W\d_][\w '’/()&+.-]{0,40}?) ?[:：=](?!//)")
TRAIT_PATTERN = re.compile(
    r"(?P<key>[A-Z][\w'’-]+(?: (?:[A-Z][\w'’-]*|of|the|and|from|to|in)){0,4}(?: \([^()]{1,30}\))?)"
    r"\. (?P<text>[A-Z].*)"
)

_TAG_ARGUMENT = r"(?:[= ][^\[\]]{0,200})?"
_MARKUP_REPLACEMENTS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"[\u200b\ufeff]|\[img[^\[\]]{0,50}\][^\[\]]{0,300}\[/img\]", ""),
        (r"\[(?:spoiler|sblock|fieldset|hider?)=\"?([^\[\]\"]{1,30})\"?\]", r"\n\1:\n"),
        (r"\[/(?:spoiler|sblock|fieldset|hider?)\]", "\n\n"),
        (rf"\[/?tr{_TAG_ARGUMENT}\]", "\n"),
        (rf"(?:\[/?t[dh]{_TAG_ARGUMENT}\] ?){{1,4}}", " | "),
        (r"^ ?\[\*\] ?|\[li\]", "- "),
        (r"\[\*\] ?", "\n- "),
        (rf"\[/?(?:li|{'|'.join(WORDS.bbcode_tags)}){_TAG_ARGUMENT}\]", ""),
        (r"\*{2,3}|(?<!\w)__(?!_)|(?<!_)__(?!\w)|^ ?#{1,6} |^>+ ?|^`{3}\w*", ""),
        (r"(?<![\w*])[*_]([^*_\s][^*_]{0,40})[*_](?:(?<=[:.].)|(?=:| [-+\d]))", r"\1"),
        (r"^[*_]([^*_\s][^*_]{0,80})[*_](?!\w)|^[-=~]{2,40} ?([^-=~]{1,40}?) ?[-=~]{2,40}$", r"\1\2"),
    )
]
_RULE_PATTERN = re.compile(r"[-=_~*+|:. ─━═]{3,}")
_BULLET_PATTERN = re.compile(r"[-*•·●○◦▪✓] |\d\d?[.)] ")
_HEADING_PREFIX_PATTERN = re.compile(
    "({})(?: (?=[^\\s|-]))".format(
        "|".join(
            sorted(
                [*WORDS.text_headings, *WORDS.save_headings, "Skills", "Gear", "Equipment", "Attacks"],
                key=len,
                reverse=True,
            )
        )
    )
)
_DANGLING_LABEL_PATTERN = re.compile(r"[\d%)],? [A-Z][^\d,:.|]{0,30}$")


class Line(NamedTuple):
    """A logical line, after unwrapping. Each wide gap in `text` is normalised to two spaces."""

    text: str
    end_index: int  # the number of input lines consumed up to and including this line


def read_lines(input_lines: Sequence[str]) -> list[Line]:
    lines = [Line(text, index + 1) for index, line in enumerate(input_lines) for text in _remove_markup(line)]
    return list(_join_wrapped_lines(list(_flatten_tables(lines)), input_lines))


def collapse_spaces(text: str) -> str:
    return " ".join(text.split())


def remove_bullet(text: str) -> str:
    match = _BULLET_PATTERN.match(text)
    return text[match.end() :].lstrip() if match else text


def is_heading(text: str) -> bool:
    is_title = re.fullmatch(r"[\w &]{0,30}\w ?:?", text)
    return bool(is_title) and get_canonical_key(text) in FIGURE_HEADINGS | TEXT_HEADINGS


def insert_heading_colon(text: str) -> str:
    """Rewrite a stat block's `Senses darkvision 60 ft.` as `Senses: darkvision 60 ft.`."""
    match = _HEADING_PREFIX_PATTERN.match(text)
    if not match or KEY_PATTERN.match(text) or is_heading(text):
        return text
    return f"{match[1]}: {text[match.end() :]}"


def _remove_markup(line: str) -> list[str]:
    """Return the displayed lines of `line`, without markup. A horizontal rule produces no lines."""
    line = re.sub(r"\s{2,}|\t", "  ", line.replace("\xa0", " ")).strip()
    if not line:
        return [""]
    for pattern, replacement in _MARKUP_REPLACEMENTS:
        line = pattern.sub(replacement, line)
    texts = [text.strip(" |") for text in line.split("\n")]
    paragraph_end = [""] if line.endswith("\n\n") else []
    return [*(text for text in texts if text and not _RULE_PATTERN.fullmatch(text)), *paragraph_end]


def _flatten_tables(lines: list[Line]) -> Iterator[Line]:
    """Yield `lines`, joining each row of labels with the values on the lines below it."""
    index = 0
    while index < len(lines):
        line = lines[index]
        following_indexes = [i for i in range(index + 1, min(index + 12, len(lines))) if lines[i].text]
        following_texts = [collapse_spaces(lines[i].text) for i in following_indexes]
        text, line_count = _merge_table_lines(line.text, following_texts)
        if line_count:
            index = following_indexes[line_count - 1]
        yield Line(text, lines[index].end_index)
        index += 1


def _merge_table_lines(text: str, following_texts: list[str]) -> tuple[str, int]:
    """Return the labels in `text` merged with their values, and the number of `following_texts` used."""
    if not following_texts or not re.fullmatch(r"[^\W\d_][^\d:,.!?]{0,120}:?", text):
        return text, 0
    labels = re.split(r" ?\| ?|  ", text) if re.search(r"\||  ", text) else text.split()
    values = split_values(following_texts[0])
    if len(labels) == len(values) > 2 or (len(labels) == len(values) == 2 and "|" in text):
        return " | ".join(map(" ".join, zip(labels, values, strict=True))), 1
    if len(text) > 30 or (is_heading(text) and fold(text) not in ("speed", "insight")):
        return text, 0
    stacked_text = "\n".join(following_texts)
    if match := re.match(
        rf"(?:(?:Melee|Ranged) \w+\n|\d+ ?(?:ft\.?|\(\d+\))\n|Reach\n){{0,3}}([-+]\n?\d+)\n({DICE}.*)",
        stacked_text,
    ):
        return f"{text}: {''.join(match[1].split())} to hit, {match[2]}", match[0].count("\n") + 1
    if get_canonical_key(text) == get_canonical_key(following_texts[0]) and fold(text):  # `Strength`, `STR`
        merged_text, line_count = _merge_table_lines(text, following_texts[1:])
        return merged_text, line_count + 1 if line_count else 0
    value_line = r"(?:[-+−–/]\n)?[-+−–]?\d{1,6}%?(?: ?/ ?\d+)?(?: ?\([^()\n]*\)| ?ft\.?)?"
    if match := re.match(rf"(?:{value_line}(?:\n|$)){{1,{MAX_STACKED_VALUE_COUNT}}}", stacked_text):
        value = re.sub(r"([-+−–/])\n", r"\1", match[0])
        return collapse_spaces(f"{text.rstrip(':')}: {value}"), len(match[0].splitlines())
    return text, 0


def _join_wrapped_lines(lines: list[Line], input_lines: Sequence[str]) -> Iterator[Line]:
    parts: list[Line] = []
    for line in lines:
        if parts and not _is_continuation(parts[-1], line, len(input_lines[parts[-1].end_index - 1])):
            yield Line(" ".join(part.text for part in parts), parts[-1].end_index)
            parts = []
        parts.append(line)
    if parts:
        yield Line(" ".join(part.text for part in parts), parts[-1].end_index)


def _is_continuation(previous_line: Line, line: Line, previous_length: int) -> bool:
    text = collapse_spaces(line.text)
    if not text or not previous_line.text or line.end_index == previous_line.end_index:
        return False
    if re.match(r"(?i)hit: \d|(?:melee|ranged) (?:\w+ ){0,3}attack(?: roll)?:", text):
        return True
    is_wrapped = (
        previous_length < WRAP_WIDTHS.stop and previous_length + 1 + len(text.split()[0]) > WRAP_WIDTHS.start
    )
    starts_entry = KEY_PATTERN.match(insert_heading_colon(text)) or TRAIT_PATTERN.match(text)
    if (starts_entry and not (is_wrapped and ". " in text[:40] and text[0].islower())) or is_heading(text):
        return False
    if previous_line.text.endswith(",") and re.search(r"[\d,:]", previous_line.text[:-1]):
        return True
    if not is_wrapped or _BULLET_PATTERN.match(text):
        return False
    pairs, remaining_text = split_pairs(text)
    may_start_entry = not text[0].islower() or len(pairs) > 1
    is_complete = may_start_entry and ((pairs and not remaining_text) or split_named_attack(text))
    return not is_complete or bool(_DANGLING_LABEL_PATTERN.search(previous_line.text))
