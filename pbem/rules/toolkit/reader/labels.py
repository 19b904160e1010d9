"""Parsing of action labels: `(First Action)`, `[Action 2, Assist: Toss Item]` and numbered lines.

A label is a prefix if it precedes its action's text, and a suffix if it follows it.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from pbem.rules.toolkit.reader.lexicon import VerbForm, get_lexicon

MAX_LABEL_COUNT = 250
_MAX_WORD_LENGTH = 40

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_WORDS = {word: number for words in (ORDINALS, _CARDINALS) for number, word in enumerate(words, 1)}

_ORDINAL_REGEX = rf"(?:{'|'.join(ORDINALS)}|\d{{1,2}}(?:st|nd|rd|th))"
_NUMBERED_REGEX = rf"(?:{_ORDINAL_REGEX}\saction|action\s?[#]?(?:\d{{1,2}}|{'|'.join(_CARDINALS)}))\b"
_ACTION_KIND_REGEX = r"(?:assist|human\sshield|toss\sitem|use\sitem|inject\sembalming|desecrat)"
_LABEL_PATTERN = re.compile(
    rf"""(?<![a-z](?=[a-z ]))(?:  # no label starts in mid-sentence, so most positions fail early
       (?<!\[)[(\[{{]\s?(?P<bracket>(?:{_NUMBERED_REGEX}|{_ACTION_KIND_REGEX})[^()\[\]{{}}]{{0,80}}
            |(?:last\s|final\s|next\s)?action|[1-9]\d?)\s?[)\]}}]
      |(?:^|(?<=[.!?][ ]))[ \t*_-]{{0,6}}
            (?P<heading>(?:{_NUMBERED_REGEX}|desecrator\saction|{_ACTION_KIND_REGEX}(?=:))(?:,\s?assist)?)
            (?:[*_ ]{{0,3}}[:.)–—-][*_]{{0,2}}|,?(?=[ ]I\b))
      |^[ \t]{{0,8}}\#?(?P<line_number>[1-9]\d?)(?:[.):](?!\d)|[ ][–—-](?=[ ]))
      |^[ \t]{{0,8}}(?P<bare_number>[1-9])(?=[ ][^\W\d])
      |(?P<circled_number>[①-⑨❶-❾➀-➈])
      |(?:^|(?<=[.!?][ ]))(?P<ordinal>{"|".join(ORDINALS)})(?:ly)?
            (?:[,:](?=[ ])|(?=[ ](?:I|s?he)\b)|(?<=first)(?=[ ]))
      |(?<=[.!?;,:…][ ])(?P<inline_number>[1-9])[.)](?=[ ])
      |(?<=[ ])(?P<run_in_number>[2-9])(?:[.):](?=[ ]?[^\W\d])|(?=[ ][^\W\d])))""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# Every label has a match of this pattern, which its leading character class makes much faster to search for.
_LABEL_HINT_PATTERN = re.compile(
    r"[\d(\[{:①-⑨❶-❾➀-➈,cCF]"
    r"(?:(?<![,cCF])|(?<=[aA][cC])(?i:tion)|(?<=F)irst|(?<=[sS]ec)ond[ ](?:I|s?he)\b"
    r"|(?<=(?i:irst|cond|hird|urth|ifth|ixth|enth|ghth|inth|stly|ndly|rdly|thly),))"
)
_ASSIST_LABEL_PATTERN = re.compile(r"assist|shield|item|inject", re.IGNORECASE)
_ASSIST_PATTERNS_BY_INTENT = {
    "shield": re.compile(r"\b(?:shield|cover|protect|in front of)", re.IGNORECASE),
    "inject": re.compile(r"\b(?:inject|embalm|fluid)", re.IGNORECASE),
    "give": re.compile(r"\b(?:toss|throw|lob)", re.IGNORECASE),
    "operate": re.compile(r"\buse\b", re.IGNORECASE),
}
_BLANK_LINE_PATTERN = re.compile(r"\n[ \t\r]*\n")
_WORD_CHARACTER_PATTERN = re.compile(r"\w")
_LEADING_PUNCTUATION = " \t\r\n,;:.-–—"


