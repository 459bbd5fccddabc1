"""Follows a process that starts a program."""
import perf
from child import Child, drain

with Child("p = os.posix_spawnp('true', ['true'], {}); os.wait(); print(p)") as child:
    cpus, threads = perf.cpu_map(), perf.thread_map(child.pid)
    event = perf.evsel(type=perf.TYPE_SOFTWARE, config=perf.COUNT_SW_DUMMY, task=1, comm=1, mmap=1,
                       exclude_kernel=1, watermark=1, wakeup_events=1, sample_id_all=1,
                       sample_type=perf.SAMPLE_TID | perf.SAMPLE_TIME | perf.SAMPLE_CPU)
    event.open(cpus=cpus, threads=threads, inherit=1)
    events = perf.evlist(cpus, threads)
    length = events.add(event)
    events.mmap()
    who = {child.pid: "parent", int(child.step()): "child"}

ready = events.poll(timeout=-1)
records = sorted(drain(events, cpus), key=lambda record: record.sample_time)
print({
    "list": (length, len(events), events[0] is event, ready > 0),
    "tasks": [(r.type, who[r.pid]) for r in records if isinstance(r, perf.task_event)],
    "parents": [who[r.ppid] for r in records if r.type == perf.RECORD_FORK],
    "names": [str(r).replace(str(r.pid), who[r.sample_pid]) for r in records
              if isinstance(r, perf.comm_event)],
    "program": [r.filename.split("/")[-1] for r in records if isinstance(r, perf.mmap_event)][0],
})
