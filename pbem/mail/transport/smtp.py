"""An SMTP client that reuses one connection for many messages."""

import re
import smtplib
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pbem.mail.transport.error_translation import build_authentication_error, translate_error
from pbem.mail.transport.errors import (
    MessageRejectedError,
    ServerError,
    UnconfirmedDeliveryError,
    sanitize_log_text,
)
from pbem.mail.transport.oauth import TokenSource
from pbem.mail.transport.settings import SmtpConfig

DATA_REPLY_TIMEOUT_SECONDS = 600  # RFC 5321, section 4.5.3.2.6

# Exim's default `smtp_accept_queue_per_connection`. Exim defers further messages on the same connection until
# its next queue run.
_EXIM_MAX_MESSAGE_COUNT = 10
_EXIM_ACCEPTANCE_REPLY = re.compile(rb"\bOK id=\w+-")


_quote_address = lru_cache(maxsize=256)(smtplib.quoteaddr)


class _Connection(smtplib.SMTP):
    """An SMTP connection that supports PIPELINING (RFC 2920), and retains the server's greeting."""

    greeting = b""
    _unsent_commands: Sequence[str] = ()
    _unread_reply_count = 0

    def connect(self, *arguments: Any, **options: Any) -> tuple[int, bytes]:
        code, self.greeting = super().connect(*arguments, **options)
        return code, self.greeting

    def queue_commands(self, *commands: str) -> None:
        self._unsent_commands = commands

    def read_next_reply(self) -> tuple[int, bytes]:
        """Return the reply to the next queued command, after sending as many as the server allows at once."""
        if not self._unread_reply_count:
            commands = self._unsent_commands
            self._unread_reply_count = len(commands) if self.has_extn("pipelining") else 1
            self._unsent_commands = commands[self._unread_reply_count :]
            self.send("\r\n".join([*commands[: self._unread_reply_count], ""]).encode())
        self._unread_reply_count -= 1
        return self.getreply()

    def reset_transaction(self) -> bool:
        """Send RSET, and return whether the connection can be used again."""
        # A server may accept a pipelined DATA command although it has rejected the recipient.
        if self._unread_reply_count and self.read_next_reply()[0] == 354:
            return False
        return self.rset()[0] == 250


class _TlsConnection(_Connection, smtplib.SMTP_SSL):
    pass


