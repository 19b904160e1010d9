"""Reply tokens: the recipient of each outgoing mail, its text, and the context for interpreting a reply.

The texts of the mails that are queued together are nearly equal, so they share one row of `sent_texts`. Their
contexts are mostly equal, and share one row of `shared_contexts`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, LargeBinary, bindparam, delete, func, insert, select, type_coerce, update

from pbem.game.model import MessageKind, ReplyContext
from pbem.store.compression import decompress_text, split_batches
from pbem.store.prepared import PreparedStatement
from pbem.store.schema import sent_texts, shared_contexts, tokens

TOKEN_LIFETIME_ROUNDS = 10
_MIN_SHARING_TOKEN_COUNT = 8  # for fewer tokens, a shared context saves too little to justify a statement
# Mails of these kinds can be answered at any time, and a reply may fill in a form inside the quote.
_KINDS_WITH_PERMANENT_TEXT = (MessageKind.WELCOME, MessageKind.INVITATION)


@dataclass(frozen=True, slots=True)
class NewToken:
    token: str
    game: str
    seat: int | None
    address: str
    context: ReplyContext
    sent_text: str


@dataclass(frozen=True, slots=True)
class TokenRecord:
    token: str
    game: str
    seat: int | None  # a seat id; None if the recipient has no seat
    address: str
    round: int
    context: str  # a ReplyContext as JSON
    is_revoked: bool
    text_id: int | None  # the id of a `sent_texts` row; None once the text has expired
    text_index: int

    def parse_context(self) -> ReplyContext:
        return ReplyContext.model_validate_json(self.context)


_INSERT_TOKEN = PreparedStatement(insert(tokens))
_INSERT_TEXTS = PreparedStatement(insert(sent_texts).returning(sent_texts.c.id))
_INSERT_CONTEXT = PreparedStatement(insert(shared_contexts).returning(shared_contexts.c.id))
_SELECT_RECORDS = (
    select(
        tokens.c.token,
        tokens.c.game,
        tokens.c.seat,
        tokens.c.address,
        tokens.c.round,
        func.coalesce(tokens.c.context, shared_contexts.c.context),
        tokens.c.retired,
        sent_texts.c.id,
        tokens.c.text_index,
    )
    .outerjoin_from(tokens, sent_texts, tokens.c.text_id == sent_texts.c.id)
    .outerjoin(shared_contexts, tokens.c.context_id == shared_contexts.c.id)
)
_SELECT_TOKEN = PreparedStatement(_SELECT_RECORDS.where(tokens.c.token == bindparam("token")))
_SELECT_TEXTS = PreparedStatement(
    select(type_coerce(sent_texts.c.texts, LargeBinary)).where(sent_texts.c.id == bindparam("text_id"))
)
_DELETE_EXPIRED_TEXTS = delete(sent_texts).where(
    sent_texts.c.game == bindparam("game_tag"), sent_texts.c.round <= bindparam("last_expired_round")
)


def add_tokens(connection: Connection, new_tokens: Sequence[NewToken], round_number: int) -> None:
    groups: dict[tuple[str, int | None], list[NewToken]] = defaultdict(list)
    for new_token in new_tokens:
        is_permanent = new_token.seat is None or new_token.context.sent_kind in _KINDS_WITH_PERMANENT_TEXT
        groups[new_token.game, None if is_permanent else round_number].append(new_token)
    for (tag, text_round), group in groups.items():
        texts = [new_token.sent_text for new_token in group]
        for batch in split_batches(texts):
            text_row = {"game": tag, "round": text_round, "texts": texts[batch]}
            text_id = _INSERT_TEXTS.fetch_value(connection, text_row)
            _insert_tokens(connection, group[batch], round_number, text_id)


def get_token(connection: Connection, token: str) -> TokenRecord | None:
    row = _SELECT_TOKEN.fetch_row(connection, {"token": token})
    return TokenRecord(*row) if row else None


def list_tokens(connection: Connection, tag: str) -> list[TokenRecord]:
    return [TokenRecord(*row) for row in connection.execute(_SELECT_RECORDS.where(tokens.c.game == tag))]


def get_sent_text(connection: Connection, record: TokenRecord) -> str:
    """Return the text of the mail that carried the token, or "" if it has expired."""
    stored_value = _SELECT_TEXTS.fetch_value(connection, {"text_id": record.text_id})
    return decompress_text(stored_value, record.text_index) if stored_value else ""


def delete_expired_texts(connection: Connection, tag: str, round_number: int) -> None:
    """Delete the sent texts of the tokens that are invalid in the round `round_number`."""
    parameters = {"game_tag": tag, "last_expired_round": round_number - TOKEN_LIFETIME_ROUNDS}
    connection.execute(_DELETE_EXPIRED_TEXTS, parameters)


def revoke_tokens(connection: Connection, token_values: Sequence[str]) -> None:
    connection.execute(update(tokens).where(tokens.c.token.in_(token_values)).values(retired=True))


def clear_held_message(connection: Connection, token: str, context: ReplyContext) -> None:
    """Store `context` for `token` without its held message, so that the message cannot be applied twice."""
    _update_context(connection, token, context.with_held(None))


def clear_offered_command(connection: Connection, token: str, context: ReplyContext) -> None:
    """Store `context` for `token` without its offered command, so that the command cannot run twice."""
    _update_context(connection, token, context.model_copy(update={"offered_command": ""}))


def _update_context(connection: Connection, token: str, context: ReplyContext) -> None:
    connection.execute(update(tokens).filter_by(token=token).values(context=_serialize_context(context)))


def _insert_tokens(connection: Connection, batch: list[NewToken], round_number: int, text_id: int) -> None:
    documents = [_serialize_context(new_token.context) for new_token in batch]
    context_ids = _insert_shared_contexts(connection, batch, documents)
    rows = [
        {
            "token": new_token.token,
            "game": new_token.game,
            "seat": new_token.seat,
            "address": new_token.address,
            "round": round_number,
            "context": None if document in context_ids else document,
            "context_id": context_ids.get(document),
            "retired": False,
            "text_id": text_id,
            "text_index": text_index,
        }
        for text_index, (new_token, document) in enumerate(zip(batch, documents, strict=True))
    ]
    _INSERT_TOKEN.execute_many(connection, rows)


def _insert_shared_contexts(
    connection: Connection, batch: list[NewToken], documents: list[str]
) -> dict[str, int]:
    """Insert the frequent `documents`, the contexts of `batch`, and return their ids by document."""
    token_counts = Counter(
        document
        for new_token, document in zip(batch, documents, strict=True)
        if new_token.context.held_message is None
    )
    return {
        document: _INSERT_CONTEXT.fetch_value(connection, {"game": batch[0].game, "context": document})
        for document, token_count in token_counts.items()
        if token_count >= _MIN_SHARING_TOKEN_COUNT
    }


def _serialize_context(context: ReplyContext) -> str:
    """Return `context` as JSON without its default values, which would dominate the size of the row."""
    return context.model_dump_json(exclude_defaults=True)
