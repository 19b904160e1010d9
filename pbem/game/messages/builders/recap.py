"""The `recap` message: parts of the story that its recipient may read."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from pbem.game.messages.blocks import Block, Heading, Played, Results, Text, Writing
from pbem.game.messages.builders.condensing import condense_story, remove_resolved_orders
from pbem.game.messages.builders.group_stories import format_round_title, join_stories, list_stories
from pbem.game.messages.builders.groups import can_read_story
from pbem.game.messages.builders.story import build_open_story_blocks, build_result_blocks, build_scene_blocks
from pbem.game.messages.recipients import WHOLE_PARTY_WITHOUT_GMS
from pbem.game.model import MainRound, MessageKind, Round, Seat
from pbem.game.session.roster import get_audience
from pbem.game.session.session import GameSession
from pbem.rules import TABLE, Audience

MAX_RECAP_ROUND_COUNT = 40
MAX_RECAP_LENGTH = 50_000  # in characters, unless one round is longer
MAX_CATCH_UP_LENGTH = 15_000  # in characters, for an automatic recap


def send_revelation(
    session: GameSession, main_rounds: Sequence[MainRound], split_id: int, is_round_published: bool
) -> None:
    """Send each player and observer the stories of the split `split_id` that they were not in."""
    stories = [(main_round, list_stories(main_round)) for main_round in main_rounds]

    @cache  # the members of a group get the same blocks
    def build_blocks(round_index: int, readable_flags: tuple[bool, ...]) -> list[Block]:
        main_round, rounds = stories[round_index]
        is_published = is_round_published or main_round is not session.main_round
        known_stories = []
        unseen_stories = []
        for round, is_readable in zip(rounds, readable_flags, strict=True):
            if is_readable:
                known_stories.append(build_story(session, round, is_published))
            elif round.split_id == split_id:
                unseen_stories.append((round, build_story(session, round, is_published)))
        story_blocks = join_stories(main_round, unseen_stories, known_stories)
        return [Heading(f"Round {main_round.number}"), *story_blocks] if story_blocks else []

    for seat in session.messages.resolve_recipients(WHOLE_PARTY_WITHOUT_GMS):
        character = seat.character if seat.is_player else ""
        blocks: list[Block] = []
        for round_index, (main_round, rounds) in enumerate(stories):
            readable_flags = tuple(can_read_story(session, main_round, round, character) for round in rounds)
            blocks += build_blocks(round_index, readable_flags)
        if blocks:
            preface = Text("This is what happened elsewhere while the party was split.")
            session.messages.send_message(seat, MessageKind.RECAP, [preface, *blocks], subject="Meanwhile")


def build_recap_blocks(
    session: GameSession, seat: Seat, numbers: range, max_length: int = MAX_RECAP_LENGTH
) -> list[Block]:
    """Return blocks for the rounds `numbers`, oldest first. `numbers` is truncated at the recap's limits."""
    chapters: dict[int, list[Block]] = {}
    length = 0
    for number in numbers[:MAX_RECAP_ROUND_COUNT]:
        blocks = build_readable_story(session, seat, number)
        length += sum(map(_get_text_length, blocks))
        if chapters and length > max_length:
            break
        chapters[number] = blocks
    story = [block for number in sorted(chapters) for block in chapters[number]]
    remaining_numbers = numbers[len(chapters) :]
    if not remaining_numbers:
        return story
    first_number, last_number = sorted((remaining_numbers[0], remaining_numbers[-1]))
    hint = Text(f'For the rest, reply "/recap {first_number}-{last_number}".', "quiet")
    return [*story, hint] if numbers.step > 0 else [hint, *story]


def build_catch_up_blocks(session: GameSession, seat: Seat, first_number: int) -> list[Block]:
    """Return the story from round `first_number` up to the content of the current round's mail."""
    number = session.round.number
    if not session.machine.is_collecting:
        return build_recap_blocks(session, seat, range(number, first_number - 1, -1), MAX_CATCH_UP_LENGTH)
    earlier_numbers = range(number - 2, first_number - 1, -1)
    return [
        *build_recap_blocks(session, seat, earlier_numbers, MAX_CATCH_UP_LENGTH),
        *build_readable_story(session, seat, number - 1, is_scene_only=True),
    ]


def build_readable_story(
    session: GameSession, seat: Seat, number: int, is_scene_only: bool = False
) -> list[Block]:
    """Return the blocks of round `number` that `seat` may read, with file names instead of files."""
    is_published = number != session.round.number
    main_round = session.get_published_round(number) if is_published else session.main_round
    if main_round is None:
        return []
    character = seat.character if seat.is_player else ""
    stories = []
    for round in list_stories(main_round):
        if round.subject and (seat.is_gm or can_read_story(session, main_round, round, character)):
            story = (
                build_scene_blocks(round.scene)
                if is_scene_only
                else build_story(session, round, is_published, get_audience(seat))
            )
            stories.append((round, story))
    blocks = join_stories(main_round, stories)
    heading = Heading(format_round_title(number, (round for round, _ in stories)))
    return [heading, *map(_replace_files_with_names, condense_story(blocks))] if blocks else []


def _replace_files_with_names(block: Block) -> Block:
    if not (isinstance(block, Writing | Played) and block.files):
        return block
    names = ", ".join(file.name for file in block.files)
    return replace(block, text=f"{block.text}\n\n[Attached: {names}]".lstrip("\n"), files=())


def _get_text_length(block: Block) -> int:
    text = block.text if isinstance(block, Writing | Played) else ""
    events = block.events if isinstance(block, Played | Results) else ()
    return len(text) + sum(len(str(event)) for event in events)


def build_story(
    session: GameSession, round: Round, is_published: bool, audience: Audience = TABLE
) -> list[Block]:
    """Return the public story of one group's `round`. At a sealed table, `audience` selects open posts."""
    blocks = build_scene_blocks(round.scene)
    if round.opening_events:
        blocks.append(Results(round.opening_events))
    if is_published and round.draft:
        return [*blocks, *map(remove_resolved_orders, build_result_blocks(round, round.draft.events))]
    is_sealed = not is_published and session.state.settings.table != "open"
    return [*blocks, *build_open_story_blocks(round, audience, is_sealed)]
