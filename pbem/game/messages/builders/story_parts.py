"""A round's timeline, with each passage's text as one audience may see it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.game.messages.builders.vetoed_text import remove_vetoed_actions
from pbem.game.model import PARAGRAPH_SEPARATOR, FileReference, Passage, PassageKind, Round
from pbem.rules import Audience, Post

_UNRECORDED_PASSAGE = Passage(kind=PassageKind.POST)  # of a post that no mail caused


@dataclass(frozen=True, slots=True)
class StoryPart:
    author: str
    text: str
    post: Post | None = None  # set for the last part of each post
    files: tuple[FileReference, ...] = ()


def list_story_parts(round: Round, posts: Sequence[Post], audience: Audience) -> list[StoryPart]:
    """Return the parts in the order in which they were written. Posts that no mail caused come last."""
    timeline = round.timeline
    passages_by_character: dict[str, dict[int, Passage]] = defaultdict(dict)
    for index, passage in enumerate(timeline):
        if passage.kind is PassageKind.POST:
            passages_by_character[passage.author][index] = passage
    parts_by_index: dict[int, StoryPart] = {}
    for fallback_index, post in enumerate(posts, len(timeline)):
        passages = passages_by_character[post.character] or {fallback_index: _UNRECORDED_PASSAGE}
        texts = _split_post(round, post, list(passages.values()), audience)
        files = {index: _list_visible_files(post, passage, audience) for index, passage in passages.items()}
        *earlier_indexes, last_index = passages
        parts_by_index[last_index] = StoryPart(post.character, texts.pop(), post, files[last_index])
        parts_by_index |= {
            index: StoryPart(post.character, text, files=files[index])
            for index, text in zip(earlier_indexes, texts, strict=True)
            if text or files[index]
        }
    for index, passage in enumerate(timeline):
        is_visible = (passage.text or passage.files) and (audience.gm or not passage.is_withheld)
        if passage.kind is not PassageKind.POST and is_visible:
            parts_by_index[index] = StoryPart(
                passage.author or "GM", passage.text, files=tuple(passage.files)
            )
    return [parts_by_index[index] for index in sorted(parts_by_index)]


def format_orders(post: Post) -> str:
    return "\n".join(map(str, post.orders))


def _list_visible_files(post: Post, passage: Passage, audience: Audience) -> tuple[FileReference, ...]:
    is_hidden = (post.vetoed or passage.is_withheld) and not audience.gm
    return () if is_hidden else tuple(passage.files)


def _split_post(round: Round, post: Post, passages: Sequence[Passage], audience: Audience) -> list[str]:
    """Return the visible text of each of `passages`.

    The last text also has the orders of `post` and any remaining paragraphs.
    """
    paragraphs = post.text.split(PARAGRAPH_SEPARATOR)
    texts = []
    start = 0
    for passage in passages:
        end = len(paragraphs) if passage is passages[-1] else start + passage.paragraph_count
        is_visible = audience.gm or not passage.is_withheld
        texts.append(PARAGRAPH_SEPARATOR.join(paragraphs[start:end]).strip("\n") if is_visible else "")
        start = end
    vetoes = [veto for veto in round.vetoes if veto.character == post.character]
    if vetoes and not audience.gm:
        visible_text = PARAGRAPH_SEPARATOR.join(filter(None, texts))
        is_whole_post = any(veto.action is None for veto in vetoes)
        return [
            *[""] * (len(texts) - 1),
            "" if is_whole_post else remove_vetoed_actions(visible_text, vetoes),
        ]
    return [*texts[:-1], PARAGRAPH_SEPARATOR.join(filter(None, [texts[-1], format_orders(post)]))]
