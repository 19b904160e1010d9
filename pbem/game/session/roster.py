"""The seats of one game."""

import re

from pbem.game.model import GameState, Seat, SeatRole
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import fold_word
from pbem.rules import GM, TABLE, Audience, Refusal, match_name, split_name
from pbem.rules.names import find_matching_names

MAX_SEAT_COUNT = 200
MAX_ADDRESS_COUNT = 5  # for each seat

_FIRST_WORD = re.compile(r"[^\W\d_]+")


class Roster:
    def __init__(self, state: GameState, seats: dict[int, Seat]) -> None:
        self._state = state
        self.seats = seats  # by id, in order of creation

    @property
    def gms(self) -> list[Seat]:
        return [seat for seat in self.seats.values() if seat.is_gm]

    @property
    def players(self) -> dict[str, Seat]:
        """The players' seats, by character name."""
        return {seat.character: seat for seat in self.seats.values() if seat.is_player}

    def get_seat(self, seat_id: int | None) -> Seat | None:
        return None if seat_id is None else self.seats.get(seat_id)

    def find_seat_by_address(self, address: str) -> Seat | None:
        return next((seat for seat in self.seats.values() if address in seat.addresses), None)

    def create_cast(self, writer: Seat) -> Cast:
        """Return the names that text by `writer` can refer to."""
        gm_names = [name for gm in self.gms for name in (gm.display_name, gm.address.partition("@")[0])]
        player_names = [
            (name, character)
            for character, seat in self.players.items()
            for name in (seat.display_name, seat.address.partition("@")[0])
        ]
        return Cast(writer.name, self.players, gm_names, player_names)

    def match_player(self, input_text: str) -> Seat:
        """Return the player whose character `input_text` names, or raise `Refusal`."""
        return self.players[match_name(self.replace_player_name(input_text), self.players)]

    def split_player(self, input_text: str) -> tuple[Seat, str]:
        """Return the player whose character name begins `input_text`, and the remaining text."""
        name, remainder = split_name(self.replace_player_name(input_text), self.players)
        return self.players[name], remainder

    def replace_player_name(self, input_text: str) -> str:
        """Return `input_text` with a character's name in place of their player's first name at its start."""
        first_word = _FIRST_WORD.match(input_text)
        if first_word is None or find_matching_names(first_word[0], self.players):
            return input_text
        character = self.create_cast(self.gms[0]).player_names.get(fold_word(first_word[0]))
        return character + input_text[first_word.end() :] if character else input_text

    def add_seat(self, address: str, role: SeatRole) -> Seat:
        if len(self.seats) >= MAX_SEAT_COUNT:
            raise Refusal(f"A game has at most {MAX_SEAT_COUNT} seats.")
        self._state.last_seat_id += 1
        seat = Seat(id=self._state.last_seat_id, role=role, addresses=[address])
        self.seats[seat.id] = seat
        return seat

    def assign_seat(self, address: str, role: SeatRole, *allowed_roles: SeatRole) -> Seat:
        """Return the seat of `address` with `role`, creating it if necessary. A player retains their role.

        Raise `Refusal` if it is a member's seat whose present role is not in `allowed_roles`.
        """
        claimant = self.find_seat_by_address(address)
        if claimant and claimant.address != address:  # a secondary address is unverified, so it is revoked
            claimant.addresses.remove(address)
        seat = self.find_seat_by_address(address) or self.add_seat(address, SeatRole.APPLICANT)
        if seat.role not in (SeatRole.APPLICANT, SeatRole.INVITED, *allowed_roles):
            description = seat.character or ("a GM" if seat.is_gm else "an observer")
            raise Refusal(f"{address} is already in this game, as {description}.")
        if not seat.is_player:
            seat.role = role
            seat.application = None
            seat.is_between_characters = False
        return seat

    def remove_seat(self, seat: Seat) -> None:
        del self.seats[seat.id]

    def add_address(self, seat: Seat, address: str) -> str:
        """Allow `seat` to write from `address`. Return a line for the receipt, or raise `Refusal`."""
        if self.find_seat_by_address(address) not in (None, seat):
            raise Refusal(f"{address} belongs to another seat in this game.")
        if address not in seat.addresses:
            if len(seat.addresses) >= MAX_ADDRESS_COUNT:
                raise Refusal(f"A seat has at most {MAX_ADDRESS_COUNT} addresses.")
            seat.addresses.append(address)
        return f"You can now write from {address} too. Game mail still goes to {seat.address}."


def get_audience(seat: Seat) -> Audience:
    """Return the rules' audience that determines what `seat` may see."""
    if seat.is_gm:
        return GM
    return Audience(character=seat.character) if seat.character else TABLE
