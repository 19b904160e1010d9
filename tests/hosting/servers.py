"""Private servers on loopback: Dovecot, PostgreSQL, and an SMTP server that records what it receives."""

import email
import email.policy
import grp
import logging
import os
import pwd
import random
import shutil
import signal
import smtplib
import socket
import ssl
import subprocess
import tempfile
import time
from base64 import b64decode
from collections import Counter
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from string import Template

import psycopg
import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from imapclient import IMAPClient

from tests.cli.driver import GAME_ADDRESS, TIMEOUT_SECONDS

PASSWORD = "open-sesame"
LOOPBACK = "127.0.0.1"

# Below the ephemeral range, so that a port stays free while its server is stopped.
_CANDIDATE_PORTS = cycle(random.SystemRandom().sample(range(10_000, 32_000), 2000))

logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns about its own deprecated attribute


def require_program(name, *extra_directories):
    """Return the path of the program `name`. If it is missing, skip the test, or fail it in CI."""
    search_path = os.pathsep.join([*map(str, extra_directories), os.environ["PATH"], "/usr/sbin"])
    if program_path := shutil.which(name, path=search_path):
        return program_path
    return report_missing_software(name)


def report_missing_software(name):
    """Skip the test because `name` is not installed, or fail it in CI."""
    if os.getenv("CI") == "true":
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")


def wait_until(condition, format_details=lambda: "", interval_seconds=0.02):
    """Poll `condition` and return its first true result. On timeout, fail with `format_details()`."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out after {TIMEOUT_SECONDS:g} s\n{format_details()}"
        time.sleep(interval_seconds)
    return result


def find_free_port():
    while True:
        port = next(_CANDIDATE_PORTS)
        with suppress(OSError), socket.socket() as probe_socket:
            probe_socket.bind((LOOPBACK, port))
            return port


def is_port_open(port):
    with socket.socket() as probe_socket:
        return probe_socket.connect_ex((LOOPBACK, port)) == 0


def deliver_by_lmtp(port, raw_message, sender="someone@example.org"):
    with smtplib.LMTP(LOOPBACK, port, "localhost") as client:
        client.sendmail(sender, GAME_ADDRESS, raw_message)


def create_server_directory(service_username):
    """Return a directory with a short path, and the user who owns it and runs the server.

    The user is the current user or, if that is root, `service_username`.
    """
    user = pwd.getpwuid(os.geteuid()) if os.geteuid() else pwd.getpwnam(service_username)
    directory = Path(tempfile.mkdtemp(prefix="pbem-", dir="/tmp"))
    directory.chmod(0o755)
    os.chown(directory, user.pw_uid, -1)
    return directory, user


class CertificateAuthority:
    def __init__(self, directory):
        authority = trustme.CA()
        self.certificate_path = directory / "ca.pem"
        authority.cert_pem.write_to_path(self.certificate_path)
        self.server_certificate = authority.issue_cert(LOOPBACK)
        self.client_context = ssl.create_default_context(cafile=self.certificate_path)
        self.server_context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.server_certificate.configure_cert(self.server_context)


class Dovecot:
    def __init__(self, certificate_authority):
        self._program_path = require_program("dovecot")
        self._client_context = certificate_authority.client_context
        self._directory, self._user = create_server_directory("dovecot")
        self._maildir = self._directory / "mail/game/Maildir"
        self.imap_port = find_free_port()
        self.imaps_port = find_free_port()
        self.lmtp_port = find_free_port()
        server_pem = certificate_authority.server_certificate.private_key_and_cert_chain_pem
        server_pem.write_to_path(self._directory / "server.pem")
        self.start_server()

    def start_server(self, password=PASSWORD, extra_config=""):
        template = Template(Path(__file__).with_name("dovecot.conf.in").read_text())
        config_text = template.substitute(
            directory=self._directory,
            user=self._user.pw_name,
            group=grp.getgrgid(self._user.pw_gid).gr_name,
            password=password,
            imap_port=self.imap_port,
            imaps_port=self.imaps_port,
            lmtp_port=self.lmtp_port,
        )
        config_path = self._directory / "dovecot.conf"
        config_path.write_text(config_text + extra_config)
        command = [self._program_path, "-F", "-c", config_path]
        self._process = subprocess.Popen(command, start_new_session=True)
        wait_until(lambda: is_port_open(self.imaps_port) or self._process.poll() is not None)
        assert self._process.poll() is None, "Dovecot did not start; see its output on stderr"

    def stop_server(self):
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            wait_until(lambda: not any(map(is_port_open, (self.imap_port, self.imaps_port, self.lmtp_port))))
            shutil.rmtree(self._directory / "run")

    def suspend_server(self):
        os.killpg(self._process.pid, signal.SIGSTOP)

    def resume_server(self):
        os.killpg(self._process.pid, signal.SIGCONT)

    def change_uid_validity(self):
        """Renumber INBOX while the server is stopped. Delete the oldest message, so every UID changes."""
        header_line = (self._maildir / "dovecot-uidlist").read_text().splitlines()[0]
        uid_validity = int(header_line.split()[1].removeprefix("V"))
        for index_path in self._maildir.glob("dovecot*"):
            index_path.unlink()
        message_paths = [*self._maildir.glob("cur/*"), *self._maildir.glob("new/*")]
        min(message_paths, key=os.path.getmtime).unlink()
        self.write_maildir_file("dovecot-uidlist", f"3 V{uid_validity + 100} N1\n".encode())

    def write_maildir_file(self, relative_path, content, mtime=None):
        """Write directly into the Maildir. Dovecot reports `mtime` as a message's arrival time."""
        temporary_path = self._maildir / "tmp/staged"
        temporary_path.write_bytes(content)
        os.chown(temporary_path, self._user.pw_uid, -1)
        if mtime:
            os.utime(temporary_path, (mtime, mtime))
        temporary_path.rename(self._maildir / relative_path)

    def deliver_message(self, raw_message):
        deliver_by_lmtp(self.lmtp_port, raw_message)

    def connect_client(self):
        client = IMAPClient(LOOPBACK, self.imaps_port, ssl_context=self._client_context)
        client.login("game", PASSWORD)
        return client

    def close(self):
        """Stop the server and delete its files."""
        self.stop_server()
        shutil.rmtree(self._directory, ignore_errors=True)


