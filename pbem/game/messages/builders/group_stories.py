"""Combining the stories of a round in which the party was split, or its groups changed.

A group's story repeats the text that it inherited from an earlier group, which a snapshot also has.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pbem.game.messages.blocks import Block, Played, Results, Section, Writing
from pbem.game.model import PARAGRAPH_SEPARATOR, MainRound, Round
from pbem.rules.names import format_list

ContentCounts = Counter[tuple[str, str]]
"""The number of occurrences of each (author, content) pair: a paragraph, a file's hash or an event."""


def list_stories(main_round: MainRound) -> list[Round]:
    """Return `all_stories`, with later vetoes, withdrawals and replacements applied to each snapshot."""
    rounds = main_round.groups.values()
    entries = {name: entry for round in rounds for name, entry in round.entries.items()}
    vetoes = [veto for round in rounds for veto in round.vetoes]
    snapshots = []
    for snapshot in main_round.past_groups:
        standing_entries = {
            name: entry
            for name, entry in snapshot.entries.items()
            if name in entries and entries[name].text.startswith(entry.text)
        }
        snapshots.append(snapshot.model_copy(update={"entries": standing_entries, "vetoes": vetoes}))
    return [*snapshots, *rounds]


def disclose_passages(round: Round, character: str) -> Round:
    """Return `round` with the withheld passages that `character` may read made visible."""
    if not any(character in passage.readers for passage in round.timeline):
        return round
    timeline = [
        passage.model_copy(update={"is_withheld": False}) if character in passage.readers else passage
        for passage in round.timeline
    ]
    return round.model_copy(update={"timeline": timeline})


def format_round_title(number: int, rounds: Iterable[Round]) -> str:
    return ": ".join([f"Round {number}", *dict.fromkeys(round.title for round in rounds if round.title)])


def join_stories(
    main_round: MainRound,
    stories: Iterable[tuple[Round, Sequence[Block]]],
    known_stories: Iterable[Sequence[Block]] = (),
) -> list[Block]:
    """Return each of `stories` under a heading, without the content of `known_stories` or of a snapshot."""
    known_counts: ContentCounts = Counter()
    for story in known_stories:
        known_counts |= _count_content(story)
    blocks: list[Block] = []
    for round, story in stories:
        if new_blocks := list(_remove_known_content(story, known_counts.copy())):
            blocks += [*_build_story_heading(main_round, round), *new_blocks]
        if main_round.groups.get(round.group) is not round:
            known_counts |= _count_content(story)
    return blocks


def _count_content(blocks: Iterable[Block]) -> ContentCounts:
    counts: ContentCounts = Counter()
    for block in blocks:
        if isinstance(block, Writing | Played):
            contents = [*block.text.split(PARAGRAPH_SEPARATOR), *(file.content_hash for file in block.files)]
            counts.update((block.author, content) for content in contents if content)
        elif isinstance(block, Results):
            counts.update(("", str(event)) for event in block.events)
    return counts


def _remove_known_content(blocks: Iterable[Block], known_counts: ContentCounts) -> Iterator[Block]:
    """Yield the non-empty remainder of each of `blocks`, and decrement `known_counts` for each removal."""

    def is_new(author: str, content: str) -> bool:
        if not known_counts.get((author, content)):
            return True
        known_counts[author, content] -= 1
        return False

    for block in blocks:
        if isinstance(block, Writing | Played):
            paragraphs = [
                text for text in block.text.split(PARAGRAPH_SEPARATOR) if is_new(block.author, text)
            ]
            files = tuple(file for file in block.files if is_new(block.author, file.content_hash))
            if any(paragraphs) or files or block.remark or (isinstance(block, Played) and block.events):
                text = PARAGRAPH_SEPARATOR.join(paragraphs)
                is_unchanged = text == block.text and files == block.files
                yield block if is_unchanged else replace(block, text=text, files=files)
        elif not isinstance(block, Results):
            yield block
        elif events := [event for event in block.events if is_new("", str(event))]:
            yield replace(block, events=events)


def _build_story_heading(main_round: MainRound, round: Round) -> list[Block]:
    """Return a heading for `round`, unless it is the only story of `main_round`."""
    if not (round.split_id or main_round.past_groups):
        return []
    names = round.members or ([post.character for post in round.draft.posts] if round.draft else [])
    label = round.group.capitalize() if round.split_id else "Together"
    return [Section(f"{label}: {format_list(names)}" if names and round.split_id else label)]
