"""The only process that the scripts watch. It waits until its events are open."""
import subprocess
import sys
from typing import Any


class Child(subprocess.Popen[str]):
    def __init__(self, work: str, before: str = "") -> None:
        code = f"import mmap, os, threading, time\n{before}\nprint(flush=True)\ninput()\n{work}"
        super().__init__([sys.executable, "-S", "-c", code], stdin=subprocess.PIPE,
                         stdout=subprocess.PIPE, text=True, env={})
        self.stdout.readline()

    def step(self) -> str:
        """Answers one input(), and gives the next line that is printed."""
        print(file=self.stdin, flush=True)
        return self.stdout.readline()


def drain(events: Any, cpus: Any) -> list[Any]:
    return [record for cpu in cpus for record in iter(lambda: events.read_on_cpu(cpu), None)]
