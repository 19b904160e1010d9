"""The answer to `/find`. Stored rounds are filtered as JSON, so only likely matches are validated."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pbem.game.messages.blocks import Block, Heading, Played, Results, Text, Writing
from pbem.game.messages.builders.recap import build_readable_story
from pbem.game.model import Seat
from pbem.game.session.session import GameSession

MAX_SCANNED_ROUND_COUNT = 1000
MAX_LOADED_ROUND_COUNT = 60
MAX_PASSAGE_COUNT = 20  # a soft limit: the last round may add up to this many more passages
EXCERPT_MARGIN = 300  # the characters that are kept on each side of a match

# The keys of a stored round that lead to story text. Worlds are not searched: they hold secrets.
_STORY_KEYS = ("past_groups", "scene", "opening", "timeline", "draft", "posts", "events", "text")


@dataclass(frozen=True, slots=True)
class Query:
    words: Sequence[str]

    def find_match(self, text: str) -> re.Match[str] | None:
        """Return the match of the first word, if each word begins a word of `text`."""
        matches = [re.search(rf"(?<![a-z]){re.escape(word)}", text, re.IGNORECASE) for word in self.words]
        return matches[0] if all(matches) else None

    def may_match(self, text: str) -> bool:
        """Return whether `text` may match. This is a fast pre-filter for `find_match`."""
        if all(word.isascii() for word in self.words):  # `bytes.lower` is many times faster than `casefold`
            lower_bytes = text.encode(errors="replace").lower()
            return all(word.lower().encode() in lower_bytes for word in self.words)
        folded_text = text.casefold()
        return all(word.casefold() in folded_text for word in self.words)


def build_search_blocks(session: GameSession, seat: Seat, query: Query, last_number: int) -> list[Block]:
    """Return the passages that match `query` and that `seat` may read, from round `last_number` backwards."""
    numbers = range(last_number, max(last_number - MAX_SCANNED_ROUND_COUNT, 0), -1)
    oldest_number = numbers[-1]
    blocks: list[Block] = []
    passage_count = 0
    for index, number in enumerate(_iterate_candidate_numbers(session, query, numbers), 1):
        story = build_readable_story(session, seat, number)
        passages = [passage for block in story for passage in _iterate_matches(block, query)]
        blocks += [story[0], *passages[:MAX_PASSAGE_COUNT]] if passages else []
        if len(passages) > MAX_PASSAGE_COUNT:
            blocks.append(Text(f'That round has more: reply "/recap {number}".', "quiet"))
        passage_count += len(passages)
        if passage_count >= MAX_PASSAGE_COUNT or index >= MAX_LOADED_ROUND_COUNT:
            oldest_number = number
            break
    words_text = " ".join(query.words)
    if not blocks:
        blocks.append(Text("Nothing that you can read in the story has those words."))
    if oldest_number > 1:
        blocks.append(
            Text(f'For earlier rounds, reply "/find {words_text} before {oldest_number}".', "quiet")
        )
    return [Heading("Found in the story", is_subject=True), *blocks]


def _iterate_candidate_numbers(session: GameSession, query: Query, numbers: range) -> Iterator[int]:
    if session.round.number in numbers:
        yield session.round.number
    for number, document in session.history.iterate_documents(numbers):
        if not query.may_match(_remove_worlds(document)):
            continue
        if query.find_match("\n".join(_iterate_texts(json.loads(document)))):
            yield number


def _remove_worlds(document: str) -> str:
    """Return the stored round `document` without its worlds, which are most of a large game's round.

    A world is a JSON object inside a JSON string, so only its last brace is followed by an unescaped quote.
    """
    first_part, *other_parts = document.split('"world":"{')
    return first_part + "".join(part.partition('}"')[2] for part in other_parts)


def _iterate_texts(value: Any) -> Iterator[str]:
    """Yield the story text in `value`, which is part of a stored round, without private events."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _iterate_texts(item)
    elif isinstance(value, dict) and not any(value.get("audience", {}).values()):
        yield from _iterate_texts([value.get(key) for key in _STORY_KEYS])
        for key in ("entries", "other_groups"):
            yield from _iterate_texts(list(value.get(key, {}).values()))


def _iterate_matches(block: Block, query: Query) -> Iterator[Block]:
    if isinstance(block, Writing | Played) and (match := query.find_match(block.text)):
        yield Writing(_extract_excerpt(block.text, match.start()), block.author)
    if isinstance(block, Played | Results) and (
        events := [replace(event, offer=None) for event in block.events if query.find_match(event.text)]
    ):
        yield Results(events[:MAX_PASSAGE_COUNT])


def _extract_excerpt(text: str, index: int) -> str:
    """Return the whole words of `text` that are near `index`."""
    start = text.rfind(" ", 0, max(index - EXCERPT_MARGIN, 0)) + 1
    end = text.find(" ", index + EXCERPT_MARGIN)
    start = max(start, index - 2 * EXCERPT_MARGIN)
    end = min(len(text) if end < 0 else end, index + 2 * EXCERPT_MARGIN)
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
