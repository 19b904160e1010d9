"""Turning a player's public prose and orders into a post or table talk."""

import re

from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError
from pbem.game.lifecycle.post_validation import get_order_commands
from pbem.game.lifecycle.posts import store_reply, submit_post
from pbem.game.lifecycle.prose_readings import close_question, execute_commands
from pbem.game.messages.builders.relay import relay_talk
from pbem.game.messages.builders.story import format_post
from pbem.game.messages.kinds import ReplyAudience, get_reply_audience
from pbem.game.model import MessageKind, PostEntry
from pbem.game.parsing.answers.remarks import is_table_talk
from pbem.game.parsing.rolls import INLINE_ROLL_PREFIX
from pbem.game.parsing.sign_offs import remove_first_name, remove_sign_off
from pbem.game.parsing.table_talk import TableTalk, classify_table_talk
from pbem.game.processing.post_corrections import (
    Resolution,
    report_unapplied_correction,
    resolve_correction,
    resolve_described_target,
)
from pbem.game.processing.prose_rolls import locate_roll_error
from pbem.game.processing.receipts import offer_to_post
from pbem.game.processing.unmarked_talk import extract_talk_paragraphs, is_post_awaited, process_unmarked_talk
from pbem.game.session.characters import is_dead
from pbem.game.session.prose import declare_actions, find_immediate_command
from pbem.rules import Order, Post, Refusal
from pbem.rules.toolkit.reader.picks import find_numbered_option, parse_pick


def process_player_text(context: CommandContext) -> None:
    session = context.session
    message = context.message
    requests = context.requests
    text = context.prose.public_text
    has_post_command = requests.orders or requests.post or requests.pass_
    audience = get_reply_audience(message.context)
    is_explicit = bool(has_post_command) or session.ruleset.is_labelled(text)
    if not session.machine.is_in_play or (audience is ReplyAudience.TALK and not is_explicit):
        _process_talk(context, text)
        return
    may_be_talk = not (is_explicit or message.audience_choice or context.prose.is_explicitly_public)
    if may_be_talk and (talk := classify_table_talk(text, context.cast, requests.announces_absence)):
        process_unmarked_talk(context, text, talk)
        return
    if may_be_talk and _is_remark_after_death(context, text):
        process_unmarked_talk(context, text, TableTalk(frozenset(), 1, 0))
        return
    if not (message.audience_choice or context.prose.is_explicitly_public):
        text = extract_talk_paragraphs(context, text)
    if not is_explicit and _answers_a_player_in_a_fight(context):
        _process_reply(context, text)
        return
    orders = [Order(segment.name, segment.args, segment.block) for segment in requests.orders]
    orders = [resolve_described_target(context, order) for order in orders]
    if not has_post_command and (resolution := _resolve_answer(context, text, is_explicit)):
        if _apply_resolution(context, text, resolution):
            return
        text = ""
        orders = list(resolution.orders)
    entry = PostEntry(text=text, orders=orders, subject=message.subject, passed=requests.pass_ is not None)
    _submit_entry(context, entry)


def _is_remark_after_death(context: CommandContext, text: str) -> bool:
    """Return whether the player of a dead character writes `text` as themselves, and not as last words."""
    return is_dead(context.session, context.seat.character) and is_table_talk(text, context.cast)


def _apply_resolution(context: CommandContext, text: str, resolution: Resolution) -> bool:
    """Apply `resolution` and return True, unless it only has orders to add to the sender's post."""
    session = context.session
    if resolution.cancels_action:
        _cancel_action(context, resolution)
    elif resolution.closes_question:
        _close_question(context)
        context.receipt.add_text("No listed action is taken. Your post stands as it is.")
    elif not resolution.orders:
        report_unapplied_correction(context, text, resolution.reason)
    elif find_immediate_command(session, resolution.orders[0].name):
        _close_question(context)
        context.receipt.add_events(execute_commands(session, context.seat, resolution.orders))
    else:
        return False
    return True


def _close_question(context: CommandContext) -> None:
    close_question(context.session, context.seat.name)
    context.is_draft_stale |= context.session.machine.is_in_review


def _cancel_action(context: CommandContext, resolution: Resolution) -> None:
    """Replace the action of the sender's post with the orders of `resolution`, and keep its text."""
    message = context.message
    pass_entry = PostEntry(subject=message.subject, passed=True)
    if resolution.orders:
        submit_post(context.session, context.seat, context.seat, pass_entry, message, replaces=False)
        _submit_entry(context, PostEntry(orders=list(resolution.orders), subject=message.subject))
    else:
        _submit_entry(context, pass_entry)
        context.receipt.add_text(f"Your post now takes no action. {resolution.reason}".strip())


