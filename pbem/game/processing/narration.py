"""Routing a GM's public prose into the draft, immediately to the table, or to a note."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError
from pbem.game.commands.file_router import TABLE_DESTINATION
from pbem.game.commands.group_selection import list_groups, resolve_unknown_groups
from pbem.game.commands.prose_router import ALL_READERS, PrivateText, PublicText
from pbem.game.lifecycle import round_updates
from pbem.game.lifecycle.groups.regrouping import get_membership, list_characters
from pbem.game.lifecycle.timeline import append_passages
from pbem.game.lifecycle.world_changes import commit_call, create_call
from pbem.game.messages.blocks import Text, Writing
from pbem.game.messages.builders.relay import relay_talk
from pbem.game.messages.builders.story import build_scene_blocks
from pbem.game.messages.kinds import ReplyAudience, get_reply_audience
from pbem.game.model import MAIN_GROUP, AudienceChoice, FileDestination, MessageKind, Passage
from pbem.game.processing.leak_detection import detect_narration_leak
from pbem.game.processing.prose_rolls import roll_prose
from pbem.rules import Refusal
from pbem.rules.names import format_list

_STORY_KINDS = (MessageKind.ROUND, MessageKind.POST, MessageKind.RECEIPT, MessageKind.ROLL)


def is_in_story_thread(context: CommandContext) -> bool:
    return context.message.context.kind in _STORY_KINDS and context.session.machine.is_in_play


def process_narration(context: CommandContext) -> None:
    session = context.session
    requests = context.requests
    text = context.prose.public_text
    if not (context.prose.public_texts or requests.scene):
        return
    is_explicit = requests.scene or requests.finish or context.prose.is_explicitly_public
    is_handout = requests.handouts and not context.answers_application
    if not (is_explicit or is_handout or context.answers_draft or is_in_story_thread(context)):
        _route_other_prose(context, text)
        return
    if requests.finish and not requests.approval:
        _confirm_possible_leak(context, context.prose.public_texts)
        context.requests.epilogue_files = context.file_router.claim_files() if context.has_post else ()
        return  # the text is the epilogue
    public_parts = _attach_files(context)
    closing_parts = [(group, part) for part in public_parts if (group := _find_ending_group(context, part))]
    parts_by_group = _sort_by_group(
        context, [part for part in public_parts if not _find_ending_group(context, part)]
    )
    for group, parts in [*parts_by_group.items(), *((group, [part]) for group, part in closing_parts)]:
        with session.scope.enter_group(group):
            _confirm_possible_leak(context, parts)
    for group, part in closing_parts:
        with session.scope.enter_group(group):
            append_passages(session.round, _build_passages(context, [part]))
            context.receipt.add_blocks(Text(f"This ends the story of {group}:"), Writing(part.text))
    for group, parts in parts_by_group.items():
        with session.scope.enter_group(group):
            _add_narration(context, parts)


def _find_ending_group(context: CommandContext, part: PublicText) -> str:
    """Return the group that is to read `part`, if the message's approval merges it into another, or ""."""
    session = context.session
    if not (context.requests.approval and part.readers) or part.title:
        return ""
    if any(part.readers == set(members) for members in list_groups(session).values()):
        return ""
    groups = list_characters(session, get_membership(session.main_round))
    return next((name for name, members in groups.items() if part.readers == set(members)), "")


def _sort_by_group(context: CommandContext, parts: Sequence[PublicText]) -> dict[str, list[PublicText]]:
    """Return `parts` by group.

    A text whose readers no longer form a whole group is queued as a whisper.
    """
    session = context.session
    groups = list_groups(session)
    if _is_relayed_during_review(context):
        groups = list_characters(session, get_membership(session.main_round))
    parts_by_group: dict[str, list[PublicText]] = {MAIN_GROUP: []} if len(groups) == 1 else {}
    for part in parts:
        if part.readers is None:
            names = (
                list(groups)
                if context.requests.finish
                else resolve_unknown_groups(context, part.text or part.title)
            )
        elif part.readers == ALL_READERS:
            names = [name for name, members in groups.items() if members or len(groups) == 1]
        else:
            names = [name for name, members in groups.items() if members and part.readers.issuperset(members)]
            other_readers = part.readers.difference(*(groups[name] for name in names))
            if seats := [seat for name, seat in session.roster.players.items() if name in other_readers]:
                context.prose.add_aside(seats, part.text)
            elif not names:
                context.prose.add_aside([], part.text)  # nobody is in that group
        for name in names:
            parts_by_group.setdefault(name, []).append(part)
    return parts_by_group


