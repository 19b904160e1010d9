"""The input of the admission checks. Each property is computed once, and only if a check uses it."""

from dataclasses import dataclass
from functools import cached_property

from pbem.engine.inbound.authentication import SenderAuthentication
from pbem.engine.inbound.automatic_notices import NoticeWording
from pbem.engine.inbound.privacy_signs import find_privacy_sign
from pbem.engine.inbound.rate_limits import QuotaScope, SenderProof
from pbem.engine.inbound.responder import SenderResponder
from pbem.engine.inbound.routing import Route, is_create_request
from pbem.engine.inbound.text_extraction import TextExtraction
from pbem.engine.unit_of_work import UnitOfWork
from pbem.game.commands.registry import get_commands
from pbem.game.lifecycle.recovery import predates_restore
from pbem.game.model import HeldMessage, IncomingMessage, MessageKind, Seat
from pbem.game.parsing.answers.confirmations import parse_choice
from pbem.game.parsing.lexer import iterate_loose_commands
from pbem.game.parsing.rolls import INLINE_ROLL_PATTERN
from pbem.mail.files.conversion import ConversionResult
from pbem.mail.parsing.parser import ParsedMail, extract_subject_tags
from pbem.store.repositories import tokens
from pbem.store.repositories.games import LoadedGame
from pbem.store.repositories.inbox import InboxEntry


class DkimCheckRequired(Exception):
    """Raised to leave the transaction, which must not wait for the DNS look-up that DKIM needs."""

    def __init__(self, inbox_id: int, mail: ParsedMail, has_game_tag: bool) -> None:
        self.inbox_id = inbox_id
        self.mail = mail
        self.has_game_tag = has_game_tag


@dataclass
class AdmissionContext:
    unit: UnitOfWork
    entry: InboxEntry
    mail: ParsedMail
    route: Route
    dkim_result: bool | None  # None until the signature has been checked
    conversion_result: ConversionResult | None = None  # None until the files have been converted

    @cached_property
    def loaded(self) -> LoadedGame | None:
        return self.unit.load_game(self.route.tag) if self.route.tag else None

    @cached_property
    def extraction(self) -> TextExtraction:
        return TextExtraction(self.mail, self.route.load_sent_text(self.unit.connection))

    @cached_property
    def authentication(self) -> SenderAuthentication:
        # A closure over `self` would be a reference cycle, and keep the whole game in memory.
        site = self.unit.site
        sender = self.mail.sender
        extraction = self.extraction
        return SenderAuthentication(
            self.mail,
            self.route,
            self.loaded.session if self.loaded else None,
            lambda: is_create_request(site, sender, extraction.reply_text),
        )

    @property
    def claimed_seat(self) -> Seat | None:
        return self.authentication.claimed_seat

    @cached_property
    def message(self) -> IncomingMessage:
        privacy_sign = ""
        if self.loaded:
            roster = self.loaded.session.roster
            privacy_sign = find_privacy_sign(
                self.mail, self.route, self.authentication, roster, self.unit.site.own_addresses
            )
        return self.extraction.build_message(self.authentication, self.entry.arrived_at, privacy_sign)

    @property
    def apparent_seat(self) -> Seat | None:
        """The seat that the mail seems to be from, by its address or its token."""
        return self.claimed_seat or self.authentication.token_owner or self.authentication.mailbox_owner

    @cached_property
    def wording(self) -> NoticeWording:
        return NoticeWording(self.message.text)

    @cached_property
    def has_game_syntax(self) -> bool:
        """Whether the text has inline dice or a command of `apparent_seat`, unlike an automatic reply."""
        if not (self.loaded and self.apparent_seat):
            return False
        text = self.message.text
        commands = get_commands(self.loaded.session.ruleset, self.apparent_seat.who)
        if any(command.name in commands for command in iterate_loose_commands(text)):
            return True
        inline_roll = INLINE_ROLL_PATTERN.search(text)
        if inline_roll is None:
            return False
        answered_token = self.authentication.answered_token
        sent_text = tokens.get_sent_text(self.unit.connection, answered_token) if answered_token else ""
        # An auto-responder may quote the example roll of the answered message.
        return inline_roll[0] not in sent_text

    @property
    def is_replayed(self) -> bool:
        """Whether the mail is being read again, after a restore."""
        return self.loaded is not None and predates_restore(self.loaded.session, self.entry.arrived_at)

    @cached_property
    def held_message(self) -> HeldMessage | None:
        """The message that awaits confirmation, if the mail replies to a `confirm`."""
        reply_context = self.authentication.reply_context
        if reply_context.kind is not MessageKind.CONFIRM:
            return None
        if reply_context.original_token:
            record = tokens.get_token(self.unit.connection, reply_context.original_token)
            return record.parse_context().held_message if record else None
        return reply_context.held_message

    @cached_property
    def is_confirmation(self) -> bool:
        """Whether the mail is a plain answer to a `confirm` that is still open."""
        return self.held_message is not None and parse_choice(self.message.text)[0] is not None

    @cached_property
    def alias_owner(self) -> Seat | None:
        """The seat of a sender who answers a `confirm` from an address other than its recipient's.

        The token was sent only to the known address, so the sender has access to that mailbox.
        """
        held_message = None if self.claimed_seat else self.held_message
        if held_message and (self.is_confirmation or held_message.message.sender == self.mail.sender):
            return self.authentication.token_owner
        return None

    def create_responder(self, address: str = "") -> SenderResponder:
        """Return a responder for `address`, by default the sender's."""
        address = address or self.mail.sender
        return SenderResponder(self.unit, self.route.tag, self.loaded, address, self.quota_scope)

    @property
    def quota_scope(self) -> QuotaScope:
        authentication = self.authentication
        if authentication.has_valid_token or self.alias_owner or self.dkim_result:
            return QuotaScope(
                self.entry.arrived_at, SenderProof.VALID, self.is_replayed or self.is_confirmation
            )
        has_token = authentication.own_tokens or (authentication.token_owner and not self.claimed_seat)
        proof = SenderProof.PARTIAL if has_token else SenderProof.NONE
        return QuotaScope(self.entry.arrived_at, proof, self.is_replayed)

    def has_valid_signature(self) -> bool:
        if self.dkim_result is None:
            has_game_tag = self.route.tag in extract_subject_tags(self.mail.subject)
            raise DkimCheckRequired(self.entry.id, self.mail, has_game_tag)
        return self.dkim_result
