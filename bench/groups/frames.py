"""Drawing the timeline at every zoom."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Figure, Row, seconds

BUDGET = Figure([0.016], seconds, "a frame at 60 Hz")


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    for what, key in ("median", "p50_ms"), ("99th percentile", "p99_ms"), ("slowest", "max_ms"):
        times = bench.reported(bench.programs / "bench-frames", log, key=key, scale=1e-3)
        yield Row(f"Frame, {what}", log, Figure(times, seconds), BUDGET, at_most=1)
    overlay = "overlay-activity+threads+heap+allocation"
    times = bench.reported(bench.programs / "bench-frames", log, overlay, key="p99_ms", scale=1e-3)
    yield Row("Frame with an overlay, 99th percentile", log, Figure(times, seconds), BUDGET,
              at_most=1)


def flame_chart(bench: Bench) -> Iterator[Row]:
    log = bench.synthetic("samples", 10_000_000)
    times = bench.reported(bench.programs / "bench-frames", log, key="p99_ms", scale=1e-3)
    yield Row("Frame of flame charts, 99th percentile", log, Figure(times, seconds), BUDGET,
              at_most=1)
