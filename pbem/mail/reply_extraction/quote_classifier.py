"""Classify each line of a reply as new text, quote header or quote."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import groupby

from pbem.mail.parsing.parser import ParsedMail, extract_subject_tags
from pbem.mail.reply_extraction.button_labels import (
    can_identify_labels,
    find_typed_approvals,
    mark_linked_labels,
    mark_unlinked_labels,
)
from pbem.mail.reply_extraction.forms import join_wrapped_fields
from pbem.mail.reply_extraction.header_blocks import find_preamble_end, find_title_start
from pbem.mail.reply_extraction.lines import (
    Line,
    LineType,
    find_blank_line,
    find_nonblank_line,
    set_line_types,
)
from pbem.mail.reply_extraction.marked_answers import MarkedAnswerFinder
from pbem.mail.reply_extraction.quote_headers import find_quote_headers, is_probable_quote_header
from pbem.mail.reply_extraction.quote_signals import Confidence, QuoteHeader
from pbem.mail.reply_extraction.sent_text_matching import (
    SentTextIndex,
    find_matched_spans,
    remove_words,
    split_words,
)
from pbem.mail.reply_extraction.unmarked_quotes import (
    mark_dice_proofs,
    mark_matched_spans,
    mark_token_footers,
    mark_wrapped_fragments,
)
from pbem.mail.token_pattern import TOKEN_PATTERN, find_tokens

_MAX_RECIPIENT_COUNT = 20
_MAX_TAG_COUNT = 10
_SUBADDRESS = re.compile(r"\+[^@]*")


class QuoteClassifier:
    """Sets `type` on each of `lines`.

    A line is a quote if it has a quote marker, follows a quote header, or matches the sent text.
    A header's section is the lines from its end to `section_end`: the next header, or the end of the body.
    """

    def __init__(self, lines: list[Line], mail: ParsedMail, sent_index: SentTextIndex | None) -> None:
        self.ends_in_unmarked_quote = False
        """Whether the last line is inside an unmarked quote, so that any truncated text is quoted too."""
        self._lines = lines
        self._mail = mail
        self._sent_index = sent_index
        addresses = (mail.sender, *mail.recipients[:_MAX_RECIPIENT_COUNT])
        self._participant_addresses = {_SUBADDRESS.sub("", address) for address in addresses if address}
        tags = extract_subject_tags(mail.subject)[:_MAX_TAG_COUNT]
        self._conversation_terms = [*self._participant_addresses, *(f"[{tag}]" for tag in tags)]
        self._can_identify_labels = bool(sent_index and can_identify_labels(lines, mail.body, sent_index))
        self._approval_indexes: set[int] = set()
        if sent_index and self._can_identify_labels:
            self._approval_indexes = find_typed_approvals(lines, sent_index)
        self._spans = find_matched_spans(lines, sent_index) if sent_index else []
        self._matched_indexes = {index for span in self._spans for index in span.full_line_range}
        # The lines that start with the end of a span, and may continue with an inline answer.
        self._matched_prefixes = {
            index: word_range
            for span in self._spans
            for index, word_range in span.partial_lines.items()
            if index > span.line_range.start
        }
        self._footer_indexes = [
            index
            for index, line in enumerate(lines)
            if "-" in line.content and TOKEN_PATTERN.search(line.content)
        ]
        self._quote_start = len(lines)  # the index of the first quote header or marked quote found so far

    def classify_lines(self, form_keys: set[str]) -> None:
        """Classify every line. `form_keys` are those of a form in the sent text."""
        self._mark_header_sections()
        self._mark_prefixed_blocks()
        if self._sent_index:
            mark_matched_spans(self._lines, self._spans, self._sent_index, self._approval_indexes)
            if not self._can_identify_labels:
                mark_unlinked_labels(self._lines, self._sent_index)
        else:
            mark_wrapped_fragments(self._lines)
        mark_linked_labels(self._lines)
        mark_dice_proofs(self._lines, self._footer_indexes)
        has_quote = bool(self._matched_indexes) or self._quote_start < len(self._lines)
        mark_token_footers(self._lines, self._footer_indexes, has_quote)
        if self._sent_index:
            if form_keys:
                join_wrapped_fields(self._lines, self._sent_index, form_keys)
            MarkedAnswerFinder(self._lines, self._spans, self._sent_index).mark_answers(form_keys)

    def _list_footer_indexes(self, start: int, end: int) -> list[int]:
        indexes = self._footer_indexes
        return indexes[bisect_left(indexes, start) : bisect_left(indexes, end)]

    def _mark_header_sections(self) -> None:
        """Mark each genuine quote header, and the unmarked quote that follows it."""
        headers = [header for header in find_quote_headers(self._lines) if not self._is_in_sent_text(header)]
        section_ends = [*(header.start for header in headers), len(self._lines)][1:]
        confidences = list(map(self._compute_confidence, headers, section_ends))
        letter_starts = self._find_story_letters(headers, section_ends)
        for header, section_end, confidence, max_later_confidence in zip(
            headers, section_ends, confidences, _compute_later_maxima(confidences), strict=True
        ):
            if header.start in letter_starts:
                continue
            if self._is_fictional(header, section_end, confidence, max_later_confidence):
                continue
            self._mark_header(header)
            if self._has_markers(header, section_end) or self._mark_unmarked_quote(header, section_end):
                continue
            set_line_types(self._lines, LineType.QUOTE, header.end, len(self._lines))
            self.ends_in_unmarked_quote = True
            return

    def _is_in_sent_text(self, header: QuoteHeader) -> bool:
        return self._matched_indexes.issuperset(range(header.start, header.end))

    def _compute_confidence(self, header: QuoteHeader, section_end: int) -> Confidence:
        """Return the confidence of `header`, given its context.

        The result is `CERTAIN` if `header` names a participant or introduces the sent text, which a fictional
        header never does.
        """
        if self._names_any(header.start, header.end, self._participant_addresses):
            return Confidence.CERTAIN
        has_footer = bool(self._list_footer_indexes(header.end, section_end))
        if not has_footer and not self._is_sent_text_quoted(header.end, section_end):
            return header.confidence
        first_index = find_nonblank_line(self._lines, header.end)
        starts_with_quote = first_index in self._matched_indexes or (
            first_index < section_end and self._lines[first_index].has_marker
        )
        is_attribution_with_address = header.confidence is Confidence.HIGH and not header.is_header_block
        return Confidence.CERTAIN if starts_with_quote or is_attribution_with_address else header.confidence

    def _names_any(self, start: int, end: int, values: Iterable[str]) -> bool:
        text = "".join(line.content for line in self._lines[start:end]).lower()
        return any(value in text for value in values)

    def _find_story_letters(self, headers: list[QuoteHeader], section_ends: list[int]) -> set[int]:
        """Return the start index of each header of a fictional mail, and of any banner directly above it."""
        letter_starts: set[int] = set()
        for header, section_end in zip(reversed(headers), reversed(section_ends), strict=True):
            is_banner = (
                header.is_header_block and find_nonblank_line(self._lines, header.end) in letter_starts
            )
            if is_banner or self._is_story_letter(header, section_end):
                letter_starts.add(header.start)
        return letter_starts

    def _is_story_letter(self, header: QuoteHeader, section_end: int) -> bool:
        """Return whether `header` starts a fictional mail that is part of the sender's story.

        A fictional mail names no participant or game, and its section does not quote the sent text.
        """
        start = find_nonblank_line(self._lines, header.end)
        if self._mail.is_forward or not self._participant_addresses:
            return False
        if start >= section_end or start in self._matched_indexes:
            return False
        is_marked = self._has_markers(header, section_end)
        fields_end = start + find_blank_line(self._lines[start:section_end], 0) if is_marked else header.end
        if self._names_any(header.start, fields_end, self._conversation_terms):
            return False
        if not self._footer_indexes:  # the reply quotes nothing
            is_reply = bool(self._sent_index and self._mail.in_reply_to)
            has_author = not is_marked or self._names_any(header.start, fields_end, ["@"])
            return is_reply and has_author and not self._is_sent_text_quoted(start, section_end)
        if is_marked:
            is_above_quote = section_end <= self._footer_indexes[0]
            return is_above_quote and not self._is_sent_text_quoted(start, section_end)
        footer_indexes = self._list_footer_indexes(header.end, section_end)
        return header.is_header_block and (not footer_indexes or self._lines[footer_indexes[0]].has_marker)

    def _is_fictional(
        self, header: QuoteHeader, section_end: int, confidence: Confidence, max_later_confidence: int
    ) -> bool:
        """Return whether `header` starts a fictional letter or diary, because the real quote is elsewhere."""
        if confidence is Confidence.CERTAIN or (self._mail.is_forward and confidence is Confidence.HIGH):
            return False
        follows_footer = bool(self._footer_indexes) and self._footer_indexes[0] < header.start
        other_confidence = Confidence.CERTAIN if self._sent_index or follows_footer else max_later_confidence
        if confidence is Confidence.HIGH:
            return (
                bool(self._participant_addresses)
                and other_confidence > confidence
                and not self._has_markers(header, section_end)
            )
        if other_confidence >= Confidence.HIGH:
            return True
        return self._mail.is_thread_start and not self._has_markers(header, section_end)

    def _is_sent_text_quoted(self, start: int, end: int) -> bool:
        """Return whether the lines from `start` to `end` quote the sent text, not another outgoing mail."""
        if not self._sent_index:
            return False
        tokens = {
            token
            for index in self._list_footer_indexes(start, end)
            for token in find_tokens(self._lines[index].content)
        }
        if tokens and self._sent_index.tokens and tokens.isdisjoint(self._sent_index.tokens):
            return False
        return not self._matched_indexes.isdisjoint(range(start, end))

    def _mark_header(self, header: QuoteHeader) -> None:
        start = header.start
        if header.is_header_block:
            start = find_title_start(self._lines, start, self._mail.subject)
        self._quote_start = min(self._quote_start, start)
        set_line_types(self._lines, LineType.QUOTE_HEADER, start, header.end)
        if content := header.preceding_text.strip():
            self._lines[header.start] = Line(header.preceding_text, content, has_marker=False)

    def _has_markers(self, header: QuoteHeader, section_end: int) -> bool:
        """Return whether the section of `header` is quoted with markers, or is empty."""
        nonblank_lines = [line for line in self._lines[header.end : section_end] if not line.is_blank]
        if not nonblank_lines or self._lines[header.start].has_marker or nonblank_lines[0].has_marker:
            return True
        footer_indexes = self._list_footer_indexes(header.end, section_end)
        if footer_indexes and not self._lines[footer_indexes[-1]].has_marker:
            return False
        # Some senders type directly below the attribution, so the marked lines may start later.
        marked_lines = [line for line in nonblank_lines if line.has_marker]
        return (
            not header.is_header_block
            and 2 * len(marked_lines) >= len(nonblank_lines)
            and not is_probable_quote_header(marked_lines[0].content)
        )

    def _mark_unmarked_quote(self, header: QuoteHeader, section_end: int) -> bool:
        """Mark the quote in the section of `header`. Return False if its end cannot be determined."""
        footer_indexes = self._list_footer_indexes(header.end, section_end)
        is_last_section = section_end == len(self._lines)
        if self._sent_index and self._is_sent_text_quoted(header.end, section_end):
            if header.is_header_block:
                self._mark_preamble(header.end, section_end)
            quote_end = footer_indexes[-1] if footer_indexes else section_end
            self._mark_similar_lines(self._sent_index, header.end, quote_end)
            self.ends_in_unmarked_quote = is_last_section and not footer_indexes
            return True
        if footer_indexes and is_last_section:
            set_line_types(self._lines, LineType.QUOTE, header.end, footer_indexes[-1])
            return True
        # If a lone attribution starts the mail, the sender replaced the quote with new text.
        is_at_top = find_nonblank_line(self._lines, 0) == header.start and not header.preceding_text
        return bool(self._sent_index) and is_at_top and is_last_section and not header.is_header_block

    def _mark_preamble(self, start: int, section_end: int) -> None:
        quote_start = next(index for index in range(start, section_end) if index in self._matched_indexes)
        preamble_end = find_preamble_end(self._lines, start, quote_start)
        set_line_types(self._lines, LineType.QUOTE_HEADER, start, preamble_end)

    def _mark_similar_lines(self, sent_index: SentTextIndex, start: int, end: int) -> None:
        """Mark the lines from `start` to `end` as a quote, except for inline answers."""
        for index in range(start, end):
            line = self._lines[index]
            if line.has_marker or index in self._matched_indexes:
                line.type = LineType.QUOTE
            elif line.content and index not in self._approval_indexes:
                unmatched_text = line.content
                if index in self._matched_prefixes:
                    unmatched_text = remove_words(line.content, [self._matched_prefixes[index]])
                if sent_index.is_similar(unmatched_text):
                    line.type = LineType.QUOTE

    def _mark_prefixed_blocks(self) -> None:
        """Mark each block of lines that have quote markers, unless the sender typed the markers."""
        start = 0
        for has_marker, group in groupby(self._lines, lambda line: line.has_marker):
            block = list(group)
            end = start + len(block)
            if has_marker and not self._is_typed_block(start, end):
                self._quote_start = min(self._quote_start, start)
                for line in block:
                    if line.type is LineType.NEW_TEXT:
                        line.type = LineType.QUOTE
            start = end

    def _is_typed_block(self, start: int, end: int) -> bool:
        """Return whether the sender typed these markers, as in a shell prompt, inscription or greentext."""
        contents = [line.content for line in self._lines[start:end] if line.content]
        is_classified = self._lines[start].type is not LineType.NEW_TEXT
        if not contents or is_classified or self._list_footer_indexes(start, end):
            return False
        is_below_quote = bool(self._footer_indexes) and start > self._footer_indexes[-1]
        if not self._sent_index:
            if self._quote_start == len(self._lines) and not self._footer_indexes:
                return self._mail.is_thread_start
            return is_below_quote or end <= self._quote_start < len(self._lines)
        has_matched_line = not self._matched_indexes.isdisjoint(range(start, end))
        if has_matched_line or self._resembles_sent_text(self._sent_index, contents):
            return False
        return is_below_quote or start < self._quote_start

    @staticmethod
    def _resembles_sent_text(sent_index: SentTextIndex, contents: list[str]) -> bool:
        """Return whether the lines `contents` are similar to the sent text.

        Lines without words must match exactly. A one-word line counts only if every line is similar.
        """
        if not any(map(split_words, contents)):
            return all(content in sent_index.lines for content in contents)
        phrases = [content for content in contents if len(split_words(content)) > 1]
        return any(map(sent_index.is_similar, phrases)) or all(map(sent_index.is_similar, contents))


def _compute_later_maxima(confidences: list[Confidence]) -> list[int]:
    """Return, for each index of `confidences`, the maximum of the later elements, or 0 for the last."""
    maxima = [0] * len(confidences)
    for index in reversed(range(len(confidences) - 1)):
        maxima[index] = max(confidences[index + 1], maxima[index + 1])
    return maxima