class PostgreSQL:
    def __init__(self, use_fsync=False):
        bin_directories = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._pg_ctl_path = require_program("pg_ctl", *bin_directories)
        self._directory, self._user = create_server_directory("postgres")
        self._port = find_free_port()
        self._use_fsync = use_fsync
        self._run_pg_ctl("initdb", "-o", "--auth=trust --username=pbem --encoding=UTF8 --no-locale --no-sync")
        self.start_server()

    def start_server(self):
        fsync_value = "on" if self._use_fsync else "off"
        options = (
            f"-p {self._port} -h {LOOPBACK} -k {self._directory} -c fsync={fsync_value} -c wal_recycle=off"
        )
        self._run_pg_ctl("start", "-l", "log", "-o", options)

    def stop_server(self):
        self._run_pg_ctl("stop", "-m", "immediate")

    def create_empty_database(self):
        """Drop and recreate the test database, and return its URL."""
        server_url = f"postgresql://pbem@{LOOPBACK}:{self._port}"
        with psycopg.connect(f"{server_url}/postgres", autocommit=True) as connection:
            connection.execute("DROP DATABASE IF EXISTS test WITH (FORCE)")
            connection.execute("CREATE DATABASE test")
        return f"{server_url}/test"

    def list_data_files(self):
        """Return every file of the server's data directory, including the write-ahead log."""
        return [path for path in (self._directory / "data").rglob("*") if path.is_file()]

    def close(self):
        """Stop the server and delete its files."""
        self.stop_server()
        shutil.rmtree(self._directory)

    def _run_pg_ctl(self, *arguments):
        user_options = {} if os.geteuid() else {"user": self._user.pw_uid, "group": self._user.pw_gid}
        command = [self._pg_ctl_path, "-s", "-D", "data", *arguments]
        subprocess.run(command, cwd=self._directory, check=True, stdout=subprocess.DEVNULL, **user_options)