class SmtpClient:
    def __init__(self, config: SmtpConfig, sender: str, get_access_token: TokenSource | None = None) -> None:
        self._config = config
        self._sender = sender
        self._get_access_token = get_access_token
        self._connection: _Connection | None = None
        self._transaction_count = 0  # on the current connection
        self._is_exim = False

    def send_message(self, recipient: str, raw_message: bytes) -> None:
        """Send `raw_message`, connecting first if necessary.

        Raise `MessageRejectedError` if this message is rejected, `UnconfirmedDeliveryError` if the outcome
        is unknown, and `ServerError` if no message can be sent.
        """
        if not recipient.isprintable():
            raise MessageRejectedError(553, "5.1.3 the address holds a control character")
        try:
            recipient = _encode_domain(recipient)
        except UnicodeError:
            raise MessageRejectedError(553, "5.1.3 the address has no valid domain") from None
        connection = self._begin_transaction(recipient)
        self._transaction_count += 1
        try:
            code, reply = connection.read_next_reply()  # to RCPT
            if code in (250, 251):
                _send_data(connection, raw_message)
                code, reply = self._read_data_reply(connection)
        except smtplib.SMTPResponseException as error:
            raise self._abort_transaction(connection, error.smtp_code, error.smtp_error) from None
        except OSError as error:
            raise self._abort_transaction(connection, 421, f"the connection broke: {error}") from None
        if code != 250:
            raise self._abort_transaction(connection, code, reply)
        self._is_exim |= bool(_EXIM_ACCEPTANCE_REPLY.search(reply))  # its greeting may be customized

    def open_connection(self) -> _Connection:
        """Connect, negotiate TLS and log in. Raise `ServerError` if any step fails."""
        try:
            connection = self._create_connection()
            self._connection = connection
            if self._config.security == "starttls":
                connection.starttls(context=self._config.get_tls_context())
            connection.ehlo_or_helo_if_needed()
            if self._config.username:
                self._log_in(connection)
        except ServerError:
            self._drop_connection()
            raise
        except OSError as error:
            self._drop_connection()
            raise translate_error(self._config, error) from None
        return connection

    def close(self) -> None:
        """Send QUIT and disconnect. The next message opens a new connection."""
        if self._connection:
            with suppress(OSError):
                self._connection.quit()
        self._drop_connection()

    def _begin_transaction(self, recipient: str) -> _Connection:
        """Send MAIL FROM, reconnecting if the connection was closed or its authentication has expired."""
        if self._is_exim and self._transaction_count >= _EXIM_MAX_MESSAGE_COUNT:
            self.close()
        if connection := self._connection:
            with suppress(ServerError):
                self._send_mail_from(connection, recipient)
                return connection
        connection = self.open_connection()
        self._send_mail_from(connection, recipient)
        return connection

    def _send_mail_from(self, connection: _Connection, recipient: str) -> None:
        """Queue the MAIL, RCPT and DATA commands, and read the reply to the first."""
        needs_smtputf8 = not (recipient + self._sender).isascii()
        if needs_smtputf8 and not connection.has_extn("smtputf8"):
            raise MessageRejectedError(553, "5.1.3 the server takes only ASCII addresses")
        mail_command = f"MAIL FROM:{_quote_address(self._sender)}{' SMTPUTF8' if needs_smtputf8 else ''}"
        connection.queue_commands(mail_command, f"RCPT TO:{_quote_address(recipient)}", "DATA")
        try:
            code, reply = connection.read_next_reply()
        except OSError as error:
            self._drop_connection()
            raise translate_error(self._config, error) from error
        if code != 250:
            self._drop_connection()
            reply_text = f"{code} {sanitize_log_text(_decode_reply(reply))}"
            raise ServerError(
                f"{self._config} takes no mail from {self._sender} ({reply_text}); "
                "check address and smtp.username, or wait if it speaks of a limit"
            )

    def _read_data_reply(self, connection: _Connection) -> tuple[int, bytes]:
        """Return the server's reply code and text for the end of DATA, which may take minutes to arrive."""
        connection_socket = connection.sock
        assert connection_socket
        connection_socket.settimeout(max(self._config.timeout, DATA_REPLY_TIMEOUT_SECONDS))
        try:
            reply = connection.getreply()
        except OSError as error:
            self._drop_connection()
            raise UnconfirmedDeliveryError(sanitize_log_text(str(error))) from None
        connection_socket.settimeout(self._config.timeout)
        return reply

    def _abort_transaction(
        self, connection: _Connection, code: int, reply: bytes | str
    ) -> MessageRejectedError:
        """Send RSET, or disconnect if that is impossible, and return the error for `code` and `reply`."""
        is_reusable = False
        if code != 421:
            with suppress(OSError):
                is_reusable = connection.reset_transaction()
        if not is_reusable:
            self._drop_connection()
        return MessageRejectedError(code, _decode_reply(reply))

    def _create_connection(self) -> _Connection:
        config = self._config
        local_hostname = _encode_domain(self._sender).rpartition("@")[2]  # smtplib's default blocks on DNS
        connection: _Connection
        if config.security == "tls":
            connection = _TlsConnection(
                config.host,
                config.port,
                local_hostname,
                timeout=config.timeout,
                context=config.get_tls_context(),
            )
        else:
            connection = _Connection(config.host, config.port, local_hostname, timeout=config.timeout)
        self._is_exim = b"exim" in connection.greeting.lower()
        self._transaction_count = 0
        return connection

    def _log_in(self, connection: _Connection) -> None:
        username = self._config.username
        uses_oauth = self._get_access_token is not None
        secret = self._get_access_token() if self._get_access_token else self._config.read_password()
        try:
            if uses_oauth:
                _send_auth(connection, "XOAUTH2", f"user={username}\1auth=Bearer {secret}\1\1")
            elif (username + secret).isascii():
                connection.login(username, secret)
            else:
                _send_auth(connection, "PLAIN", f"\0{username}\0{secret}")
        except smtplib.SMTPAuthenticationError as error:
            reply_text = f"{error.smtp_code} {_decode_reply(error.smtp_error)}"
            raise build_authentication_error(self._config, reply_text, secret, uses_oauth) from None

    def _drop_connection(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def _send_data(connection: _Connection, raw_message: bytes) -> None:
    """Read the reply to the queued DATA command and send `raw_message`, without reading the final reply.

    This replaces `smtplib.SMTP.data`, whose regular expressions take more than half the time of a send.
    """
    code, reply = connection.read_next_reply()
    if code != 354:
        raise smtplib.SMTPDataError(code, reply)
    content = raw_message.replace(b"\r", b"").removesuffix(b"\n")
    dot_stuffed_content = (b"\n" + content).replace(b"\n.", b"\n..")[1:]
    connection.send(dot_stuffed_content.replace(b"\n", b"\r\n") + b"\r\n.\r\n")


def _send_auth(connection: _Connection, mechanism: str, initial_response: str) -> None:
    """Run the AUTH command.

    This replaces `smtplib.SMTP.auth`, which accepts only ASCII and resends a rejected XOAUTH2 token.
    """
    code, reply = connection.docmd("AUTH", f"{mechanism} {b64encode(initial_response.encode()).decode()}")
    if code == 334:
        code, reply = connection.docmd("")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _encode_domain(address: str) -> str:
    """Return `address` with its domain in IDNA form. Raise `UnicodeError` if it cannot be encoded."""
    local_part, _, domain = address.rpartition("@")
    return address if domain.isascii() else f"{local_part}@{domain.encode('idna').decode()}"


def _decode_reply(reply: bytes | str) -> str:
    return reply.decode(errors="replace") if isinstance(reply, bytes) else reply
