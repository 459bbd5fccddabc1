"""The commands that explain a whole run, loading included."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row

TARGETS = [
    (("diagnose",), 4),
    (("tail", "--name", "req"), 6),
    (("critical-path",), 6),
    (("report",), 7),
    (("convert", "--to", "chrome"), 30),
]


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    for command, most in TARGETS:
        ours, name = bench.cli(*command, log), f"`{' '.join(command)}`"
        yield Row(name, log, ours.time, bench.walk(log).time, at_most=most)
        yield Row(f"{name}, peak memory", log, ours.memory, log.size, at_most=0.85)
