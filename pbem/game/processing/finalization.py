"""The steps that follow a message's commands: its prose, the receipt, the draft and any transition."""

from collections.abc import Iterable
from dataclasses import replace

from pbem.game.commands.asides import list_private_recipients
from pbem.game.commands.broadcasts import send_broadcasts
from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError, MessageRejected
from pbem.game.commands.registry import find_command
from pbem.game.lifecycle import transitions
from pbem.game.lifecycle.odds import count_remaining_enemies, queue_odds_job
from pbem.game.lifecycle.resolution import ChangeRejectedError, rebuild_draft, refresh_draft
from pbem.game.lifecycle.timeline import record_whisper
from pbem.game.messages.blocks import Block, Played, Results, Text, Writing
from pbem.game.messages.builders import relay
from pbem.game.messages.builders.changes import select_changed_blocks
from pbem.game.messages.builders.condensing import condense_story
from pbem.game.messages.builders.draft import build_draft_body, send_draft
from pbem.game.messages.builders.round import ApprovedDraft
from pbem.game.messages.kinds import ReplyAudience, get_reply_audience
from pbem.game.messages.recipients import ALL_GMS
from pbem.game.model import AudienceChoice, FileReference, MessageKind, Passage, Seat, SeatRole, merge_files
from pbem.game.parsing.answers.remarks import is_interjection, is_table_talk
from pbem.game.parsing.answers.text_classes import is_instruction
from pbem.game.parsing.table_talk import classify_table_talk
from pbem.game.processing.file_routing import create_private_destination, report_unclaimed_files
from pbem.game.processing.implicit_votes import report_missing_vote
from pbem.game.processing.narration import process_narration
from pbem.game.processing.player_text import process_player_text
from pbem.game.processing.prose_rolls import roll_prose
from pbem.game.processing.receipts import offer_to_post, report_outcome, send_receipt
from pbem.game.processing.unmarked_talk import is_post_awaited
from pbem.game.processing.unseen_deaths import confirm_unseen_deaths
from pbem.game.session.session import GameSession
from pbem.game.state_machine import Trigger
from pbem.rules import Refusal
from pbem.rules.names import format_list

MAX_SEAT_NOTE_COUNT = 10  # older notes remain in the game's text records
MAX_SHORT_ANSWER_WORD_COUNT = 8

_HELD_MAIL_NOTE = (
    "An earlier mail of yours is still held, so none of its story or commands went with this round. "
    "To use them, send them in reply to this mail."
)


def finalize_message(context: CommandContext) -> None:
    session = context.session
    seat = context.seat
    answers_draft = (
        seat.is_gm and context.arrived_in_review and context.message.context.kind is MessageKind.DRAFT
    )
    if context.requests.approval and seat.id in session.main_round.held_seat_ids and not context.has_prose:
        context.receipt.outcome_blocks.append(Text(_HELD_MAIL_NOTE, "alert"))
    if context.requests.approval and not context.requests.finish:
        for action in context.requests.approval_actions:
            action()
    if seat.is_gm:
        process_narration(context)
    elif context.has_post:
        process_player_text(context)
    prefaces = _build_announcements(context)
    send_broadcasts(context)
    _deliver_private_texts(context)
    report_unclaimed_files(context)

    _report_pending_applications(context)
    _report_waiting_late_post(context)
    report_missing_vote(context)
    _send_answer(context)
    for group, preface in prefaces.items():
        with session.scope.enter_group(group):
            transitions.announce_change(session, preface)
    narration = _join_narration(session)
    session.scope.name = session.scope.find_name(seat)
    approved_draft = _build_approved_draft(context) if answers_draft else None
    for action in context.requests.post_review_actions:
        action()
    _apply_transition(context, approved_draft)
    if answers_draft:
        report_outcome(context, narration if narration.text or narration.files else None)
    _request_odds(context)


