"""Pauses, utilisation and scheduler latency of a whole log."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    walk = bench.walk(log).time
    yield Row("`gc`", log, bench.cli("gc", "--sort", "wait", "--limit", "10", log).time, walk)
    yield Row("`gc --mmu`", log, bench.cli("gc", "--mmu", log).time, walk)
    latency = bench.cli("gc", "--latency", log)
    yield Row("`gc --latency`", log, latency.time, walk)
    yield Row("`gc --latency`, peak memory", log, latency.memory, log.size, at_most=1.5)
