"""Samples each fault on 2000 fresh pages, through a ring that holds a small part of them."""
import perf
from child import Child, drain

WORK = """
print(ctypes.addressof(ctypes.c_char.from_buffer(pages)), flush=True)
for first in range(0, 2000, 20):
    input()
    for page in range(first, first + 20):
        pages[page * mmap.PAGESIZE] = 1
    print(mmap.PAGESIZE, flush=True)
"""
BEFORE = """
import ctypes
pages = mmap.mmap(-1, 2000 * mmap.PAGESIZE, mmap.MAP_PRIVATE)
pages.madvise(mmap.MADV_NOHUGEPAGE)
"""


class Faults(perf.evsel):
    def __init__(self) -> None:
        perf.evsel.__init__(self, type=perf.TYPE_SOFTWARE, config=perf.COUNT_SW_PAGE_FAULTS,
                            freq=0, sample_period=1, exclude_kernel=1,
                            sample_type=perf.SAMPLE_IP | perf.SAMPLE_TID | perf.SAMPLE_ADDR
                            | perf.SAMPLE_PERIOD)


with Child(WORK, BEFORE) as child:
    cpus, faults = perf.cpu_map(""), Faults()
    events = perf.evlist(cpus, perf.thread_map(child.pid))
    events.add(faults)
    events.open()
    start = int(child.step())
    events.mmap(pages=2)
    records = []
    for _ in range(100):
        size = int(child.step())
        records += drain(events, cpus)

samples = [r for r in records
           if isinstance(r, perf.sample_event) and 0 <= r.sample_addr - start < 2000 * size]
print({"pages": [(r.sample_addr - start) // size for r in samples],
       "fields": {(r.type, r.sample_tid == child.pid, r.sample_period, r.sample_ip > 0)
                  for r in samples}})
