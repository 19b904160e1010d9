"""Commands for posting, for the sender's character or for another."""

from datetime import timedelta

from pbem.game.commands.asides import send_remark_to_gm
from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError
from pbem.game.commands.registry import get_command_names, register_command
from pbem.game.commands.ruleset_adapter import commit_or_defer_change
from pbem.game.lifecycle import round_updates
from pbem.game.lifecycle.post_validation import GM_PROXY_AUTHOR, parse_post_entry
from pbem.game.lifecycle.posts import store_post, submit_post, withdraw_post
from pbem.game.messages.blocks import Block, Offers, Text, Writing
from pbem.game.messages.builders.story import format_post
from pbem.game.messages.recipients import ALL_GMS
from pbem.game.model import FileDestination, MessageKind, Seat, WorldChange
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import lex_command
from pbem.game.session.session import GameSession
from pbem.game.state_machine import (
    IN_PLAY,
    WHILE_COLLECTING,
)
from pbem.rules import Offer, Order, Refusal, Who

MAX_CLOCK_ERROR = timedelta(hours=1)  # a Date that is further from the arrival time is not trusted


@register_command(
    "/post [TEXT]",
    Who.PLAYER,
    phases=IN_PLAY,
    help_phases=WHILE_COLLECTING,
    traits=Trait.FOLLOWED_BY_PROSE | Trait.ROUTES_PROSE | Trait.REPEATS_TEXT | Trait.PUBLISHES_TEXT,
)
def handle_post(context: CommandContext, segment: MessageSegment) -> None:
    """Replace your whole post with what follows."""
    context.prose.set_public_default()
    context.requests.post = segment
    _record_replacement(context)
    context.prose.add_prose(segment.get_text())


def _record_replacement(context: CommandContext) -> None:
    """Record when the post was replaced, so that an older mail that arrives later can be detected."""
    seat = context.seat
    message = context.message
    if message.sent_at and abs(message.sent_at - message.arrived_at) < MAX_CLOCK_ERROR:
        seat.post_replaced_at = max(message.sent_at, seat.post_replaced_at or message.sent_at)


@register_command(
    "/pass [TEXT]",
    Who.PLAYER,
    phases=IN_PLAY,
    help_phases=WHILE_COLLECTING,
    traits=Trait.ORDER | Trait.FOLLOWED_BY_PROSE | Trait.SLASH_OPTIONAL | Trait.PUBLISHES_TEXT,
)
def handle_pass(context: CommandContext, segment: MessageSegment) -> None:
    """Do nothing this round, and keep nobody waiting."""
    context.requests.pass_ = segment
    context.prose.add_prose(segment.get_text().lstrip(".,! "))


@register_command("/withdraw", Who.PLAYER, phases=WHILE_COLLECTING, traits=Trait.DESTRUCTIVE)
def handle_withdraw_post(context: CommandContext, segment: MessageSegment) -> None:
    """Take back your post."""
    entry = withdraw_post(context.session, context.seat)
    _record_replacement(context)
    context.receipt.add_text("Your post is withdrawn, and the round is waiting for a new one. It said:")
    context.receipt.add_blocks(Writing(format_post(entry), context.seat.name))


@register_command("/wait [REASON]", Who.PLAYER, phases=WHILE_COLLECTING)
def handle_wait(context: CommandContext, segment: MessageSegment) -> None:
    """Keep the round from closing early for 12 hours, once a round."""
    session = context.session
    earliest_close = round_updates.delay_early_close(
        session.main_round, context.seat, context.message.arrived_at
    )
    send_remark_to_gm(context, segment.args)
    local_time = session.format_time(earliest_close, context.seat)
    context.receipt.add_text(
        f"The round will not close early before {local_time}. The deadline stays as it is."
    )


@register_command(
    "/act NAME",
    Who.GM | Who.PLAYER,
    phases=IN_PLAY,
    traits=Trait.TAKES_CHARACTER | Trait.BLOCK | Trait.NESTS_POST | Trait.ROUTES_PROSE | Trait.PUBLISHES_TEXT,
)
def handle_act(context: CommandContext, segment: MessageSegment) -> None:
    """Post for another character, on the lines below. A player must be their stand-in."""
    session = context.session
    author = context.seat
    seat, remainder = session.roster.split_player(segment.args)
    text = segment.get_text(remainder)
    post_text = _apply_character_changes(context, segment, seat, text) if author.is_gm else text
    if text and not post_text:
        return
    entry = parse_post_entry(session.ruleset, post_text)
    destination = FileDestination(label=f"{seat.name}'s post", is_public=True)
    entry.files = list(context.file_router.claim_files(destination))
    if not format_post(entry):
        raise Refusal(f"Write what {seat.name} does on the lines below it.")
    if author.is_gm:
        entry.proxy_author = GM_PROXY_AUTHOR
        try:
            result = store_post(session, author, seat, entry)
        except Refusal as refusal:  # the error is in the post, so the usage of `/act` would not help
            raise CommandError(refusal, segment) from None
    else:
        _check_stand_in(session, author, seat)
        entry.proxy_author = author.name
        result = submit_post(session, author, seat, entry, context.message, replaces=False)
    context.receipt.add_blocks(*result.receipt_blocks)
    context.is_draft_stale |= result.invalidates_draft


