"""`pbem forget`: removal of a person's addresses, mail and private writing, but not the public story."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection

from pbem.engine.erasure.copy_redaction import CopyRedactor
from pbem.engine.erasure.file_removal import remove_private_files
from pbem.engine.erasure.redaction import ADDRESS_PLACEHOLDER, Redactor, is_distinctive, normalize_words
from pbem.engine.inbound.routing import route_message
from pbem.engine.unit_of_work import UnitOfWork
from pbem.errors import OperatorError
from pbem.game.lifecycle.timeline import remove_whispers, summarize_whisper
from pbem.game.model import WHOLE_MAIL, IncomingMessage, Seat, TextRecord
from pbem.game.processing.pipeline import process_message
from pbem.mail.parsing.parser import parse_mail, parse_sender
from pbem.mail.reply_extraction.extractor import TextTooLongError, extract_reply_text
from pbem.store.repositories import erasure, games, timestamps

_PRIVATE_RECORD_KINDS = ("whisper", "note", "late")


@dataclass(frozen=True)
class Person:
    addresses: frozenset[str]
    seats_by_game: dict[str, Seat]
    shared_addresses: frozenset[str]  # aliases that are also the main address of an unrelated seat


@dataclass(frozen=True)
class RemovalCounts:
    mail_count: int
    private_text_count: int
    reference_count: int  # the games that mailed the person, plus the mails and values that named them


def find_person(connection: Connection, address: str) -> Person:
    """Return the seats that have `address`, with their other addresses."""
    seats_by_game = {
        tag: seat
        for tag in games.list_tags_for_address(connection, address)
        for seat in games.list_seats(connection, tag)
        if address in seat.addresses
    }
    aliases = {alias for seat in seats_by_game.values() for alias in seat.addresses} - {address}
    # A member can claim any address as an alias, so an alias does not prove ownership of another seat.
    shared_addresses = {
        alias
        for alias in aliases
        if not seats_by_game.keys() >= set(games.list_tags_for_address(connection, alias))
    }
    return Person(
        frozenset({address} | aliases - shared_addresses), seats_by_game, frozenset(shared_addresses)
    )


def validate_removal(unit: UnitOfWork, person: Person) -> None:
    """Raise `OperatorError` if removing `person` would leave an unfinished game with no GM."""
    for tag, seat in person.seats_by_game.items():
        loaded = unit.load_game(tag)
        if loaded and loaded.session.roster.gms == [seat] and not loaded.session.machine.is_finished:
            raise OperatorError(
                f"{seat.address} is the only GM of [{tag}], so nothing was removed. "
                f'They can hand it over with "/cogm ADDRESS" or "/finish" it; or run `pbem delete {tag}`.'
            )


def remove_person(unit: UnitOfWork, address: str) -> RemovalCounts:
    connection = unit.connection
    person = find_person(connection, address)
    validate_removal(unit, person)
    seat_keys = erasure.list_token_seats(connection, person.addresses)
    tags = {tag for tag, _ in seat_keys} | person.seats_by_game.keys()
    reply_texts_by_game = _erase_own_mail(unit, person)
    private_texts = []
    draft_excerpts = []
    for tag in tags:
        records = _delete_private_records(connection, tag, person, reply_texts_by_game[tag])
        private_texts += [record.text for record in records]
        draft_excerpts += _delete_whisper_summaries(unit, tag, records)
    for tag, seat in person.seats_by_game.items():
        _remove_seat(unit, tag, seat.id)
    remove_private_files(unit, seat_keys)
    erasure.delete_mail_to(connection, person.addresses, unit.now)

    copy_redactor = CopyRedactor(unit, person.addresses, seat_keys, private_texts, draft_excerpts)
    reference_count = len(tags) + copy_redactor.redact_copies(tags)
    redactor = Redactor(person.addresses)
    erasure.delete_keyed_rows(connection, redactor.has_address)
    reference_count += erasure.redact_text_columns(connection, person.addresses, redactor.redact_addresses)
    counts = RemovalCounts(sum(map(len, reply_texts_by_game.values())), len(private_texts), reference_count)
    if counts.mail_count or counts.reference_count:
        timestamps.set_timestamp(connection, timestamps.ERASURE_PENDING, unit.now)
    return counts


def _erase_own_mail(unit: UnitOfWork, person: Person) -> dict[str, list[str]]:
    """Erase the mail from `person`, and return the reply texts without quotations, by game tag."""
    reply_texts_by_game: dict[str, list[str]] = defaultdict(list)
    for entry, game_only in erasure.iterate_incoming_mail(unit.connection):
        if parse_sender(entry.raw) not in person.addresses:
            continue
        mail = parse_mail(entry.raw)
        route = route_message(unit.connection, unit.site, mail, game_only)
        sent_text = route.load_sent_text(unit.connection) if route else ""
        reply_text = ""
        with suppress(TextTooLongError):
            reply_text = extract_reply_text(mail, sent_text)
        reply_texts_by_game[route.tag if route else ""].append(reply_text)
        erasure.erase_incoming_mail(unit.connection, entry.id, mail.fingerprint)
    return reply_texts_by_game


def _delete_private_records(
    connection: Connection, tag: str, person: Person, reply_texts: list[str]
) -> list[TextRecord]:
    """Delete and return the whispers, notes and late posts that `person` wrote in the game `tag`.

    A record's author is only a character name or "GM". If that does not identify `person`, the record's text
    is looked up in `reply_texts`.
    """
    own_seat = person.seats_by_game.get(tag)
    other_names = {seat.name for seat in games.list_seats(connection, tag) if seat != own_seat}
    own_names = {*person.addresses, *([own_seat.name] if own_seat else [])} - other_names
    written_words = "\n".join(map(normalize_words, reply_texts))
    deleted_records = []
    for record_id, document in erasure.list_text_record_documents(connection, tag):
        record = TextRecord.model_validate_json(document)
        if record.kind not in _PRIVATE_RECORD_KINDS:
            continue
        typed_text = record.text.partition("[")[0] or record.text  # inline rolls were replaced by results
        may_be_theirs = is_distinctive(typed_text) or record.author not in other_names
        if record.author in own_names or (may_be_theirs and normalize_words(typed_text) in written_words):
            erasure.delete_text_record(connection, record_id)
            deleted_records.append(record)
    return deleted_records


def _delete_whisper_summaries(unit: UnitOfWork, tag: str, records: list[TextRecord]) -> list[str]:
    """Delete the whisper summaries of `records` from unpublished rounds.

    Return the summaries as they are formatted in a draft.
    """
    summaries = [summarize_whisper(record.author, record.to, record.text) for record in records if record.to]
    if summaries:
        with unit.edit_game(tag) as session:
            for round in [session.main_round, *session.state.undone_rounds]:
                remove_whispers(round, summaries)
    return [
        f"{summary.author} to {recipients} {summary.excerpt}"
        for summary in summaries
        for recipients in (summary.recipients, re.sub(r"\bGM\b", "the GM", summary.recipients))
    ]


def _remove_seat(unit: UnitOfWork, tag: str, seat_id: int) -> None:
    """Apply `/leave` for the seat `seat_id`.

    The last GM of a finished game is replaced by a seat with a placeholder address, because a game must have
    a GM.
    """
    with unit.edit_game(tag) as session:
        seat = session.roster.seats[seat_id]
        if session.roster.gms == [seat]:
            session.roster.seats[seat_id] = Seat(id=seat_id, role=seat.role, addresses=[ADDRESS_PLACEHOLDER])
            return
        seat.portrait = None  # it may be a photo of the person, so it must not stay with the character
        message = IncomingMessage(
            sender=seat.address,
            subject="",
            text="/leave",
            arrived_at=unit.now,
            confirmed_questions=[WHOLE_MAIL],
        )
        process_message(session, seat, message)
