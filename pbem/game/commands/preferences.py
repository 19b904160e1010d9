"""The commands for a member's preferences: absence, standing orders, a stand-in and delivery options."""

from pbem.game.commands.context import CommandContext
from pbem.game.commands.registry import register_command
from pbem.game.lifecycle import round_updates
from pbem.game.lifecycle.post_validation import parse_post_entry
from pbem.game.messages.blocks import Text, Verbatim, Writing
from pbem.game.messages.recipients import ALL_GMS
from pbem.game.parsing.addresses import extract_addresses
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.rolls import parse_inline_rolls
from pbem.game.parsing.standing_orders import validate_standing_orders
from pbem.game.scheduling.dates import parse_until
from pbem.game.scheduling.time_zones import find_zone
from pbem.game.state_machine import (
    IN_ANY_PHASE,
    IN_PLAY,
)
from pbem.rules import Refusal, Who, fold, split_name

MAX_STANDING_ORDERS_LENGTH = 5000
_OFF_WORDS = ("off", "none", "no", "clear", "nobody")
_ON_WORDS = ("on", "yes")


@register_command("/away UNTIL", Who.PLAYER, help_phases=IN_PLAY, value_prefix="")
def handle_away(context: CommandContext, segment: MessageSegment) -> None:
    """Keep nobody waiting, as in "/away until 14 March". Your character passes."""
    session = context.session
    seat = context.seat
    absence_text = segment.get_text()
    return_time, has_reason = parse_until(
        absence_text, context.message.arrived_at, session.get_time_zone(seat)
    )
    seat.away_until = return_time
    context.requests.announces_absence = True
    round_updates.mark_message_released(session, seat, unblocks_auto_approval=False)  # a held absence notice
    if session.machine.is_collecting:
        round_updates.restart_settle_period(session)
    context.receipt.add_text(
        f"You are away until {session.format_time(return_time, seat)}, and {seat.name} passes. "
        'Reply "/back" to return sooner.'
    )
    reason_blocks = [Writing(absence_text, seat.name)] if has_reason else []
    for gm in session.messages.resolve_recipients(ALL_GMS):
        text = f"{seat.name} is away until {session.format_time(return_time, gm)}."
        session.messages.send_notice(gm, f"{seat.name} is away", text, *reason_blocks)


@register_command("/back", Who.PLAYER)
def handle_back(context: CommandContext, segment: MessageSegment) -> None:
    """Return from being away."""
    seat = context.seat
    if seat.is_away(context.session.now):
        context.session.messages.send_notice(ALL_GMS, f"{seat.name} is back", f"{seat.name} is back.")
    seat.away_until = None
    context.receipt.add_text("Welcome back. Rounds wait for you again.")


@register_command(
    "/standing",
    Who.PLAYER,
    traits=Trait.BLOCK
    | Trait.NESTS_STANDING_ORDERS
    | Trait.ROUTES_PROSE
    | Trait.REPEATS_TEXT
    | Trait.PUBLISHES_TEXT,
)
def handle_standing(context: CommandContext, segment: MessageSegment) -> None:
    """Say below what to post if you miss a round, as in "if hp <= 1: /pass". "off" clears it."""
    session = context.session
    seat = context.seat
    text = segment.get_text()
    if fold(text) in _OFF_WORDS:
        seat.standing_orders = ""
    elif len(text) > MAX_STANDING_ORDERS_LENGTH:
        raise Refusal(f"Standing orders hold at most {MAX_STANDING_ORDERS_LENGTH:,} characters.")
    elif text:
        for post_text in validate_standing_orders(text, session.world.get_numeric_stats(seat.name)):
            parse_inline_rolls(
                parse_post_entry(session.ruleset, post_text).text, session.world.get_roll_stats(seat.name)
            )
        seat.standing_orders = text
    if seat.standing_orders:
        context.receipt.add_blocks(
            Text("If you miss a round, these standing orders are followed:"), Verbatim(seat.standing_orders)
        )
    else:
        context.receipt.add_text(
            "You have no standing orders. If you miss a round, your character is played cautiously."
        )


@register_command("/standin NAME", Who.PLAYER, value_prefix="")
def handle_standin(context: CommandContext, segment: MessageSegment) -> None:
    """Let another player post for you. "/standin off" ends it."""
    seat = context.seat
    if fold(segment.args) in _OFF_WORDS:
        seat.stand_in_seat_id = None
        context.receipt.add_text("Nobody but the GM can post for you now.")
        return
    stand_in = context.session.roster.match_player(segment.args)
    if stand_in is seat:
        raise Refusal("Name another player's character.")
    seat.stand_in_seat_id = stand_in.id
    context.session.messages.send_notice(
        stand_in,
        f"Standing in for {seat.name}",
        f'You may post for {seat.name} when their player does not. Write "/act {seat.name}", '
        "with the post below it.",
    )
    context.receipt.add_text(f"{stand_in.name} may post for you in a round where you have not.")


@register_command("/me timezone ZONE", Who.ANYONE, phases=IN_ANY_PHASE, value_prefix=" (?:time ?zone|digest)")
def handle_me(context: CommandContext, segment: MessageSegment) -> None:
    """See deadlines in your own zone. Also "/me digest on", and "/me address ADDRESS" to add one."""
    try:
        key, value = split_name(segment.args, _PREFERENCE_SETTERS)
    except Refusal:
        raise Refusal("/me sets your timezone, digest or address. Story needs no slash.") from None
    context.receipt.add_text(_PREFERENCE_SETTERS[key](context, value))


def _set_time_zone(context: CommandContext, value: str) -> str:
    seat = context.seat
    seat.timezone = find_zone(value)
    local_time = context.session.format_time(context.session.now, seat)
    return f"Your time zone is {seat.timezone}, where it is now {local_time}."


def _set_digest(context: CommandContext, value: str) -> str:
    if fold(value) not in (*_ON_WORDS, *_OFF_WORDS):
        raise Refusal("Say on or off.", form="/me digest on")
    context.seat.is_digest_enabled = fold(value) in _ON_WORDS
    timing = "in a digest once a day" if context.seat.is_digest_enabled else "at once"
    return f"Others' posts and talk will reach you {timing}."


def _add_address(context: CommandContext, value: str) -> str:
    address = extract_addresses(value, form="/me address ADDRESS")[0]
    context.require_confirmation(f"May mail from {address} act as you in this game?")
    return context.session.roster.add_address(context.seat, address)


# Each setter returns a line for the receipt.
_PREFERENCE_SETTERS = {"timezone": _set_time_zone, "digest": _set_digest, "address": _add_address}
