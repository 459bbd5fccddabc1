"""What the figures depend on: the kind of log, the number of cores, and AVX-512."""
import os
from collections.abc import Iterator

from bench.harness import ROOT, Bench
from bench.table import Row

COMMANDS = "stats", "diagnose"


def other_logs(bench: Bench) -> Iterator[Row]:
    for title, kind in ("A service", "service"), ("Sparks with `-lf`", "sparks"):
        log = bench.made(f"{bench.large_mb}-{kind}.eventlog", ROOT / "bench/make-big-log",
                         f"--{kind}", str(bench.large_mb))
        costs = {f"`{command}`": bench.cli(command, log) for command in COMMANDS}
        costs["window"] = bench.window(bench.programs / "threadscope", log)
        for name, cost in costs.items():
            yield Row(f"{title}, {name}", log, cost.time, bench.walk(log).time)
            yield Row(f"{title}, {name}, peak memory", log, cost.memory, log.size, at_most=0.85)


def other_machines(bench: Bench) -> Iterator[Row]:
    log, core = bench.large, str(min(os.sched_getaffinity(0)))
    for command in COMMANDS:
        alone = bench.command("taskset", "-c", core, bench.programs / "threadscope-cli", command,
                              log)
        plain = bench.command(bench.programs / "bench-plain-cli", command, log)
        yield Row(f"On one core, `{command}`", log, alone.time, bench.walk(log).time)
        yield Row(f"Without AVX-512, `{command}`", log, plain.time, bench.walk(log).time)
