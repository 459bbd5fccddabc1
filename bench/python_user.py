"""Uses the Python package as a script would.

    python_user events LOG       prints the seconds for each event, with three attributes read
    python_user table LOG NAME   opens the log and makes the table
"""
import json
import sys
import time

import threadscope


def main(task: str, path: str, name: str = "") -> None:
    log = threadscope.open(path)
    if task == "table":
        log.table(name)
        return
    count = 0
    start = time.perf_counter()
    for event in log.events():
        event.time, event.type, event.thread
        count += 1
    print(json.dumps({"seconds": (time.perf_counter() - start) / count}))


if __name__ == "__main__":
    main(*sys.argv[1:])
