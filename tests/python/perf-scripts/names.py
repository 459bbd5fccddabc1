"""What the module offers, and its maps of a process with two threads."""
import perf
from child import Child

with Child("", "t = threading.Thread(target=time.sleep, args=[60], daemon=True); t.start()") as c:
    threads = perf.thread_map(c.pid)
    print({
        "constants": {name: getattr(perf, name) for name in dir(perf) if name.isupper()},
        "records": [name for name in dir(perf) if name.endswith("_event")],
        "cpus": [list(perf.cpu_map(text)) for text in ("3,0-1", "")],
        "online": len(perf.cpu_map()),
        "threads": (len(threads), c.pid in threads, perf.thread_map(tid=c.pid)[0] == c.pid,
                    list(perf.thread_map())),
    })
    c.step()
