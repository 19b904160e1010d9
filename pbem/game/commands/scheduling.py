"""The GM's commands for the deadline, pausing and settings."""

from datetime import datetime, timedelta
from functools import partial

from pbem.game.commands.asides import send_remark_to_gm
from pbem.game.commands.context import CommandContext
from pbem.game.commands.registry import register_command
from pbem.game.lifecycle import transitions
from pbem.game.lifecycle.creation import change_setting
from pbem.game.lifecycle.recovery import predates_restore
from pbem.game.messages.blocks import Glossary
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.settings import format_setting_value, is_house_rule, list_setting_keys
from pbem.game.scheduling.calendar_spans import CalendarSpan, parse_calendar_span, split_reason
from pbem.game.scheduling.dates import parse_deadline
from pbem.game.session.session import GameSession
from pbem.game.state_machine import (
    IN_PLAY,
    IN_SETUP,
    WHILE_COLLECTING,
    Trigger,
)
from pbem.rules import Refusal, Who, split_name
from pbem.rules.spans import format_duration

MAX_DEADLINE_DISTANCE = timedelta(days=3650)
_QUOTATION_MARKS = "\"“”'"


@register_command(
    "/close",
    Who.GM,
    phases=IN_PLAY,
    help_phases=WHILE_COLLECTING,
    traits=Trait.NEEDS_RESUME | Trait.TARGETS_ROUND | Trait.DESTRUCTIVE | Trait.ADMINISTRATIVE,
)
def handle_close(context: CommandContext, segment: MessageSegment) -> None:
    """Close the round now, and auto-control whoever is missing."""
    if not context.session.machine.can_fire(Trigger.CLOSE):
        state = "" if context.requests.approval else " Its draft is waiting for your answer."
        context.receipt.add_text(f"Round {context.session.round.number} has closed already.{state}")
        return
    if not context.session.round.is_commitment_sent:
        raise Refusal("The players have not had the fingerprint of the new dice yet.", form="/resume")
    transitions.close_round(context.session, context.message.arrived_at)
    context.is_draft_stale = True


@register_command(
    "/extend 1d",
    Who.GM,
    phases=IN_PLAY,
    help_phases=WHILE_COLLECTING,
    traits=Trait.TARGETS_ROUND | Trait.ADMINISTRATIVE,
    value_prefix="",
)
def handle_extend(context: CommandContext, segment: MessageSegment) -> None:
    """Move the deadline, by a span or as in "/extend until Sunday". A closed round opens again."""
    if not segment.args:
        raise Refusal("Say for how long.")
    session = context.session
    if deadline := parse_deadline(segment.args, session.now, session.get_time_zone(context.seat)):
        if session.machine.is_collecting and deadline <= session.main_round.deadline:
            local_time = session.format_time(session.main_round.deadline, context.seat)
            raise Refusal(f"The deadline is later than that: {local_time}.")
        span = CalendarSpan(deadline - session.now)
        move_deadline = partial(_set_deadline, session, deadline)
    else:
        span = _parse_extension(context, segment.args)
        announcement = f"The GM has extended the deadline by {format_duration(span.duration)}."
        move_deadline = partial(transitions.move_deadline, session, span, announcement)
    if context.requests.approval:
        context.requests.deferred_actions.append(move_deadline)
    elif session.machine.can_fire(Trigger.REOPEN):
        transitions.reopen_round(session, "", span)
    else:
        move_deadline()


def _parse_extension(context: CommandContext, args: str) -> CalendarSpan:
    session = context.session
    span_text, reason = split_reason(args)
    span = parse_calendar_span(span_text.lower().removeprefix("by "))
    if not span.duration or session.main_round.deadline + span.duration > session.now + MAX_DEADLINE_DISTANCE:
        limit_text = format_duration(MAX_DEADLINE_DISTANCE)
        raise Refusal(f"Give a span that moves the deadline, to at most {limit_text} from now.")
    send_remark_to_gm(context, reason)
    return span


def _set_deadline(session: GameSession, deadline: datetime) -> None:
    span = CalendarSpan(deadline - session.main_round.deadline)
    transitions.move_deadline(session, span, "The GM has moved the deadline.")


@register_command(
    "/pause [REASON]",
    Who.GM,
    help_phases=WHILE_COLLECTING,
    traits=Trait.PUBLISHES_TEXT | Trait.ADMINISTRATIVE,
)
def handle_pause(context: CommandContext, segment: MessageSegment) -> None:
    """Stop the clock."""
    if predates_restore(context.session, context.message.arrived_at):
        context.receipt.add_text('Your "/pause" is older than the restore, so it changed nothing.')
        return
    if context.session.machine.is_paused:
        context.receipt.add_text('The game is paused already. "/resume" starts the clock again.')
        return
    context.requests.announces_prose = True
    context.requests.deferred_actions.append(
        partial(transitions.pause_game, context.session, segment.get_text())
    )


@register_command("/resume", Who.GM, traits=Trait.ADMINISTRATIVE)
def handle_resume(context: CommandContext, segment: MessageSegment) -> None:
    """Start the clock again, with the time that was left."""
    if predates_restore(context.session, context.message.arrived_at):
        context.receipt.add_text('Your "/resume" is older than the restore, so it changed nothing.')
        return
    if not context.session.machine.is_paused:
        context.receipt.add_text("The game is not paused, so the clock is running already.")
        return
    context.requests.announces_prose = True
    transitions.resume_game(context.session)


@register_command(
    "/set KEY VALUE", Who.GM, help_phases=IN_SETUP, traits=Trait.ADMINISTRATIVE | Trait.SHOWS_ARGUMENTS
)
def handle_set(context: CommandContext, segment: MessageSegment) -> None:
    """Change a setting or a house rule. Alone, it lists them."""
    session = context.session
    if not segment.args:
        context.receipt.add_blocks(_build_settings_glossary(session))
        return
    keys = list_setting_keys(session.world.current.options)
    key, input_value = split_name(segment.args.replace("=", " ", 1), keys, "setting")
    if not input_value:
        raise Refusal(f"Give the new value for {key}.", form=f"/set {key} VALUE")
    value = change_setting(session, key, _remove_enclosing_quotes(input_value.removeprefix("to ")))
    text = f"{key} is now {format_setting_value(value)}."
    if key == "pace" and session.machine.is_in_play:
        text += " It counts from the next round."
    context.receipt.add_text(text)
    if is_house_rule(session.world.current.options, key):
        context.is_draft_stale = True


def _remove_enclosing_quotes(text: str) -> str:
    """Strip the quotation marks around `text` if it starts with one; `The "Mary Rose"` is unchanged."""
    return text.strip(_QUOTATION_MARKS) if text.startswith(tuple(_QUOTATION_MARKS)) else text


def _build_settings_glossary(session: GameSession) -> Glossary:
    return Glossary(
        [
            (f"{key}: {format_setting_value(getattr(model, key))}", field.description or "")
            for model in (session.state.settings, session.world.current.options)
            for key, field in type(model).model_fields.items()
        ]
    )
