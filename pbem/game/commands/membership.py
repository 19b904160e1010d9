"""Commands that add and remove seats."""

import re
from functools import partial

from pbem.game.commands import applications
from pbem.game.commands.asides import keep_unused_words, send_remark_to_gm
from pbem.game.commands.broadcasts import queue_farewell
from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError
from pbem.game.commands.registry import register_command
from pbem.game.lifecycle import round_updates
from pbem.game.messages.builders import welcome
from pbem.game.messages.builders.draft import send_draft
from pbem.game.messages.recipients import ALL_GMS, NON_GM_MEMBERS
from pbem.game.model import Seat, SeatRole
from pbem.game.parsing.addresses import extract_addresses, extract_single_address
from pbem.game.parsing.answers.confirmations import is_courtesy
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.sheets.reader import count_fields
from pbem.game.session.characters import is_replaceable
from pbem.game.session.sheets import get_sheet_keys
from pbem.game.state_machine import (
    IN_ANY_PHASE,
    IN_SETUP,
)
from pbem.rules import Refusal, Who
from pbem.rules.names import find_matching_names


@register_command("/new TAG RULESET", Who.GM, phases=IN_ANY_PHASE, traits=Trait.OPEN_TO_STRANGERS)
def handle_new(context: CommandContext, segment: MessageSegment) -> None:
    """Start another game, if the host has listed you as a GM."""
    # The engine handles a valid `/new` before the message reaches any game.
    raise Refusal(
        "Only a GM whom the host has listed can start a game, and /new must be the mail's first command."
    )


@register_command(
    "/add ADDRESS",
    Who.GM,
    help_phases=IN_SETUP,
    traits=Trait.BLOCK | Trait.TAKES_SHEET | Trait.ROUTES_PROSE | Trait.REPEATS_TEXT | Trait.ADMINISTRATIVE,
)
def handle_add(context: CommandContext, segment: MessageSegment) -> None:
    """Seat a player, with their sheet on the lines below. With a character's name, revise theirs."""
    session = context.session
    names = find_matching_names(segment.args, session.roster.players) if "@" not in segment.args else []
    player = session.roster.players[names[0]] if len(names) == 1 else None
    address = player.address if player else extract_single_address(segment.args, segment.name)
    seat = session.roster.assign_seat(address, SeatRole.INVITED, SeatRole.OBSERVER, SeatRole.PLAYER)
    name_field = re.search(r"\bname\s*:.*", segment.args, re.IGNORECASE)
    sheet_text = segment.get_text(name_field[0] if name_field else "")
    applications.add_character(context, seat, sheet_text)
    context.requests.added_seats.append(seat)


@register_command("/observer ADDRESS", Who.GM, traits=Trait.CHANGES_ROSTER)
def handle_observer(context: CommandContext, segment: MessageSegment) -> None:
    """Let someone read the game's public mail."""
    addresses = extract_addresses(segment.args)
    keep_unused_words(context, segment.args, len(addresses))
    for address in addresses:
        seat = context.session.roster.assign_seat(address, SeatRole.OBSERVER)
        welcome.send_observer_welcome(context.session, seat)
        context.receipt.add_text(f"{address} is now an observer, and gets public mail only.")


@register_command("/cogm ADDRESS", Who.GM, traits=Trait.CHANGES_ROSTER)
def handle_cogm(context: CommandContext, segment: MessageSegment) -> None:
    """Add another GM."""
    session = context.session
    address = extract_single_address(segment.args, segment.name)
    keep_unused_words(context, segment.args)
    seat = session.roster.assign_seat(address, SeatRole.GM, SeatRole.OBSERVER)
    context.require_confirmation(f"Make {address} a GM? They will see every secret, and can approve rounds.")
    welcome.send_gm_welcome(session, seat)
    if session.machine.is_in_review:
        context.requests.deferred_actions.append(partial(_send_pending_draft, context, seat))
    context.receipt.add_text(f"{address} is now a GM too.")


def _send_pending_draft(context: CommandContext, seat: Seat) -> None:
    """Send the draft to `seat`, unless the same message ended the review or sent every GM a revision."""
    if context.session.machine.is_in_review and not context.is_draft_stale:
        send_draft(context.session, seat)


