"""Loading and saving of one game. Past rounds are loaded only on demand."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, type_coerce, update

from pbem.game.model import GameState, MainRound, Seat, Seeds, TextRecord
from pbem.game.session.dice import ScriptedRollsProvider
from pbem.game.session.session import GameSession
from pbem.store.compression import CompressedBytes
from pbem.store.prepared import PreparedStatement
from pbem.store.schema import addresses, games, posts, rounds, seats

Row = dict[str, Any]

_DOCUMENT_BATCH_SIZE = 50
_SELECT_GAME = PreparedStatement(
    select(games.c.game, games.c.world).where(games.c.tag == bindparam("game_tag"))
)
_SELECT_SEATS = PreparedStatement(
    select(seats.c.id, seats.c.seat).where(seats.c.game == bindparam("game_tag")).order_by(seats.c.id)
)
_ROUND_COLUMNS = [type_coerce(rounds.c.round, CompressedBytes), rounds.c.world]  # pydantic parses UTF-8 bytes
_SELECT_ROUND = PreparedStatement(
    select(*_ROUND_COLUMNS).where(
        rounds.c.game == bindparam("game_tag"), rounds.c.number == bindparam("round_number")
    )
)
_SELECT_TAGS = select(games.c.tag).where(games.c.tag.in_(bindparam("tags", expanding=True)))
_UPDATE_GAME = PreparedStatement(update(games).where(games.c.tag == bindparam("game_tag")))
_UPDATE_SEAT = PreparedStatement(
    update(seats).where(seats.c.game == bindparam("game_tag"), seats.c.id == bindparam("seat_id"))
)
_INSERT_TEXT_RECORDS = PreparedStatement(insert(posts))


class RoundRepository:
    """The `RoundHistory` of one game. Changes are buffered until the game is saved."""

    def __init__(self, connection: Connection, tag: str) -> None:
        self._connection = connection
        self._tag = tag
        self._changes: dict[int, tuple[MainRound, str] | None] = {}  # None deletes the round

    def get_round(self, number: int) -> tuple[MainRound, str] | None:
        if number in self._changes:
            return self._changes[number]
        row = _SELECT_ROUND.fetch_row(self._connection, {"game_tag": self._tag, "round_number": number})
        return (MainRound.model_validate_json(row[0]), row[1]) if row else None

    def iterate_documents(self, numbers: range) -> Iterator[tuple[int, str]]:
        """Yield the number and the unparsed JSON of each published round of `numbers`, in their order."""
        for start in range(0, len(numbers), _DOCUMENT_BATCH_SIZE):
            batch = numbers[start : start + _DOCUMENT_BATCH_SIZE]
            query = select(rounds.c.number, rounds.c.round).filter_by(game=self._tag)
            rows = self._connection.execute(query.where(rounds.c.number.in_(list(batch))))
            documents = {row.number: row.round for row in rows}
            for number, change in self._changes.items():
                documents[number] = change and change[0].model_dump_json()
            yield from ((number, documents[number]) for number in batch if documents.get(number))

    def get_seeds(self, number: int) -> Seeds | None:
        """Return the seeds of a round without the cost of parsing the whole round."""
        if number in self._changes:
            return change[0].seeds if (change := self._changes[number]) else None
        document = self._connection.scalar(select(rounds.c.seeds).filter_by(game=self._tag, number=number))
        return Seeds.model_validate_json(document) if document else None

    def add_round(self, round: MainRound, world_document: str) -> None:
        self._changes[round.number] = (round, world_document)

    def delete_round(self, number: int) -> None:
        self._changes[number] = None

    def serialize_changes(self) -> dict[int, Row | None]:
        """Return the new row of each changed round by number, or None for a deleted round."""
        return {number: change and _serialize_round(*change) for number, change in self._changes.items()}


@dataclass(frozen=True)
class GameDocuments:
    """The JSON of a game's own row and of its seats."""

    by_column: dict[str, str]  # empty for a game that is not stored
    by_seat_id: dict[int, str]


@dataclass
class LoadedGame:
    """A session, with a snapshot of its stored rows, so that only changed rows are written."""

    session: GameSession
    round_repository: RoundRepository
    stored_documents: GameDocuments
    stored_addresses: set[str]


@dataclass(frozen=True)
class GameChanges:
    """A serialized session, which refers to no connection."""

    tag: str
    old_documents: GameDocuments
    new_documents: GameDocuments
    old_addresses: set[str]
    new_addresses: set[str]
    round_rows: dict[int, Row | None]
    text_rows: list[Row]


def load_documents(connection: Connection, tag: str) -> GameDocuments:
    game_row = _SELECT_GAME.fetch_row(connection, {"game_tag": tag})
    by_column = {"game": game_row[0], "world": game_row[1]} if game_row else {}
    return GameDocuments(by_column, _load_seat_documents(connection, tag))


def load_game(
    connection: Connection, tag: str, now: datetime, get_scripted_rolls: ScriptedRollsProvider = lambda _: {}
) -> LoadedGame | None:
    documents = load_documents(connection, tag)
    if not documents.by_column:
        return None
    seats_by_id = {
        seat_id: Seat.model_validate_json(document) for seat_id, document in documents.by_seat_id.items()
    }
    repository = RoundRepository(connection, tag)
    state = GameState.model_validate_json(documents.by_column["game"])
    world_document = documents.by_column["world"]
    session = GameSession(state, seats_by_id, world_document, now, repository, get_scripted_rolls)
    return LoadedGame(session, repository, documents, _collect_addresses(session))


