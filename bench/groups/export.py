"""Exporting a whole run."""
from collections.abc import Iterator

from bench.harness import Bench
from bench.table import Row


def whole_run(bench: Bench) -> Iterator[Row]:
    log = bench.medium
    yield Row("`export` as PDF", log, bench.cli("export", log, "--format", "pdf").time)


def convert(bench: Bench) -> Iterator[Row]:
    log = bench.medium
    yield Row("`convert --to chrome`", log, bench.cli("convert", log, "--to", "chrome").time)