def _attach_files(context: CommandContext) -> list[PublicText]:
    """Return the public texts. The last one for each set of readers claims the message's files."""
    parts = list(context.prose.public_texts)
    last_indexes = {part.readers: index for index, part in enumerate(parts) if not part.title}
    for readers, index in last_indexes.items():
        destination = TABLE_DESTINATION
        if readers and readers != ALL_READERS and len(last_indexes) > 1:
            groups = list_groups(context.session)
            group = next((name for name, members in groups.items() if readers == set(members)), "")
            destination = FileDestination(label=format_list(sorted(readers)), is_public=True, group=group)
        parts[index] = replace(parts[index], files=context.file_router.claim_files(destination))
    return parts


def _is_relayed_during_review(context: CommandContext) -> bool:
    is_conversation = get_reply_audience(context.message.context) is ReplyAudience.CONVERSATION
    return context.session.machine.is_in_review and is_conversation and not context.requests.scene


def _confirm_possible_leak(context: CommandContext, parts: Sequence[PublicText]) -> None:
    text = "\n\n".join(part.text or part.title for part in parts)
    if context.message.audience_choice is not AudienceChoice.PUBLIC and (
        reason := detect_narration_leak(context, text)
    ):
        context.require_confirmation(f"Should the players read this narration? {reason}", preview=text)


def _remove_published_note(context: CommandContext) -> None:
    """Remove the sender's note if the message publishes it, in answer to an offer to post."""
    if context.message.audience_choice is AudienceChoice.PUBLIC:
        context.seat.notes = [note for note in context.seat.notes if note != context.message.text]


def _add_narration(context: CommandContext, parts: Sequence[PublicText]) -> None:
    """Roll the inline dice in `parts`, and queue or publish the narration.

    Call this after every confirmation check, whose preview would otherwise show rolls that are not yet
    recorded.
    """
    session = context.session
    _remove_published_note(context)
    title = roll_prose(
        context, next((part.title for part in reversed(parts) if part.title), ""), is_secret=False
    )
    passages = _build_passages(context, parts)
    reopens_round = context.answers_draft and session.machine.is_collecting and not context.requests.scene
    if reopens_round or (session.machine.is_in_review and not _is_relayed_during_review(context)):
        round_updates.queue_narration(session.round, title, passages)
        context.is_draft_stale |= bool(passages or title)
    else:
        _publish_narration(context, title, passages)
    if reopens_round:
        context.receipt.add_text(
            'Your narration is kept, to go out with the results. To send it now, put it below "/scene".'
        )


def _build_passages(context: CommandContext, parts: Sequence[PublicText]) -> list[Passage]:
    return [
        Passage(
            text=roll_prose(context, part.text, is_secret=False), author=part.speaker, files=list(part.files)
        )
        for part in parts
        if part.text or part.files
    ]


def _publish_narration(context: CommandContext, title: str, passages: list[Passage]) -> None:
    session = context.session
    try:
        is_new_thread = session.round.group in context.requests.regrouped_names
        round_updates.add_narration(session, title, passages, is_new_thread)
    except Refusal as refusal:
        raise CommandError(refusal, None) from None
    if (passages or title) and not session.machine.is_in_setup:
        readers = f"The group {session.round.group} has" if session.main_round.is_split else "The table has"
        writings = [
            Writing(passage.text, passage.author or "GM", title, tuple(passage.files)) for passage in passages
        ]
        context.broadcast.story_blocks += writings or [Writing(title, "GM")]
        context.receipt.blocks[:0] = [Text(f"{readers} your narration:"), *build_scene_blocks(passages)]
    if not session.machine.is_in_review:  # the draft already holds the next world
        call = create_call(session)
        session.ruleset.set_scene(call)
        commit_call(session, call)
        context.publish_events(call.events)


def _route_other_prose(context: CommandContext, text: str) -> None:
    reply_context = context.message.context
    audience = get_reply_audience(reply_context)
    if audience is ReplyAudience.TALK:
        relay_talk(context.session, context.seat, text, files=context.file_router.claim_files())
        context.broadcast.sent_talk_text = text
        if reply_context.partner_seat_id and reply_context.partner_seat_id not in context.initial_seat_ids:
            context.receipt.add_text(
                "The table has that, but the person whom you answered has left the game."
            )
        return
    applicant = context.session.roster.get_seat(reply_context.partner_seat_id)
    recipients = [applicant] if applicant and audience is ReplyAudience.APPLICANT else []
    context.prose.public_texts.clear()
    context.prose.private_texts.append(PrivateText(recipients, [text], may_be_empty=True))
