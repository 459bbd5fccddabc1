"""Time a ThreadScope from start to a drawn timeline, unattended.

Prints one JSON line. Needs Linux, Xvfb and xdotool. Times Debian's Haskell
ThreadScope unless --program names another.

"Loaded" means both of:
  1. the main window's title is "FILE - ThreadScope"; and
  2. the process has then gone idle: for one second, no 0.02 s sample shows
     its threads using over 20% of a core or kept waiting for one. The title
     alone is too early, because summaries and the first paint come after it.
load_s is the start of that idle second (resolution 0.02 s).

status is loaded (exit 0), or, with exit 1 and load_s null: not-loaded (idle
with no file in the title, normally an error dialog), exited, memory-limit or
timeout. cpu_s is user+system time, without the X server's; compare it too
when the machine is busy. peak_rss_mb is in 10^6 bytes.
"""
import argparse
import json
import os
import signal
import subprocess
import sys
import time

from bench.desktop import IDLE_SHARE, TICK, Threads, environment, sample, start_xvfb

IDLE_FOR, GIVE_UP_IDLE = 1.0, 4.0


def title_names(path: str, pid: int, env: dict[str, str]) -> bool:
    titles = subprocess.run(
        ["xdotool", "search", "--all", "--pid", str(pid), "--name", "ThreadScope",
         "getwindowname", "%@"],
        env=env, capture_output=True, text=True, errors="replace").stdout
    return any(os.path.basename(path) in t and t.endswith(" - ThreadScope")
               for t in titles.splitlines())


def watch(pid: int, start: float, args: argparse.Namespace,
          env: dict[str, str]) -> tuple[str, float | None]:
    """Returns (status, seconds to loaded or None)."""
    last_busy, last_time = start, start
    threads: Threads = {}
    while True:
        time.sleep(TICK)
        now = time.monotonic()
        if os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            return "exited", None
        starved, cpu, rss = sample(pid, threads)
        if starved or cpu > IDLE_SHARE * (now - last_time):
            last_busy = now
        last_time = now
        if rss > args.max_rss_mb * 1e6:
            return "memory-limit", None
        if now - last_busy >= IDLE_FOR:
            if title_names(args.file, pid, env):
                return "loaded", round(last_busy - start, 2)
            if now - last_busy >= GIVE_UP_IDLE:
                return "not-loaded", None
        if now - start > args.timeout:
            return "timeout", None


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--program", default="/usr/bin/threadscope")
    parser.add_argument("--timeout", type=float, default=180, help="seconds (180)")
    parser.add_argument("--max-rss-mb", type=float, default=8000, help="(8000)")
    parser.add_argument("--display", help="use this X display, not a private Xvfb")
    parser.add_argument("--screenshot", metavar="PNG",
                        help="save the final screen (needs ImageMagick)")
    args = parser.parse_args()
    if not os.path.exists(args.file):
        parser.error(f"no such file: {args.file}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))

    server, display = (None, args.display) if args.display else start_xvfb()
    try:
        env = environment(display)
        start = time.monotonic()
        child = subprocess.Popen([args.program, os.path.abspath(args.file)], env=env,
                                 stdout=sys.stderr)
        try:
            status, load_s = watch(child.pid, start, args, env)
            wall_s = time.monotonic() - start
            if args.screenshot:
                subprocess.run(["import", "-window", "root", args.screenshot], env=env)
        finally:
            os.kill(child.pid, signal.SIGKILL)
            usage = os.wait4(child.pid, 0)[2]
    finally:
        if server:
            server.terminate()
            server.wait()

    print(json.dumps({
        "file": args.file, "bytes": os.path.getsize(args.file), "status": status,
        "load_s": load_s, "cpu_s": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_rss_mb": round(usage.ru_maxrss * 1024 / 1e6),
        "watched_s": round(wall_s, 2), "loadavg": round(os.getloadavg()[0], 1)}))
    return 0 if status == "loaded" else 1


if __name__ == "__main__":
    sys.exit(main())
