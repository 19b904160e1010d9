"""Sheets and requests to join: submitting them, and accepting or declining them."""

from dataclasses import replace

from pbem.game.commands.context import CommandContext
from pbem.game.commands.sheet_validation import (
    SheetTarget,
    check_name_is_unused,
    create_enrolment,
    describe_removed_items,
    merge_look,
    read_typed_sheet,
    validate_sheet,
)
from pbem.game.lifecycle import round_updates
from pbem.game.lifecycle.characters import retire_character
from pbem.game.lifecycle.world_changes import commit_change, preview_change
from pbem.game.messages.blocks import Block, Results, Text, Verbatim, Writing
from pbem.game.messages.builders.application import send_application
from pbem.game.messages.builders.cast import (
    build_character_blocks,
    build_secret_rows,
    list_visible_characters,
)
from pbem.game.messages.builders.portraits import build_portrait_blocks
from pbem.game.messages.builders.situation import build_sheet_panels
from pbem.game.messages.builders.welcome import send_invitation, send_player_welcome
from pbem.game.model import MessageKind, Premade, Seat, SeatRole
from pbem.game.parsing.sheets.typed_sheet import TypedSheet
from pbem.game.parsing.sheets.vocabulary import NAME_KEY
from pbem.game.session.characters import is_dead, is_replaceable, needs_character
from pbem.game.session.session import GameSession
from pbem.rules import GM, TABLE, Audience, Refusal, Row, Sheet, fold, match_name
from pbem.rules.names import find_matching_names, format_list

MAX_DECLINED_ADDRESS_COUNT = 200


def add_character(context: CommandContext, seat: Seat, input_text: str) -> None:
    """Create or revise the character of `seat` from `input_text`, a sheet that a GM wrote.

    A sheet that has only the name of a ready-made character selects that character.
    """
    session = context.session
    typed_sheet = read_typed_sheet(context, input_text, seat)
    if not (typed_sheet.fields or typed_sheet.notes):
        raise Refusal('Put the sheet on the lines below, or use "/invite" to send a form.', form="Name: Sue")
    sheet = _validate_seat_sheet(session, seat, typed_sheet, by_gm=True)
    if seat.character not in ("", sheet.name) and not is_dead(session, seat.character):
        context.require_confirmation(f"Take {seat.name} out of play for good, and seat {sheet.name} instead?")
    enrol_character(context, seat, sheet, by_gm=True)
    report_omitted_remarks(context, typed_sheet)


def report_omitted_remarks(context: CommandContext, typed_sheet: TypedSheet) -> None:
    if typed_sheet.remarks:
        remarks = Writing("\n".join(typed_sheet.remarks))
        context.receipt.add_blocks(Text("This is not part of the sheet, so it was left out:"), remarks)


def list_reserved_names(session: GameSession, seat: Seat) -> frozenset[str]:
    """Return the names that a sheet of `seat` cannot have."""
    state = session.state
    enemies = session.ruleset.enemies(session.world.current)
    return frozenset([*session.roster.players, *enemies, *state.vacant_sheets, *state.free_premades]) - {
        seat.character
    }


def _validate_seat_sheet(session: GameSession, seat: Seat, typed_sheet: TypedSheet, by_gm: bool) -> Sheet:
    """Return the validated sheet for `typed_sheet`, merged into any earlier sheet, and set `seat.look`."""
    state = session.state
    base_text = seat.application or seat.sheet
    base_name = Sheet.parse(base_text).get(NAME_KEY)
    name = typed_sheet.fields.get(NAME_KEY, base_name)
    reserved_names = list_reserved_names(session, seat)
    look = seat.look
    if seat.character and fold(name) == fold(seat.character):
        typed_sheet.fields.pop(NAME_KEY, None)
        base_text = base_text if base_name == seat.character else seat.sheet
    elif seat.character and not is_replaceable(session, seat.character):
        raise Refusal(
            f"A seated character keeps their name, and this seat plays {seat.character}. "
            f'For a new character, send "/retire {seat.character}" first.'
        )
    elif seat.character == base_name:
        base_text = ""
        look = {}
    if by_gm and name in state.free_premades:
        base_text = state.premades[name].sheet
        look = state.premades[name].look
        reserved_names -= {name}
    elif by_gm and name in state.vacant_sheets:
        base_text = state.vacant_sheets[name]
        look = state.looks.get(name, {})
        reserved_names -= {name}
    sheet = validate_sheet(session, typed_sheet, SheetTarget(seat.address, by_gm, base_text, reserved_names))
    seat.look = merge_look(look, typed_sheet)
    return sheet


