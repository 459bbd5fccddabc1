"""Drawing the timeline at every zoom, and summing up a selection."""
from collections.abc import Iterator

from bench.harness import Bench, Failure, Log
from bench.table import Figure, Row, seconds

BUDGET = Figure([0.016], seconds, "a frame at 60 Hz")
HALF_BUDGET = Figure([0.008], seconds, "a frame at 120 Hz")


def _frames(bench: Bench, key: str, log: Log, *tracks: str) -> Figure:
    return Figure(bench.reported(bench.programs / "bench-frames", log, *tracks, key=key,
                                 scale=1e-3), seconds)


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    overlay = "overlay-activity+threads+heap+allocation"
    yield Row("Frame, median", log, _frames(bench, "p50_ms", log), HALF_BUDGET)
    yield Row("Frame, 99th percentile", log, _frames(bench, "p99_ms", log), HALF_BUDGET, at_most=1)
    yield Row("Frame, slowest", log, _frames(bench, "max_ms", log), BUDGET, at_most=1)
    yield Row("Frame with an overlay, 99th percentile", log, _frames(bench, "p99_ms", log, overlay),
              HALF_BUDGET, at_most=1)


def many_capabilities(bench: Bench) -> Iterator[Row]:
    log = bench.synthetic("caps64", 4_600_000)
    if min(bench.reported(bench.programs / "bench-frames", log, key="caps_in_view")) < 64:
        raise Failure("not all 64 capabilities were in view")
    yield Row("Frame of 64 capabilities, 99th percentile", log, _frames(bench, "p99_ms", log),
              BUDGET, at_most=1)


def flame_chart(bench: Bench) -> Iterator[Row]:
    log = bench.synthetic("samples", 10_000_000)
    yield Row("Frame of flame charts, 99th percentile", log, _frames(bench, "p99_ms", log), BUDGET,
              at_most=1)


def summary(bench: Bench) -> Iterator[Row]:
    log = bench.large
    times = bench.reported(bench.programs / "bench-summary", log, key="max_ms", scale=1e-3)
    yield Row("Summary of a new selection, slowest", log, Figure(times, seconds), BUDGET, at_most=1)
