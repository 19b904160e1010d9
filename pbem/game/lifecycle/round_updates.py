"""The changes that members' messages make to the current round, other than posts and transitions."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from pbem.game.lifecycle.timeline import append_passages, remove_post_passages
from pbem.game.messages.recipients import MailAudience
from pbem.game.model import MainRound, ManualRoll, Passage, Round, Seat, Veto, WorldChange
from pbem.game.session.session import GameSession
from pbem.rules import Post, Refusal, Roll

WAIT_DURATION = timedelta(hours=12)
MAX_MANUAL_ROLL_COUNT = 200  # in one round
MAX_QUEUED_CHANGE_COUNT = 500  # in one round; each draft and `/undo` replays every change


# Timing


def restart_settle_period(session: GameSession) -> None:
    """Restart the settle period that precedes an early close, if anyone has posted."""
    if session.main_round.last_post_at:
        session.main_round.last_post_at = session.now


def delay_early_close(round: MainRound, seat: Seat, requested_at: datetime) -> datetime:
    """Apply a `/wait` from `seat`, and return the earliest time at which `round` can close.

    Raise `Refusal` if `seat` has already used `/wait` in `round`.
    """
    if seat.id in round.wait_seat_ids:
        raise Refusal("You have already used /wait in this round.")
    round.wait_seat_ids.append(seat.id)
    round.wait_until = requested_at + WAIT_DURATION
    return min(round.wait_until, round.deadline)


def cancel_reminders(session: GameSession, audience: MailAudience | Seat) -> None:
    """Drop this round's reminders to `audience` that are still in the outbox."""
    round = session.main_round
    if round.reminded_at and round.reminded_at > round.opened_at:
        addresses = session.pending_writes.cancelled_reminders.setdefault(round.number, [])
        addresses += [seat.address for seat in session.messages.resolve_recipients(audience)]


def record_gm_activity(session: GameSession) -> None:
    """Restart the timers for GM reminders and automatic approval."""
    session.main_round.last_gm_activity_at = session.now


def block_auto_approval(round: MainRound) -> None:
    round.is_auto_approval_blocked = True


# Held messages


def mark_message_held(round: MainRound, seat: Seat) -> None:
    """Record that `seat` has a held message, which blocks automatic approval of the draft."""
    if seat.is_gm:
        block_auto_approval(round)
    if seat.id not in round.held_seat_ids:
        round.held_seat_ids.append(seat.id)


def mark_message_released(session: GameSession, seat: Seat, unblocks_auto_approval: bool) -> None:
    round = session.main_round
    if seat.id in round.held_seat_ids:
        round.held_seat_ids.remove(seat.id)
    if seat.is_gm and unblocks_auto_approval:
        round.is_auto_approval_blocked = False
        record_gm_activity(session)


# Characters


def add_newcomer(session: GameSession, character: str) -> None:
    if session.machine.is_collecting:
        session.main_round.find_group(character).newcomers.append(character)


def create_vacant_post(session: GameSession, character: str) -> Post:
    """Return the post of a `character` with no player. It is not a pass, because a pass can avoid a fight."""
    if session.ruleset.awaited(session.world.current, character):
        return Post(character, auto=True)
    return Post(character, passed=True, absent=True)


def keep_vacant_post(session: GameSession, character: str) -> None:
    """During review, store a default post for a vacant `character` that gains a player.

    Later revisions of the draft then still include the character.
    """
    if session.machine.is_in_review:
        session.round.default_posts.append(create_vacant_post(session, character))


def remove_character_data(session: GameSession, character: str) -> None:
    """Delete the posts, protests and vetoes of `character`.

    A later character with the same name must not inherit them.
    """
    for main_round in [session.main_round, *session.state.undone_rounds]:
        round = main_round.find_group(character)
        round.entries.pop(character, None)
        remove_post_passages(round, character)
        round.protests.pop(character, None)
        round.default_posts = [post for post in round.default_posts if post.character != character]
        remove_vetoes(round, character)


