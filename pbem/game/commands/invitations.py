"""Inviting people, with a pitch."""

from functools import partial

from pbem.game.commands.asides import separate_asides
from pbem.game.commands.context import CommandContext
from pbem.game.commands.registry import register_command
from pbem.game.messages.blocks import Text, Writing
from pbem.game.messages.builders.welcome import send_invitation
from pbem.game.model import FileDestination, Seat, SeatRole, merge_files
from pbem.game.parsing.addresses import MAX_LABEL_WORD_COUNT, extract_addresses, greets_addressee
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.session.characters import needs_character
from pbem.game.session.session import GameSession
from pbem.game.state_machine import UNTIL_FINISHED
from pbem.rules import Refusal, Who
from pbem.rules.names import format_list

MAX_INVITATION_COUNT = 50  # in one command
MAX_PITCH_LENGTH = 10_000
_PITCH_DESTINATION = FileDestination(label="the invitation", is_public=True)


@register_command("/invite ADDRESS…", Who.GM, help_phases=UNTIL_FINISHED, traits=Trait.TAKES_PITCH)
def handle_invite(context: CommandContext, segment: MessageSegment) -> None:
    """Send people a character form to fill in. What you write beside it is the invitation's pitch."""
    session = context.session
    address_text, pitch = _split_addresses(segment)
    addresses = extract_addresses(address_text)
    if len(addresses) > MAX_INVITATION_COUNT:
        raise Refusal(f"Invite at most {MAX_INVITATION_COUNT} people at a time.")
    addresses = _remove_players(context, addresses)
    if not addresses:
        context.receipt.add_blocks(*([Text("Nobody got this:"), Writing(pitch)] if pitch else []))
        return
    if len(pitch) > MAX_PITCH_LENGTH:
        raise Refusal(f"A pitch holds at most {MAX_PITCH_LENGTH:,} characters.")
    new_pitch = separate_asides(context, pitch).strip()
    new_files = list(context.file_router.claim_files(_PITCH_DESTINATION)) if new_pitch else []
    is_personal = bool(session.state.pitch) or greets_addressee(new_pitch, address_text)
    is_addition = bool(new_pitch) and is_personal and not session.machine.is_in_setup
    if new_pitch and not is_addition:
        session.state.pitch = new_pitch
        session.state.pitch_files = new_files
    for address in addresses:
        seat = _invite_address(session, address)
        seat.pitch = session.state.pitch
        seat.pitch_files = session.state.pitch_files
        if is_addition:
            seat.pitch = new_pitch if seat.pitch in new_pitch else f"{seat.pitch}\n\n{new_pitch}"
            seat.pitch_files = merge_files(seat.pitch_files, new_files)
        # Deferred, so that the invitation includes a title or a ready-made character set later in the mail.
        writing = Writing(new_pitch, "GM", files=tuple(new_files))
        context.requests.deferred_actions.append(partial(_send_pending_invitation, session, seat, writing))
    context.receipt.add_text(f"Invited {format_list(addresses)}. Each sheet comes to you for approval.")
    if is_addition:
        text = "They get the game's pitch, and they" if session.state.pitch else "They"
        context.receipt.add_blocks(Text(f"{text} alone get this:"), Writing(new_pitch))
    elif session.state.pitch:
        text = "They get this pitch, and so will others"
        text += ' until you write another beside "/invite":' if session.machine.is_in_setup else ":"
        context.receipt.add_blocks(Text(text), Writing(session.state.pitch))


def _remove_players(context: CommandContext, addresses: list[str]) -> list[str]:
    """Return `addresses` without those of players who have a living character, whom the receipt names."""
    session = context.session
    names = {
        seat.address: name
        for name, seat in session.roster.players.items()
        if not needs_character(session, seat)
    }
    for address in addresses:
        if address in names:
            context.receipt.add_text(f"{address} is already in this game, as {names[address]}.")
    return [address for address in addresses if address not in names]


def _invite_address(session: GameSession, address: str) -> Seat:
    """Return the invited seat for `address`. A player who needs a new character keeps their role."""
    seat = session.roster.find_seat_by_address(address)
    if (
        seat
        and seat.address == address
        and seat.role is not SeatRole.INVITED
        and needs_character(session, seat)
    ):
        return seat
    return session.roster.assign_seat(address, SeatRole.INVITED, SeatRole.OBSERVER)


def _send_pending_invitation(session: GameSession, seat: Seat, writing: Writing) -> None:
    """Send the form. That of a current member has no pitch, so it opens with the GM's new `writing`."""
    if session.roster.get_seat(seat.id) and needs_character(session, seat):
        is_member = seat.role is not SeatRole.INVITED
        send_invitation(session, seat, [writing] if is_member and writing.text else [])


def _split_addresses(segment: MessageSegment) -> tuple[str, str]:
    """Return the address list, which may continue below the command line, and the pitch."""
    words = segment.args.split()
    end = max((index + 1 for index, word in enumerate(words) if "@" in word), default=len(words))
    trailing_words = words[end:] if len(words) - end > MAX_LABEL_WORD_COUNT else []
    lines = segment.block.splitlines()
    line_count = next((index for index, line in enumerate(lines) if not _is_address_line(line)), len(lines))
    pitch_lines = [" ".join(trailing_words).lstrip("-–—: "), *lines[line_count:]]
    return " ".join([*words[:end], *lines[:line_count]]), "\n".join(pitch_lines).strip()


def _is_address_line(line: str) -> bool:
    """Return whether `line` has only addresses, bare or with names as in `Sue <sue@…>`."""
    other_words = [word for word in line.split() if "@" not in word and word not in ("and", "-", "&", ",")]
    max_word_count = MAX_LABEL_WORD_COUNT * line.count("<")
    return "@" in line and len(other_words) <= max_word_count
