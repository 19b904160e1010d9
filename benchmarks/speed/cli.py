"""Times every `pbem` command on a pseudo-terminal, from launch to exit."""

import os
import pty
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from select import select

import typer

from benchmarks.mailbox_size import fill_mailbox
from benchmarks.speed.game import BenchmarkGame, format_address, get_game_options_by_size
from benchmarks.speed.harness import MissingProgramError
from benchmarks.speed.host import BenchmarkHost, format_tag, retarget_mail
from benchmarks.speed.player_mail import GAME_ADDRESS, generate_post
from benchmarks.speed.process import PBEM_COMMAND, PROJECT_ROOT
from benchmarks.speed.report import format_seconds, log_progress, print_table
from pbem.cli import app
from pbem.rules.registry import list_installed_rulesets

TIMEOUT_SECONDS = 120
HELP_SAMPLE_COUNT = 5
_DISTINCT_ROUND_COUNT = 10  # more than the caches of worlds and maps hold, so `archive` reuses none
_OUTPUT_TAIL_BYTES = 300
_INIT_INPUT_TEXT = "game@example.org\nother\n\n\n127.0.0.1:993\n\n\nopen-sesame\n"


@dataclass(frozen=True, order=True)
class CliTiming:
    elapsed_seconds: float
    max_output_gap_seconds: float  # the longest interval without new output
    command_label: str
    scenario: str  # the data that the command ran on

    def format_cells(self):
        has_timed_out = self.elapsed_seconds >= TIMEOUT_SECONDS
        elapsed_text = f"over {TIMEOUT_SECONDS} s" if has_timed_out else format_seconds(self.elapsed_seconds)
        gap_text = format_seconds(self.max_output_gap_seconds)
        return [f"`pbem {self.command_label}`", self.scenario, elapsed_text, gap_text]


class CommandTimer:
    """Runs `pbem` commands, and collects a timing for each success and a message for each failure."""

    def __init__(self, harness):
        self._harness = harness
        self.timings = []
        self.error_messages = []

    def time_command(self, working_directory, scenario, *arguments, label="", input_text="", exit_code=0):
        """Run `pbem` with `arguments`, and answer each prompt with the next line of `input_text`.

        Any other exit code than `exit_code` is recorded as a failure.
        """
        label = label or arguments[0]
        master_fd, slave_fd = pty.openpty()
        process = self._harness.start_process(
            [*PBEM_COMMAND, *arguments], working_directory, stdin=slave_fd, stdout=slave_fd, stderr=slave_fd
        )
        os.close(slave_fd)
        deadline = process.start_time + TIMEOUT_SECONDS
        output_times, output_tail = _read_terminal(master_fd, deadline, input_text.splitlines(keepends=True))
        end_time = time.monotonic()
        os.close(master_fd)
        if end_time >= deadline:
            process.stop_processes()
        elif process.popen.wait() != exit_code:
            self.error_messages.append(
                f"`pbem {label}` failed on {scenario}: {' '.join(output_tail.split())}"
            )
            return
        event_times = [process.start_time, *output_times, end_time]
        max_gap_seconds = max(later - earlier for earlier, later in pairwise(event_times))
        self.timings.append(CliTiming(end_time - process.start_time, max_gap_seconds, label, scenario))


def _read_terminal(master_fd, deadline, input_lines):
    """Read until end of file or `deadline`. Return the time of each read, and the last output."""
    output_times = []
    output_tail = b""
    with suppress(OSError):  # a read fails once the other end has closed
        while (timeout := deadline - time.monotonic()) > 0 and select([master_fd], [], [], timeout)[0]:
            output_tail = (output_tail + os.read(master_fd, 65536))[-_OUTPUT_TAIL_BYTES:]
            output_times.append(time.monotonic())
            if input_lines and output_tail.endswith(b": "):
                os.write(master_fd, input_lines.pop(0).encode())
    return output_times, output_tail.decode("ascii", "ignore")


def run_benchmark(harness):
    timer = CommandTimer(harness)
    help_timing = _time_help(harness, timer)
    timer.time_command(harness.create_directory(), "", "init", input_text=_INIT_INPUT_TEXT)
    timer.time_command(harness.create_directory(), "", "demo", "site")
    ruleset_names = harness.filter_names(list_installed_rulesets())
    for ruleset_name in ruleset_names:
        play_path = PROJECT_ROOT / f"config/games/{ruleset_name}.toml"
        timer.time_command(harness.create_directory(), f"{ruleset_name}'s example", "play", play_path)
    for size, game_options in get_game_options_by_size(harness).items():
        played_round_count = min(_DISTINCT_ROUND_COUNT, game_options["round_number"] - 1)
        game_options["played_round_count"] = played_round_count
        _time_each_ruleset(timer, BenchmarkHost(harness), ruleset_names, size, game_options)

    game_count = harness.choose_size(10_000, quick=1000)
    scenario = f"{game_count:,} games"
    log_progress(scenario)
    host = BenchmarkHost(harness).add_game(BenchmarkGame(), game_count)
    _time_database_commands(timer, host, format_tag(0), scenario)
    try:
        _time_mailbox_commands(timer, harness, harness.choose_size(100_000, quick=2000))
    except (MissingProgramError, RuntimeError) as error:
        timer.error_messages.append(f"The mailbox was not timed: {error}.")
    _print_report(timer, help_timing)


