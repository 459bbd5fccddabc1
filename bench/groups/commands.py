"""Each command's time beside a bare pass over the log, and its memory beside the file."""
from collections.abc import Iterator

from bench.harness import Bench, Cost
from bench.table import Figure, Row, size


def _rows(bench: Bench, name: str, cost: Cost, n_files: int = 1) -> Iterator[Row]:
    log = bench.large
    files = log.size if n_files == 1 else Figure([log.size.median * n_files], size, "the files")
    yield Row(name, log, cost.time, bench.walk(log).time)
    yield Row(f"{name}, peak memory", log, cost.memory, files, at_most=0.85)


def listings(bench: Bench) -> Iterator[Row]:
    for form in ((), ("--blocks",), ("caps",), ("threads",)):
        name = " ".join(("show", *form))
        yield from _rows(bench, f"`{name}`", bench.cli_once("show", *form, bench.large))
    yield from _rows(bench, "`query blocked`", bench.cli_once("query", bench.large, "blocked"))


def analyses(bench: Bench) -> Iterator[Row]:
    for command, *options in (
        ("validate",),
        ("threads", "--sort", "blocked", "--limit", "10"),
        ("gc", "--sort", "wait", "--limit", "10"),
        ("gc", "--mmu"),
        ("gc", "--latency"),
        ("spans", "--limit", "10"),
        ("breakdown",),
        ("export", "--format", "pdf"),
    ):
        name = " ".join((command, *options))
        yield from _rows(bench, f"`{name}`", bench.cli_once(command, *options, bench.large))


def two_logs(bench: Bench) -> Iterator[Row]:
    log = bench.large
    yield from _rows(bench, "`compare`, with itself", bench.cli_once("compare", log, log), 2)
    yield from _rows(bench, "`compare --json`", bench.cli_once("compare", "--json", log, log), 2)
    yield from _rows(bench, "`merge`, with itself", bench.cli_once("merge", "-", log, log), 2)


def copies(bench: Bench) -> Iterator[Row]:
    log = bench.large
    yield from _rows(bench, "`cut` of the whole run", bench.cli_once("cut", log, "-o", "-"))
