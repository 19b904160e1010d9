"""Adapts a ruleset's `Command` to a `CommandSpec` that acts at the time that its `When` specifies."""

from dataclasses import replace
from functools import partial

from pbem.game.commands.context import CommandContext
from pbem.game.commands.spec import CommandSpec
from pbem.game.lifecycle import round_updates
from pbem.game.lifecycle.odds import count_remaining_enemies
from pbem.game.lifecycle.resolution import list_round_posts
from pbem.game.lifecycle.world_changes import commit_change, create_call, preview_change, send_private_events
from pbem.game.model import WorldChange
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.state_machine import IN_PLAY, IN_REVIEW, UNTIL_FINISHED
from pbem.rules import TABLE, Audience, Call, Command, Event, Order, When, Who

_TRAITS_BY_TIMING = {
    When.NOW: Trait.CHANGES_WORLD,
    When.ORDER: Trait.ORDER | Trait.PUBLISHES_TEXT,
    When.RULING: Trait.RULING,
    When.CIRCUMSTANCE: Trait.CHANGES_WORLD,
    When.QUERY: Trait.QUERY,
}


def adapt_command(command: Command) -> CommandSpec:
    phases = IN_PLAY if command.when is When.ORDER else UNTIL_FINISHED
    help_phases = IN_REVIEW if command.when is When.RULING else phases
    traits = Trait.FREE_FORM | Trait.PER_GROUP | Trait.SHOWS_ARGUMENTS | _TRAITS_BY_TIMING[command.when]
    if command.who is Who.GM and command.when is When.NOW:
        traits |= Trait.NEVER_NESTED
    if command.block:
        traits |= Trait.BLOCK
    elif command.who is Who.PLAYER and command.when is When.NOW:
        traits |= Trait.CHARACTER_CHANGE
    return CommandSpec(
        usage=command.usage,
        summary=command.summary,
        who=command.who if command.when is When.QUERY else command.who & (Who.GM | Who.PLAYER),
        handler=partial(_handle_ruleset_command, command),
        phases=phases,
        help_phases=help_phases if command.common else (),
        traits=traits,
        count_block_lines=command.count_block_lines,
    )


def _handle_ruleset_command(command: Command, context: CommandContext, segment: MessageSegment) -> None:
    session = context.session
    round = session.round
    if not (context.seat.is_gm or context.seat.is_player):
        _answer_guest_query(command, context, segment)
        return
    round_updates.check_change_capacity(round)
    change = WorldChange(
        order=Order(segment.name, segment.args, segment.block), character=context.seat.character
    )
    timing = _resolve_timing(command, context, segment.args)
    if context.seat.is_gm and timing is When.NOW and context.broadcast.initial_enemy_count is None:
        context.broadcast.initial_enemy_count = count_remaining_enemies(session)

    if timing is When.ORDER:
        context.requests.orders.append(segment)
    elif timing is When.QUERY:
        _answer_query(context, preview_change(session, change).events)
    elif session.machine.is_in_review and context.seat.is_gm:
        may_be_for_next_round = command.calls_roll or _is_repeated_below_narration(command, context)
        if timing is When.RULING:
            round_updates.queue_before_resolution(round, change)
        else:
            round_updates.queue_after_resolution(round, change)
        if timing is When.RULING and may_be_for_next_round:  # a GM never publishes a roll unseen
            context.requests.approval_actions += [
                partial(round_updates.move_after_resolution, round, change),
                partial(
                    context.receipt.add_text, f'Beside an approval, "{change.order}" is for the next round.'
                ),
            ]
        context.requests.draft_changes.append((change, segment))
        context.is_draft_stale = True
    elif timing is When.RULING:
        preview_change(session, change, list_round_posts(session))
        round_updates.queue_before_resolution(round, change)
        context.receipt.add_text(f'"{change.order}" will be applied when round {round.number} is resolved.')
    else:
        commit_or_defer_change(context, change)


def _is_repeated_below_narration(command: Command, context: CommandContext) -> bool:
    """Return whether `command` follows narration, and the draft that the GM saw already has its roll."""
    if not (command.has_roll and context.prose.public_texts):
        return False
    new_changes = [change for change, _ in context.requests.draft_changes]
    return command.has_roll(context.session.world.current) or any(
        change.order.name == command.name and change not in new_changes
        for change in context.session.round.pre_resolution_changes
    )


def commit_or_defer_change(context: CommandContext, change: WorldChange) -> None:
    """Apply `change` now or, during review, validate it and queue it for after publication."""
    session = context.session
    round = session.round
    if session.machine.is_in_review:
        preview_change(session, change)
        round_updates.queue_after_publication(round, change)
        context.receipt.add_text(
            f'"{change.order}" will be done as soon as the GM has published round {round.number}.'
        )
    else:
        context.publish_events(commit_change(session, change))


def _resolve_timing(command: Command, context: CommandContext, args: str) -> When:
    """Return `command.when`, with `CIRCUMSTANCE` resolved to `RULING` or `NOW`."""
    if command.when is not When.CIRCUMSTANCE:
        return command.when
    if context.session.machine.is_in_review:
        is_deferred = command.is_deferred and command.is_deferred(context.session.world.current, args)
        return When.NOW if context.requests.scene or is_deferred else When.RULING
    # A reopened round replays its earlier rulings, so a command that overrides one must be a ruling too.
    earlier_rulings = context.session.round.pre_resolution_changes
    return When.RULING if any(ruling.order.name == command.name for ruling in earlier_rulings) else When.NOW


def _answer_query(context: CommandContext, events: list[Event]) -> None:
    """Send a player's private `events` as a notice, so that a reply is private too."""
    seat = context.seat
    own_audience = Audience(character=seat.character) if seat.character else None
    send_private_events(context.session, events, seat)
    context.publish_events([event for event in events if event.audience != own_audience])


def _answer_guest_query(command: Command, context: CommandContext, segment: MessageSegment) -> None:
    """Run `command` for a sender without a character, whom its handler cannot distinguish from a GM.

    Unless `command.reference` is set, the handler receives an empty world with only the house rules.
    """
    call = create_call(context.session)
    if not command.reference:
        options = call.world.options
        call = Call(world=context.session.ruleset.world_type(), dice=call.dice)
        call.world.options = options
    call.args = segment.args
    call.block = segment.block
    if command.run:
        command.run(call)
    context.receipt.add_events([replace(event, audience=TABLE) for event in call.events])
