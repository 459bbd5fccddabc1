"""Start the window, and read off the X server's pixels when it first and last drew its timeline.

Prints one JSON line. drawn_s is when anything was first drawn. With a log there are also
picture_s, when a running thread first showed; complete_s, from when running and GC showed
as they finally do; and wakeups, the times that any thread ran in five seconds of rest.
"""
import argparse
import json
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from bench.desktop import Threads, environment, sample, start_xvfb
from bench.watch_screen import GREEN, LOOK_EVERY, ORANGE, Screen

# Columns through the capabilities of a new window, which is in the screen's corner. They end above
# the Threads track: it waits for a later stage, and then shows running in the same green.
COLUMNS, HEIGHT = range(400, 1250, 60), 356
STILL, IDLE, PATIENCE, GIVE_UP = 2, 5, 10, 120  # seconds

Change = tuple[float, bytes]


def look(screen: Screen) -> bytes:
    return b"".join(screen.pixels[x:HEIGHT * screen.width:screen.width].tobytes() for x in COLUMNS)


def is_drawn(pixels: bytes) -> bool:
    """A window that is only mapped has one colour, and the screen has another."""
    return len(set(memoryview(pixels).cast("I"))) > 2


def find_bars(pixels: bytes) -> list[int]:
    """Where there is running or GC."""
    return [i for i in range(0, len(pixels), 4) if pixels[i:i + 3] in (GREEN, ORANGE)]


def watch(screen: Screen, start: float) -> list[Change]:
    """Every state of the columns, until they have been drawn and then kept still."""
    changes = [(0.0, look(screen))]
    while True:
        time.sleep(LOOK_EVERY)
        pixels, now = look(screen), time.monotonic() - start
        if pixels != changes[-1][1]:
            changes.append((now, pixels))
        if now - changes[-1][0] > STILL and is_drawn(pixels):
            return changes
        if now > GIVE_UP:
            sys.exit("The window was never drawn, or never kept still")


def count_wakeups(pid: int) -> int:
    """From the first second without any work. A thread that ran but never slept counts once."""
    before: Threads = {}
    after: Threads = {}
    for _ in range(PATIENCE):
        if sample(pid, before)[1] == 0:
            break
        time.sleep(1)
    time.sleep(IDLE)
    sample(pid, after)
    return sum(max(1, sleeps - before.get(tid, (0, 0))[0])
               for tid, (sleeps, on_core) in after.items() if (sleeps, on_core) != before.get(tid))


def measure(command: list[Path], screen: Screen, env: dict[str, str]) -> dict[str, float]:
    start = time.monotonic()
    with subprocess.Popen(command, env=env, stdout=sys.stderr) as window:
        try:
            changes = watch(screen, start)
            figures = {"drawn_s": next(when for when, pixels in changes if is_drawn(pixels))}
            if len(command) == 1:
                return figures
            bars = [(when, find_bars(pixels)) for when, pixels in changes]
            news = [when for (_, old), (when, new) in pairwise(bars) if new != old]
            if not news:
                sys.exit("The window showed no running thread")
            return figures | {"picture_s": news[0], "complete_s": news[-1],
                              "wakeups": count_wakeups(window.pid)}
        finally:
            window.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("log", type=Path, nargs="?")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        server, display = start_xvfb("-fbdir", folder)
        try:
            print(json.dumps(measure([args.program, args.log] if args.log else [args.program],
                                     Screen(Path(folder, "Xvfb_screen0"), max(COLUMNS)),
                                     environment(display) | {"GTK_THEME": "Adwaita"})))
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
