"""Every rule over a whole log, loading included."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    yield Row("`diagnose`", log, bench.cli("diagnose", log).time, bench.walk(log).time, at_most=10)
