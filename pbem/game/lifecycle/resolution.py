"""Resolving a closed round into a draft.

A draft is a pure function of the world, the posts, the rulings and the seeds. Resolution does not modify
published state.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from pbem.game.lifecycle.decisions import update_decisions
from pbem.game.lifecycle.groups.regrouping import get_membership, partition_worlds
from pbem.game.lifecycle.inline_rolls import resolve_inline_rolls
from pbem.game.lifecycle.post_validation import parse_post_entry, validate_post_entry
from pbem.game.lifecycle.prose_readings import (
    build_round_post,
    iterate_reading_events,
    read_standing_order,
    remove_overruled_guesses,
)
from pbem.game.lifecycle.round_updates import create_vacant_post
from pbem.game.lifecycle.world_changes import apply_change, commit_roster_changes, create_call
from pbem.game.model import MAIN_GROUP, CharacterReference, Draft, MainRound, Round, Seat, WorldChange
from pbem.game.parsing.standing_orders import select_standing_order
from pbem.game.session.session import GameSession
from pbem.rules import GM, Call, Event, Post, Refusal, Tone, Turn


class ChangeRejectedError(Exception):
    """Raised when the ruleset refuses `change` during a resolution."""

    def __init__(self, change: WorldChange, refusal: Refusal) -> None:
        self.change = change
        self.refusal = refusal


def create_default_post(session: GameSession, seat: Seat, closed_at: datetime) -> Post:
    """Return the post that is used for `seat` if it has no entry."""
    name = seat.character
    if name in session.round.newcomers or not session.is_awaited(seat, closed_at):
        return Post(name, passed=True, absent=True)
    if name in session.round.active_characters and not session.is_in_fight:
        return Post(name, passed=True, absent=True)
    if not seat.standing_orders:
        return Post(name, auto=True)
    try:
        text = select_standing_order(seat.standing_orders, session.world.get_numeric_stats(name))
        entry = parse_post_entry(session.ruleset, text)
        validate_post_entry(session, name, entry)
    except Refusal:  # the orders are illegal now, so the ruleset's auto-control applies
        return Post(name, auto=True)
    return read_standing_order(session, replace(entry.as_post(name), auto=True))


def list_round_posts(session: GameSession) -> list[Post]:
    """Return the current round's posts in the order in which they act, with vetoes applied."""
    round = session.round
    players = session.roster.players
    posts = [build_round_post(session, name, entry) for name, entry in round.entries.items()]
    posts += [post for post in round.default_posts if post.character not in round.entries]
    vacant_posts = [
        create_vacant_post(session, name)
        for name in session.state.vacant_sheets
        if session.main_round.find_group(name).group == round.group
    ]
    return [*(_apply_vetoes(round, post) for post in posts if post.character in players), *vacant_posts]


def _apply_vetoes(round: Round, post: Post) -> Post:
    actions = {veto.action for veto in round.vetoes if veto.character == post.character}
    return replace(post, vetoed=None in actions, vetoed_actions=frozenset(filter(None, actions)))


def rebuild_draft(session: GameSession, new_changes: Sequence[WorldChange] = ()) -> None:
    """Create the draft's next revision.

    Raise `ChangeRejectedError` if one of `new_changes` is refused. An older change that is refused is
    dropped, and the draft reports it.
    """
    main_round = session.main_round
    drop_notices: list[Event] = []
    while True:
        try:
            drafts = _resolve_groups(session)
            break
        except ChangeRejectedError as error:
            if any(error.change is change for change in new_changes):
                raise
            drop_notices.append(_drop_change(main_round, error))
    drafts[MAIN_GROUP].events[:0] = drop_notices
    for name, round in main_round.groups.items():
        round.draft = drafts[name]
        commit_roster_changes(round)
    main_round.revision += 1
    main_round.last_gm_activity_at = session.now
    main_round.reminded_at = None
    main_round.is_auto_approval_blocked = False