def enrol_character(context: CommandContext, seat: Seat, sheet: Sheet, by_gm: bool) -> None:
    """Add the character of `sheet` to the world, or revise it, and make `seat` its player."""
    session = context.session
    look = seat.look
    if seat.character not in ("", sheet.name):
        context.receipt.add_text(f"{seat.name} is out of play.")
        retire_character(session, seat.character)
    events = commit_change(session, create_enrolment(seat.address, sheet, by_gm))
    seat.look = look
    session.state.looks[sheet.name] = look
    if premade := session.state.premades.get(sheet.name):
        seat.portrait = seat.portrait or premade.portrait
        session.state.premades[sheet.name] = Premade(sheet="", is_taken=True)
    if seat.character:
        removals = describe_removed_items(seat.sheet, sheet)
        seat.sheet = str(sheet)
        seat.application = None
        context.receipt.add_text(f"{seat.name}'s sheet is revised. {removals}".rstrip())
        text = "The GM has approved your revised sheet."
        session.messages.send_notice(seat, "Your sheet is revised", text, *build_sheet_panels(session, seat))
    else:
        seat_player(context, seat, sheet.name, str(sheet))
    if by_gm and context.seat.is_gm:
        context.receipt.add_events(events)


def seat_player(
    context: CommandContext, seat: Seat, character: str, sheet_text: str, was_player: bool = False
) -> None:
    """Make `seat` the player of `character`, which already exists in the world."""
    session = context.session
    has_read_story = (was_player or seat.is_between_characters) and not session.main_round.is_split
    if session.state.vacant_sheets.pop(character, None) is not None:
        round_updates.keep_vacant_post(session, character)
        seat.portrait = session.state.vacant_portraits.pop(character, None)
    seat.role = SeatRole.PLAYER
    seat.is_between_characters = False
    seat.character = character
    seat.sheet = sheet_text
    seat.application = None
    if context.seat is not seat:
        context.receipt.add_text(f"{character} is seated, played by {seat.address}.")
    round_updates.add_newcomer(session, character)
    send_player_welcome(session, seat, needs_recap=not has_read_story)


def show_named_sheet(context: CommandContext, input_name: str) -> None:
    """Answer `/sheet NAME` with the lines of that sheet that the sender may see."""
    session = context.session
    if not context.seat.is_player:
        raise Refusal('Give each line of your sheet as "Key: value".', form="Name: Sue")
    name = match_name(input_name, list_visible_characters(session, context.seat))
    if name == context.seat.character:
        send_own_sheet(context)
    elif name not in session.group_players:
        raise Refusal(f"{name} is not with you.")
    else:
        blocks = build_character_blocks(session, name)
        session.messages.send_message(context.seat, MessageKind.STATUS, blocks, subject=f"{name}'s sheet")


def replace_portrait(context: CommandContext) -> None:
    """If a player's bare `/sheet` has an attached picture, make the picture their portrait."""
    if context.seat.is_player and not context.has_prose:
        context.seat.portrait = context.file_router.take_picture() or context.seat.portrait


def send_own_sheet(context: CommandContext) -> None:
    session = context.session
    seat = context.seat
    if seat.is_player:
        panels = [*build_portrait_blocks(seat.name, seat.portrait), *build_sheet_panels(session, seat)]
        session.messages.send_message(seat, MessageKind.STATUS, panels, subject="Your sheet")
    elif needs_character(session, seat):
        send_invitation(session, seat)
    elif seat.application is None:
        context.receipt.add_text('You have no sheet. Reply "/join" to ask the GM for a seat.')
    else:
        context.receipt.add_text("You have no sheet yet. The GM has your request to join.")


def submit_sheet(context: CommandContext, input_text: str) -> None:
    """Validate a sheet, show its author how it was parsed, and send it to the GMs."""
    session = context.session
    seat = context.seat
    _check_may_apply(session, seat)
    typed_sheet = read_typed_sheet(context, input_text, seat)
    sheet = _validate_seat_sheet(session, seat, typed_sheet, by_gm=False)
    call = preview_change(session, create_enrolment(seat.address, sheet, by_gm=False))
    explanation = Results([replace(event, audience=TABLE) for event in call.events])
    seat.application_portrait = context.file_router.take_picture() or seat.application_portrait
    portrait_blocks = build_portrait_blocks(sheet.name, seat.application_portrait)
    outcome = "Your sheet is in order, and has gone to the GM."
    if seat.role is not SeatRole.APPLICANT:
        outcome += " To change it, reply with new lines."
    previous_text = seat.application or seat.sheet
    if Sheet.parse(previous_text).get(NAME_KEY) == sheet.name:
        outcome = f"{outcome} {describe_removed_items(previous_text, sheet)}".rstrip()
    context.receipt.add_blocks(
        Text(outcome),
        *portrait_blocks,
        session.ruleset.sheet(call.world, sheet.name, Audience(character=sheet.name)),
        explanation,
    )
    if seat.look:
        context.receipt.add_text(f"The other players will see your {format_list(seat.look)} line.")
    panel = session.ruleset.sheet(call.world, sheet.name, GM)
    shown_labels = {row.label for row in panel.rows}
    description_rows = [*(Row(*line) for line in seat.look.items()), *build_secret_rows(str(sheet))]
    rows = [*panel.rows, *(row for row in description_rows if row.label not in shown_labels)]
    blocks = [
        *_describe_application(seat, sheet, input_text),
        *portrait_blocks,
        replace(panel, rows=rows),
        explanation,
    ]
    if typed_sheet.remarks:
        remarks = Writing("\n".join(typed_sheet.remarks), sheet.name)
        blocks.append(remarks)
        context.receipt.add_blocks(Text("The GM also gets this, which is not part of the sheet:"), remarks)
    _send_application(session, seat, str(sheet), blocks)


