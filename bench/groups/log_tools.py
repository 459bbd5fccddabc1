"""Checking, cutting and merging logs."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def beside_ghc_events(bench: Bench) -> Iterator[Row]:
    log = bench.medium
    ours = bench.cli("show", "threads", log)
    peer = bench.command(
        "ghc-events", "show", "threads", log, source="`ghc-events show threads`", slow=True
    )
    yield Row("`show threads`", log, ours.time, peer.time)
    yield Row("`show threads`, peak memory", log, ours.memory, peer.memory)


def alone(bench: Bench) -> Iterator[Row]:
    log = bench.large
    yield Row("`validate`", log, bench.cli("validate", log).time)
    yield Row("`cut` of the whole run", log, bench.cli("cut", log, "-o", "-").time)
