"""A round's posts and results for one audience, as mail, the finale and the archive all show them."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, takewhile

from pbem.game.messages.blocks import Block, Played, Results, Section, Writing
from pbem.game.messages.builders.story_parts import StoryPart, format_orders, list_story_parts
from pbem.game.model import Passage, PassageKind, PostEntry, Round
from pbem.rules import GM, TABLE, Audience, Event, Offer, Post, Tone


def format_post(entry: PostEntry) -> str:
    """Return the prose of `entry`, followed by its orders."""
    order_lines = [str(order) for order in entry.orders]
    if entry.passed:
        order_lines.append("/pass")
    return "\n\n".join(filter(None, [entry.text, "\n".join(order_lines)]))


def build_scene_blocks(passages: Iterable[Passage]) -> list[Block]:
    return [
        Writing(passage.text, passage.author, files=tuple(passage.files))
        for passage in passages
        if passage.text or passage.files
    ]


def build_result_blocks(
    round: Round,
    events: Sequence[Event],
    audience: Audience = TABLE,
    has_veto_buttons: bool = False,
    annotations: Sequence[Event] = (),
) -> Iterator[Block]:
    """Yield the timeline of a resolved `round` interleaved with `events`, each in its original order.

    The last part of a post precedes every event about its character, and its block contains the events that
    directly follow. Guesses, vetoes and `annotations` are always placed in the block of their post.
    """
    posts = round.draft.posts if round.draft else []
    annotations = [*annotations, *_build_veto_events(round)]
    results, annotations_by_character = _separate_annotations(posts, events, annotations, audience)
    first_indexes: dict[str, int] = {}  # of the events about each unprinted post, in ascending order
    for index, event in enumerate(results):
        if event.about in annotations_by_character:
            first_indexes.setdefault(event.about, index)
    next_index = 0
    for part in list_story_parts(round, posts, audience):
        if part.post is None:
            yield Writing(part.text, part.author, files=part.files)
            continue
        start_index = next(iter(first_indexes.values()), next_index)
        first_indexes.pop(part.author, None)
        if preceding_events := results[next_index:start_index]:
            yield from _build_interposed_blocks(preceding_events, annotations_by_character)
        own_events = _list_adjacent_events(results, start_index, part.author)
        next_index = start_index + len(own_events)
        own_events += annotations_by_character[part.author]
        block = _build_post_block(round, part.post, part, own_events, has_veto_buttons)
        if block.text or block.files or block.remark or block.events:
            yield block
    if remaining_events := results[next_index:]:
        if posts:
            yield Section("Then")
        yield _build_detached_results(remaining_events, annotations_by_character)


def build_open_story_blocks(round: Round, audience: Audience, is_sealed: bool) -> list[Block]:
    """Return the timeline of an unpublished round. At a sealed table, a player sees only their own post."""
    posts = [
        replace(entry.as_post(name), orders=tuple(entry.orders))
        for name, entry in round.entries.items()
        if not is_sealed or audience.gm or name == audience.character
    ]
    if is_sealed and not audience.gm:
        timeline = [passage for passage in round.timeline if passage.kind is not PassageKind.RETIRED_POST]
        round = round.model_copy(update={"timeline": timeline})
    return [
        Writing(part.text, part.author, files=part.files)
        for part in list_story_parts(round, posts, audience)
        if part.text or part.files
    ]


def _separate_annotations(
    posts: Sequence[Post], events: Sequence[Event], annotations: Sequence[Event], audience: Audience
) -> tuple[list[Event], dict[str, list[Event]]]:
    """Return the results that `audience` may see, and the guesses and `annotations` of each post."""
    results: list[Event] = []
    annotations_by_character: dict[str, list[Event]] = {post.character: [] for post in posts}
    for index, event in enumerate([*events, *annotations]):
        if not audience.hears(event.audience):
            continue
        if index >= len(events) or event.tone is Tone.GUESS:
            annotations_by_character.get(event.about, results).append(event)
        else:
            results.append(event)
    return results, annotations_by_character


def _list_adjacent_events(events: Sequence[Event], start_index: int, character: str) -> list[Event]:
    """Return the consecutive `events` about `character` that begin at `start_index`."""
    return list(takewhile(lambda event: event.about == character, islice(events, start_index, None)))


def _build_interposed_blocks(events: Sequence[Event], character_names: Container[str]) -> Iterator[Block]:
    """Yield the `events` that fall between two posts. Each run about one character has its own heading."""
    for name, run in groupby(events, lambda event: event.about if event.about in character_names else ""):
        if name:
            yield Played("", name, "results", list(run))
        else:
            yield Results(list(run), for_review=True)


def _build_detached_results(events: Sequence[Event], character_names: Container[str]) -> Results:
    """Return the `events` that follow the last post. Each one about a character contains their name."""
    labelled_events = [
        labelled_event for event in events for labelled_event in label_events([event], character_names)
    ]
    return Results(labelled_events, for_review=True)


def label_events(events: Sequence[Event], character_names: Container[str] | None = None) -> list[Event]:
    """Prefix each run of `events` about one character with its name. `character_names` limits the names."""
    labelled_events: list[Event] = []
    for name, run in groupby(events, lambda event: event.about):
        first_event, *other_events = run
        if (character_names is None or name in character_names) and name not in first_event.text:
            first_event = replace(first_event, text=f"{name}: {first_event.text}")
        labelled_events += [first_event, *other_events]
    return labelled_events


def _build_post_block(
    round: Round, post: Post, part: StoryPart, events: Sequence[Event], has_veto_buttons: bool
) -> Played:
    remark = ", ".join(_iterate_remarks(round, post))
    can_veto = has_veto_buttons and not post.vetoed and not post.passed
    button = Offer("Veto", f"/veto {post.character}: ") if can_veto else None
    return Played(part.text, post.character, remark, events, button, part.files, format_orders(post))


def _build_veto_events(round: Round) -> Iterator[Event]:
    for veto in round.vetoes:
        summary = f"Action {veto.action} is vetoed" if veto.action else "The post is vetoed"
        yield Event(GM, f"{summary}: {veto.reason or 'no reason given'}", veto.character)


def _iterate_remarks(round: Round, post: Post) -> Iterator[str]:
    entry = round.entries.get(post.character)
    if post.auto:
        has_standing_orders = post.text or post.orders or post.passed
        yield "auto-controlled by standing orders" if has_standing_orders else "auto-controlled"
    if post.passed and not post.absent:
        yield "passed"
    if entry and entry.proxy_author:
        yield f"written by {entry.proxy_author}"
    if post.vetoed:
        yield "vetoed"
    else:
        yield from (f"action {number} vetoed" for number in sorted(post.vetoed_actions))