@dataclass(frozen=True, slots=True)
class LabelledSpan:
    """One labelled action. `start` and `end` are the offsets in the post of its text and label together."""

    label: str
    text: str
    start: int
    end: int

    @property
    def number(self) -> int | None:
        if self.label.isdigit() and len(self.label) == 1:
            return unicodedata.digit(self.label)
        for word in re.findall(r"\d+|[a-z]+", self.label.lower())[:2]:
            if word.isdigit() or word in _NUMBER_WORDS:
                return _NUMBER_WORDS.get(word) or int(word)
        return None

    @property
    def assist_intent(self) -> str:
        """The intent of the Assist that `label` marks, or "". Its kind comes from `label`, else `text`."""
        if not _ASSIST_LABEL_PATTERN.search(self.label):
            return ""
        for text in (self.label, self.text):
            for intent, pattern in _ASSIST_PATTERNS_BY_INTENT.items():
                if pattern.search(text):
                    return intent
        return "operate"

    @property
    def merge_key(self) -> int | str:
        """The key by which a later action replaces this action, or "" for a bare `[action]`."""
        if number := self.number:
            return number
        normalised_label = " ".join(re.findall(r"\w+", self.label.lower()))
        is_bare_label = normalised_label.endswith("action") and "desecrat" not in normalised_label
        return "" if is_bare_label else normalised_label


def has_action_label(text: str) -> bool:
    return bool(_find_labels(text))


def punctuate_number_labels(text: str) -> str:
    """Return `text` with a full stop in place of each label that would not end the preceding sentence.

    Offsets are unchanged. Without this, `1 pose 2 shoot` is parsed as one clause.
    """
    if not (text.startswith("1") or any(label in text for label in ("\n1 ", " 1. ", " 1) "))):
        return text
    for match in _find_labels(text):
        if match["bare_number"] or match["run_in_number"]:
            text = text[: match.start()] + ".".ljust(len(match[0])) + text[match.end() :]
    return text


@lru_cache(maxsize=32)
def find_labelled_spans(text: str) -> tuple[LabelledSpan, ...]:
    """Return the labelled actions of `text`, in order of position."""
    matches = _find_labels(text)
    ends_with_label = bool(matches) and not _WORD_CHARACTER_PATTERN.search(text, matches[-1].end())
    spans: list[LabelledSpan] = []
    is_prefix = False
    for index, match in enumerate(matches):
        previous_label_end = matches[index - 1].end() if index else 0
        next_label_start = matches[index + 1].start() if index + 1 < len(matches) else len(text)
        text_before = text[previous_label_end : match.start()]
        text_after = text[match.end() : next_label_start]
        label_span = LabelledSpan(match[match.lastgroup or 0], "", match.start(), match.end())
        if spans and _is_same_action(spans[-1], label_span, text_before, is_prefix):
            extra_text = _get_first_paragraph(text_after) if is_prefix else ""
            spans[-1] = _extend_span(spans[-1], label_span, extra_text)
            continue
        is_prefix = not match["bracket"] or _is_prefix_label(
            text_before,
            text_after,
            follows_prefix=is_prefix,
            is_first=not spans,
            ends_with_label=ends_with_label,
        )
        if is_prefix:
            action_text = _get_first_paragraph(text_after)
            spans.append(replace(label_span, text=action_text, end=label_span.end + len(action_text)))
        else:
            _append_suffixed_span(spans, label_span, text_before)
    return tuple(replace(span, text=span.text.strip().lstrip(_LEADING_PUNCTUATION)) for span in spans)


def merge_post_texts(earlier_text: str, later_text: str) -> str:
    """Append `later_text` to `earlier_text`. A later action replaces one with the same `merge_key`."""
    earlier_spans = {span.merge_key: span for span in find_labelled_spans(earlier_text) if span.merge_key}
    replacing_spans = {
        span.merge_key: span for span in find_labelled_spans(later_text) if span.merge_key in earlier_spans
    }
    updated_text = _replace_spans(
        earlier_text,
        [(earlier_spans[key], later_text[span.start : span.end]) for key, span in replacing_spans.items()],
    )
    appended_text = _replace_spans(later_text, [(span, "") for span in replacing_spans.values()])
    return f"{updated_text}\n\n{appended_text}".strip()


