"""Time new bytes to the screen: the window follows bench-live through a FIFO, with --keep 100M.

The newest batch's number is read from the right edge of the timeline, in the
X server's own memory. A batch has arrived once it, or a later one, shows there.
Prints one JSON line, with the window's peak memory in each tenth of the run.
"""
import argparse
import json
import mmap
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

from bench.desktop import environment, start_xvfb

DIGITS, BATCHES_A_SECOND, PARTS = 6, 10, 10
LOOK_EVERY, PATIENCE = 0.004, 3.0  # the digits repeat after 6.4 s
START_UP = 2.0  # seconds for the window to finish starting, which is measured elsewhere
MARGIN = 30  # pixels from the window's right side, within which the newest whole batch ends
GREEN, ORANGE = b"\x3b\x86\x23", b"\x1e\x8a\xf6"
BAR = re.compile(b"((?:%s.){8,})|(?:%s.){8,}" % (GREEN, ORANGE), re.DOTALL)


class Screen:
    """The file of Xvfb -fbdir, which is in XWD format."""

    def __init__(self, path: Path, right: int) -> None:
        with path.open("rb") as file:
            memory = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        self.width, height = struct.unpack_from(">II", memory, 16)
        self.pixels = memoryview(memory)[-4 * self.width * height:].cast("I")
        self.right = right

    def digits(self, x: int) -> int | None:
        """A run bar ends where its row's GC strip begins, and the rows are evenly spaced."""
        bars = list(BAR.finditer(self.pixels[x::self.width].tobytes()))[-DIGITS:]
        rows = [(bar.end() if bar[1] else bar.start()) // 4 for bar in bars]
        steps = [below - above for above, below in pairwise(rows)]
        if len(bars) < DIGITS or max(steps) - min(steps) > 8:
            return None
        return sum(1 << place for place, bar in enumerate(bars) if bar[1])

    def number(self) -> int | None:
        """Of the newest whole batch. None if there is none, or in the middle of a repaint."""
        for x in range(self.right - 1, self.right - MARGIN, -1):
            if (number := self.digits(x)) is not None:
                return number if number == self.digits(x) else None
        return None


def find_right_side(env: dict[str, str]) -> int:
    """Waits for the window, and takes the pointer off it."""
    lines = subprocess.run(
        ["xdotool", "mousemove", "0", "999", "search", "--sync", "--onlyvisible", "--name",
         "ThreadScope", "getwindowgeometry", "--shell"],
        env=env, capture_output=True, text=True, check=True, timeout=60).stdout.split()
    geometry = dict(line.split("=") for line in lines)
    return int(geometry["X"]) + int(geometry["WIDTH"])


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def watch(screen: Screen, pid: int, batches: int) -> tuple[list[float], list[int]]:
    """Returns when each batch was first seen, and the peak memory of each part."""
    seen: list[float] = []
    peaks = [0] * PARTS
    start = time.monotonic()
    while len(seen) < batches:
        time.sleep(LOOK_EVERY)
        part = len(seen) * PARTS // batches
        peaks[part] = max(peaks[part], resident_bytes(pid))
        number, now = screen.number(), time.monotonic()
        news = 0 if number is None else (number + 1 - len(seen)) % (1 << DIGITS)
        if news < 1 << (DIGITS - 1):  # or else it is an older batch
            seen += [now] * news
        if now - start > len(seen) / BATCHES_A_SECOND + PATIENCE:
            sys.exit(f"The screen fell over {PATIENCE} s behind, at batch {len(seen)}")
    return seen, peaks


def measure(programs: Path, seconds: int, folder: Path) -> dict[str, float]:
    fifo, clock = folder / "live.fifo", folder / "written"
    os.mkfifo(fifo)
    with ExitStack() as stack:
        def own(process: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
            stack.enter_context(process)
            stack.callback(process.terminate)
            return process

        server, display = start_xvfb("-fbdir", str(folder))
        own(server)
        env = environment(display) | {"GTK_THEME": "Adwaita"}
        window = own(subprocess.Popen(
            [programs / "threadscope", "--follow", fifo, "--keep", "100M"], env=env))
        screen = Screen(folder / "Xvfb_screen0", find_right_side(env))
        time.sleep(START_UP)
        writer = own(subprocess.Popen([programs / "bench-live", str(seconds), fifo],
                                      stdout=stack.enter_context(clock.open("w"))))
        seen, peaks = watch(screen, window.pid, seconds * BATCHES_A_SECOND)
        writer.wait()
    written = [int(line) / 1e6 for line in clock.read_text().split()]
    delays = sorted(end - begin for begin, end in zip(written, seen, strict=True))
    if delays[0] <= 0:
        sys.exit("The screen was misread: a batch showed before it was written")
    return {"median_s": delays[len(delays) // 2], "p99_s": delays[len(delays) * 99 // 100],
            "worst_s": delays[-1], **{f"peak_{i + 1}": peak for i, peak in enumerate(peaks)}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of threadscope and bench-live")
    parser.add_argument("seconds", type=int)
    args = parser.parse_args()
    # On a disk, the X server would wait for its screen to be written back.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        print(json.dumps(measure(args.programs, args.seconds, Path(folder))))


if __name__ == "__main__":
    main()
