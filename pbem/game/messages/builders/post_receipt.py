"""The part of a `receipt` that shows a post and how it was interpreted."""

from collections.abc import Sequence

from pbem.game.messages.blocks import Block, Bullets, Deadline, Offers, Results, Text, Writing
from pbem.game.messages.builders.story import format_post
from pbem.game.model import PostEntry, ProseReading, Seat
from pbem.game.session.prose import find_immediate_command
from pbem.game.session.session import GameSession
from pbem.rules import Event, Offer, Order, Reading

MAX_QUOTED_WORD_COUNT = 5


def build_post_receipt(
    session: GameSession,
    author: Seat,
    seat: Seat,
    entry: PostEntry,
    reading: Reading,
    events: Sequence[Event] = (),
) -> list[Block]:
    round = session.round
    blocks: list[Block] = [
        Text(f"{seat.name}'s post for round {round.number} is in."),
        build_post_writing(seat, entry),
    ]
    if entry.warning:
        blocks.append(Text(entry.warning, "alert"))
    if events:
        blocks.append(Results(events))
    is_asking = entry.reading is not None and entry.reading.is_open
    is_unclear = is_asking
    if entry.reading and is_asking:
        blocks += _build_question_blocks(session, author, seat, entry.reading)
    elif entry.reading and entry.reading.reason and not entry.reading.choices:
        blocks.append(Text(f"Nothing is done yet. {entry.reading.reason}", "alert"))
        is_unclear = True
    if reading.actions:
        blocks += [
            Text("It was read as:"),
            Bullets([_shorten_quote(action, entry.text) for action in reading.actions], numbered=True),
        ]
    if reading.remarks and (reading.actions or not is_unclear):
        blocks.append(Bullets(reading.remarks))
    if entry.reading and entry.reading.orders and not is_asking:
        orders_text = " and ".join(f'"{order}"' for order in entry.reading.orders)
        blocks.append(
            Text(
                f"Your words count as {orders_text}. Wrong guess? Say what you meant.",
                "quiet",
            )
        )
    if session.machine.is_deadline_running and author is seat:
        blocks += _build_closing_blocks(session, seat, is_asking)
    return blocks


def _build_closing_blocks(session: GameSession, seat: Seat, is_asking: bool) -> list[Block]:
    """Return the deadline of an open question or, in one round only, instructions for changing a post."""
    if is_asking:
        return [Deadline(session.format_time(session.main_round.deadline, seat))]
    is_first_round = session.round.number == 1 or seat.name in session.round.newcomers
    return [Text('Reply to add to it; "/post" replaces it.', "quiet")] if is_first_round else []


def _shorten_quote(action: str, post_text: str) -> str:
    """Return only the start of an `action` that quotes `post_text`, which the receipt already shows."""
    words = action.rstrip("…").split()
    is_quote = " ".join(words) in " ".join(post_text.split())
    return (
        " ".join(words[:MAX_QUOTED_WORD_COUNT]) + "…"
        if is_quote and words[MAX_QUOTED_WORD_COUNT:]
        else action
    )


def _build_question_blocks(
    session: GameSession, author: Seat, seat: Seat, reading: ProseReading
) -> list[Block]:
    if author is not seat:
        offers = [
            Offer(f"{number}. {choice.label}", f"/act {seat.name} {choice}")
            for number, choice in enumerate(reading.choices, 1)
        ]
        return [
            Text(f"{reading.reason} It does nothing until you pick one of these.", "alert"),
            Offers(offers),
        ]
    answer = "the number" if len(reading.choices) > 1 else "1"
    return [
        Text(
            f"What does {seat.name} do? {reading.reason} Reply with {answer}, or in other words. "
            "Until then, it is not done.",
            "alert",
        ),
        *build_choice_blocks(session, reading.choices),
    ]


def build_choice_blocks(session: GameSession, choices: Sequence[Order]) -> list[Block]:
    """Return the numbered `choices` and their buttons.

    A button sends the order rather than its number, so that it stays valid if the choices are renumbered.
    """
    offers = []
    for number, choice in enumerate(choices, 1):
        command = str(number) if find_immediate_command(session, choice.name) else str(choice)
        offers.append(Offer(f"{number}. {choice.label}", command))
    return [Bullets([str(choice) for choice in choices], numbered=True), Offers(offers, said=True)]


def build_post_writing(seat: Seat, entry: PostEntry, remark: str = "") -> Writing:
    proxy_remark = f"written by {entry.proxy_author}" if entry.proxy_author else ""
    return Writing(
        format_post(entry), seat.name, ", ".join(filter(None, [remark, proxy_remark])), tuple(entry.files)
    )
