"""A million spans, of which half hold the others."""
from collections.abc import Iterator

from bench.groups.frames import BUDGET
from bench.harness import Bench
from bench.table import Figure, Row, seconds


def nested(bench: Bench) -> Iterator[Row]:
    log = bench.synthetic("messages", 7_000_000)
    yield Row("`tail`", log, bench.cli("tail", "--name", "request", log).time,
              bench.cli("spans", log).time, at_most=1)
    frames = bench.reported(bench.programs / "bench-frames", log, "spans", key="p99_ms", scale=1e-3)
    yield Row("Frame with the Spans track, 99th percentile", log, Figure(frames, seconds), BUDGET,
              at_most=1)
