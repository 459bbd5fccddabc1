"""What `serve` costs the program that it runs."""
import json
import subprocess
from collections.abc import Iterator

from bench.harness import ROOT, Bench
from bench.table import Figure, Row, seconds


def overhead(bench: Bench) -> Iterator[Row]:
    program, log = bench.scratch / "churn", bench.scratch / "served.eventlog"
    cli = bench.programs / "threadscope-cli"
    subprocess.run(["ghc", "-v0", "-O", "-threaded", "-eventlog", "-rtsopts", "-outputdir",
                    bench.scratch / "churn-objects", "-o", program, ROOT / "bench/Churn.hs"],
                   check=True)

    def elapsed(*command: str) -> float:
        # Its one capability leaves the server a core. A request is about 500 bytes of log.
        subprocess.run([cli, *command, "-o", log, "--", program, str(bench.medium_mb * 1000)],
                       capture_output=True, check=True)
        stats = json.loads(subprocess.check_output([cli, "stats", "--json", log]))
        log.unlink()
        return int(stats["elapsed_ns"]) / 1e9

    # The difference is smaller than a machine drifts, so the runs are many, short and in turns.
    served, to_file = zip(*((elapsed("serve", "--listen", "127.0.0.1:0"), elapsed("record"))
                            for _ in range(6 * bench.runs)))
    yield Row("A busy program under `serve`", "live", Figure(list(served), seconds),
              Figure(list(to_file), seconds, "logging to a file"), at_most=1.03)
