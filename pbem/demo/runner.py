"""Runs the demo: starts the mail servers and the daemon, plays `story.toml`, and writes the output files."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from sqlalchemy import Engine as Database

from pbem.clock import SYSTEM_CLOCK
from pbem.config import Config
from pbem.daemon.main import run_daemon
from pbem.daemon.wakeup import WakeupEvent
from pbem.demo.console import DemoConsole
from pbem.demo.mail_servers import LOOPBACK_HOST, LoopbackMailServers
from pbem.demo.players import SimulatedPlayers
from pbem.engine.engine import Engine
from pbem.game.model import MessageKind
from pbem.play.mailbox import DeliveredMail
from pbem.play.schema import Expectations, MailMatcher, Play, Step, read_play
from pbem.render.archive import ArchiveWriter
from pbem.store.database import open_database, open_read_transaction
from pbem.store.repositories import files, games

STORY_PATH = Path(__file__).with_name("story.toml")


def run_demo(output_directory: Path | None) -> None:
    """Play the demo, and write its archive and mail to `output_directory` or a temporary directory."""
    start_seconds = SYSTEM_CLOCK.get_monotonic_seconds()
    console = DemoConsole()
    play = read_play(STORY_PATH)
    output_directory = (output_directory or Path(mkdtemp(prefix="pbem-demo-"))).resolve()
    mail_directory = output_directory / "mail"
    mail_directory.mkdir(parents=True, exist_ok=True)

    mails = _run_game(play, console, output_directory)
    _write_mails(mails, mail_directory)

    elapsed_seconds = SYSTEM_CLOCK.get_monotonic_seconds() - start_seconds
    console.print_heading(f"{len(mails)} mails sent, in {elapsed_seconds:.0f} seconds")
    console.print_text(f"\nThe archive:  {(output_directory / 'index.html').as_uri()}", "bold")
    console.print_text(f"Every mail, as a mail program shows it:  {mail_directory.as_uri()}")
    console.print_text('To run a game of your own, start with "pbem init".')


def _run_game(play: Play, console: DemoConsole, output_directory: Path) -> list[DeliveredMail]:
    """Run `play` against a temporary database, write its archive, and return every mail that it sent."""
    servers = LoopbackMailServers("game@example.org")
    with TemporaryDirectory() as database_directory, servers.run_in_background():
        url = f"sqlite:///{database_directory}/demo.db"
        config = Config(
            address=servers.game_address, database=url, imap=servers.imap_config, smtp=servers.smtp_config
        )
        _print_introduction(console, servers)
        database = open_database(url)
        tag = _create_game(config, database, play)
        with _start_daemon(config) as check_daemon:
            players = SimulatedPlayers(servers, tag, check_daemon)
            console.print_heading(f"The host creates the game {tag}")
            _run_steps(play, players, console)
        with open_read_transaction(database) as connection:
            for session in games.iterate_games(connection, SYSTEM_CLOCK.get_time()):
                get_content = partial(files.get_content, connection)
                ArchiveWriter(session, output_directory, get_file_content=get_content).write_site()
        database.dispose()
    return players.received_mails


def _print_introduction(console: DemoConsole, servers: LoopbackMailServers) -> None:
    console.print_text("A GM and three players play Xombie: The RPG, by email.", "bold")
    console.print_text(
        f"The daemon reads IMAP at {LOOPBACK_HOST}:{servers.imap_config.port}, and sends by SMTP to port "
        f"{servers.smtp_config.port}.\nNo mail leaves this machine.",
        "dim",
    )


def _create_game(config: Config, database: Database, play: Play) -> str:
    """Create the game of `play` with a fixed secret, so that the rolls are repeatable. Return its tag."""
    secret = hashlib.sha256(str(play.seed).encode()).hexdigest()
    engine = Engine(config, database, generate_secret=lambda: secret)
    game = play.game
    return engine.create_game(SYSTEM_CLOCK.get_time(), game.tag, game.ruleset, game.gm, game.settings)


def _run_steps(play: Play, players: SimulatedPlayers, console: DemoConsole) -> None:
    welcome_step = Step(expect=Expectations(mail=[MailMatcher(to=play.game.gm, kind=MessageKind.WELCOME)]))
    console.print_mails(players.run_step(welcome_step), welcome_step)
    for step in play.step:
        console.print_step(step)
        console.print_mails(players.run_step(step), step)


@contextmanager
def _start_daemon(config: Config) -> Iterator[Callable[[], None]]:
    """Run the daemon of `pbem run` in a thread. Yield a function that re-raises its exception, if any."""
    stop_event = WakeupEvent()
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(run_daemon, config, stop_event)

        def check_daemon() -> None:
            if future.done():
                future.result()

        try:
            yield check_daemon
        finally:
            stop_event.set()


def _write_mails(mails: Sequence[DeliveredMail], mail_directory: Path) -> None:
    for mail_number, mail in enumerate(mails, 1):
        file_stem = f"{mail_number:02}-{mail.kind}-to-{mail.to.partition('@')[0]}"
        (mail_directory / f"{file_stem}.html").write_text(mail.html, "utf-8")
        (mail_directory / f"{file_stem}.eml").write_bytes(mail.raw)
