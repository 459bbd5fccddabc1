"""A heap profile of 20,000 sparse bands by 5,000 censuses."""
from collections.abc import Iterator

from bench.groups.frames import BUDGET
from bench.harness import Bench
from bench.table import Figure, Row, seconds, size


def sparse_bands(bench: Bench) -> Iterator[Row]:
    log = bench.synthetic("censuses", 5000)

    def reported(key: str, scale: float = 1) -> list[float]:
        return bench.reported(bench.programs / "bench-heap", log, key=key, scale=scale)

    yield Row("Heap profile, index", log, Figure(reported("index_s"), seconds),
              bench.walk(log).time)
    yield Row("Heap profile, memory", log, Figure(reported("bytes"), size),
              Figure(reported("samples", 12), size, "12 bytes a sample"), at_most=1.25)
    for what, key in ("largest bands", "layers_s"), ("table", "table_s"), ("sort", "sort_s"):
        yield Row(f"Heap profile, {what}", log, Figure(reported(key), seconds), BUDGET)
    times = bench.reported(bench.programs / "bench-frames", log, key="p99_ms", scale=1e-3)
    yield Row("Frame with a heap profile, 99th percentile", log, Figure(times, seconds), BUDGET,
              at_most=1)