def _describe_application(seat: Seat, sheet: Sheet, input_text: str) -> list[Block]:
    if not seat.character:
        return [Text(f"This is a sheet for {sheet.name}.")]
    if seat.character != sheet.name:
        return [Text(f"This is a sheet for {sheet.name}. If you approve, {seat.name} leaves play for good.")]
    return [
        Text(f"This is a revised sheet for {sheet.name}."),
        Text("The lines that they sent:"),
        Verbatim(input_text),
    ]


def request_seat(context: CommandContext, input_text: str) -> None:
    seat = context.seat
    _check_may_apply(context.session, seat)
    if NAME_KEY in read_typed_sheet(context, input_text, seat).fields:
        submit_sheet(context, input_text)
    elif seat.is_player or needs_character(context.session, seat):
        send_invitation(context.session, seat)
    else:
        blocks: list[Block] = [Text("They ask to join. If you approve, they get a character form.")]
        if input_text:
            blocks.append(Writing(input_text, seat.address))
        _send_application(context.session, seat, "", blocks)
        context.receipt.add_text("The GM has your request to join.")


def is_applicant_name(context: CommandContext, input_text: str) -> bool:
    seat = _get_applicant(context)
    return bool(
        find_matching_names(input_text, [Sheet.parse(seat.application or "").get("Name"), seat.address])
    )


def accept_application(context: CommandContext) -> None:
    seat = _get_applicant(context)
    if seat.application:
        sheet = Sheet.parse(seat.application)
        check_name_is_unused(sheet.name, list_reserved_names(context.session, seat))
        enrol_character(context, seat, sheet, by_gm=False)
        seat.portrait = seat.application_portrait or seat.portrait
        seat.application_portrait = None
        return
    seat.role = SeatRole.INVITED
    seat.application = None
    send_invitation(context.session, seat)
    context.receipt.add_text(f"{seat.address} has been sent a character form.")


def decline_application(context: CommandContext, reason: str) -> None:
    messages = context.session.messages
    seat = _get_applicant(context)
    reason_blocks = [Writing(reason, "GM")] if reason else []
    if seat.role in (SeatRole.APPLICANT, SeatRole.OBSERVER) and not seat.application:
        messages.send_notice(
            seat, "Your request to join", "The GM has no seat for you this time.", *reason_blocks
        )
        if seat.role is SeatRole.APPLICANT:
            context.session.roster.remove_seat(seat)
            declined_addresses = context.session.state.declined_addresses
            declined_addresses[:] = [*declined_addresses, seat.address][-MAX_DECLINED_ADDRESS_COUNT:]
    else:
        blocks = [
            Text("The GM has sent your sheet back. Reply with the lines that you want to change."),
            *reason_blocks,
            Verbatim(seat.application or ""),
        ]
        reply_context = messages.create_context(MessageKind.INVITATION)
        messages.send_message(seat, MessageKind.NOTICE, blocks, subject="Your sheet", context=reply_context)
        if seat.character:
            seat.look = context.session.state.looks.get(seat.character, {})
            seat.application_portrait = None
        else:
            seat.sheet = seat.application or ""
    seat.application = None
    context.receipt.add_text(f"{seat.name} has been told.")


def _check_may_apply(session: GameSession, seat: Seat) -> None:
    """Raise `Refusal` if `seat` is an uninvited applicant whose request is pending or was declined."""
    if seat.role is not SeatRole.APPLICANT:
        return
    if seat.application is not None:
        raise Refusal("The GM has your request to join. Nothing more is passed on until they answer it.")
    if seat.address in session.state.declined_addresses:
        raise Refusal("The GM has already answered your request to join, so this one is not passed on.")


def _send_application(session: GameSession, seat: Seat, application: str, blocks: list[Block]) -> None:
    seat.application = application
    seat.application_count += 1
    seat.applied_at = session.now
    seat.application_reminder_count = 0
    send_application(session, seat, blocks)


def _get_applicant(context: CommandContext) -> Seat:
    """Return the seat whose application the message answers.

    Raise `Refusal` if the application has been answered, withdrawn or superseded.
    """
    reply_context = context.message.context
    seat = context.session.roster.get_seat(reply_context.partner_seat_id)
    if seat is None or seat.application is None:
        raise Refusal("That application has been answered already, or withdrawn.")
    if seat.application_count != reply_context.revision:
        raise Refusal(f"That is not the newest application from {seat.name}. Reply to the newest.")
    return seat
