"""The corpus, the command line, and scratch folders."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TS_BUILD_DIR"])

# Only Python needs the sanitizer's runtime preloaded.
PYTHON_ENVIRONMENT = dict(os.environ)
os.environ.pop("LD_PRELOAD", None)


def corpus(name: str) -> Path:
    return BUILD / "tests/corpus" / name


def public_corpus(name: str) -> Path:
    path = ROOT.parent / "shared/corpus" / name
    if not path.exists() and "CI" not in os.environ:
        raise unittest.SkipTest(f"There is no {path}")
    return path


def output(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True,
                          text=True).stdout


def cli(*arguments: object) -> str:
    return output(BUILD / "bin/threadscope-cli", *arguments)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def need_perf(self) -> None:
        probe = ["perf", "record", "-N", "-e", "cpu-clock", "-o", self.scratch / "probe", "true"]
        if not shutil.which("perf") or subprocess.run(probe, capture_output=True).returncode:
            self.skipTest("perf is absent, or not permitted")
