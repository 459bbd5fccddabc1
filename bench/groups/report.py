"""Where the time went, and the HTML report."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    for command in ("breakdown", "report"):
        yield Row(f"`{command}`", log, bench.cli(command, log).time, bench.walk(log).time)