def _join_narration(session: GameSession) -> Writing:
    """Return the narration that an approval publishes. If the groups' texts differ, each has its label."""
    rounds = [round for round in session.main_round.groups.values() if round.narration]
    narration = _join_passages(passage for round in rounds for passage in round.narration)
    texts_by_group = {round.group: _join_passages(round.narration).text for round in rounds}
    if len(set(texts_by_group.values())) < 2:
        return narration
    return replace(
        narration, text="\n\n".join(f"For {group}: {text}" for group, text in texts_by_group.items())
    )


def _join_passages(passages: Iterable[Passage]) -> Writing:
    """Return `passages` as one text. A passage that was sent to several groups appears once."""
    files_by_text = {passage.text: passage.files for passage in passages}
    return Writing(
        "\n\n".join(filter(None, files_by_text)), files=tuple(merge_files(*files_by_text.values()))
    )


def _build_announcements(context: CommandContext) -> dict[str, list[Block]]:
    """Return a preface for each group whose round mail is resent, because of new members or a new fight."""
    session = context.session
    if not (context.arrived_while_collecting and session.machine.is_collecting):
        return {}
    prefaces: dict[str, list[Block]] = {}
    for group in session.main_round.groups:
        with session.scope.enter_group(group):
            broadcast = context.broadcast
            sentences = [_describe_group(session)] if group in context.requests.regrouped_names else []
            if broadcast.initial_enemy_count == 0 and _has_visible_fight(session):
                sentences.append("A fight has begun.")
            if sentences and session.round.entries:
                sentences.append("Posts already sent still stand, and you can change yours.")
            if sentences and (session.group_players or not session.main_round.is_split):
                prefaces[group] = [Text(" ".join(sentences), "alert")]
                broadcast.story_blocks = []  # the round mail has the narration
    return prefaces


def _has_visible_fight(session: GameSession) -> bool:
    fight = session.ruleset.fight(session.world.current)
    return fight is not None and fight.enemies_left > 0 and not fight.is_hidden


def _describe_group(session: GameSession) -> str:
    if not session.main_round.is_split:
        return "The party is together again."
    return f"The party is split. This thread is for {format_list(session.group_players)} alone."


def _deliver_private_texts(context: CommandContext) -> None:
    """Send all the text for one set of recipients as one whisper."""
    texts_by_seat_ids: dict[tuple[int, ...], list[str]] = {}
    for private_text in context.prose.private_texts:
        command = private_text.command
        if private_text.text or private_text.may_be_empty:
            seat_ids = tuple(seat.id for seat in private_text.recipients)
            texts_by_seat_ids.setdefault(seat_ids, []).append(private_text.text)
        elif command:
            raise CommandError(
                Refusal("There is nothing below it to send.", f"/{command.name} … YOUR WORDS"), command
            )
    # A recipient may have been removed from the roster by a later command of the same message.
    seats_by_id = {seat.id: seat for text in context.prose.private_texts for seat in text.recipients}
    unmarked_texts = [text.text for text in context.prose.private_texts if text.text and not text.command]
    for seat_ids, texts in texts_by_seat_ids.items():
        recipients = [seats_by_id[seat_id] for seat_id in seat_ids]
        text = "\n\n".join(filter(None, texts))
        files = context.file_router.claim_files(create_private_destination(recipients))
        if not (recipients or files) and text in unmarked_texts and _is_chat(context, text):
            context.session.record_text("note", context.seat.name, text)
            context.receipt.add_blocks(Text("Sent to nobody:"), Writing(text, context.seat.name))
        elif text or files:
            _deliver_private_text(context, recipients, text, files)
    _offer_to_post_private_texts(context)
    if context.message.audience_choice is AudienceChoice.PRIVATE and is_post_awaited(context):
        context.receipt.add_text("You have no post in this round yet.")


