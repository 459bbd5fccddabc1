"""What a measurement works with: logs, and ways to run a program on them."""
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from bench.table import Figure, seconds, size

ROOT = Path(__file__).resolve().parent.parent

Argument = str | os.PathLike[str]


def script(name: str) -> tuple[Argument, ...]:
    """The command that runs a module of this folder."""
    return "env", f"PYTHONPATH={ROOT}", sys.executable, "-B", "-m", f"bench.{name}"


class Failure(Exception):
    """A program that was to be measured did not do its job."""


@dataclass(frozen=True)
class Log:
    """An input. It stands for its path in a command, and for its size in the table."""

    path: Path

    @property
    def size(self) -> Figure:
        return Figure([self.path.stat().st_size], size, "the file")

    def warm(self) -> None:
        with self.path.open("rb", buffering=0) as file:
            while file.read(1 << 20):
                pass

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return size(self.size.median)


@dataclass(frozen=True)
class Cost:
    time: Figure
    memory: Figure


@dataclass(frozen=True)
class _Run:
    seconds: float
    peak_bytes: int
    output: bytes


@dataclass
class Bench:
    """Runs programs for the measurements. A command that several ask for is measured once."""

    programs: Path
    logs: Path
    scratch: Path  # for output files; removed at the end
    medium_mb: int
    large_mb: int
    runs: int
    slow_runs: int
    _done: dict[tuple[str, bool, int], list[_Run]] = field(default_factory=dict)

    @cached_property
    def medium(self) -> Log:
        """A log that the peers can still open."""
        return self.log(self.medium_mb)

    @cached_property
    def large(self) -> Log:
        return self.log(self.large_mb)

    @cached_property
    def perf_recording(self) -> Log:
        """A large perf.data, which has churn.eventlog beside it."""
        path = self.logs / "perf" / "perf.data"
        if not path.exists():
            self._run([ROOT / "bench/make-big-perf", path.parent], keep_output=False)
        return Log(path)

    def log(self, megabytes: int) -> Log:
        return self.made(f"{megabytes}.eventlog", ROOT / "bench/make-big-log", str(megabytes))

    def synthetic(self, shape: str, count: int) -> Log:
        """A log of one of bench-synthesize's shapes."""
        return self.made(f"{shape}-{count}.eventlog",
                         self.programs / "bench-synthesize", shape, str(count))

    def made(self, name: str, *command: Argument) -> Log:
        """A log that is kept. If it is missing, the command gets its path as a last argument."""
        path = self.logs / name
        if not path.exists():
            self.logs.mkdir(parents=True, exist_ok=True)
            self._run([*command, path], keep_output=False)
        return Log(path)

    def cli(self, *arguments: Argument) -> Cost:
        """The cost of a threadscope-cli command."""
        return self.command(self.programs / "threadscope-cli", *arguments)

    def cli_once(self, *arguments: Argument) -> Cost:
        """The same from a single run, for a command that takes many seconds."""
        return replace(self, runs=1).cli(*arguments)

    def walk(self, log: Log) -> Cost:
        """The yardstick: a bare pass over the log."""
        return self.command(self.programs / "bench-walk", log, source="`walk.c`")

    def command(self, *command: Argument, source: str = "", slow: bool = False) -> Cost:
        """The cost of a command from start to exit. Its output is thrown away."""
        runs = self._repeat(command, keep_output=False, slow=slow)
        return Cost(Figure([run.seconds for run in runs], seconds, source),
                    Figure([run.peak_bytes for run in runs], size, source))

    def reported(self, *command: Argument, key: str, scale: float = 1,
                 slow: bool = False) -> list[float]:
        """One number from each run of a command that measures itself and prints a JSON object."""
        runs = self._repeat(command, keep_output=True, slow=slow)
        return [json.loads(run.output)[key] * scale for run in runs]

    def window(self, program: Argument, log: Log, source: str = "", slow: bool = False) -> Cost:
        """The cost of a viewer from start to a drawn timeline."""
        command = (*script("time_viewer"), "--program", program, log)
        times = self.reported(*command, key="load_s", slow=slow)
        peaks = self.reported(*command, key="peak_rss_mb", scale=1e6, slow=slow)
        return Cost(Figure(times, seconds, source), Figure(peaks, size, source))

    def _repeat(self, command: Sequence[Argument], keep_output: bool, slow: bool) -> list[_Run]:
        count = self.slow_runs if slow else self.runs
        key = _shown(command), keep_output, count
        if key not in self._done:
            for argument in command:
                if isinstance(argument, Log):
                    argument.warm()
            self._done[key] = [self._run(command, keep_output) for _ in range(count)]
        return self._done[key]

    def _run(self, command: Sequence[Argument], keep_output: bool) -> _Run:
        if sys.stderr.isatty() and not sys.stdout.isatty():
            print(_shown(command), file=sys.stderr)
        # The windows must neither read the user's settings nor add to the recent files.
        homes = {f"XDG_{kind}_HOME": str(self.scratch) for kind in ("CONFIG", "DATA", "STATE")}
        # A child of this process would inherit its peak memory; GNU time's child starts small.
        peak = self.scratch / "peak"
        start = time.perf_counter()
        result = subprocess.run(["time", "--format=%M", "--output", peak, *command],
                                stdin=subprocess.DEVNULL, stderr=subprocess.PIPE,
                                stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
                                env=os.environ | homes)
        elapsed = time.perf_counter() - start
        output = result.stdout or b""
        if result.returncode != 0:
            said = (result.stderr + output).decode(errors="replace").strip()
            raise Failure(f"{_shown(command)} ended with status {result.returncode}: {said}")
        return _Run(elapsed, int(peak.read_text()) * 1024, output)


def _shown(command: Sequence[Argument]) -> str:
    return shlex.join(os.fspath(argument) for argument in command)