# Rulings


def add_protest(round: Round, character: str, protester: Seat) -> int:
    """Add a protest by `protester`, and return the number of protests against the post of `character`."""
    seat_ids = round.protests.setdefault(character, [])
    if protester.id not in seat_ids:
        seat_ids.append(protester.id)
    return len(seat_ids)


def add_veto(round: Round, veto: Veto) -> None:
    """Add `veto`, replacing any veto of the same character and action."""
    target = (veto.character, veto.action)
    round.vetoes = [other for other in round.vetoes if (other.character, other.action) != target]
    round.vetoes.append(veto)


def remove_vetoes(round: Round, character: str) -> bool:
    """Remove the vetoes of `character` from `round`, and return whether there were any."""
    previous_count = len(round.vetoes)
    round.vetoes = [veto for veto in round.vetoes if veto.character != character]
    return len(round.vetoes) < previous_count


def check_change_capacity(round: Round) -> None:
    queues = (round.pre_resolution_changes, round.post_resolution_changes, round.post_publication_changes)
    if sum(map(len, queues)) >= MAX_QUEUED_CHANGE_COUNT:
        raise Refusal(f"At most {MAX_QUEUED_CHANGE_COUNT} commands can wait for one round's results.")


def queue_before_resolution(round: Round, change: WorldChange) -> None:
    round.pre_resolution_changes.append(change)


def queue_after_resolution(round: Round, change: WorldChange) -> None:
    round.post_resolution_changes.append(change)


def move_after_resolution(round: Round, change: WorldChange) -> None:
    round.pre_resolution_changes = [other for other in round.pre_resolution_changes if other is not change]
    queue_after_resolution(round, change)


def queue_after_publication(round: Round, change: WorldChange) -> None:
    round.post_publication_changes.append(change)


# Narration


def queue_narration(round: Round, title: str, passages: Sequence[Passage]) -> None:
    """Append `passages` to the next round's scene, which is published with this round's results."""
    round.narration += passages
    round.next_title = title or round.next_title


def add_narration(session: GameSession, title: str, passages: Sequence[Passage], is_new_thread: bool) -> None:
    """Append `passages` to the opening scene or, once the round is open, to its timeline.

    In an open round, `title` is a passage, unless `is_new_thread` says that the round's mail is sent again.
    """
    round = session.round
    if session.machine.is_in_setup:
        round.scene += passages
        round.title = title
    elif title and passages and is_new_thread:
        round.title = title
        append_passages(round, passages)
    else:
        append_passages(round, [Passage(text=title), *passages] if title else passages)


def withdraw_next_scene(round: Round, changes: Sequence[WorldChange]) -> None:
    """Discard the narration that is queued for the next round, and each of `changes`."""
    round.narration = []
    round.next_title = ""
    withdrawn_ids = set(map(id, changes))
    round.post_resolution_changes = [
        change for change in round.post_resolution_changes if id(change) not in withdrawn_ids
    ]
    round.post_publication_changes = [
        change for change in round.post_publication_changes if id(change) not in withdrawn_ids
    ]
    if round.regroup_index is not None:
        round.regroup_index = min(round.regroup_index, len(round.post_resolution_changes))


# Dice


def reroll_dice(round: MainRound) -> None:
    """Switch `round` to a new dice namespace.

    The seeds are unchanged, because players have their commitment.
    """
    round.reroll_count += 1


def allocate_roll_number(session: GameSession) -> int:
    """Return the serial number of the next `/roll`, or raise `Refusal` at the round's limit."""
    if len(session.round.manual_rolls) >= MAX_MANUAL_ROLL_COUNT:
        raise Refusal(f"A round has at most {MAX_MANUAL_ROLL_COUNT} rolls.")
    session.state.roll_count += 1
    return session.state.roll_count


def record_manual_rolls(round: Round, manual_rolls: Sequence[ManualRoll], rolls: Sequence[Roll]) -> None:
    round.rolls += rolls
    round.manual_rolls += manual_rolls