def _offer_to_post_private_texts(context: CommandContext) -> None:
    """Offer to publish the prose that is private only because of the mail that it answers."""
    has_private_default = (
        context.seat.is_gm or get_reply_audience(context.message.context) is ReplyAudience.GM_WITH_OFFER
    )
    for private_text in context.prose.private_texts:
        is_unmarked = not (private_text.command or private_text.is_aside)
        if not is_unmarked or private_text.recipients != list_private_recipients(context):
            continue
        if not has_private_default and _resembles_missing_post(context, private_text.text):
            offer_to_post(context, private_text.text, condition="That is not your post. To make it so")
        elif has_private_default:
            router = context.file_router
            has_files = create_private_destination(private_text.recipients) in router.destinations
            if private_text.text or (private_text.may_be_empty and has_files):
                offer_to_post(context, private_text.text, router.files if has_files else [])


def _resembles_missing_post(context: CommandContext, text: str) -> bool:
    """Return whether a player who has not posted writes in a whisper what their character does."""
    is_statement = text.startswith("I ") and "?" not in text and not classify_table_talk(text, context.cast)
    return is_post_awaited(context) and (is_statement or context.cast.has_name(text, context.seat.character))


def _is_chat(context: CommandContext, text: str) -> bool:
    """Return whether `text` is a GM's passing remark, which drafts need not repeat as a note."""
    has_aside = any(private_text.is_aside for private_text in context.prose.private_texts)
    is_short_answer = len(text.split()) <= MAX_SHORT_ANSWER_WORD_COUNT and not text[:1].isupper()
    is_remark = is_short_answer or is_interjection(text) or is_table_talk(text, context.cast)
    return not has_aside and (is_remark or (text.endswith("?") and is_instruction(text, context.cast)))


def _deliver_private_text(
    context: CommandContext, recipients: list[Seat], text: str, files: tuple[FileReference, ...]
) -> None:
    session = context.session
    seat = context.seat
    if recipients:
        text = roll_prose(context, text, is_secret=True)
        outcome = relay.send_whisper(session, seat, recipients, text, files)
        if session.machine.is_in_play:
            record_whisper(session.main_round, seat, relay.format_seat_names(recipients), text, files)
        has_held_message = context.message.context.held_message is not None
        if seat.role is SeatRole.INVITED and seat.application is None and not has_held_message:
            outcome += ' You have no seat yet: reply with your sheet, or with "/sheet" to get the form again.'
    else:
        seat.notes = [*seat.notes, text or format_list(file.name for file in files)][-MAX_SEAT_NOTE_COUNT:]
        session.record_text("note", seat.name, text, files=files)
        outcome = "Kept as a private note, and sent to nobody."
    context.receipt.add_blocks(Text(outcome), Writing(text, seat.name, files=files))


def _report_pending_applications(context: CommandContext) -> None:
    """Name each application that is pending after a GM answers its sender, or as round 1 opens."""
    session = context.session
    starts_game = context.requests.scene and session.machine.can_fire(Trigger.START)
    for seat in session.roster.seats.values():
        if seat.application is None or not context.seat.is_gm:
            continue
        partner = session.roster.get_seat(context.message.context.partner_seat_id)
        if starts_game or seat is partner:
            context.receipt.add_text(
                f"The application from {seat.address} is still waiting. "
                'To accept it, reply "Approve" to the application itself.'
            )


def _report_waiting_late_post(context: CommandContext) -> None:
    """Repeat the command that admits a late post, if a GM answers its notice in other words."""
    reply_context = context.message.context
    author = context.session.roster.get_seat(reply_context.partner_seat_id)
    if context.seat.is_gm and reply_context.kind is MessageKind.NOTICE and author and author.late_post:
        context.receipt.add_text(
            f'The late post does not count yet. To admit it, reply "/admit {author.name}".'
        )


