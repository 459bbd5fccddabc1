"""Whether cost follows the work on logs of other shapes, at one and ten times their size."""
from collections.abc import Iterator

from bench.harness import Bench, Log
from bench.table import Row

SHAPES = [
    ("A million threads", "threads", 100_000),
    ("256 capabilities", "caps256", 460_000),
    ("Mostly messages", "messages", 350_000),
    ("Mostly samples", "samples", 250_000),
    ("Mostly GC", "collections", 25_000),
    ("A week", "week", 10_000),
]
COMMANDS = [("stats",), ("export", "--format", "png"), ("diagnose",)]
# Ten times the work, with the allowance that the 10 GB log has.
GROWTH = 11


def _rows(bench: Bench, title: str, small: Log, large: Log, plain: Log) -> Iterator[Row]:
    program = bench.programs / "threadscope-cli"
    for command in COMMANDS:
        once = bench.command(program, *command, small, source=str(small))
        tenfold = bench.cli(*command, large)
        what = f"{title}, `{command[0]}`"
        yield Row(what, large, tenfold.time, once.time, at_most=GROWTH)
        yield Row(f"{what}, peak memory", large, tenfold.memory, once.memory, at_most=GROWTH)
    yield Row(f"{title}, `stats`", large, bench.cli("stats", large).time, bench.walk(plain).time)


def synthetic(bench: Bench) -> Iterator[Row]:
    for title, shape, count in SHAPES:
        large = bench.synthetic(shape, 10 * count)
        yield from _rows(bench, title, bench.synthetic(shape, count), large, large)


def compressed(bench: Bench) -> Iterator[Row]:
    plain = bench.log(max(bench.medium_mb // 10, 1)), bench.medium
    small, large = (bench.made(f"{log.path.name}.zst", "zstd", "--force", log, "-o")
                    for log in plain)
    yield from _rows(bench, "Compressed with zstd", small, large, bench.medium)
