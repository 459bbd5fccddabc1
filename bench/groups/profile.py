"""A time profile of 10 million samples."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Figure, Row, seconds


def many_samples(bench: Bench) -> Iterator[Row]:
    log = bench.synthetic("samples", 10_000_000)
    for what, key in ("the first time", "first_s"), ("again", "again_s"):
        times = bench.reported(bench.programs / "bench-fold", log, key=key)
        yield Row(f"Fold 10 million samples, {what}", log, Figure(times, seconds),
                  Figure([1], seconds, "the target"), at_most=1)
    yield Row("`profile`", log, bench.cli("profile", log).time, bench.walk(log).time)
