"""The longest time for which the window answers no input."""
from collections.abc import Iterator

from bench.harness import Bench, script
from bench.table import Figure, Row, seconds

BUDGET = Figure([0.03], seconds, "the limit")


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    for step, what in ("loading", "while loading"), ("tour", "on the tour"):
        for clock in "wall", "CPU":
            times = bench.reported(*script("tour"), bench.programs, log, key=f"{step}, {clock}",
                                   scale=1e-3, slow=True)
            yield Row(f"Longest stall {what}, {clock} time", log, Figure(times, seconds), BUDGET,
                      at_most=1)