def _time_help(harness, timer):
    """Return the median timing of `--help`, and leave `timer` without timings."""
    for _ in range(HELP_SAMPLE_COUNT):
        timer.time_command(harness.create_directory(), "", "--help")
    median_timing = sorted(timer.timings)[HELP_SAMPLE_COUNT // 2]
    timer.timings.clear()
    return median_timing


def _time_each_ruleset(timer, host, ruleset_names, size, game_options):
    """Add a game of each ruleset to `host`, and time the commands on each game and on the database."""
    for game_number, ruleset_name in enumerate(ruleset_names, 1):
        scenario = f"{ruleset_name}, {size}"
        log_progress(scenario)
        game = BenchmarkGame(ruleset_name, tag=format_tag(game_number) + size, **game_options)
        _time_game_commands(timer, host.add_game(game), game, scenario)
    if size == "large":
        for ruleset_name in ruleset_names:
            arguments = ["new", ruleset_name, "--ruleset", ruleset_name, "--gm", "gm@example.org"]
            timer.time_command(host.directory, ruleset_name, *arguments)
    _time_database_commands(timer, host, game.tag, f"a {size} game of each ruleset")


def _time_game_commands(timer, host, game, scenario):
    time_command = partial(timer.time_command, host.directory, scenario)
    time_command("show", game.tag)
    time_command("show", game.tag, "--json", label="show --json")
    time_command("archive", game.tag, f"site-{game.tag}")
    time_command("archive", game.tag, f"gm-site-{game.tag}", "--gm", label="archive --gm")
    for index, mail in enumerate(game.round_mails):
        (host.directory / f"{index}.eml").write_bytes(mail.raw)
    time_command("verify", "0.eml", "1.eml")
    (host.directory / "reply.eml").write_bytes(game.build_reply("Ann", "round", generate_post(0)).raw)
    time_command("read", "reply.eml")


def _time_database_commands(timer, host, tag, scenario):
    """Time the commands that use the whole database. The game `tag` loses a player, and is then deleted."""
    host.database.dispose()
    time_command = partial(timer.time_command, host.directory, scenario)
    time_command("status", exit_code=1)  # the daemon is not running
    for arguments in (["games"], ["queue"], ["backup", "copy.db"], ["restore", "copy.db"]):
        time_command(*arguments)
    time_command("forget", format_address("Ann", tag), "--yes")
    time_command("delete", tag, "--yes")


def _time_mailbox_commands(timer, harness, message_count):
    """Time `doctor`, and `run` until it has relayed a post that was waiting in a large mailbox."""
    scenario = f"a mailbox of {message_count:,}"
    log_progress(scenario)
    dovecot = harness.start_dovecot()
    game = BenchmarkGame()
    fill_mailbox(dovecot, message_count)
    host = BenchmarkHost(harness, dovecot).add_game(game)
    harness.sink.enable_forwarding(GAME_ADDRESS, dovecot.lmtp_port)
    timer.time_command(host.directory, scenario, "doctor")

    host.deliver_mails([retarget_mail(game.build_reply("Ann", "round", generate_post(0)), 0)])
    startup_seconds = host.start_daemon()
    elapsed_seconds = harness.sink.wait_for_count(5, "post") - host.process.start_time
    run_scenario = f"{scenario}, to a waiting post's last copy"
    timer.timings.append(CliTiming(elapsed_seconds, startup_seconds, "run", run_scenario))


def _print_report(timer, help_timing):
    timings = sorted(timer.timings, reverse=True)
    timed_names = {timing.command_label.split()[0] for timing in timings}
    notes = list(timer.error_messages)
    if untimed_names := sorted(typer.main.get_group(app).commands.keys() - timed_names):
        notes.append(f"Not timed: {', '.join(f'`pbem {name}`' for name in untimed_names)}.")
    slowest_timings = {}  # by command label
    for timing in timings:
        slowest_timings.setdefault(timing.command_label, timing)
    print_table(
        f"The command line: each command's slowest case, of {len(timings)} in all",
        ["Command", "On", "Time", "Longest silence"],
        [timing.format_cells() for timing in [*slowest_timings.values(), help_timing]],
        *notes,
    )