@lru_cache(maxsize=32)
def _find_labels(text: str) -> list[re.Match[str]]:
    """Return the label matches. A mid-line number N counts only if the previous label is N - 1.

    "First" and the other ordinals count only in a text that has both "First" and "Second,".
    A mid-line 1, or a number without punctuation, counts only in a text that has actions numbered 1 and 2.
    """
    matches: list[re.Match[str]] = []
    previous_number = None
    for match in islice(_iterate_label_matches(text), MAX_LABEL_COUNT):
        if match["bare_number"] and _is_quantity(text, match):
            continue
        if match["run_in_number"] and not (matches and _continues_list(text, match, matches[-1])):
            continue
        inline_number = match["inline_number"] or match["run_in_number"]
        if not inline_number or (previous_number or "0") == str(int(inline_number) - 1):
            matches.append(match)
            previous_number = _get_list_number(match)
    if not {"1", "2"} <= set(map(_get_list_number, matches)):
        matches = [match for match in matches if not (match["bare_number"] or match["inline_number"] == "1")]
    ordinals = {match["ordinal"].lower() for match in matches if match["ordinal"]}
    return (
        matches if {"first", "second"} <= ordinals else [match for match in matches if not match["ordinal"]]
    )


def _get_list_number(match: re.Match[str]) -> str | None:
    return match["line_number"] or match["bare_number"] or match["inline_number"] or match["run_in_number"]


def _iterate_label_matches(text: str) -> Iterator[re.Match[str]]:
    """Yield the matches of `_LABEL_PATTERN`, searching only the paragraphs that have a hint of one."""
    end = 0
    while hint := _LABEL_HINT_PATTERN.search(text, end):
        start = max(text.rfind("\n\n", end, hint.start()), end)
        blank_line = _BLANK_LINE_PATTERN.search(text, hint.end())
        end = blank_line.start() if blank_line else len(text)
        yield from _LABEL_PATTERN.finditer(text, start, end)


def _continues_list(text: str, match: re.Match[str], previous_label: re.Match[str]) -> bool:
    """Return whether the mid-sentence number `match` is a label, as in `1 pose 2 shoot`.

    It must have the delimiter of `previous_label`, and must not number an enemy or also start a line.
    """
    preceding_text = text[previous_label.end() : match.start()]
    has_same_delimiter = match[0][1:] == previous_label[0].strip()[1:]
    preceding_words = preceding_text.split()
    if not (has_same_delimiter and preceding_words) or f"\n{match[0]} " in text:
        return False
    if match[0].endswith(")"):
        return "(" not in preceding_text or ")" in preceding_text
    next_word = text[match.end() : match.end() + _MAX_WORD_LENGTH].split()[0].lower()
    is_conjunction = next_word in ("and", "then")
    if _ends_with_enemy_name(preceding_words) and (is_conjunction or next_word not in get_lexicon().verbs):
        return False
    return len(match[0]) > 1 or not (is_conjunction or _is_quantity(text, match) or next_word.endswith("s"))


def _ends_with_enemy_name(words: list[str]) -> bool:
    """Return whether a number after `words` may be part of a name, as in `shoot Zombie 2`."""
    lexicon = get_lexicon()
    noun = words[-1]
    is_creature = noun in lexicon.synonyms or noun in lexicon.classes["person"] or noun.istitle()
    return is_creature and not noun.endswith("s") and len(words) > 1 and words[-2] not in ("the", "a")


