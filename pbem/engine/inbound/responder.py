"""Rate-limited answers to the sender of a mail, who may or may not have a seat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbem.engine.inbound import rate_limits
from pbem.engine.unit_of_work import UnitOfWork
from pbem.game.lifecycle.round_updates import mark_message_held
from pbem.game.messages.blocks import Block, Files, Text, Verbatim
from pbem.game.messages.builders.confirm import build_choice_blocks
from pbem.game.messages.kinds import MESSAGE_KIND_POLICIES
from pbem.game.model import AudienceChoice, HeldMessage, IncomingMessage, MessageKind, ReplyContext, Seat
from pbem.game.processing.file_questions import build_file_choice_blocks
from pbem.game.processing.implicit_commands import infer_implicit_command
from pbem.game.processing.pipeline import preview_audiences
from pbem.game.session.session import GameSession
from pbem.rules.names import format_list
from pbem.store.repositories import games

_THUMBNAIL_SIDE_PIXELS = 240
_OMITTED_TEXT = Text("(The text is not repeated here.)", "quiet")


def _build_held_file_blocks(held_message: HeldMessage | None) -> list[Block]:
    """Return blocks that show the files of `held_message`.

    The files of an unauthenticated mail are not stored, so only their names are listed.
    """
    if held_message is None:
        return []
    message = held_message.message
    blocks: list[Block] = [Text(error, "alert") for error in message.file_errors]
    if message.files:
        blocks += [Text("Held with it:", "quiet"), Files(tuple(message.files), _THUMBNAIL_SIDE_PIXELS)]
    elif message.attachments:
        blocks += [Text("It has these files:", "quiet"), Verbatim(format_list(message.attachments))]
    return blocks


@dataclass
class SenderResponder:
    """Sends responses to one sender. Each method that sends a response also saves the game."""

    unit: UnitOfWork
    tag: str
    loaded: games.LoadedGame | None
    address: str
    quota_scope: rate_limits.QuotaScope

    @property
    def session(self) -> GameSession | None:
        return self.loaded.session if self.loaded else None

    @property
    def seat(self) -> Seat | None:
        return self.session.roster.find_seat_by_address(self.address) if self.session else None

    def reload_game(self) -> "SenderResponder":
        """Return a responder for the game as it is stored, without the changes of a refused message."""
        return replace(self, loaded=self.loaded and self.unit.load_game(self.tag))

    def send_notice(self, text: str) -> None:
        context = ReplyContext(kind=MessageKind.NOTICE)
        self._send_answer(rate_limits.ERROR_LIMIT, MessageKind.NOTICE, [Text(text)], context)

    def preview_audiences(self, message: IncomingMessage) -> tuple[Sequence[Block], list[AudienceChoice]]:
        """Return who would read the prose of `message`, and the choices if that is unclear."""
        responder = self.reload_game()
        if not (responder.session and responder.seat):
            return [], []
        return preview_audiences(
            responder.session,
            responder.seat,
            infer_implicit_command(responder.session, responder.seat, message),
        )

    def send_error(self, blocks: Sequence[Block], context: ReplyContext) -> None:
        self._mark_held()
        held_message = context.held_message
        blocks = [*self._build_outcome_blocks(), *blocks, *_build_held_file_blocks(held_message)]
        location = held_message.error_location if held_message else None
        is_offer = location and location.is_request and location.proposed_command
        subject = MESSAGE_KIND_POLICIES[MessageKind.CONFIRM].thread if is_offer else ""
        self._send_answer(rate_limits.ERROR_LIMIT, MessageKind.ERROR, blocks, context, subject)

    def request_sender_confirmation(
        self, question: str, held_message: HeldMessage, offer_blocks: Sequence[Block] = ()
    ) -> None:
        reader_blocks, held_message.audience_choices = self.preview_audiences(held_message.message)
        blocks = [
            Text(question),
            Text("It says:", "quiet"),
            Verbatim(held_message.message.text),
            *offer_blocks,
            *reader_blocks,
        ]
        self.request_confirmation(blocks, held_message)

    def request_confirmation(
        self, blocks: Sequence[Block], held_message: HeldMessage, original_token: str = ""
    ) -> None:
        """Send a `confirm` for `held_message`.

        If `original_token` is set, it already stores the held message, and the new token only refers to
        `original_token`.
        """
        self._mark_held()
        context = ReplyContext(
            kind=MessageKind.CONFIRM,
            held_message=None if original_token else held_message,
            original_token=original_token,
        )
        is_known = self.seat or self.address in self.unit.site.gms
        limit = rate_limits.CONFIRM_LIMIT if is_known else rate_limits.STRANGER_CONFIRM_LIMIT
        choice_blocks = build_choice_blocks(held_message, is_gm=bool(self.seat and self.seat.is_gm))
        if held_message.file_destinations:
            choice_blocks = build_file_choice_blocks(held_message.file_destinations)
        blocks = [*blocks, *_build_held_file_blocks(held_message)]
        self._send_answer(
            limit, MessageKind.CONFIRM, [*self._build_outcome_blocks(), *blocks, *choice_blocks], context
        )

    def reject_unknown_sender(self) -> None:
        tags = games.list_tags_for_address(self.unit.connection, self.address)
        if self.session:
            text = f'This address is not in the game {self.tag}. To ask its GM for a seat, reply "/join".'
        elif tags:
            text = (
                "Your mail names no game, so nothing was done. Reply to a game's mail, "
                f"or put its tag in the subject: {', '.join(f'[{tag}]' for tag in tags)}"
            )
        else:
            text = (
                "This mailbox runs games by email. To ask for a seat in one, "
                'put its [tag] in the subject and write "/join".'
            )
        context = ReplyContext(kind=MessageKind.HELP)
        self._send_answer(
            rate_limits.STRANGER_ANSWER_LIMIT, MessageKind.HELP, [Text(text)], context, "How to play"
        )

    def _build_outcome_blocks(self) -> list[Block]:
        is_reviewing = self.session and self.seat and self.seat.is_gm and self.session.machine.is_in_review
        return [Text("Not published.")] if is_reviewing else []

    def _mark_held(self) -> None:
        if self.session and self.seat:
            mark_message_held(self.session.main_round, self.seat)

    def _send_answer(
        self,
        limit: rate_limits.RateLimit,
        kind: MessageKind,
        blocks: Sequence[Block],
        context: ReplyContext,
        subject: str = "",
    ) -> None:
        seat = self.seat
        subject = subject or MESSAGE_KIND_POLICIES[kind].thread
        address = seat.address if seat else self.address
        # A forged `From:` must not cause text to be relayed to a third party.
        if not seat and address not in self.unit.site.gms:
            blocks = [_OMITTED_TEXT if isinstance(block, Verbatim) else block for block in blocks]
        if rate_limits.consume_quota(self.unit, limit, address, self.session, self.quota_scope):
            if self.session and seat:
                self.session.messages.send_message(seat, kind, blocks, subject=subject, context=context)
            else:
                self.unit.enqueue_for_address(self.address, self.tag, context, kind, subject, blocks)
        if self.loaded:
            self.unit.save_game(self.loaded)
