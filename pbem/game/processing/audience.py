"""Determining the audience of a message's prose from its reply context, asides and privacy signs."""

import re
from os.path import commonprefix

from pbem.game.commands.asides import list_private_recipients, list_readers, move_asides, separate_asides
from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import AudienceChoiceRequired, CommandError
from pbem.game.commands.prose_router import PrivateText
from pbem.game.messages.blocks import Block, Text, Writing
from pbem.game.messages.builders.relay import format_seat_names
from pbem.game.messages.kinds import ReplyAudience, get_reply_audience
from pbem.game.model import AudienceChoice, MessageKind, Seat, SeatRole
from pbem.game.parsing.asides.detector import find_asides, is_private_subject
from pbem.rules import Refusal
from pbem.rules.names import format_list

MAX_EXCERPT_LENGTH = 200

_SUBJECT_PREFIX = re.compile(
    r"^(?:\s*(?:re|aw|sv|antw|fwd?)\s*:)+|\[[^\]\s]*\]|\(\[reply code\]\)", re.IGNORECASE
)
_ROUND_NUMBER = re.compile(r"\bRound (\d{1,9})")


def set_default_audience(context: CommandContext) -> None:
    """Give the message's prose the audience of the message that it answers."""
    session = context.session
    seat = context.seat
    reply_context = context.message.context
    audience = get_reply_audience(reply_context)
    if audience is ReplyAudience.PARTICIPANTS and (participants := _list_other_participants(context)):
        context.prose.set_private_default(participants)
        return
    is_private = not audience.is_public and audience is not ReplyAudience.APPLICANT
    is_before_play = session.machine.is_in_setup and reply_context.kind is not MessageKind.TALK
    if is_private or (not seat.is_gm and (is_before_play or not seat.is_player)):
        context.prose.set_private_default(list_private_recipients(context))


def resolve_audiences(context: CommandContext) -> None:
    """Separate the asides inside private text, and then apply or request the sender's choice of audience."""
    prose = context.prose
    try:
        _announce_note(context)
        for private_text in prose.private_texts:  # the list grows, so nested asides are visited too
            _separate_nested_asides(context, private_text)
    except Refusal as refusal:
        raise CommandError(refusal, None) from None
    if context.seat.role is SeatRole.APPLICANT and any(
        private_text.text for private_text in prose.private_texts
    ):
        raise CommandError(Refusal("Nothing is passed on to the GM until they have accepted you."), None)
    choice = context.message.audience_choice
    if choice is AudienceChoice.PRIVATE:
        _make_public_text_private(context)
    elif choice is None and prose.unclear_asides:
        raise _ask_about_asides(context)
    elif choice is None and _has_public_text(context) and not prose.is_explicitly_public:
        sign = context.message.privacy_sign or _find_group_sign(context) or _find_subject_sign(context)
        if sign:
            blocks = [
                Text(f"This mail may be private, since {sign}.", "alert"),
                Writing(context.message.text),
            ]
            raise AudienceChoiceRequired(blocks, [AudienceChoice.PRIVATE, AudienceChoice.PUBLIC])


def describe_readers(context: CommandContext) -> list[Block]:
    """Return a sentence that says who will read the message's prose, if it has any."""
    table = "your group" if context.session.scope.is_limited else "the whole table"
    if context.seat.is_gm and context.selected_groups is None:
        table = "the groups that you choose"
    readers = [table] if _has_public_text(context) else []
    readers += [
        f"{format_seat_names(private_text.recipients)} alone" if private_text.recipients else "nobody else"
        for private_text in context.prose.private_texts
        if private_text.text
    ]
    readers = list(dict.fromkeys(readers))
    if len(readers) > 1:
        return [Text(f"Its words are for {format_list(readers)}, each part as it is marked.")]
    return [Text(f"Its words will be read by {reader}.") for reader in readers]


def _has_public_text(context: CommandContext) -> bool:
    return bool(context.prose.public_texts) or any(
        broadcast.talk_texts for broadcast in context.broadcasts.values()
    )


def _list_other_participants(context: CommandContext) -> list[Seat]:
    reply_context = context.message.context
    seat_ids = reply_context.participant_seat_ids or [reply_context.partner_seat_id or 0]
    seats = map(context.session.roster.get_seat, seat_ids)
    others = [seat for seat in seats if seat and seat is not context.seat]
    # A seat without a character is named by its address, which only a GM may read.
    if not (context.seat.is_gm or context.seat.is_player):
        return [seat for seat in others if seat.is_gm]
    if any(seat.is_player for seat in [context.seat, *others]):
        return [seat for seat in others if seat.is_gm or seat.is_player]
    return others


