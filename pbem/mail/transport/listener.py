"""An LMTP or SMTP server that receives messages directly from a mail server."""

import asyncio
import re
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import AnyStr, NamedTuple

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session, syntax

from pbem.mail.transport.errors import ServerError, sanitize_log_text
from pbem.mail.transport.settings import MAX_MAIL_BYTES, ListenerConfig

StoreMessages = Callable[[list[bytes]], None]

_LINE_END = b"\r\n"
_DATA_TERMINATOR = b"\r\n.\r\n"
_DOT_ATOM = r"[\w+-]++(?>\.[\w+-]++)*+"
_PLAIN_PATH = re.compile(rf"<({_DOT_ATOM}@{_DOT_ATOM})>(?: ([A-Z].*))?", re.ASCII)


class MailListener:
    """Accepts messages for `address` and passes them to `store_messages`.

    `store_messages` must store the messages durably before it returns. If it raises, the messages are
    deferred with code 451.
    """

    def __init__(self, config: ListenerConfig, address: str, store_messages: StoreMessages) -> None:
        self._protocol_class = _LmtpProtocol if config.protocol == "lmtp" else _SmtpProtocol
        self._handler = _MessageHandler(address, store_messages)
        self._domain = address.rpartition("@")[2].encode("idna").decode()
        self._socket = _bind_socket(config)
        self._loop = asyncio.new_event_loop()
        self._stop_event = asyncio.Event()

    def serve_forever(self) -> None:
        """Handle connections until another thread calls `stop_serving`."""
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve_until_stopped())

    def stop_serving(self) -> None:
        with suppress(RuntimeError):  # the event loop is already closed
            self._loop.call_soon_threadsafe(self._stop_event.set)

    async def _serve_until_stopped(self) -> None:
        server = await self._loop.create_server(self._create_protocol, sock=self._socket)
        await self._stop_event.wait()
        server.close()

    def _create_protocol(self) -> SMTP:
        return self._protocol_class(
            self._handler,
            data_size_limit=MAX_MAIL_BYTES,
            enable_SMTPUTF8=True,
            hostname=self._domain,
            ident="pbem",
            loop=self._loop,
        )


class _PendingBatch(NamedTuple):
    """Messages that complete in one event loop iteration, on several connections, and share one commit."""

    raw_messages: list[bytes]
    commit_future: asyncio.Future[None]


class _MessageHandler:
    """The aiosmtpd handler. aiosmtpd finds the `handle_` methods by name."""

    def __init__(self, address: str, store_messages: StoreMessages) -> None:
        self._base_address = _parse_base_address(address)
        self._store_messages = store_messages
        self._pending_batch: _PendingBatch | None = None

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if _parse_base_address(address) != self._base_address:
            return "550 5.1.1 No such address here"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        # The delivering server records the envelope sender. An empty one marks a bounce or an auto-reply.
        envelope_sender = sanitize_log_text(envelope.mail_from or "").strip("<>")
        return_path_header = f"Return-Path: <{envelope_sender}>\r\n".encode()
        if self._pending_batch is None:
            self._pending_batch = _PendingBatch([], server.loop.create_future())
            server.loop.call_soon(self._commit_batch, self._pending_batch)
        batch = self._pending_batch
        batch.raw_messages.append(return_path_header + (envelope.original_content or b""))
        await asyncio.shield(batch.commit_future)  # a disconnect cancels this handler, but not the commit
        return "250 OK"

    async def handle_exception(self, error: Exception) -> str:
        return "451 4.3.0 The mail cannot be stored just now"  # aiosmtpd's default of 500 causes a bounce

    def _commit_batch(self, batch: _PendingBatch) -> None:
        self._pending_batch = None
        try:
            self._store_messages(batch.raw_messages)
        except Exception as error:
            batch.commit_future.set_exception(error)
        else:
            batch.commit_future.set_result(None)


class _SmtpProtocol(SMTP):
    line_length_limit = MAX_MAIL_BYTES  # some mail clients send a whole HTML body as one line

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        """Handle DATA. Overrides aiosmtpd's method, whose per-line objects can use a gigabyte of memory."""
        if arg or not (self.envelope and self.envelope.rcpt_tos):
            await super().smtp_DATA(arg)  # replies with the error
            return
        self._reader.feed_data(_LINE_END)  # lets the terminator match on the first line too
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        self.envelope.original_content = await self._read_content()
        try:
            if self.envelope.original_content is None:
                reply = f"552 5.3.4 The mail is over {MAX_MAIL_BYTES >> 20} MB"
            else:
                reply = await self._call_handler_hook("DATA")
        finally:
            self._set_post_data_state()  # type: ignore[no-untyped-call]
        await self.push(reply)

    def _getaddr(self, arg: str) -> tuple[str | None, str | None]:
        """Split `arg` into an address and its parameters. aiosmtpd's slow parser gets only unusual syntax."""
        match = _PLAIN_PATH.fullmatch(arg)
        return (match[1], match[2] or "") if match else super()._getaddr(arg)

    async def _read_content(self) -> bytes | None:
        """Read through the terminator. Return the message, or None if it exceeds `MAX_MAIL_BYTES`."""
        is_oversized = False
        while True:
            try:
                data = await self._reader.readuntil(_DATA_TERMINATOR)
            except asyncio.LimitOverrunError as error:
                is_oversized = True
                await self._reader.readexactly(error.consumed)
            else:
                return None if is_oversized else data.replace(b"\r\n.", _LINE_END)[2:-2]


class _LmtpProtocol(_SmtpProtocol, LMTP):
    """Repeats the final reply to DATA for each recipient, which LMTP requires and aiosmtpd omits."""

    _next_reply_count = 1

    async def push(self, status: AnyStr) -> None:
        reply_count = self._next_reply_count
        self._next_reply_count = 1
        if isinstance(status, str) and status.startswith("354") and self.envelope:
            self._next_reply_count = len(self.envelope.rcpt_tos)
        for _ in range(reply_count):
            await super().push(status)


def _bind_socket(config: ListenerConfig) -> socket.socket:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        server_socket = socket.create_server((config.host, config.port), family=family)
    except OSError as error:
        raise ServerError(
            f"pbem cannot listen on {config.host}:{config.port} ({error.strerror}); "
            "check listen.host and listen.port"
        ) from error
    # Each connection inherits the option. asyncio sets it only on sockets that it creates.
    server_socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return server_socket


def _parse_base_address(address: str) -> tuple[str, str]:
    """Return the local part of `address` without any `+tag`, and its domain, in lower case."""
    local_part, _, domain = address.lower().rpartition("@")
    return local_part.partition("+")[0], domain