def iterate_games(connection: Connection, now: datetime) -> Iterator[GameSession]:
    """Yield a read-only session for each game."""
    return (loaded.session for tag in list_tags(connection) if (loaded := load_game(connection, tag, now)))


def create_unsaved_game(
    connection: Connection,
    state: GameState,
    world_document: str,
    now: datetime,
    get_scripted_rolls: ScriptedRollsProvider,
) -> LoadedGame:
    repository = RoundRepository(connection, state.tag)
    session = GameSession(state, {}, world_document, now, repository, get_scripted_rolls)
    return LoadedGame(session, repository, GameDocuments({}, {}), set())


def save_game(connection: Connection, loaded: LoadedGame) -> None:
    write_changes(connection, serialize_changes(loaded))


def serialize_changes(loaded: LoadedGame) -> GameChanges:
    session = loaded.session
    tag = session.state.tag
    new_documents = GameDocuments(
        {"game": session.state.model_dump_json(), "world": session.main_world.document},
        {seat_id: seat.model_dump_json() for seat_id, seat in session.roster.seats.items()},
    )
    text_rows = [
        {"game": tag, "round": session.round.number, "post": record.model_dump_json()}
        for record in session.pending_writes.text_records
    ]
    return GameChanges(
        tag,
        loaded.stored_documents,
        new_documents,
        loaded.stored_addresses,
        _collect_addresses(session),
        loaded.round_repository.serialize_changes(),
        text_rows,
    )


def write_changes(connection: Connection, changes: GameChanges) -> None:
    tag = changes.tag
    old_columns = changes.old_documents.by_column
    new_columns = changes.new_documents.by_column
    if not old_columns:
        connection.execute(insert(games), {"tag": tag, **new_columns})
    elif changed_columns := {name: text for name, text in new_columns.items() if text != old_columns[name]}:
        _UPDATE_GAME.execute(connection, {"game_tag": tag, **changed_columns})
    _write_seats(connection, changes)
    for number, row in changes.round_rows.items():
        connection.execute(delete(rounds).filter_by(game=tag, number=number))
        if row:
            connection.execute(insert(rounds), {"game": tag, "number": number, **row})
    _INSERT_TEXT_RECORDS.execute_many(connection, changes.text_rows)


def save_seat(connection: Connection, loaded: LoadedGame, seat: Seat) -> None:
    """Update the row of `seat`, whose addresses must be unchanged, without saving the rest of the game."""
    document = seat.model_dump_json()
    stored_seats = loaded.stored_documents.by_seat_id
    if document != stored_seats[seat.id]:
        tag = loaded.session.state.tag
        _UPDATE_SEAT.execute(connection, {"game_tag": tag, "seat_id": seat.id, "seat": document})
        stored_seats[seat.id] = document


def list_seats(connection: Connection, tag: str) -> list[Seat]:
    return list(map(Seat.model_validate_json, _load_seat_documents(connection, tag).values()))


def filter_existing_tags(connection: Connection, tags: list[str]) -> list[str]:
    """Return those of `tags` that name a game, in the same order."""
    existing_tags = set(connection.scalars(_SELECT_TAGS, {"tags": tags})) if tags else set()
    return [tag for tag in tags if tag in existing_tags]


def list_tags_for_address(connection: Connection, address: str) -> list[str]:
    return list(
        connection.scalars(select(addresses.c.game).filter_by(address=address).order_by(addresses.c.game))
    )


def list_tags(connection: Connection) -> list[str]:
    return list(connection.scalars(select(games.c.tag).order_by(games.c.tag)))


def iterate_text_records(connection: Connection, tag: str) -> Iterator[tuple[int, TextRecord]]:
    """Yield each text of a game, private ones included, with its round number, in the order sent."""
    query = select(posts.c.round, posts.c.post).filter_by(game=tag).order_by(posts.c.id)
    for round_number, document in connection.execute(query):
        yield round_number, TextRecord.model_validate_json(document)


def _load_seat_documents(connection: Connection, tag: str) -> dict[int, str]:
    return dict(_SELECT_SEATS.fetch_rows(connection, {"game_tag": tag}))


def _serialize_round(round: MainRound, world_document: str) -> Row:
    return {"seeds": round.seeds.model_dump_json(), "round": round.model_dump_json(), "world": world_document}


def _write_seats(connection: Connection, changes: GameChanges) -> None:
    tag = changes.tag
    old_seats = changes.old_documents.by_seat_id
    new_seats = changes.new_documents.by_seat_id
    for seat_id, document in new_seats.items():
        if seat_id not in old_seats:
            connection.execute(insert(seats), {"game": tag, "id": seat_id, "seat": document})
        elif document != old_seats[seat_id]:
            _UPDATE_SEAT.execute(connection, {"game_tag": tag, "seat_id": seat_id, "seat": document})
    for seat_id in old_seats.keys() - new_seats.keys():
        connection.execute(delete(seats).filter_by(game=tag, id=seat_id))
    for address in changes.new_addresses - changes.old_addresses:
        connection.execute(insert(addresses), {"address": address, "game": tag})
    for address in changes.old_addresses - changes.new_addresses:
        connection.execute(delete(addresses).filter_by(address=address, game=tag))


def _collect_addresses(session: GameSession) -> set[str]:
    return {address for seat in session.roster.seats.values() for address in seat.addresses}