class SmtpSink:
    """An SMTP server that requires STARTTLS and authentication, and records the messages it accepts."""

    def __init__(self, certificate_authority):
        self.server_context = certificate_authority.server_context
        self.port = find_free_port()
        self.password = PASSWORD
        self.mails = []
        self.rejection_replies = {}  # by recipient
        self.rejected_recipients = []
        self.rcpt_reply = None  # if set, the reply to every RCPT
        self.acceptance_reply = "250 OK"
        self.supports_pipelining = False
        self.on_data = None  # if set, a coroutine function that runs after a message is recorded
        self.rewrite_message = lambda raw_message: raw_message
        self.message_counts_by_session = Counter()
        self.bearer_tokens = []
        self.login_count = 0
        self.forward_message = None  # if set, receives each raw message that is sent to `GAME_ADDRESS`
        self.start_server()

    def start_server(self):
        self._controller = Controller(
            self,
            hostname=LOOPBACK,
            port=self.port,
            server_hostname="smtp.example.org",
            ready_timeout=60,
            tls_context=self.server_context,
            require_starttls=True,
            auth_required=True,
            authenticator=self._check_password,
        )
        self._transports = []
        self._controller.start()

    def stop_server(self):
        if self._controller:
            for transport in self._transports:
                self._controller.loop.call_soon_threadsafe(transport.abort)
            self._controller.stop()
        self._controller = None

    def find_mails(self, recipient, kind, text=""):
        """Return the matching messages, deduplicated by Message-ID as a mail client would show them."""
        mails_by_id = {
            mail.message_id: mail
            for mail in self.mails
            if mail.recipient == recipient and mail.kind == kind and text in mail.text
        }
        return list(mails_by_id.values())

    async def auth_XOAUTH2(self, server, arguments):
        self.bearer_tokens.append(b64decode(arguments[1]))
        is_valid = b64decode(arguments[1]) == f"user=game\1auth=Bearer {self.password}\1\1".encode()
        if not is_valid:
            await server.challenge_auth('{"status": "401"}')
        return AuthResult(success=is_valid, handled=False)

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        extensions = ["250-PIPELINING"] if self.supports_pipelining else []
        return [responses[0], *extensions, *responses[1:]]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if not self.rcpt_reply:
            envelope.rcpt_tos.append(address)
        return self.rcpt_reply or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        [recipient] = envelope.rcpt_tos
        if rejection_reply := self.rejection_replies.get(recipient):
            self.rejected_recipients.append(recipient)
            return rejection_reply
        raw_message = self.rewrite_message(envelope.content)
        if recipient == GAME_ADDRESS and self.forward_message:
            self.forward_message(raw_message)
        self.mails.append(parse_received_mail(raw_message, recipient))
        self.message_counts_by_session[session] += 1
        if self.on_data:
            await self.on_data(server)
        return self.acceptance_reply

    def _check_password(self, server, session, envelope, mechanism, credentials):
        self.login_count += 1
        self._transports.append(server.transport)
        return AuthResult(success=credentials.password.decode() == self.password, handled=False)


def parse_received_mail(raw_message, recipient):
    """Return an `EmailMessage` with the extra attributes `recipient`, `kind`, `message_id` and `text`."""
    mail = email.message_from_bytes(raw_message, policy=email.policy.default)
    mail.recipient = recipient
    mail.kind = str(mail["X-PBeM-Kind"])
    mail.message_id = str(mail["Message-ID"])
    mail.text = " ".join(mail.get_body(["plain"]).get_content().split())  # on one line
    return mail
