"""Searching a log that is open."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Figure, Row, seconds

QUERIES = (
    ("type=stop-thread status=mvar cap=0,2", 1),
    ("thread=4711", 1),
    ("thread~worker", 1),
    ("blocked", 3),
    ("4711", 3),
    ("/thread [0-9]+7 on/", 3),
    ("status=mvar then type=run-thread within 5ms by thread", None),
)


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    for query, budget in QUERIES:
        times = bench.reported(bench.programs / "bench-query", log, query, key="seconds")
        beside = Figure([budget], seconds, "the target") if budget else None
        yield Row(f"Query `{query}`", log, Figure(times, seconds), beside, 1 if budget else None)
