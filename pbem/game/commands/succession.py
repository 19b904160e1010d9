"""Commands that assign a character to another player, or remove it from play."""

import re
from functools import partial

from pbem.game.commands import applications
from pbem.game.commands.asides import keep_unused_words, send_remark_to_gm
from pbem.game.commands.broadcasts import queue_farewell
from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError
from pbem.game.commands.registry import get_command_names, register_command
from pbem.game.lifecycle.characters import retire_character
from pbem.game.messages.blocks import Text, Writing
from pbem.game.messages.builders.welcome import send_invitation
from pbem.game.messages.recipients import ALL_MEMBERS
from pbem.game.model import Seat, SeatRole
from pbem.game.parsing.addresses import extract_single_address
from pbem.game.parsing.answers.confirmations import is_courtesy
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import iterate_loose_commands
from pbem.game.parsing.prose import split_words
from pbem.game.parsing.vetoes import remove_possessive
from pbem.game.session.characters import is_dead
from pbem.game.session.session import GameSession
from pbem.game.state_machine import IN_PLAY
from pbem.rules import Refusal, Who, split_name
from pbem.rules.names import find_matching_names


@register_command(
    "/handover NAME ADDRESS", Who.GM, help_phases=IN_PLAY, traits=Trait.TAKES_CHARACTER | Trait.CHANGES_ROSTER
)
def handle_handover(context: CommandContext, segment: MessageSegment) -> None:
    """Give a character, with all that it has earned, to another person."""
    session = context.session
    roster = session.roster
    address = extract_single_address(segment.args, segment.name)
    name_text = " ".join(word for word in segment.args.split() if "@" not in word)
    name_text = remove_possessive(re.sub(r"^(?:to|gets) ", "", name_text))
    if not find_matching_names(name_text.partition(" ")[0], session.state.vacant_sheets):
        name_text = roster.replace_player_name(name_text)
    name, remainder = split_name(name_text, _list_characters(session))
    keep_unused_words(context, remainder)
    previous_seat = roster.players.get(name)
    if previous_seat and previous_seat.address == address:
        context.receipt.add_text(f"{address} plays {name} already.")
        return
    member = roster.find_seat_by_address(address)
    if (
        member
        and member.is_player
        and member.address == address
        and context.answers_draft
        and not is_dead(session, member.character)
    ):
        # The successor's character may die in the round that this message approves.
        context.requests.deferred_actions.append(
            partial(_transfer_after_review, context, segment, name, address)
        )
        context.requests.successors[name] = member
        context.receipt.add_text(f"{name} goes to {address}.")
        return
    seat = _transfer_character(context, name, address)
    if not context.prose.is_in_private_command and _greets_successor(context, segment, address):
        context.prose.switch_to_private([seat])


def _transfer_after_review(context: CommandContext, segment: MessageSegment, name: str, address: str) -> None:
    try:
        _transfer_character(context, name, address)
    except Refusal as refusal:
        raise CommandError(refusal, segment) from None


def _transfer_character(context: CommandContext, name: str, address: str) -> Seat:
    """Seat `address` as the player of `name`, in place of any previous player. Return the new seat."""
    session = context.session
    roster = session.roster
    previous_seat = roster.players.get(name)
    member = roster.find_seat_by_address(address)
    successor_text = f"{member.character}'s player" if member and member.character else "Someone new"
    was_player = (
        member is not None
        and member.address == address
        and (member.is_player or member.is_between_characters)
    )
    seat = _assign_successor(context, address)
    if previous_seat:
        text = f"The GM has handed {name} over to another player."
        queue_farewell(context, previous_seat, text, "You will get no more of the game's mail.")
        if previous_seat.address not in context.message.text:
            address_text = previous_seat.address
            context.receipt.add_text(
                f'{address_text} is out of the game. "/observer {address_text}" lets them read on.'
            )
        roster.remove_seat(previous_seat)
        seat.portrait = previous_seat.portrait
        _transfer_handouts(session, previous_seat, seat)
    sheet_text = previous_seat.sheet if previous_seat else session.state.vacant_sheets[name]
    seat.look = session.state.looks.get(name, {})
    applications.seat_player(context, seat, name, sheet_text, was_player)
    if not session.machine.is_in_setup:
        others = ALL_MEMBERS.without_seats(context.seat, seat)
        session.messages.send_notice(
            others, f"{name} has a new player", f"{successor_text} plays {name} from now on."
        )
    return seat


