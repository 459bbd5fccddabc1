"""The findings and a panel for a new selection of a tenth of the log."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Figure, Row, seconds

BUDGET = Figure([0.2], seconds, "the limit")


def tenth(bench: Bench) -> Iterator[Row]:
    log = bench.large
    for table in "capabilities", "gc", "spans", "threads", "waits", "critical-path":
        times = bench.reported(bench.programs / "bench-selection", log, key=table, scale=1e-3)
        yield Row(f"Findings and the table `{table}` for a tenth", log, Figure(times, seconds),
                  BUDGET, at_most=1)
