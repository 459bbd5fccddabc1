"""Open a log in the real window, take a tour of it, and print the UI thread's stalls as JSON."""
import argparse
import json
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from bench.desktop import IDLE_SHARE, TICK, Threads, environment, sample, start_xvfb

REST, GIVE_UP = 0.4, 120  # seconds
TIMELINE = "mousemove 700 250"
DRAG = " ".join(f"mousemove {x} 250 sleep 0.02" for x in range(420, 1100, 20))

# Each step is a name and xdotool commands. After each command the window gets time to go idle.
STEPS: list[tuple[str, list[str]]] = [
    ("zoom", [f"{TIMELINE} click 1 key --delay 30 --repeat 70 w",
              "key --delay 30 --repeat 40 s"]),
    ("pan", ["key --delay 30 --repeat 30 d", "key --delay 30 End Home 0"]),
    ("thread view", ["key t", "key --delay 30 --repeat 10 w", "key 0 t"]),
    ("panels", [f"key alt+{n}" for n in range(1, 10)]),
    ("select", [f"key alt+1 mousemove 400 250 mousedown 1 {DRAG} mouseup 1"]),
    ("panels of a selection", [f"key alt+{n}" for n in range(2, 10)]),
    ("event list", ["key alt+8", f"{TIMELINE} click 1",
                    "mousemove 700 700 click 1 key --delay 30 --repeat 20 Page_Down",
                    "key --delay 30 End Home"]),
    ("search", ["key ctrl+f type --delay 80 type=stop-thread",
                "key --delay 50 --repeat 10 Return", "key ctrl+a type --delay 80 blocked",
                "key Escape"]),
]


def wait_for_rest(window: subprocess.Popen[bytes]) -> None:
    start = last_busy = last_time = time.monotonic()
    threads: Threads = {}
    while last_time - last_busy < REST:
        time.sleep(TICK)
        if window.poll() is not None or last_time - start > GIVE_UP:
            sys.exit("tour: the window has ended, or never rests")
        starved, cpu, _ = sample(window.pid, threads)
        now = time.monotonic()
        if starved or cpu > IDLE_SHARE * (now - last_time):
            last_busy = now
        last_time = now


def take_tour(window: subprocess.Popen[bytes], env: dict[str, str]) -> dict[str, float]:
    """Returns when each step began."""
    def xdotool(command: str) -> None:
        subprocess.run(["xdotool", *shlex.split(command)], env=env, check=True, timeout=GIVE_UP)
        wait_for_rest(window)

    starts = {"loading": 0.0}
    xdotool("search --sync --onlyvisible --name ' - ThreadScope$' windowfocus")
    for name, commands in STEPS:
        starts[name] = time.monotonic()
        for command in commands:
            xdotool(command)
    return starts


def longest_stalls(gaps: Iterable[str], starts: dict[str, float]) -> dict[str, float]:
    """In milliseconds, for each step and for the tour, which is all of them after loading."""
    longest: dict[str, float] = {}
    for gap in gaps:
        began, wall, cpu = map(float, gap.split())
        step = [name for name, start in starts.items() if start <= began][-1]
        for name in [step] if step == "loading" else [step, "tour"]:
            for key, value in (f"{name}, wall", wall), (f"{name}, CPU", cpu):
                longest[key] = max(longest.get(key, 0), round(value * 1e3, 1))
    for name in starts:
        if f"{name}, wall" not in longest:
            sys.exit(f"tour: the window did nothing during the step '{name}'")
    return longest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the build's bin folder")
    parser.add_argument("log", type=Path)
    args = parser.parse_args()
    server, display = start_xvfb()
    with tempfile.TemporaryDirectory() as home:
        gaps = Path(home, "gaps")
        gaps.touch()
        env = environment(display) | {f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA")}
        probe = {"LD_PRELOAD": str(args.programs.resolve() / "bench-stalls.so"),
                 "STALLS_FILE": str(gaps)}
        try:
            with subprocess.Popen([args.programs / "threadscope", args.log], env=env | probe,
                                  stdout=sys.stderr) as window:
                try:
                    starts = take_tour(window, env)
                finally:
                    window.kill()
        finally:
            server.terminate()
            server.wait()
        print(json.dumps(longest_stalls(gaps.read_text().splitlines(), starts), indent=1))


if __name__ == "__main__":
    main()