def _greets_successor(context: CommandContext, segment: MessageSegment, address: str) -> bool:
    """Return whether all that follows `segment` is one paragraph that greets the person at `address`."""
    text = "\n".join(context.message.text.splitlines()[segment.end :]).strip()
    words = split_words(text[:100])
    is_greeting = words[1:2] == split_words(address)[:1] and words[0] in ("welcome", "hi", "hey", "hello")
    return is_greeting and "\n\n" not in text and not context.answers_draft


def _transfer_handouts(session: GameSession, previous_seat: Seat, seat: Seat) -> None:
    """Let `seat` request the handouts that a GM sent to `previous_seat`."""
    for handout in session.state.handouts:
        if handout.is_from_gm and previous_seat.id in handout.reader_seat_ids:
            handout.reader_seat_ids = sorted({*handout.reader_seat_ids, seat.id})


def _assign_successor(context: CommandContext, address: str) -> Seat:
    """Return the seat for `address`, the next player of a character.

    If the seat's current character is dead, retire it; if it is alive, raise `Refusal`.
    """
    session = context.session
    seat = session.roster.find_seat_by_address(address)
    if seat and seat.is_player and seat.address == address:
        if not is_dead(session, seat.character):
            raise Refusal(f'{address} plays {seat.name}. Put "/retire {seat.name}" on the line above.')
        retire_character(session, seat.character)
    return session.roster.assign_seat(address, SeatRole.INVITED, SeatRole.OBSERVER)


@register_command(
    "/retire NAME",
    Who.GM | Who.PLAYER,
    traits=Trait.DESTRUCTIVE | Trait.ADMINISTRATIVE | Trait.SHOWS_ARGUMENTS,
)
def handle_retire(context: CommandContext, segment: MessageSegment) -> None:
    """Take a character out of play. Its player stays, and can send a sheet for a new one."""
    session = context.session
    sender = context.seat
    names = [*_list_characters(session), *(session.state.free_premades if sender.is_gm else ())]
    name, reason = split_name(segment.args or sender.character, names)
    if not sender.is_gm and name != sender.character:
        raise Refusal(f"Only the GM can retire {name}.")
    if name in session.state.free_premades:
        del session.state.premades[name]
        context.receipt.add_text(f"{name} is no longer offered.")
        return
    if not is_courtesy(reason) or not (sender.is_gm or (segment.args and not context.has_prose)):
        context.require_confirmation(f"Take {name} out of play for good, with everything on their sheet?")
    if sender.is_gm and session.machine.is_in_review and not _changes_roster(context):
        # A revision without the character would change results that the GM has already reviewed.
        context.requests.post_review_actions.append(lambda: _retire_and_announce(context, name, reason))
    elif sender.is_gm:
        _retire_and_announce(context, name, reason)
    else:  # deferred, because the rest of the mail still acts as the character
        send_remark_to_gm(context, reason)
        context.requests.deferred_actions.append(lambda: _retire_and_announce(context, name, ""))
    context.receipt.add_text(f"{name} is out of play.")


def _changes_roster(context: CommandContext) -> bool:
    names = get_command_names(context.session.ruleset, Trait.CHANGES_ROSTER | Trait.TAKES_SHEET)
    return any(command.name in names for command in iterate_loose_commands(context.message.text))


def _retire_and_announce(context: CommandContext, name: str, reason: str) -> None:
    session = context.session
    if name not in _list_characters(session):
        return
    seat = session.roster.players.get(name)
    with session.enter_group_of(name):
        retire_character(session, name)
    text = f"{name} has left play."
    if not session.machine.is_in_setup:  # deferred, so that it follows the story of an approved round
        others = ALL_MEMBERS.without_seats(context.seat, *([seat] if seat else []))
        context.requests.deferred_actions.append(
            lambda: session.messages.send_notice(others, text.rstrip("."), text)
        )
    if seat:
        context.requests.deferred_actions.append(lambda: _offer_new_character(session, seat, text, reason))


def _offer_new_character(session: GameSession, seat: Seat, text: str, reason: str) -> None:
    """Send `seat` the character form, unless the same mail has already assigned it another character."""
    if seat.is_between_characters and session.roster.get_seat(seat.id):
        reason_blocks = [] if is_courtesy(reason) else [Writing(reason, "GM")]
        send_invitation(session, seat, [Text(text), *reason_blocks])


def _list_characters(session: GameSession) -> list[str]:
    return [*session.roster.players, *session.state.vacant_sheets]
