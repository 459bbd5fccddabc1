""".hp files of 100 MB and 1 GB, and .prof files of 10 MB and 100 MB."""
import shutil
from collections.abc import Iterator
from dataclasses import replace

from bench.harness import Bench, Log, script
from bench.table import Row


def _made(bench: Bench, megabytes: int, extension: str) -> Log:
    return bench.made(f"{megabytes}.{extension}", *script("make_profile"), str(megabytes))


def growth(bench: Bench) -> Iterator[Row]:
    for command, extension, megabytes in ("heap", "hp", 100), ("profile", "prof", 10):
        large = _made(bench, 10 * megabytes, extension)
        before = bench.cli(command, _made(bench, megabytes, extension))
        after = bench.cli(command, large)
        for what, ours, tenth in (("time", after.time, before.time),
                                  ("memory", after.memory, before.memory)):
            yield Row(f"`{command}` of a `.{extension}`, {what}", large, ours,
                      replace(tenth, source="a tenth of it"), at_most=13)


def beside_hp2ps(bench: Bench) -> Iterator[Row]:
    if shutil.which("hp2ps") is None:
        return
    log = _made(bench, 100, "hp")
    ours = bench.cli("heap", log, "-o", bench.scratch / "heap.eps")
    theirs = bench.command("sh", "-c", 'exec hp2ps < "$0"', log, source="`hp2ps`", slow=True)
    yield Row("Draw a `.hp`, time", log, ours.time, theirs.time)
    yield Row("Draw a `.hp`, memory", log, ours.memory, theirs.memory)
