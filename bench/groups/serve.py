"""What `serve` costs the program that it runs."""
import subprocess
from collections.abc import Iterator

from bench.harness import ROOT, Bench
from bench.table import Row


def overhead(bench: Bench) -> Iterator[Row]:
    program, log = bench.scratch / "churn", bench.scratch / "served.eventlog"
    subprocess.run(["ghc", "-v0", "-O", "-threaded", "-eventlog", "-rtsopts", "-outputdir",
                    bench.scratch / "churn-objects", "-o", program, ROOT / "bench/Churn.hs"],
                   check=True)
    # Its one capability leaves the server a core. A request is about 500 bytes of log.
    run = "-o", log, "--", program, str(bench.medium_mb * 4000)
    cli = bench.programs / "threadscope-cli"
    served, to_file = bench.in_turns((cli, "serve", "--listen", "127.0.0.1:0", *run),
                                     (cli, "record", *run), source="logging to a file")
    yield Row("A busy program under `serve`", "live", served, to_file, at_most=1.03)
