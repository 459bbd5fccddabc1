"""From starting the window to a drawn timeline, beside the Haskell ThreadScope."""
from collections.abc import Iterator

from bench.harness import Bench, script
from bench.table import Figure, Row, seconds


def beside_haskell(bench: Bench) -> Iterator[Row]:
    log = bench.medium
    ours = bench.window(bench.programs / "threadscope", log)
    peer = bench.window("/usr/bin/threadscope", log, source="Haskell ThreadScope", slow=True)
    yield Row("Window, to a drawn timeline", log, ours.time, peer.time, at_most=1 / 100)
    yield Row("Window, peak memory", log, ours.memory, peer.memory)


def large_log(bench: Bench) -> Iterator[Row]:
    log, program = bench.large, bench.programs / "threadscope"
    watch = *script("watch_start"), program
    walk = bench.walk(log).time
    empty = Figure(bench.reported(*watch, key="drawn_s"), seconds, "the empty window")
    picture, complete, wakeups = (bench.reported(*watch, log, key=key)
                                  for key in ("picture_s", "complete_s", "wakeups"))
    ours = bench.window(program, log)
    yield Row("Window, first picture", log, Figure(picture, seconds), empty, at_most=2)
    yield Row("Window, capabilities complete", log, Figure(complete, seconds), walk, at_most=3)
    yield Row("Window, all background stages done", log, ours.time, walk, at_most=5)
    yield Row("Window, peak memory", log, ours.memory, log.size, at_most=0.85)
    yield Row("Window, wake-ups in 5 s of rest", log, Figure(wakeups, "{:g}".format), at_most=0)