def _announce_note(context: CommandContext) -> None:
    """Turn a GM's note into table talk if it answers a broadcast notice and has `/pause` or `/resume`."""
    if not (context.requests.announces_prose and context.message.context.is_broadcast):
        return
    note = context.prose.private_texts[0]
    if not note.command and (text := separate_asides(context, note.text)):
        context.broadcast.talk_texts.append(text)
    note.parts = note.parts if note.command else []


def _separate_nested_asides(context: CommandContext, private_text: PrivateText) -> None:
    """Move the asides inside `private_text` to their own readers.

    Text that its writer explicitly addressed to the GM, or marked as a note, is left unchanged.
    """
    text = private_text.text
    if any(not seat.is_gm for seat in private_text.recipients):
        private_text.parts = [separate_asides(context, text, is_whisper=True)] if text else []
        private_text.command = private_text.command if private_text.text or not text else None
    elif not (private_text.command or private_text.is_aside) and (
        context.seat.is_gm or context.seat.is_player
    ):
        asides = [aside for aside in find_asides(text, context.cast) if aside.is_clear]
        asides = [aside for aside in asides if list_readers(context, aside) != private_text.recipients]
        private_text.parts = [move_asides(context, text, asides)]


def _make_public_text_private(context: CommandContext) -> None:
    context.prose.add_aside(list_private_recipients(context), context.prose.public_text)
    context.prose.public_texts.clear()
    for broadcast in context.broadcasts.values():
        context.prose.add_aside(list_private_recipients(context), "\n\n".join(broadcast.talk_texts))
        broadcast.talk_texts.clear()


def _find_group_sign(context: CommandContext) -> str:
    """Return a privacy sign if the message answers the mail of a group that has since changed, or ""."""
    session = context.session
    group = context.message.context.group
    is_undone = context.message.context.round > session.round.number and not any(
        broadcast.talk_texts for broadcast in context.broadcasts.values()
    )
    if context.seat.is_gm:
        is_current = group in context.initial_group_names
    else:
        is_current = is_undone or (session.scope.is_limited and group == session.round.group)
    return (
        f"it answers the mail of {group}, and the groups have changed since"
        if group and not is_current
        else ""
    )


def _ask_about_asides(context: CommandContext) -> AudienceChoiceRequired:
    asides = [aside for _, aside in context.prose.unclear_asides]
    choices = [AudienceChoice.PRIVATE, AudienceChoice.PUBLIC]
    if any(aside.readers is None for aside in asides):
        text, aside = next(pair for pair in context.prose.unclear_asides if pair[1].readers is None)
        excerpt = " ".join(text[aside.start : aside.end].split())[:MAX_EXCERPT_LENGTH]
        question = (
            f'Some of this mail seems private, but it is not clear which part, or for whom: "{excerpt}"'
        )
        hint = 'For one player alone, drop it and send it again with those words below "/whisper NAME".'
        return AudienceChoiceRequired([Text(question, "alert"), Text(hint, "quiet")], choices)
    blocks: list[Block] = [
        Text('Some of this mail seems private. If only this part is, reply "Split":', "alert")
    ]
    for aside in asides:
        readers = list_readers(context, aside)
        remark = f"to {format_seat_names(readers)}" if readers else "a private note"
        blocks.append(Writing(aside.text, context.seat.name, remark))
    return AudienceChoiceRequired(blocks, [*choices, AudienceChoice.SPLIT])


def _find_subject_sign(context: CommandContext) -> str:
    """Return a privacy sign if the sender's part of the subject marks the mail as private, or "".

    The game's part of the subject is ignored, because a round's title can contain any word.
    """
    subject = _SUBJECT_PREFIX.sub(
        lambda match: match[0] if "rivat" in match[0] else "", context.message.subject
    )
    if match := _ROUND_NUMBER.search(subject):
        session = context.session
        number = int(match[1])
        main_round = (
            session.main_round if number == session.round.number else session.get_published_round(number)
        )
        round = main_round.groups.get(context.message.context.group, main_round) if main_round else None
        subjects = [subject[match.start() :], round.subject if round else ""]
        own_subject = commonprefix(subjects)  # noqa: RUF071 (subjects, not paths)
        subject = f"{subject[: match.start()]}:{subject[match.start() + len(own_subject) :]}"
    return "its subject says so" if is_private_subject(subject, context.cast) else ""