def _apply_character_changes(context: CommandContext, segment: MessageSegment, seat: Seat, text: str) -> str:
    """Run the lines of `text` such as `/spend` as the player of `seat`. Return the other lines."""
    change_names = get_command_names(context.session.ruleset, Trait.CHARACTER_CHANGE)
    post_lines = []
    for line in text.splitlines():
        command = lex_command(line)
        if command and command.name in change_names:
            round_updates.check_change_capacity(context.session.round)
            change = WorldChange(order=Order(command.name, command.args), character=seat.character)
            try:
                commit_or_defer_change(context, change)
            except Refusal as refusal:
                raise _locate_nested_error(context, segment, line, change.order, refusal) from None
        else:
            post_lines.append(line)
    return "\n".join(post_lines).strip()


def _locate_nested_error(
    context: CommandContext, segment: MessageSegment, line: str, order: Order, refusal: Refusal
) -> CommandError:
    """Return `refusal` as an error in `line` of the block of `segment`, or else in all of `segment`."""
    lines = context.message.text.splitlines()[: segment.end]
    for index in range(segment.start + 1, len(lines)):
        if lines[index].strip() == line.strip():
            return CommandError(refusal, MessageSegment(order.name, order.args, index, index + 1))
    return CommandError(refusal, segment)


def _check_same_group(session: GameSession, seat: Seat) -> None:
    if seat.name not in session.group_players:
        raise Refusal(f"{seat.name} is not with you.")


def _check_stand_in(session: GameSession, author: Seat, seat: Seat) -> None:
    if seat.stand_in_seat_id != author.id:
        raise Refusal(
            f'You are not the stand-in for {seat.name}. Their player can send "/standin {author.name}".'
        )
    _check_same_group(session, seat)
    entries = (session.round.entries.get(seat.name), seat.late_post)
    if any(entry and not (entry.proxy_author or entry.provisional) for entry in entries):
        raise Refusal(f"{seat.name}'s own player has already posted.")


@register_command("/admit NAME", Who.GM, phases=IN_PLAY, traits=Trait.TAKES_CHARACTER | Trait.ADMINISTRATIVE)
def handle_admit(context: CommandContext, segment: MessageSegment) -> None:
    """Let a late post count."""
    session = context.session
    seat = session.roster.match_player(segment.args)
    if seat.late_post is None and session.has_posted(seat.name):
        context.receipt.add_text(f"{seat.name}'s post counts already.")
        return
    if seat.late_post is None:
        raise Refusal(f"{seat.name} has no late post.")
    context.is_draft_stale |= store_post(session, seat, seat, seat.late_post).invalidates_draft
    text = f"The GM has admitted your late post to round {session.round.number}."
    session.messages.send_message(seat, MessageKind.RECEIPT, [Text(text)])
    context.receipt.add_text(f"{seat.name}'s late post is admitted.")


@register_command("/protest NAME", Who.PLAYER, phases=IN_PLAY, value_prefix="")
def handle_protest(context: CommandContext, segment: MessageSegment) -> None:
    """Ask the GM in private to veto another player's post. Say why after a colon."""
    session = context.session
    seat, reason = session.roster.split_player(segment.args)
    if seat is context.seat:
        raise Refusal('To take back your own post, use "/withdraw".')
    _check_same_group(session, seat)
    protest_count = round_updates.add_protest(session.round, seat.name, context.seat)
    blocks: list[Block] = [
        Text(
            f"{context.seat.name} protests against {seat.name}'s post in round {session.round.number}. "
            f"That makes {protest_count} of {len(session.group_players) - 1} other players."
        )
    ]
    if reason:
        blocks.append(Writing(reason, context.seat.name))
    blocks.append(Offers([Offer(f"Veto {seat.name}", f"/veto {seat.name}: ")]))
    session.messages.send_notice(ALL_GMS, f"Protest against {seat.name}", *blocks)
    context.receipt.add_text("The GM has your protest. No other player is told.")
    context.prose.switch_to_private(session.roster.gms[:1])  # any prose below it explains the protest
