"""Changes to the world outside a resolution, and the distribution of their events."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from pbem.game.messages.blocks import Block, Results
from pbem.game.messages.recipients import ALL_GMS, ALL_MEMBERS, MailAudience
from pbem.game.model import MAIN_GROUP, MessageKind, Round, Seat, WorldChange, WorldChangeType
from pbem.game.parsing.settings import set_option
from pbem.game.session.session import GameSession
from pbem.rules import (
    GM,
    TABLE,
    Call,
    Command,
    Event,
    Post,
    Refusal,
    Ruleset,
    Sheet,
    Who,
    command,
)
from pbem.rules.toolkit.adjustments import run_adjustment


@cache
def list_world_commands(ruleset: Ruleset[Any]) -> list[Command]:
    """Return the commands of `ruleset`, followed by commands for its `adjust` and `end_battle` methods."""

    @command("/adjust NAME FIELD VALUE", Who.GM, common=True)
    def handle_adjust(call: Call[Any]) -> None:
        """Set a figure to 3 or full, or move it by +1 or -2d6. NAME can be all, or Goblin 1-3."""
        run_adjustment(ruleset, call)

    @command("/endbattle", Who.GM, common=True)
    def handle_end_battle(call: Call[Any]) -> None:
        """End the fight without a winner."""
        ruleset.end_battle(call)

    return [*ruleset.commands, handle_adjust, handle_end_battle]


def apply_change(session: GameSession, change: WorldChange, call: Call[Any]) -> None:
    """Apply `change` to `call.world`, which must be discarded if this raises `Refusal`."""
    order = change.order
    ruleset = session.ruleset
    call.args = order.args
    call.block = order.block
    call.character = change.character
    match change.change_type:
        case WorldChangeType.ENROL:
            dice = session.dice.create_creation_dice(order.args)
            for line in ruleset.enrol(call.world, Sheet.parse(order.block), dice, by_gm=not change.character):
                call.reply(line)
        case WorldChangeType.REMOVE:
            if order.args in ruleset.characters(call.world):
                ruleset.remove(call.world, order.args)
        case WorldChangeType.SET:
            set_option(call.world.options, order.args, change.value)
        case WorldChangeType.COMMAND:
            _run_world_command(ruleset, order.name, call)


def _run_world_command(ruleset: Ruleset[Any], name: str, call: Call[Any]) -> None:
    who = Who.PLAYER if call.character else Who.GM
    for candidate in list_world_commands(ruleset):
        if candidate.name == name and who in candidate.who and candidate.run:
            candidate.run(call)
            return
    raise Refusal(f"The rules no longer have /{name}.")


def create_call(session: GameSession, posts: Sequence[Post] = ()) -> Call[Any]:
    """Return a `Call` whose world is a copy of the published world."""
    scene = "\n\n".join(session.round.scene_texts)
    dice = session.dice.create_round_dice()
    return Call(world=session.world.create_copy(), dice=dice, scene=scene, posts=posts)


def commit_call(session: GameSession, call: Call[Any]) -> None:
    """Make `call.world` the published world, and record the dice that the call rolled."""
    session.world.set_document(call.world.model_dump_json())
    session.round.rolls += call.dice.rolled


def preview_change(session: GameSession, change: WorldChange, posts: Sequence[Post] = ()) -> Call[Any]:
    """Apply `change` to a copy of the published world, and return the call with that copy and its events."""
    with session.scope.enter_group(_list_changed_groups(session, change)[0]):
        call = create_call(session, posts)
        apply_change(session, change, call)
    return call


def commit_change(session: GameSession, change: WorldChange) -> list[Event]:
    """Apply `change` to the published world. During review it is also queued for the draft's world."""
    events = []
    for name in _list_changed_groups(session, change):
        with session.scope.enter_group(name):
            call = create_call(session)
            apply_change(session, change, call)
            commit_call(session, call)
            round = session.round
            (
                round.post_publication_changes if session.machine.is_in_review else round.applied_changes
            ).append(change)
            events += call.events
    if change.change_type is WorldChangeType.REMOVE:
        _remove_member(session, change.order.args)
    return events


