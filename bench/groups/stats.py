"""Loading a log and summing it up, beside a bare pass over it."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def medium_log(bench: Bench) -> Iterator[Row]:
    log = bench.medium
    yield Row("`stats`", log, bench.cli("stats", log).time, bench.walk(log).time)


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    ours = bench.cli("stats", log)
    yield Row("`stats`", log, ours.time, bench.walk(log).time, at_most=2)
    yield Row("`stats`, peak memory", log, ours.memory, log.size, at_most=0.85)
