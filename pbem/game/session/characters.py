"""Ruleset-independent queries about a character."""

from pbem.game.model import Seat, SeatRole
from pbem.game.parsing.sheets.vocabulary import WORDS
from pbem.game.session.session import GameSession
from pbem.rules import fold


def is_dead(session: GameSession, name: str) -> bool:
    with session.enter_group_of(name):
        return session.ruleset.is_dead(session.world.current, name)


def is_replaceable(session: GameSession, name: str) -> bool:
    """Return whether the player of `name` may offer a new character: it is dead, or has no health left."""
    with session.enter_group_of(name):
        stats = session.ruleset.characters(session.world.current).get(name, {})
    life_values = [value for key, value in stats.items() if fold(key) in WORDS.life_keys]
    return is_dead(session, name) or any(isinstance(value, int) and value <= 0 for value in life_values)


def needs_character(session: GameSession, seat: Seat) -> bool:
    """Return whether `seat` is invited, or is a player whose character has been retired or has died."""
    if seat.is_player:
        return is_dead(session, seat.character)
    return seat.role is SeatRole.INVITED or seat.is_between_characters
