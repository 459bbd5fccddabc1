"""Every rule over a whole log, loading included."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    ours = bench.cli("diagnose", log)
    yield Row("`diagnose`", log, ours.time, bench.walk(log).time, at_most=10)
    yield Row("`diagnose`, peak memory", log, ours.memory, log.size, at_most=0.75)
