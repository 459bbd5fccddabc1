"""Reads the fields of a tracepoint, as a process renames itself."""
import perf
from child import Child, drain

with Child("os.write(os.open('/proc/self/comm', os.O_WRONLY), b'renamed')") as child:
    cpus = perf.cpu_map()
    event = perf.evsel(type=perf.TYPE_TRACEPOINT, config=perf.tracepoint("task", "task_rename"),
                       freq=0, sample_period=1, sample_type=perf.SAMPLE_TID | perf.SAMPLE_RAW)
    events = perf.evlist(cpus, perf.thread_map(child.pid))
    events.add(event)
    events.open()
    events.mmap()
    child.step()

print([(record.common_pid == child.pid, record.newcomm) for record in drain(events, cpus)])