@register_command(
    "/kick NAME",
    Who.GM,
    traits=Trait.TAKES_CHARACTER | Trait.DESTRUCTIVE | Trait.CHANGES_ROSTER | Trait.SHOWS_ARGUMENTS,
)
def handle_kick(context: CommandContext, segment: MessageSegment) -> None:
    """Remove a player by name, or anyone by address. Their character stays, for "/handover"."""
    roster = context.session.roster
    reason = ""
    if "@" in segment.args:
        seat = roster.find_seat_by_address(extract_single_address(segment.args, segment.name))
        keep_unused_words(context, segment.args)
    else:
        seat, reason = roster.split_player(segment.args)
    if seat is None:
        raise Refusal("Nobody in this game has that address.")
    if seat.is_gm and seat.id <= context.seat.id:
        raise Refusal('A GM can remove only a GM who joined later. To go yourself, use "/leave".')
    if reason or context.has_prose:
        context.require_confirmation(
            f"Remove {seat.name}'s player from the game?"
            if seat.character
            else f"Remove {seat.name} from the game?"
        )
    text = f"The GM has removed you from the game. {reason}".strip()
    if context.message.context.partner_seat_id == seat.id and not context.requests.finish:
        queue_farewell(context, seat, text)  # talk in a reply to `seat` is meant for it too
    else:
        context.session.messages.send_notice(seat, "You are out of the game", text)
    context.receipt.add_text(f"{seat.address} is out of the game.")
    _remove_seat(context, seat)


@register_command("/leave", Who.ANYONE, phases=IN_ANY_PHASE, traits=Trait.FREE_FORM | Trait.DESTRUCTIVE)
def handle_leave(context: CommandContext, segment: MessageSegment) -> None:
    """Leave the game for good."""
    if context.session.roster.gms == [context.seat]:
        raise Refusal(
            'You are the only GM. Hand over with "/cogm ADDRESS" first, or end the game with "/finish".'
        )
    if context.has_prose or not is_courtesy(segment.args):
        context.require_confirmation(
            f"Leave {context.session.state.display_title} for good? If only your character is leaving, "
            "answer No and write it without the slash."
        )
    if context.seat.role in (SeatRole.PLAYER, SeatRole.OBSERVER):
        send_remark_to_gm(context, segment.args)
    context.receipt.add_text(
        "You have left the game, and will get no more of its mail. Thank you for playing."
    )
    context.requests.deferred_actions.append(partial(_remove_own_seat, context))


def _remove_own_seat(context: CommandContext) -> None:
    session = context.session
    seat = context.seat
    if session.roster.gms == [seat]:
        raise CommandError(Refusal("One mail cannot both leave and remove the only other GM."), None)
    if session.roster.get_seat(seat.id):
        _remove_seat(context, seat)
        if not seat.character:
            session.messages.send_notice(ALL_GMS, "Someone has left", f"{seat.address} has left the game.")


def _remove_seat(context: CommandContext, seat: Seat) -> None:
    session = context.session
    character = seat.character
    session.roster.remove_seat(seat)
    if not character or session.machine.is_finished:
        return
    session.state.vacant_sheets[character] = seat.sheet
    if seat.portrait:
        session.state.vacant_portraits[character] = seat.portrait
    round_updates.remove_character_data(session, character)
    subject = f"{character} has left"
    text = f"{character}'s player has left the game."
    session.messages.send_notice(NON_GM_MEMBERS, subject, text)
    advice = (
        f'{character} is kept and auto-controlled, and can be hurt. "/handover {character} ADDRESS" '
        f'gives them to someone else, and "/retire {character}" takes them out of play.'
    )
    session.messages.send_notice(ALL_GMS.without_seats(context.seat), subject, text, advice)
    if context.seat.is_gm:
        context.receipt.add_text(advice)
    if context.seat is not seat:
        context.is_draft_stale = True


@register_command(
    "/sheet",
    Who.PLAYER | Who.OBSERVER | Who.GUEST,
    help_phases=IN_SETUP,
    traits=Trait.BLOCK | Trait.TAKES_SHEET | Trait.ROUTES_PROSE | Trait.REPEATS_TEXT | Trait.ONCE_PER_MAIL,
)
def handle_sheet(context: CommandContext, segment: MessageSegment) -> None:
    """Alone, show your sheet. With "Key: value" lines below, ask the GM to accept them."""
    sheet_text = segment.get_text()
    if not sheet_text:
        applications.replace_portrait(context)
        applications.send_own_sheet(context)
    elif segment.block.strip() or count_fields(
        sheet_text, get_sheet_keys(context.session, context.seat.address)
    ):
        applications.submit_sheet(context, sheet_text)
    else:
        applications.show_named_sheet(context, sheet_text)


@register_command("/join", Who.ANYONE, traits=Trait.BLOCK | Trait.TAKES_SHEET | Trait.OPEN_TO_STRANGERS)
def handle_join(context: CommandContext, segment: MessageSegment) -> None:
    """Ask the GM for a seat, with a sheet below if you have one."""
    if context.seat.is_gm or (
        context.seat.is_player and not is_replaceable(context.session, context.seat.character)
    ):
        raise Refusal("You are already in this game.", form="/status")
    applications.request_seat(context, segment.get_text())