def _is_quantity(text: str, match: re.Match[str]) -> bool:
    """Return whether the number of `match` counts a noun, as in `2 dogs left`, and so is not a label."""
    lexicon = get_lexicon()
    next_word, *later_words = text[match.end() : match.end() + _MAX_WORD_LENGTH].partition("\n")[0].split()
    word = next_word.lower().rstrip(",.!")
    is_verb = word in lexicon.verbs and lexicon.verbs[word].form is not VerbForm.PAST  # not `1 shot left`
    has_object = later_words[:1] in (["the"], ["an"], ["him"], ["it"], ["them"]) and word == next_word
    following_word = later_words[0].lower() if later_words else ""
    is_subject = not word.endswith("s") and following_word.endswith("s") and following_word in lexicon.verbs
    is_clause = is_verb or has_object or (is_subject and bool(match["bare_number"]))  # `1 dave swings`
    return not (is_clause or word in ("i", "then", "and", "again") or next_word[0].isupper())


def _replace_spans(text: str, replacements: list[tuple[LabelledSpan, str]]) -> str:
    """Replace each span of `text`, and join the segments that contain words as separate paragraphs."""
    if not replacements:
        return text
    segments = []
    position = 0
    for span, replacement_text in sorted(replacements, key=lambda replacement: replacement[0].start):
        segments += [text[position : span.start], replacement_text]
        position = span.end
    segments.append(text[position:])
    return "\n\n".join(
        segment.lstrip(_LEADING_PUNCTUATION).rstrip() for segment in segments if _has_word(segment)
    )


def _is_same_action(
    previous_span: LabelledSpan, label_span: LabelledSpan, text_between: str, follows_prefix: bool
) -> bool:
    """Return whether `label_span` also labels `previous_span`: `1. I catch it [Assist: Use Item]`."""
    if label_span.number not in (None, previous_span.number) or label_span.merge_key == "":
        return False
    is_same_line = "\n" not in text_between
    if follows_prefix:
        return not _BLANK_LINE_PATTERN.search(text_between) and (label_span.number is None or is_same_line)
    return is_same_line and not _has_word(text_between)


def _extend_span(span: LabelledSpan, label_span: LabelledSpan, extra_text: str) -> LabelledSpan:
    return LabelledSpan(
        label=f"{span.label}, {label_span.label}",
        text=f"{span.text} {extra_text}".strip(),
        start=span.start,
        end=label_span.end + len(extra_text),
    )


def _is_prefix_label(
    text_before: str, text_after: str, *, follows_prefix: bool, is_first: bool, ends_with_label: bool
) -> bool:
    """Return whether a bracketed label applies to `text_after` rather than to `text_before`."""
    is_at_line_start = (is_first or "\n" in text_before) and not _has_word(text_before.rpartition("\n")[2])
    if _has_word(text_after.partition("\n")[0]):
        return is_at_line_start or (follows_prefix and "\n" not in text_before)
    if not is_at_line_start or ends_with_label:
        return False
    return follows_prefix or not _has_word(_get_last_paragraph(text_before))


def _append_suffixed_span(spans: list[LabelledSpan], label_span: LabelledSpan, text_before: str) -> None:
    """Append the action of a suffix label, which is the last paragraph of `text_before`.

    If the previous span overlaps that paragraph, it retains all but the last line.
    """
    action_text = _get_last_paragraph(text_before)
    if spans and spans[-1].end > label_span.start - len(action_text):
        previous_text, _, action_text = action_text.rpartition("\n")
        spans[-1] = replace(spans[-1], text=previous_text, end=label_span.start - len(action_text))
    spans.append(replace(label_span, text=action_text, start=label_span.start - len(action_text)))


def _has_word(text: str) -> bool:
    return bool(_WORD_CHARACTER_PATTERN.search(text))


def _get_first_paragraph(text: str) -> str:
    indent_length = len(text) - len(text.lstrip())
    blank_line = _BLANK_LINE_PATTERN.search(text, indent_length)
    return text[: blank_line.start()] if blank_line else text


def _get_last_paragraph(text: str) -> str:
    paragraph_starts = (blank_line.end() for blank_line in _BLANK_LINE_PATTERN.finditer(text.rstrip()))
    return text[max(paragraph_starts, default=0) :]
