"""Folding a large perf.data, beside perf itself."""
from collections.abc import Iterator

from bench.harness import Bench, Log
from bench.table import Row


def fold(bench: Bench) -> Iterator[Row]:
    data = bench.perf_recording
    theirs = bench.command("perf", "report", "--stdio", "--no-children", "-g", "none", "-i", data,
                           source="`perf report`")
    alone = bench.cli("profile", data)
    paired = bench.cli("profile", Log(data.path.with_name("churn.eventlog")), "--perf", data)
    yield Row("`profile` of a perf.data", data, alone.time, theirs.time, at_most=1)
    yield Row("The same, attributed with its eventlog", data, paired.time, theirs.time)
    yield Row("Memory for a perf.data", data, alone.memory, theirs.memory)
