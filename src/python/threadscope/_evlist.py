"""Events opened in the kernel, and a list of them whose records are read together."""
import errno
import os
import resource
import select
import struct
import weakref
from collections.abc import Iterable
from typing import TextIO

from . import _native, _tracefs
from ._perf_constants import TYPE_TRACEPOINT
from ._perf_maps import Listed, cpu_map, thread_map

_ANY = -1
_REASONS = {
    errno.EACCES: "see /proc/sys/kernel/perf_event_paranoid, and try exclude_kernel=1",
    errno.ENOENT: "this machine has no such event",
    errno.EINVAL: "no such CPU or tracepoint, or attributes that do not go together",
}


class _Descriptor:
    """One event on one thread and CPU. It stays open while an evsel or a ring uses it."""

    def __init__(self, number: int, tid: int, cpu: int) -> None:
        self.number, self.tid, self.cpu = number, tid, cpu
        weakref.finalize(self, os.close, number).atexit = False


def _allow_more_descriptors() -> bool:
    """Threads times CPUs soon pass the usual limit, which a process may raise for itself."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    return soft != hard


class evsel:
    """An event to sample. The keywords are members of perf_event_attr: see perf_event_open(2).

    They are type, config, sample_freq, sample_period, sample_type, read_format, disabled, inherit,
    pinned, exclusive, exclude_user, exclude_kernel, exclude_hv, exclude_idle, mmap, context_switch,
    comm, freq, inherit_stat, enable_on_exec, task, watermark, precise_ip, mmap_data, sample_id_all,
    wakeup_events, bp_type, bp_addr and bp_len. sample_type is SAMPLE_PERIOD | SAMPLE_TID unless
    given, and freq is 1, so a period needs freq=0. sample_id_all is always on. The rest are 0.
    """

    def __init__(self, *values: int, **attributes: int) -> None:
        self._attributes, self._type, self._config = _native.event_attributes(*values, **attributes)
        self._descriptors: list[_Descriptor] = []

    def open(self, cpus: cpu_map | None = None, threads: thread_map | None = None,
             group: int = 0, inherit: int = 0) -> None:
        """Open it for each thread on each CPU. With inherit, what they start is followed too.

        As in perf's module, inherit overrides that of the constructor, and group has no effect.
        """
        self._open(cpu_map("") if cpus is None else cpus,
                   thread_map() if threads is None else threads, int(bool(inherit)))

    def _open(self, cpus: Iterable[int], threads: Iterable[int], inherit: int = -1) -> None:
        if self._type == TYPE_TRACEPOINT and self._config == 2 ** 64 - 1:
            raise OSError(errno.EINVAL, "tracepoint() gave -1: there is no such tracepoint, or "
                                        "tracefs is not mounted, or this user may not read it")
        self._descriptors = [self._open_one(tid, cpu, inherit) for cpu in cpus for tid in threads]

    def _open_one(self, tid: int, cpu: int, inherit: int) -> _Descriptor:
        if tid == cpu == _ANY:
            raise OSError(errno.EINVAL, "an event needs CPUs or threads to be opened on")
        try:
            return _Descriptor(_native.event_open(self._attributes, tid, cpu, inherit), tid, cpu)
        except OSError as error:
            if error.errno == errno.EMFILE and _allow_more_descriptors():
                return self._open_one(tid, cpu, inherit)
            reason = f" ({_REASONS[error.errno]})" if error.errno in _REASONS else ""
            raise OSError(error.errno, f"cannot open the event of type {self._type} and config "
                                       f"{self._config} for thread {tid} on CPU {cpu}: "
                                       f"{error.strerror}{reason}") from None

    def _describe(self) -> tuple[object, bytes, bytes | None]:
        ids = [_native.event_id(descriptor.number) for descriptor in self._descriptors]
        return (self._attributes, struct.pack(f"{len(ids)}Q", *ids),
                _tracefs.find_format(self._config) if self._type == TYPE_TRACEPOINT else None)


class _Ring:
    """The buffer of one CPU, or of one thread wherever it runs, and the events that write to it."""

    def __init__(self, descriptors: list[_Descriptor], pages: int) -> None:
        self.descriptors = descriptors
        owner, *others = descriptors
        try:
            self.buffer = _native.ring_map(owner.number, pages)
        except OSError as error:
            reason = ("an inherited event needs a CPU" if error.errno == errno.EINVAL
                      else "try fewer, or see /proc/sys/kernel/perf_event_mlock_kb")
            raise OSError(error.errno,
                          f"cannot map {pages} pages: {error.strerror} ({reason})") from None
        for other in others:
            _native.event_redirect(other.number, owner.number)


class evlist(Listed[evsel]):
    """Events whose records are read together: add() them, open() them, mmap(), and then read."""

    def __init__(self, cpus: cpu_map, threads: thread_map) -> None:
        self._items = []
        self._cpus, self._threads = list(cpus), list(threads)
        self._rings: dict[int, list[_Ring]] = {}
        self._description: object = None

    def add(self, event: evsel, /) -> int:
        """Append an event, open or not, and give the new length."""
        if not isinstance(event, evsel):
            raise TypeError(f"an evlist holds evsels, not {type(event).__name__}")
        if event in self._items:
            raise ValueError("the evlist has that evsel already")
        self._items.append(event)
        return len(self)

    def open(self) -> None:
        """Open every event on the list's CPUs and threads."""
        for event in self:
            event._open(self._cpus, self._threads)

    def mmap(self, pages: int = 128, overwrite: bool = False) -> None:
        """Give each CPU a ring of that many pages. From now on the kernel keeps records.

        As in perf's module, overwrite has no effect: a full ring loses its newest records.
        """
        if pages <= 0 or pages & (pages - 1):
            raise OSError(errno.EINVAL, f"pages must be a power of two, not {pages}")
        if not all(event._descriptors for event in self):
            raise OSError(errno.EBADF, "open the events before mmap()")
        sharers: dict[tuple[int, int], list[_Descriptor]] = {}
        for event in self:
            for one in event._descriptors:
                sharers.setdefault((one.cpu, one.tid if one.cpu == _ANY else _ANY), []).append(one)
        self._description = _native.events_describe([event._describe() for event in self])
        # The kernel maps an event anew only once its old ring is gone.
        self._rings = {}
        rings: dict[int, list[_Ring]] = {}
        for (cpu, _), descriptors in sharers.items():
            rings.setdefault(cpu, []).append(_Ring(descriptors, pages))
        self._rings = rings

    def _numbers(self) -> list[int]:
        return [descriptor.number for rings in self._rings.values() for ring in rings
                for descriptor in ring.descriptors]

    def poll(self, timeout: int = -1) -> int:
        """Wait that many milliseconds, or for good, and count the descriptors that are ready.

        One is ready when its ring reaches the event's wakeup_events, or when its thread has ended.
        """
        poller = select.poll()
        for number in self._numbers():
            poller.register(number, select.POLLIN)
        return len(poller.poll(timeout))

    def get_pollfd(self) -> list[TextIO]:
        """The descriptors that poll() waits on, for another loop. They remain the list's."""
        return [open(number, closefd=False) for number in self._numbers()]

    def read_on_cpu(self, cpu: int, sample_id_all: int = 1) -> _native.Record | None:
        """Take the oldest record of that CPU, or None if there is none. It never waits."""
        if cpu not in self._rings:
            raise ValueError(f"no event is mapped on CPU {cpu}" if self._rings
                             else "call mmap() before read_on_cpu()")
        for ring in self._rings[cpu]:
            if (record := _native.ring_read(ring.buffer, self._description)) is not None:
                return record
        return None
