"""The Python package."""
from collections.abc import Iterator

from bench.harness import ROOT, Argument, Bench
from bench.table import Figure, Row, seconds


def _user(bench: Bench) -> tuple[Argument, ...]:
    return ("env", f"PYTHONPATH={bench.programs.parent / 'python'}", "/usr/bin/python3",
            ROOT / "bench/python_user.py")


def events(bench: Bench) -> Iterator[Row]:
    log = bench.medium
    times = bench.reported(*_user(bench), "events", log, key="seconds", scale=3e6)
    yield Row("Python, 3 million events with three attributes", log, Figure(times, seconds),
              Figure([1], seconds, "the target"), at_most=1)


def tables(bench: Bench) -> Iterator[Row]:
    log = bench.large
    for name in "threads", "gc":
        ours = bench.command(*_user(bench), "table", log, name)
        cli = bench.command(bench.programs / "threadscope-cli", name, "--csv", log,
                            source=f"`{name} --csv`")
        yield Row(f"Python, table `{name}`", log, ours.time, cli.time, at_most=1.2)
