"""The window following 20 MB/s with --keep 100M, for LIVE_SECONDS (600)."""
import os
from collections.abc import Iterator
from dataclasses import replace

from bench.harness import Bench, script
from bench.table import Figure, Row, seconds, size


def paced_writer(bench: Bench) -> Iterator[Row]:
    duration = os.environ.get("LIVE_SECONDS", "600")
    once = replace(bench, runs=1)
    stream = f"{duration} s at 20 MB/s"

    def reported(key: str) -> list[float]:
        return once.reported(*script("watch_screen"), bench.programs, duration, key=key)

    yield Row("Live window, peak memory in the last tenth", stream,
              Figure(reported("peak_10"), size),
              Figure(reported("peak_2"), size, "the second tenth"), at_most=1.15)
    for what, key in ("median", "median_s"), ("99th percentile", "p99_s"):
        yield Row(f"Live, from write to screen, {what}", stream, Figure(reported(key), seconds),
                  Figure([0.2], seconds, "the budget"), at_most=1)
    yield Row("Live, from write to screen, worst", stream, Figure(reported("worst_s"), seconds),
              Figure([0.2], seconds, "the budget"))
