"""From starting the window to a drawn timeline, beside the Haskell ThreadScope."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def beside_haskell(bench: Bench) -> Iterator[Row]:
    log = bench.medium
    ours = bench.window(bench.programs / "threadscope", log)
    peer = bench.window("/usr/bin/threadscope", log, source="Haskell ThreadScope", slow=True)
    yield Row("Window, to a drawn timeline", log, ours.time, peer.time, at_most=1 / 30)
    yield Row("Window, peak memory", log, ours.memory, peer.memory)


def large_log(bench: Bench) -> Iterator[Row]:
    log = bench.large
    ours = bench.window(bench.programs / "threadscope", log)
    yield Row("Window, to a drawn timeline", log, ours.time, bench.walk(log).time)
    yield Row("Window, peak memory", log, ours.memory, log.size, at_most=1.5)