def refresh_draft(session: GameSession) -> bool:
    """Update the posts in the current group's draft, unless any result would change.

    Return whether the draft was updated.
    """
    draft = session.draft
    try:
        new_draft = _resolve_groups(session)[session.round.group]
    except ChangeRejectedError:
        return False
    if new_draft.model_copy(update={"posts": draft.posts, "created_at": draft.created_at}) != draft:
        return False
    draft.posts = new_draft.posts
    return True


def _drop_change(main_round: MainRound, error: ChangeRejectedError) -> Event:
    for round in main_round.groups.values():
        round.pre_resolution_changes = [
            change for change in round.pre_resolution_changes if change is not error.change
        ]
        if round.regroup_index and any(
            change is error.change for change in round.post_resolution_changes[: round.regroup_index]
        ):
            round.regroup_index -= 1
        round.post_resolution_changes = [
            change for change in round.post_resolution_changes if change is not error.change
        ]
    text = f'"{error.change.order}" no longer fits and was dropped. {error.refusal.message}'
    return Event(GM, text, tone=Tone.DECISION)


def _resolve_groups(session: GameSession) -> dict[str, Draft]:
    """Resolve each group's posts, form the next round's groups, and prepare each group's next scene."""
    main_round = session.main_round
    turns = session.map_groups(lambda: _resolve_posts(session))
    references = main_round.references
    if main_round.regroup_index is not None:
        references = _regroup_worlds(session, turns)
    drafts = session.map_groups(lambda: _create_draft(session, turns[session.round.group]))
    drafts[MAIN_GROUP].references = references
    return drafts


def _resolve_posts(session: GameSession) -> Turn[Any]:
    round = session.round
    posts = list_round_posts(session)
    pre_call = create_call(session, posts)
    _apply_changes(session, round.pre_resolution_changes, pre_call)
    turn = Turn(world=pre_call.world, dice=pre_call.dice, scene=pre_call.scene, events=pre_call.events)
    turn.posts = [resolve_inline_rolls(session, post, turn) for post in posts]
    turn.events += [event for post in posts for event in iterate_reading_events(session, post, turn.world)]
    if posts or not session.main_round.other_groups:
        session.ruleset.resolve(turn)
    turn.events = remove_overruled_guesses(turn.events)
    call = Call(world=turn.world, dice=turn.dice, events=turn.events)
    _apply_changes(session, round.post_resolution_changes[: round.regroup_index or 0], call)
    return turn


def _regroup_worlds(session: GameSession, turns: Mapping[str, Turn[Any]]) -> list[CharacterReference]:
    membership = get_membership(session.main_round, in_next_round=True)
    documents = {name: turn.world.model_dump_json() for name, turn in turns.items()}
    partition, abandoned_groups = partition_worlds(session, documents, membership)
    for name in [MAIN_GROUP, *membership]:
        turns[name].world = session.ruleset.load(partition.get_document(name))
    for name in abandoned_groups:
        turns[name].tell_gm(
            f"The enemies of {name} leave play, since it joins another fight.", tone=Tone.DECISION
        )
    return partition.references


def _create_draft(session: GameSession, turn: Turn[Any]) -> Draft:
    round = session.round
    post_call = Call(world=turn.world, dice=turn.dice, scene=round.narration_text)
    _apply_changes(session, round.post_resolution_changes[round.regroup_index or 0 :], post_call)
    if round.narration:
        session.ruleset.set_scene(post_call)
    return Draft(
        created_at=session.now,
        posts=[replace(post, orders=post.orders[len(post.inferred) :], inferred=()) for post in turn.posts],
        events=update_decisions(session.ruleset, turn.world, turn.events, round.post_resolution_changes),
        next_events=post_call.events,
        results={
            post.character: {"auto": post.auto, **turn.results.get(post.character, {})} for post in turn.posts
        },
        rolls=turn.dice.rolled,
        world=turn.world.model_dump_json(),
    )


def _apply_changes(session: GameSession, changes: Sequence[WorldChange], call: Call[Any]) -> None:
    for change in changes:
        try:
            apply_change(session, change, call)
        except Refusal as refusal:
            raise ChangeRejectedError(change, refusal) from None
