"""Starts a measured program, and reads its resource usage from /proc."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

PROJECT_ROOT = Path(__file__).parents[2]
PBEM_COMMAND = [sys.executable, "-m", "pbem"]
_TERMINATION_TIMEOUT_SECONDS = 10
_CHILD_CPU_FIELDS = slice(13, 15)  # `cutime` and `cstime`, among the fields of /proc/PID/stat after the name
_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl


class ProcessGroup:
    """A program and its descendants. The program receives SIGTERM even if the benchmark is killed.

    `streams` are `Popen` arguments. By default, stdout and stderr go to a log file in `working_directory`.
    """

    def __init__(self, command, working_directory, **streams):
        self._log_path = working_directory / "log"
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PBEM_")}
        with self._log_path.open("wb") as log_file:
            self.start_time = time.monotonic()
            self.popen = subprocess.Popen(
                command,
                cwd=working_directory,
                env=environment | {"PYTHONPATH": str(PROJECT_ROOT)},
                start_new_session=True,
                preexec_fn=lambda: _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
                **{"stdin": subprocess.DEVNULL, "stdout": log_file, "stderr": log_file} | streams,
            )

    def read_log(self):
        return self._log_path.read_text()

    def wait_until(self, condition):
        """Poll `condition` and return the seconds since launch. Raise `RuntimeError` if the program exits."""
        while not condition():
            if self.popen.poll() is not None:
                raise RuntimeError(f"{self.popen.args!r} exited: {self.read_log()[-1000:]}")
            time.sleep(0.01)
        return time.monotonic() - self.start_time

    def read_memory_bytes(self, field_name="Pss"):
        """Return the sum of the `smaps_rollup` field `field_name` over the group."""
        pattern = re.compile(rf"^{field_name}: +(\d+)", re.MULTILINE)
        rollups = [(directory / "smaps_rollup").read_text() for directory in self._iterate_proc_directories()]
        return 1024 * sum(int(kibibytes) for rollup in rollups for kibibytes in pattern.findall(rollup))

    def read_cpu_seconds(self):
        """Return the CPU time of the threads that are still running, with nanosecond resolution."""
        paths = [
            path
            for directory in self._iterate_proc_directories()
            for path in directory.glob("task/*/schedstat")
        ]
        return sum(int(path.read_text().split()[0]) for path in paths) / 1e9

    def read_child_cpu_seconds(self):
        """Return the CPU time of the program's child processes that have exited."""
        fields = Path(f"/proc/{self.popen.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[_CHILD_CPU_FIELDS])) / os.sysconf("SC_CLK_TCK")

    def count_open_files(self):
        return sum(len(list(directory.glob("fd/*"))) for directory in self._iterate_proc_directories())

    def stop_processes(self):
        if self.popen.poll() is not None:
            return
        os.killpg(self.popen.pid, signal.SIGTERM)
        try:
            self.popen.wait(_TERMINATION_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(self.popen.pid, signal.SIGKILL)
            self.popen.wait()

    def _iterate_proc_directories(self):
        """Yield /proc/PID for each process in the program's session."""
        for directory in Path("/proc").glob("[0-9]*"):
            with suppress(ProcessLookupError):
                if os.getsid(int(directory.name)) == self.popen.pid:
                    yield directory
