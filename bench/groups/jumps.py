"""Jumping to any place in the event list."""
from collections.abc import Iterator

from bench.groups.frames import BUDGET
from bench.harness import Bench
from bench.table import Figure, Row, seconds


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    for what, key in ("all events", "all_max_ms"), ("one thread's", "thread_max_ms"):
        times = bench.reported(bench.programs / "bench-jumps", log, key=key, scale=1e-3)
        yield Row(f"Slowest jump in the list of {what}", log, Figure(times, seconds), BUDGET,
                  at_most=1)
