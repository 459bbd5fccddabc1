"""The large log played ten times over, also under a cap on memory."""
from collections.abc import Iterator, Sequence

from bench.harness import Bench, Cost, Failure, Log
from bench.table import Row

EXPORT = "export", "--format", "png"


def _huge(bench: Bench) -> Log:
    return bench.made(f"{bench.large_mb}x10.eventlog", bench.programs / "bench-replay",
                      bench.large, "10")


def _run(bench: Bench, command: Sequence[str], huge: Log) -> Cost:
    return bench.command(bench.programs / "threadscope-cli", *command, huge,
                         "-o", bench.scratch / command[0], slow=True)


def tenfold(bench: Bench) -> Iterator[Row]:
    large, huge = bench.large, _huge(bench)
    program = bench.programs / "threadscope-cli"
    for command in ("stats",), EXPORT:
        once = bench.command(program, *command, large, source=str(large))
        ours = _run(bench, command, huge)
        yield Row(f"`{command[0]}`", huge, ours.time, once.time, at_most=11)
        yield Row(f"`{command[0]}`, peak memory", huge, ours.memory, huge.size, at_most=0.85)


def capped(bench: Bench) -> Iterator[Row]:
    huge, cap = _huge(bench), 4 * bench.large_mb
    free, picture = _run(bench, EXPORT, huge), bench.scratch / "capped.png"
    ours = bench.command("prlimit", f"--data={cap * 10**6}", bench.programs / "threadscope-cli",
                         *EXPORT, huge, "-o", picture, slow=True)
    if picture.read_bytes() != (bench.scratch / "export").read_bytes():
        raise Failure("under the cap, the picture is another")
    yield Row(f"`export` under a cap of {cap / 1000:g} GB", huge, ours.time, free.time)
