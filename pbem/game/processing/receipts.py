"""Sending a message's receipt, and telling a GM the outcome of their answer."""

from collections.abc import Sequence

from pbem.game.commands.context import CommandContext
from pbem.game.messages.blocks import Block, Offers, Text, Writing
from pbem.game.messages.builders import relay
from pbem.game.messages.buttons import POST_BUTTON
from pbem.game.messages.kinds import get_reply_audience
from pbem.game.model import AudienceChoice, FileReference, HeldMessage, MessageKind, ReplyContext
from pbem.game.session.characters import needs_character
from pbem.rules import Who

_ANSWER_KINDS = (MessageKind.RECEIPT, MessageKind.DRAFT, MessageKind.ROUND, MessageKind.FINALE)


def send_receipt(context: CommandContext) -> None:
    receipt = context.receipt
    if blocks := [*receipt.blocks, *receipt.closing_blocks]:
        subject, reply_context = _select_thread(context)
        reply_context = reply_context.model_copy(update={"offered_command": receipt.offered_command})
        if receipt.offered_command and context.requests.approval:
            reply_context.round += 1  # the offer is for the round that the approval opens
        context.session.messages.send_message(
            context.seat,
            MessageKind.RECEIPT,
            blocks,
            subject=subject,
            context=reply_context.with_held(receipt.post_offer or _get_held_sheet(context)),
        )


def _get_held_sheet(context: CommandContext) -> HeldMessage | None:
    """Return the held message of the answered error, unless the current message has a post."""
    held_message = context.message.context.held_message
    return held_message if held_message and held_message.error_location and not context.has_post else None


def offer_to_post(
    context: CommandContext,
    text: str,
    files: Sequence[FileReference] = (),
    condition: str = "To send it to the whole table",
) -> None:
    """Add an offer to the receipt, so that the reply "Post" publishes `text` and `files`."""
    session = context.session
    if not (session.machine.is_in_play and (context.seat.is_gm or context.seat.is_player)):
        return
    reply_context = context.message.context
    if reply_context.kind is not MessageKind.POST:
        reply_context = session.messages.create_context(MessageKind.ROUND)
    update = {
        "text": text,
        "context": reply_context,
        "attachments": [],
        "files": list(files),
        "file_errors": [],
        "file_destination": "",
        "audience_choice": AudienceChoice.PUBLIC,
    }
    context.receipt.post_offer = HeldMessage(
        message=context.message.model_copy(update=update), is_post_offer=True
    )
    context.receipt.closing_blocks += [
        Text(f'{condition}, reply "Post".'),
        Offers([POST_BUTTON], said=True),
    ]


def report_outcome(context: CommandContext, narration: Writing | None) -> None:
    """Prepend the outcome to the response to a GM: whether the round was published, and its `narration`."""
    session = context.session
    number = context.initial_round_number
    is_published = context.requests.approval is not None
    if is_published:
        outcome = f"Round {number} is published, with {'your' if narration else 'no'} narration."
    elif session.machine.is_in_review:
        outcome = "Not published. The draft is still waiting for your answer"
        outcome += ", and the table will read your narration with it." if narration else "."
    else:
        outcome = "Not published."
    blocks: list[Block] = [Text(outcome), *context.receipt.outcome_blocks]
    is_unread = narration and is_published and not context.requests.finish
    if narration and is_unread and narration not in context.initial_draft_blocks:
        blocks.append(narration)
    session.messages.prepend_blocks(context.seat, (*_ANSWER_KINDS, *MessageKind), blocks)


def _select_thread(context: CommandContext) -> tuple[str, ReplyContext]:
    """Return the receipt's subject and context, so that a reply to it has the audience of its cause."""
    session = context.session
    messages = session.messages
    seat = context.seat
    reply_context = context.message.context
    awaits_approval = reply_context.kind is MessageKind.DRAFT and not context.requests.approval
    if seat.who is Who.GUEST or (not seat.is_gm and seat.application and needs_character(session, seat)):
        return "Your seat", messages.create_context(MessageKind.INVITATION)
    if seat.is_gm and awaits_approval and (context.answers_draft or not context.prose.private_texts):
        return "Your commands", reply_context  # a following "Approve" must not be whispered
    private_texts = [text for text in context.prose.private_texts if text.text or text.may_be_empty]
    if private_texts and not context.has_post:
        if recipients := private_texts[-1].recipients:
            return relay.format_whisper_subject(recipients), relay.create_whisper_context(session, recipients)
        return "Your notes", messages.create_context(MessageKind.NOTICE)
    if seat.is_gm:
        return "Your commands", messages.create_context(
            MessageKind.RECEIPT if context.has_post else MessageKind.NOTICE
        )
    if context.has_post or get_reply_audience(reply_context).is_public:
        return messages.round_subject, messages.create_context(MessageKind.RECEIPT)
    return "Your commands", messages.create_context(MessageKind.STATUS)
