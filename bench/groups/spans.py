"""Finding and adding up the spans of a log."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    yield Row("`spans`", log, bench.cli("spans", log).time, bench.walk(log).time)
