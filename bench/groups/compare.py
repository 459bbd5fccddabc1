"""The differences between two runs."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    yield Row("`compare`, with itself", log, bench.cli("compare", log, log).time,
              bench.walk(log).time)
