"""Time by state for every thread of a log."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    ours = bench.cli("threads", "--sort", "blocked", "--limit", "10", log)
    yield Row("`threads`", log, ours.time, bench.walk(log).time)
    yield Row("`threads`, peak memory", log, ours.memory, log.size, at_most=1.5)