def _send_answer(context: CommandContext) -> None:
    """Send the receipt and any revised draft. A GM receives both in one message."""
    session = context.session
    receipt = context.receipt
    requests = context.requests
    stays_in_review = session.machine.is_in_review and not (requests.approval or requests.finish)
    if context.is_draft_stale and stays_in_review and not context.seat.is_gm and not session.is_in_fight:
        context.is_draft_stale = not refresh_draft(session)
    is_revised = context.is_draft_stale and session.machine.is_in_review
    if is_revised and (errors := list_draft_errors(context)):
        raise MessageRejected(errors)
    sent_blocks = context.initial_draft_blocks if session.round.number == context.initial_round_number else ()
    if is_revised and stays_in_review and context.seat.is_gm and not receipt.post_offer:
        send_draft(session, ALL_GMS, [*receipt.blocks, *receipt.closing_blocks], sent_blocks=sent_blocks)
        return
    if is_revised and requests.approval:
        confirm_unseen_deaths(context)
        receipt.add_events([event for event in session.draft.next_events if event.audience.gm])
    send_receipt(context)
    if is_revised and stays_in_review:
        preface = (
            []
            if context.arrived_while_collecting and context.seat.is_gm
            else [Text(f"Revised after a mail from {context.seat.name}.")]
        )
        send_draft(session, ALL_GMS, preface, sent_blocks=sent_blocks)


def list_draft_errors(context: CommandContext) -> list[CommandError]:
    """Rebuild the draft of a game in review, and return an error for each new ruling that is refused."""
    session = context.session
    draft_changes = list(context.requests.draft_changes)
    errors: list[CommandError] = []
    while session.machine.is_in_review and context.is_draft_stale:
        try:
            rebuild_draft(session, [change for change, _ in draft_changes])
            break
        except ChangeRejectedError as error:
            index = next(index for index, (change, _) in enumerate(draft_changes) if change is error.change)
            segment = draft_changes.pop(index)[1]  # the next rebuild drops it
            errors.append(
                CommandError(
                    error.refusal, segment, find_command(session.ruleset, context.seat, segment.name).usage
                )
            )
    return errors


def _build_approved_draft(context: CommandContext) -> ApprovedDraft | None:
    """Return the content that the approver has received: the draft, the receipt and the narration."""
    if not (context.requests.approval and context.session.machine.is_in_review):
        return None
    body = build_draft_body(context.session)
    read_blocks = [*context.initial_draft_blocks, *context.receipt.blocks]
    changes = select_changed_blocks(read_blocks, body)
    results = [block for block in changes if isinstance(block, Played | Results)]
    return ApprovedDraft(context.seat, condense_story(results), [*read_blocks, *results])


def _apply_transition(context: CommandContext, approved_draft: ApprovedDraft | None) -> None:
    session = context.session
    requests = context.requests
    if requests.approval:
        transitions.publish_round(session, requests.finish is not None, approved_draft)
    elif requests.scene and session.machine.can_fire(Trigger.START):
        transitions.start_game(session)
    if requests.finish:
        if requests.approval:
            scene = _join_passages(
                passage for round in session.main_round.groups.values() for passage in round.scene
            )
            epilogue = scene.text
            files = list(scene.files)
        else:
            epilogue = roll_prose(context, context.prose.public_text, is_secret=False)
            files = list(requests.epilogue_files)
        transitions.finish_game(session, epilogue, include_results=requests.approval is not None, files=files)
    else:
        for action in requests.deferred_actions:
            action()


def _request_odds(context: CommandContext) -> None:
    """Queue a full report for `/odds`, or a summary if the message added enemies."""
    session = context.session
    for scope_name, broadcast in list(context.broadcasts.items()):
        with session.scope.enter_group(scope_name):
            initial_count = broadcast.initial_enemy_count
            has_new_enemies = initial_count is not None and count_remaining_enemies(session) > initial_count
            if (
                broadcast.is_odds_report_requested or (has_new_enemies and session.roster.players)
            ) and not session.machine.is_finished:
                follows_draft = context.is_draft_stale and session.machine.is_in_review
                reply_context = session.messages.create_context(
                    MessageKind.DRAFT if follows_draft else MessageKind.NOTICE
                )
                queue_odds_job(
                    session, context.seat, reply_context, summary_only=not broadcast.is_odds_report_requested
                )
