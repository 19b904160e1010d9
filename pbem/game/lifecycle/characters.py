"""Removing a character from play, or from its player's seat."""

from pbem.game.lifecycle import round_updates
from pbem.game.lifecycle.timeline import detach_post
from pbem.game.lifecycle.world_changes import commit_change
from pbem.game.model import Seat, SeatRole, WorldChange, WorldChangeType
from pbem.game.session.session import GameSession
from pbem.rules import Order


def retire_character(session: GameSession, name: str) -> None:
    """Remove the character `name` from play.

    Its player, if any, observes until they have a new character. A draft under review is not rebuilt, so that
    the published round matches the approved draft.
    """
    commit_change(session, WorldChange(change_type=WorldChangeType.REMOVE, order=Order("retire", name)))
    detach_post(session.main_round.find_group(name), name)
    round_updates.remove_character_data(session, name)
    session.state.vacant_sheets.pop(name, None)
    session.state.vacant_portraits.pop(name, None)
    session.state.looks.pop(name, None)
    if seat := session.roster.players.get(name):
        _release_seat(seat)


def _release_seat(seat: Seat) -> None:
    seat.role = SeatRole.OBSERVER
    seat.is_between_characters = True
    seat.character = ""
    seat.sheet = ""
    seat.look = {}
    seat.portrait = None
    seat.application = None
    seat.standing_orders = ""
    seat.late_post = None
    seat.missed_round_count = 0
