"""The `finale` message: the epilogue, the public story as an attachment, and the secret seeds."""

from collections.abc import Iterator, Sequence

from pbem.game import dice_proofs
from pbem.game.messages.blocks import Block, Heading, Results, Section, Text, Writing
from pbem.game.messages.builders.ballots import build_final_tally_blocks
from pbem.game.messages.builders.history import HistoryBuilder
from pbem.game.messages.builders.round import build_published_results
from pbem.game.messages.builders.situation import build_sheet_panels
from pbem.game.messages.recipients import WHOLE_PARTY, MailAudience
from pbem.game.model import MainRound, MessageKind, Round, Seat
from pbem.game.session.session import GameSession
from pbem.rules.wording import counted

# Limits the stored size of the attached rounds, summed over all copies. Each copy then stays under providers'
# 25 MB limit.
MAX_HISTORY_BYTES = 60_000_000
MIN_BUDGETED_COPY_COUNT = 6


def send_finale(session: GameSession, audience: MailAudience | Seat, include_results: bool = False) -> None:
    """Send the finale to `audience`. If `include_results`, it also has the last round's results."""
    state = session.state
    attached_rounds = _load_latest_rounds(session)
    first_number = attached_rounds[0].number if attached_rounds else 1
    unsent_rounds = attached_rounds[-1:] if include_results else []

    history = HistoryBuilder(session)
    story: list[Block] = [Text(history.summary)]
    story += map(history.build_chapter, history.round_numbers[first_number - 1 :])
    story += history.build_closing_blocks()

    attachment_note = "The whole story is attached."
    if first_number > 1:
        attachment_note = (
            f"The story from round {first_number} is attached. All of it is too long to mail: ask the host."
        )
    shared_blocks: list[Block] = [Heading("The end")]
    for round in _list_group_rounds(unsent_rounds):
        shared_blocks += build_published_results(round)
    opening_events = [event for round in session.main_round.groups.values() for event in round.opening_events]
    if unsent_rounds and opening_events:  # from the commands that the GM sent with the last approval
        shared_blocks += [Section("Since then"), Results(opening_events)]
    if state.epilogue or state.epilogue_files:
        shared_blocks += [Section("Epilogue")] if unsent_rounds else []
        shared_blocks.append(Writing(state.epilogue, files=tuple(state.epilogue_files)))
    round_count_text = counted(session.round.number - 1, "round")
    shared_blocks += [
        Section("Thank you for playing"),
        Text(f"After {round_count_text}, {state.display_title} is over. {attachment_note}"),
    ]
    proof_lines = _iterate_proof_lines(session, first_number, attached_rounds, unsent_rounds)
    proof = dice_proofs.build_proof(state.tag, proof_lines)
    for seat in session.messages.resolve_recipients(audience):
        tally_blocks = build_final_tally_blocks(session, seat, include_results=bool(unsent_rounds))
        blocks = [*shared_blocks, *tally_blocks, *build_sheet_panels(session, seat), proof]
        session.messages.send_message(seat, MessageKind.FINALE, blocks, story=story)


def _load_latest_rounds(session: GameSession) -> list[MainRound]:
    """Return the latest published rounds that fit in `MAX_HISTORY_BYTES`, oldest first."""
    copy_count = max(len(session.messages.resolve_recipients(WHOLE_PARTY)), MIN_BUDGETED_COPY_COUNT)
    remaining_bytes = MAX_HISTORY_BYTES // copy_count
    rounds: list[MainRound] = []
    for number in range(session.round.number - 1, 0, -1):
        if remaining_bytes > 0 and (round := session.get_published_round(number)):
            rounds.append(round)
            remaining_bytes -= len(round.model_dump_json())
    return rounds[::-1]


def _iterate_proof_lines(
    session: GameSession,
    first_number: int,
    attached_rounds: Sequence[MainRound],
    unsent_rounds: Sequence[MainRound],
) -> Iterator[str]:
    for round in _list_group_rounds(unsent_rounds):
        yield from dice_proofs.format_revealed_rolls(round, public=True)
    for number in range(1, first_number):
        if seeds := session.history.get_seeds(number):
            yield dice_proofs.format_seed(number, seeds, public=False)
    for round in _list_group_rounds(attached_rounds):
        yield from dice_proofs.format_revealed_rolls(round, public=False)
    # The unfinished round, whose draft is never published.
    for round in _list_group_rounds([session.main_round]):
        for public in (True, False):
            yield from dice_proofs.format_revealed_rolls(round, public, include_draft=False)


def _list_group_rounds(main_rounds: Sequence[MainRound]) -> list[Round]:
    return [round for main_round in main_rounds for round in main_round.groups.values() if round.subject]