def _list_changed_groups(session: GameSession, change: WorldChange) -> list[str]:
    """Return the groups that `change` applies to: its character's, every group, or the current group."""
    main_round = session.main_round
    if not main_round.other_groups:
        return [MAIN_GROUP]
    match change.change_type:
        case WorldChangeType.SET:
            return list(main_round.groups)
        case WorldChangeType.ENROL:
            character = Sheet.parse(change.order.block).name
        case WorldChangeType.REMOVE:
            character = change.order.args
        case WorldChangeType.COMMAND:
            character = change.character
    return [main_round.find_group(character).group if character else session.round.group]


def _remove_member(session: GameSession, character: str) -> None:
    """Remove `character` from its group, so that a new character with that name joins the main group."""
    for round in session.main_round.other_groups.values():
        round.members = [name for name in round.members if name != character]
        if round.next_members:
            round.next_members = [name for name in round.next_members if name != character]


def commit_roster_changes(round: Round) -> None:
    """Move the queued changes to seats and house rules to `applied_changes`, as later drafts include them."""
    queued_changes = round.post_publication_changes
    round.post_publication_changes = []
    for change in queued_changes:
        if change.change_type is WorldChangeType.COMMAND:
            round.post_publication_changes.append(change)
        else:
            round.applied_changes.append(change)


def apply_pending_changes(session: GameSession, changes: Iterable[WorldChange]) -> None:
    """Commit `changes`, which were queued during review. Notify the requester of each refused change."""
    players = session.roster.players
    events_by_group: dict[str, list[Event]] = {}
    for change in changes:
        is_command = change.change_type is WorldChangeType.COMMAND
        if is_command and change.character and change.character not in players:
            continue  # the requesting player has since left
        try:
            events = commit_change(session, change)
        except Refusal as refusal:
            text = f'"{change.order}" could not be done. {refusal.message}'
            session.messages.send_notice(players.get(change.character, ALL_GMS), "Not done", text)
        else:
            if is_command:
                events_by_group.setdefault(_list_changed_groups(session, change)[0], []).extend(events)
    for name, events in events_by_group.items():
        with session.scope.enter_group(name):
            distribute_events(session, events)


def distribute_events(
    session: GameSession, events: Sequence[Event], sender: Seat | None = None, story: Sequence[Block] = ()
) -> None:
    """Send `story` and `events` to their audiences, except to `sender`, whose receipt includes them."""
    messages = session.messages
    excluded_seats = [sender] if sender else []
    other_members = ALL_MEMBERS.without_seats(*excluded_seats)
    public_events = [event for event in events if event.audience == TABLE]
    if session.machine.is_in_setup:
        session.round.opening_events += public_events
    elif story or public_events:
        blocks = [*story, Results(public_events)] if public_events else story
        context = messages.create_context(MessageKind.ROUND)
        messages.send_message(other_members, MessageKind.POST, blocks, context=context, writer=sender)
    send_private_events(session, events, other_members)
    if gm_events := [event for event in events if event.audience == GM]:
        messages.send_notice(ALL_GMS.without_seats(*excluded_seats), "For the GM", Results(gm_events))


def send_private_events(session: GameSession, events: Sequence[Event], audience: MailAudience | Seat) -> None:
    """Send each player in `audience` one notice with the `events` that are for their character."""
    for seat in session.messages.resolve_recipients(audience):
        own_events = [event for event in events if event.audience.character == seat.character]
        if seat.character and own_events:
            session.messages.send_message(
                seat,
                MessageKind.NOTICE,
                [Results(own_events)],
                subject=f"For {seat.character} only",
                # As for a status, a reply is whispered to the GM, and its receipt offers to post it.
                context=session.messages.create_context(MessageKind.STATUS),
            )
