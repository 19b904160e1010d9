"""A ballot and its tally."""

from collections.abc import Iterator

from pbem.game.messages.blocks import Block, Bullets, Heading, Offers, Section, Text
from pbem.game.messages.recipients import ALL_GMS, WHOLE_PARTY
from pbem.game.model import Ballot, MessageKind, Seat
from pbem.game.session.session import GameSession
from pbem.rules import Offer
from pbem.rules.names import format_list
from pbem.rules.wording import counted


def is_ballot_visible(session: GameSession, ballot: Ballot, seat: Seat) -> bool:
    is_reader = ballot.readers is None or seat.is_gm or seat.character in ballot.readers
    return is_reader and seat in session.messages.resolve_recipients(WHOLE_PARTY)


def list_voters(session: GameSession, ballot: Ballot) -> list[Seat]:
    players = session.messages.resolve_recipients(WHOLE_PARTY)
    return [seat for seat in players if seat.is_player and is_ballot_visible(session, ballot, seat)]


def list_open_ballots(session: GameSession, seat: Seat) -> list[Ballot]:
    return [
        ballot
        for ballot in session.state.ballots
        if not ballot.is_tallied
        and ballot.round_number >= session.round.number
        and is_ballot_visible(session, ballot, seat)
    ]


def announce_ballot(session: GameSession, ballot: Ballot, author_seat: Seat) -> None:
    for seat in list_voters(session, ballot):
        send_ballot(session, ballot, seat)
    text = f"{ballot.author} has called a vote. The options are {format_list(ballot.options)}."
    other_gms = ALL_GMS.without_seats(author_seat)
    session.messages.send_notice(other_gms, f"Vote: {ballot.question}", Heading(ballot.question), text)


def send_ballot(session: GameSession, ballot: Ballot, seat: Seat) -> None:
    reply_context = session.messages.create_context(MessageKind.NOTICE)
    reply_context.ballot_number = ballot.number
    subject = f"Vote: {ballot.question}"
    blocks = _build_ballot_blocks(ballot)
    session.messages.send_message(seat, MessageKind.NOTICE, blocks, subject=subject, context=reply_context)


def _build_ballot_blocks(ballot: Ballot) -> list[Block]:
    caller = "The GM" if ballot.author == "GM" else ballot.author
    secrecy = (
        "Nobody, not even the GM, is told how you vote." if ballot.is_secret else "It shows who chose what."
    )
    return [
        Heading(ballot.question),
        Text(f"{caller} calls a {'secret ' if ballot.is_secret else ''}vote. Reply with your choice."),
        Bullets(ballot.options, numbered=True),
        Offers([Offer(option, f"/vote {option}") for option in ballot.options], said=True),
        Text(
            f"The tally comes when all have voted, or with the results of round {ballot.round_number}. "
            + secrecy,
            "quiet",
        ),
    ]


def send_tally(session: GameSession, ballot: Ballot) -> None:
    for seat in session.messages.resolve_recipients(WHOLE_PARTY):
        if is_ballot_visible(session, ballot, seat):
            session.messages.send_notice(seat, f"Vote: {ballot.question}", *_build_tally_blocks(ballot))


def build_closed_tally_blocks(session: GameSession, seat: Seat) -> Iterator[Block]:
    """Yield the tally of each ballot that the latest results closed."""
    for ballot in session.state.ballots:
        is_closed = ballot.round_number == session.round.number - 1 and not ballot.is_tallied
        if is_closed and is_ballot_visible(session, ballot, seat):
            yield from _build_tally_blocks(ballot)


def build_final_tally_blocks(session: GameSession, seat: Seat, include_results: bool) -> Iterator[Block]:
    """Yield, for the finale, each tally that has not been sent to `seat`."""
    if include_results:
        yield from build_closed_tally_blocks(session, seat)
    for ballot in list_open_ballots(session, seat):
        yield from _build_tally_blocks(ballot)


def build_draft_tally_blocks(session: GameSession) -> Iterator[Block]:
    """Yield the tally of each ballot that the approval of the draft closes."""
    for ballot in session.state.ballots:
        if ballot.round_number == session.round.number and not ballot.is_tallied:
            yield from _build_tally_blocks(ballot)


def _build_tally_blocks(ballot: Ballot) -> list[Block]:
    voters_by_option = {
        option: [name for name, choice in ballot.votes.items() if choice == option]
        for option in ballot.options
    }
    highest_count = max(map(len, voters_by_option.values()))
    winners = [option for option, voters in voters_by_option.items() if len(voters) == highest_count]
    outcome = (
        f"The vote goes to: {winners[0]}." if len(winners) == 1 else f"It is a tie: {format_list(winners)}."
    )
    lines = [
        f"{option}: {counted(len(voters), 'vote')}"
        + (f" ({format_list(voters)})" if voters and not ballot.is_secret else "")
        for option, voters in voters_by_option.items()
    ]
    return [
        Section(f"Vote: {ballot.question}"),
        Text(outcome if ballot.votes else "Nobody voted."),
        Bullets(lines),
    ]
