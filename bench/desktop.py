"""A private display for a viewer, and whether the viewer is busy."""
import os
import subprocess
import sys

Threads = dict[str, tuple[int, float]]  # by id: times it has slept, seconds on a core

TICK, IDLE_SHARE = 0.02, 0.2


def start_xvfb(*options: str) -> tuple[subprocess.Popen[bytes], str]:
    for number in range(71, 171):
        if os.path.exists(f"/tmp/.X{number}-lock"):
            continue
        server = subprocess.Popen(
            ["Xvfb", f":{number}", "-displayfd", "1", "-nolisten", "tcp",
             "-noreset", "-screen", "0", "1600x1000x24", *options],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        if server.stdout and server.stdout.readline():
            return server, f":{number}"
        server.wait()
    sys.exit("Could not start Xvfb")


def environment(display: str) -> dict[str, str]:
    # With a session bus, a viewer may hand the file to a window that is already open.
    return dict(os.environ, DISPLAY=display, GDK_BACKEND="x11", NO_AT_BRIDGE="1",
                GSETTINGS_BACKEND="memory", DBUS_SESSION_BUS_ADDRESS="disabled:")


def sample_thread(folder: str) -> tuple[bool, int, float]:
    """Returns (runnable now, times it has slept, seconds on a core)."""
    with open(f"{folder}/stat") as f:
        state = f.read().rpartition(")")[2].split()[0]
    with open(f"{folder}/schedstat") as f:
        on_core = int(f.read().split()[0]) / 1e9
    with open(f"{folder}/status") as f:
        sleeps = next(int(line.split()[1]) for line in f if line.startswith("voluntary_ctxt"))
    return state in "RD", sleeps, on_core


def sample(pid: int, threads: Threads) -> tuple[bool, float, int]:
    """Updates threads, and returns (one is starved, new CPU seconds, resident bytes)."""
    starved, cpu = False, 0.0
    for tid in os.listdir(f"/proc/{pid}/task"):
        try:
            runnable, sleeps, on_core = sample_thread(f"/proc/{pid}/task/{tid}")
        except OSError:  # the thread has just ended
            continue
        last_sleeps, last_on_core = threads.get(tid, (0, 0.0))
        starved |= runnable and sleeps == last_sleeps
        cpu += on_core - last_on_core
        threads[tid] = sleeps, on_core
    with open(f"/proc/{pid}/statm") as f:
        return starved, cpu, int(f.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
