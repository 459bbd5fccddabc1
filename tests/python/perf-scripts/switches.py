"""Waits on the descriptors of two events, while a process computes and then sleeps ten times."""
import select

import perf
from child import Child, drain

WORK = """
end = time.process_time() + 0.1
while time.process_time() < end:
    sum(range(10000))
for _ in range(10):
    time.sleep(0.002)
print(flush=True)
input()
"""

with Child(WORK) as child:
    cpus = perf.cpu_map()
    common = dict(type=perf.TYPE_SOFTWARE, exclude_kernel=1, read_format=perf.FORMAT_ID,
                  sample_type=perf.SAMPLE_TID | perf.SAMPLE_ID | perf.SAMPLE_CPU
                  | perf.SAMPLE_PERIOD)
    clock = perf.evsel(config=perf.COUNT_SW_TASK_CLOCK, sample_freq=500, wakeup_events=1,
                       **common)
    switches = perf.evsel(config=perf.COUNT_SW_DUMMY, context_switch=1, **common)
    events = perf.evlist(cpus, perf.thread_map(child.pid))
    events.add(clock)
    events.add(switches)
    events.open()
    events.mmap()
    files = events.get_pollfd()
    before = events.poll(10)
    child.step()
    ready = select.select(files, [], [], 10)[0]
    records = [(cpu, record) for cpu in cpus for record in drain(events, [cpu])]
    child.step()

print({
    "descriptors": (len(files) / len(cpus), before, len(ready) > 0),
    "origins": {(r.sample_tid == child.pid, r.sample_cpu == cpu) for cpu, r in records},
    "periods": {r.sample_period for _, r in records if isinstance(r, perf.sample_event)},
    "slept": sum(isinstance(r, perf.switch_event) and "switch_out: 1" in str(r)
                 for _, r in records) >= 10,
})
