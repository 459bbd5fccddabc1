"""Printing every event, beside ghc-events."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def beside_ghc_events(bench: Bench) -> Iterator[Row]:
    log = bench.medium
    ours = bench.cli("show", log)
    peer = bench.command("ghc-events", "show", log, source="`ghc-events show`", slow=True)
    yield Row("`show`", log, ours.time, peer.time, at_most=1 / 40)
    yield Row("`show`, peak memory", log, ours.memory, peer.memory)
