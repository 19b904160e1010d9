"""The size limit of the HTML part. Gmail hides everything after 102 KB, and the reply buttons come last."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from pbem.game.messages.blocks import (
    Block,
    Bullets,
    Deadline,
    Offers,
    Played,
    Results,
    Text,
    Verbatim,
    Writing,
)
from pbem.rules import Panel

MAX_HTML_BYTES = 78_000  # under 90 KB after transfer encoding
TRUNCATION_NOTICE = Text(
    "This mail is too long to show in full here. Its plain-text part has all of it.", "alert"
)
_TRUNCATION_LENGTHS = (60_000, 30_000, 15_000, 8000, 4000, 2500, 1600, 1000, 600, 300, 150)
_CHARACTERS_PER_ITEM = 40
_MIN_ITEM_LIMIT = 20


def compute_html_size(html: str) -> int:
    """Return the size of `html` in bytes, with CRLF line endings and one byte for a separator."""
    return len(html.encode(errors="replace")) + html.count("\n") + 1


class HtmlFragment(NamedTuple):
    html: str
    size: int  # by `compute_html_size`


def render_within_limit(
    blocks: Sequence[Block], render_block: Callable[[Block, int], HtmlFragment], max_bytes: int
) -> list[str]:
    """Return HTML fragments for `TRUNCATION_NOTICE` and `blocks`, at most `max_bytes` in total.

    `render_block` takes a block and a maximum text length. The longest texts are truncated first, which
    preserves every result. Whole blocks are omitted only if that is not enough.
    """
    blocks = [TRUNCATION_NOTICE, *blocks]

    def is_within_limit(max_length: int) -> bool:
        sizes = (render_block(block, max_length).size for block in blocks)
        return all(total_size <= max_bytes for total_size in accumulate(sizes))

    max_length = _TRUNCATION_LENGTHS[bisect_left(_TRUNCATION_LENGTHS[:-1], True, key=is_within_limit)]
    fragments = [render_block(block, max_length) for block in blocks]
    return _select_fragments(blocks, fragments, max_bytes)


def _select_fragments(
    blocks: Sequence[Block], fragments: Sequence[HtmlFragment], max_bytes: int
) -> list[str]:
    """Return the `fragments` that fit in `max_bytes`, chosen by the priority of `blocks`, in order."""
    remaining_bytes = max_bytes
    selected_indexes = []
    for index in sorted(range(len(blocks)), key=lambda index: _get_priority(blocks[index])):
        if fragments[index].size <= remaining_bytes:
            remaining_bytes -= fragments[index].size
            selected_indexes.append(index)
    return [fragments[index].html for index in sorted(selected_indexes)]


def _get_priority(block: Block) -> int:
    """Return the omission priority of `block`, from 0 (omitted last) to 2 (omitted first)."""
    if block is TRUNCATION_NOTICE or isinstance(block, Offers | Deadline):
        return 0
    return 2 if isinstance(block, Played | Writing | Panel) else 1


def truncate_block(block: Block, max_length: int) -> Block:
    """Return `block` with at most `max_length` characters of text.

    Lists are truncated to one item per `_CHARACTERS_PER_ITEM` of `max_length`. If nothing needs truncating,
    the result is `block` itself.
    """
    max_item_count = max(max_length // _CHARACTERS_PER_ITEM, _MIN_ITEM_LIMIT)
    match block:
        case Writing() | Played() | Verbatim() | Text() if len(block.text) > max_length:
            prefix = block.text[:max_length]
            truncated_text = f"{prefix.rpartition(' ')[0] or prefix} […]"
            # The events of a `Played` block may also need truncating.
            return truncate_block(replace(block, text=truncated_text), max(max_length, len(truncated_text)))
        case Results() | Played() if len(block.events) > max_item_count:
            return replace(block, events=block.events[:max_item_count])
        case Bullets() if len(block.items) > max_item_count:
            return replace(block, items=block.items[:max_item_count])
        case Panel() if len(block.rows) > max_item_count:
            return replace(block, rows=block.rows[:max_item_count])
    return block