def _submit_entry(context: CommandContext, entry: PostEntry) -> None:
    session = context.session
    message = context.message
    requests = context.requests
    if context.prose.public_texts:
        entry.files = list(context.file_router.claim_files())
    if not (format_post(entry) or entry.files):
        refusal = Refusal('Write your post below "/post". To take one back, use "/withdraw".')
        raise CommandError(refusal, requests.post)
    _confirm_out_of_order_post(context)
    try:
        result = submit_post(session, context.seat, context.seat, entry, message, requests.post is not None)
    except Refusal as refusal:
        raise _locate_error(context, refusal) from None
    context.receipt.blocks[:0] = result.receipt_blocks
    context.is_draft_stale |= result.invalidates_draft


def _resolve_answer(context: CommandContext, text: str, is_labelled: bool) -> Resolution | None:
    """Return the result of `text` as a numbered choice or a correction, or None if it is story."""
    if choice := _find_picked_choice(context, text):
        return Resolution([choice])
    return None if is_labelled else resolve_correction(context, text)


def remove_sender_name(context: CommandContext, text: str) -> str:
    seat = context.seat
    sender_names = [context.message.sender_name, seat.display_name, seat.address.partition("@")[0]]
    return remove_first_name(text, sender_names, context.session.roster.players)


def _find_picked_choice(context: CommandContext, text: str) -> Order | None:
    """Return the numbered choice that `text` picks, or None if `text` is not a number.

    The choice is from the question about the sender's post, or else from the ruleset's `choose` option.
    """
    session = context.session
    number = parse_pick(remove_sign_off(text))
    menu = declare_actions(session, Post(context.seat.name), allows_commands=True) if number else None
    if number is None or menu is None:
        return None
    entry = session.round.entries.get(context.seat.name)
    is_current = context.message.context.round in (0, session.round.number)
    choices = entry.reading.choices if entry and entry.reading and is_current else []
    if choices and number <= len(choices):
        return choices[number - 1]
    if not choices and (choice := find_numbered_option(menu, number)):
        return choice
    if choices:
        listing = "; ".join(f"{index} for {choice}" for index, choice in enumerate(choices, 1))
        raise CommandError(Refusal(f"There is no choice {number}. Reply {listing}."), None)
    if context.message.context.kind is MessageKind.RECEIPT and any(map(str.isdigit, text)):
        problem = (
            "No question about your post is open"
            if is_current
            else "That question was about an earlier round"
        )
        raise CommandError(Refusal(f"{problem}. Write what your character does."), None)
    return None


def _confirm_out_of_order_post(context: CommandContext) -> None:
    """Require confirmation if the message was sent before a `/post` or `/withdraw` that arrived earlier."""
    sent_at = context.message.sent_at
    replaced_at = context.seat.post_replaced_at
    if sent_at and replaced_at and sent_at < replaced_at:
        context.require_confirmation(
            "You wrote this mail before you replaced or withdrew your post, but it arrived afterwards. "
            "Should it count all the same?"
        )


def _locate_error(context: CommandContext, refusal: Refusal) -> CommandError:
    """Return `refusal` with the line of the message that made the post invalid."""
    if refusal.command.startswith(INLINE_ROLL_PREFIX):
        return locate_roll_error(context, refusal)
    orders = context.requests.orders
    named_orders = [order for order in orders if order.name == refusal.command.lstrip("/")]
    segment = next(reversed(named_orders or orders), None)
    usage = get_order_commands(context.session.ruleset)[segment.name].usage if segment else ""
    return CommandError(refusal, segment, usage=usage)


def _answers_a_player_in_a_fight(context: CommandContext) -> bool:
    session = context.session
    reply_context = context.message.context
    partner = session.roster.get_seat(reply_context.partner_seat_id)
    is_conversation = get_reply_audience(reply_context) is ReplyAudience.CONVERSATION
    return is_conversation and not (partner and partner.is_gm) and session.is_in_fight


def _process_reply(context: CommandContext, text: str) -> None:
    try:
        store_reply(context.session, context.seat, text, context.file_router.claim_files())
    except Refusal as refusal:
        raise CommandError(refusal, None) from None
    if is_post_awaited(context):
        context.receipt.add_text(
            "You answered another player, so that is in the story, but it is not your action in the fight. "
            "Reply to this mail with what you do."
        )


def _process_talk(context: CommandContext, text: str) -> None:
    relay_talk(context.session, context.seat, text, files=context.file_router.claim_files())
    if is_post_awaited(context):
        context.receipt.add_text(
            "You answered talk, so the table got that out of character. Reply to this mail with your post."
        )
        offer_to_post(context, text, context.message.files, "If that was your post")
    elif context.session.machine.is_collecting and _narrates_own_character(context, text):
        context.receipt.add_text("You answered talk, so the table got that out of character.")
        offer_to_post(context, text, context.message.files, "To add it to your post")


def _narrates_own_character(context: CommandContext, text: str) -> bool:
    """Return whether `text` has the sender's character as the subject of a verb, as in `Dave reloads`."""
    names = "|".join(map(re.escape, context.seat.character.split()))
    return re.search(rf"\b(?:{names}) (?!is|was|has)\w+s\b", text, re.IGNORECASE) is not None
