"""Measures this project beside its peers on the same logs, and prints a Markdown table.

Exit status: 0 done; 1 a measurement failed; 2 wrong usage; 3 a target was missed.
"""
import argparse
import importlib
import inspect
import os
import pkgutil
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

from bench import groups
from bench.harness import ROOT, Bench, Failure
from bench.table import HEADER, Row, size

Measurement = Callable[[Bench], Iterable[Row]]

BUILD = Path(os.environ.get("BUILD_DIR") or ROOT / "build").resolve()
GROUPS = {module.name: importlib.import_module(f"{groups.__name__}.{module.name}")
          for module in pkgutil.iter_modules(groups.__path__)}


def measurements(group: ModuleType) -> list[Measurement]:
    return [value for name, value in vars(group).items()
            if inspect.isfunction(value) and value.__module__ == group.__name__
            and not name.startswith("_")]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"“{text}” is not a positive whole number")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    listing = "".join(f"\n  {name:<12}{(group.__doc__ or '').partition(os.linesep)[0]}"
                      for name, group in GROUPS.items())
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__,
                                     epilog="groups:" + listing,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help="what to measure (everything)")
    parser.add_argument("--logs", type=Path, default=BUILD / "logs", metavar="DIR",
                        help="where logs are kept as MB.eventlog, and made if missing (build/logs)")
    parser.add_argument("--medium", type=positive, default=100, metavar="MB",
                        help="size of the log that the peers get too (%(default)s)")
    parser.add_argument("--large", type=positive, default=1000, metavar="MB",
                        help="size of the log that is beyond the peers (%(default)s)")
    parser.add_argument("--runs", type=positive, default=5, metavar="N",
                        help="runs behind each median (%(default)s)")
    parser.add_argument("--slow-runs", type=positive, default=3, metavar="N",
                        help="the same, for the slow peers (%(default)s)")
    arguments = parser.parse_intermixed_args()
    for name in arguments.groups:
        if name not in GROUPS:
            parser.error(f"“{name}” is not a group; there are: {', '.join(GROUPS)}")
    return arguments


def build() -> bool:
    steps = [[f"{ROOT}/scripts/packages", "build", "run", "test", "bench"],
             [f"{ROOT}/scripts/build", "-DBUILD_TESTING=ON"]]
    return all(subprocess.run(step, stdout=sys.stderr).returncode == 0 for step in steps)


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
            f"{size(memory)} of memory, {platform.freedesktop_os_release()['PRETTY_NAME']}. "
            f"Load average at the start: {os.getloadavg()[0]:.1f}.")


def measure(bench: Bench, names: Iterable[str]) -> int:
    failed = missed = False
    print(f"{describe_machine()}\n\n{HEADER}", flush=True)
    for name in names:
        for measurement in measurements(GROUPS[name]):
            try:
                for row in measurement(bench):
                    print(row, flush=True)
                    missed |= row.missed
            except (Failure, OSError) as failure:
                print(f"scripts/bench: {name}.{measurement.__name__}: {failure}", file=sys.stderr)
                failed = True
    return 1 if failed else 3 if missed else 0


def main() -> int:
    arguments = parse_arguments()
    if not build():
        return 1
    with tempfile.TemporaryDirectory(prefix="threadscope-bench-") as scratch:
        bench = Bench(BUILD / "bin", arguments.logs.resolve(), Path(scratch), arguments.medium,
                      arguments.large, arguments.runs, arguments.slow_runs)
        return measure(bench, arguments.groups or GROUPS)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
