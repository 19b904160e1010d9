"""Recording a round's in-character mail in the order in which it was written."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

from pbem.game.model import (
    PARAGRAPH_SEPARATOR,
    FileReference,
    MainRound,
    Passage,
    PassageKind,
    Round,
    Seat,
    WhisperSummary,
)
from pbem.rules import Refusal

MAX_PASSAGE_COUNT = 2000  # in one round
MAX_TIMELINE_LENGTH = 1_000_000  # characters in one round, apart from posts
MAX_WHISPER_SUMMARY_COUNT = 50
MAX_WHISPER_EXCERPT_LENGTH = 400


def append_passages(round: Round, passages: Sequence[Passage]) -> None:
    round.timeline += passages
    total_length = sum(len(passage.text) for passage in round.timeline)
    if len(round.timeline) > MAX_PASSAGE_COUNT or total_length > MAX_TIMELINE_LENGTH:
        raise Refusal(
            f"A round holds at most {MAX_PASSAGE_COUNT:,} passages, and {MAX_TIMELINE_LENGTH:,} characters "
            "beside its posts. Send this in the next round."
        )


def record_post(round: Round, character: str, earlier_text: str, merged_text: str) -> None:
    """Record that the post of `character` has changed from `earlier_text` to `merged_text`."""
    if earlier_text and merged_text == earlier_text:
        return
    prefix = earlier_text + PARAGRAPH_SEPARATOR
    if not (earlier_text and merged_text.startswith(prefix)):  # the post is new, replaced or rearranged
        remove_post_passages(round, character)
    recorded_count = sum(
        passage.paragraph_count for passage in round.timeline if passage.is_post_by(character)
    )
    paragraph_count = len(merged_text.split(PARAGRAPH_SEPARATOR)) - recorded_count
    last_passage = round.timeline[-1] if round.timeline else None
    if last_passage and last_passage.is_post_by(character) and not last_passage.is_withheld:
        last_passage.paragraph_count += paragraph_count
    else:
        passage = Passage(author=character, kind=PassageKind.POST, paragraph_count=paragraph_count)
        append_passages(round, [passage])


def record_post_files(round: Round, character: str, files: Sequence[FileReference]) -> None:
    """Attach each of `files` that no passage of the post of `character` has to the post's last passage."""
    passages = [passage for passage in round.timeline if passage.is_post_by(character)]
    if passages:
        recorded_hashes = {file.content_hash for passage in passages for file in passage.files}
        passages[-1].files += [file for file in files if file.content_hash not in recorded_hashes]


def detach_post(round: Round, character: str) -> None:
    """Turn the prose of the post of `character` into passages that stay in the story without the post.

    The prose of a vetoed post is dropped.
    """
    entry = round.entries.get(character)
    if entry is None or not entry.text:
        return
    is_vetoed = any(veto.character == character for veto in round.vetoes)
    paragraphs = iter(entry.text.split(PARAGRAPH_SEPARATOR))
    for passage in round.timeline:
        if passage.is_post_by(character) and not is_vetoed:
            passage.text = PARAGRAPH_SEPARATOR.join(islice(paragraphs, passage.paragraph_count))
            passage.kind = PassageKind.RETIRED_POST
            passage.paragraph_count = 0
    if draft := round.draft:
        draft.posts = [
            replace(post, text="") if post.character == character else post for post in draft.posts
        ]


def remove_post_passages(round: Round, character: str) -> None:
    round.timeline = [passage for passage in round.timeline if not passage.is_post_by(character)]


def summarize_whisper(author: str, recipient_names: str, text: str) -> WhisperSummary:
    excerpt = text if len(text) <= MAX_WHISPER_EXCERPT_LENGTH else f"{text[:MAX_WHISPER_EXCERPT_LENGTH]}…"
    return WhisperSummary(author=author, recipients=recipient_names, excerpt=excerpt)


def record_whisper(
    round: MainRound, sender: Seat, recipient_names: str, text: str, files: Sequence[FileReference] = ()
) -> None:
    summary = summarize_whisper(sender.name, recipient_names, text)
    summary.files = list(files)
    round.whispers = [*round.whispers, summary][-MAX_WHISPER_SUMMARY_COUNT:]
    record_activity(round.find_group(sender.character), sender)


def remove_whispers(round: MainRound, summaries: Collection[WhisperSummary]) -> None:
    keys = {(summary.author, summary.excerpt) for summary in summaries}
    round.whispers = [whisper for whisper in round.whispers if (whisper.author, whisper.excerpt) not in keys]


def record_activity(round: Round, seat: Seat) -> None:
    """Record activity by the player in `seat`, which exempts them from auto-control outside a fight."""
    if seat.is_player and seat.character not in round.active_characters:
        round.active_characters.append(seat.character)
