"""Linux perf: the interface of perf's own Python module, and reading and making recordings."""
import os
import struct
from collections.abc import Iterable, Iterator, Sequence

from . import _common, _native, _perf_constants
from ._evlist import evlist, evsel
from ._native import (Record, comm_event, lost_event, mmap_event, read_event, sample_event,
                      switch_event, task_event, throttle_event)
from ._perf_constants import *  # noqa: F401,F403
from ._perf_maps import cpu_map, thread_map
from ._stream import Stream
from ._tracefs import tracepoint

__all__ = [
    "Record", "comm_event", "cpu_map", "evlist", "evsel", "lost_event", "mmap_event", "read",
    "read_event", "record", "sample_event", "switch_event", "task_event", "thread_map",
    "throttle_event", "tracepoint",
]
__all__ += [name for name in dir(_perf_constants) if name.isupper()]


def read(path: _common.Path) -> Iterator[Record]:
    """The records of a perf.data in time order, read a few at a time. Damage is a LogWarning."""
    return _records(os.fsdecode(path), _native.perf_open(_common.existing(path)))


def _records(name: str, file: object) -> Iterator[Record]:
    is_end = False
    while not is_end:
        records, problems, is_end = _native.perf_read(file)
        yield from records
        _common.warn(name, problems)


def _pack_command(command: Sequence[_common.Path]) -> bytes:
    if isinstance(command, (str, bytes, os.PathLike)):
        raise TypeError("give a list of the program and its arguments, or a process id")
    arguments = [os.fsencode(argument) for argument in command]
    if not arguments or any(b"\0" in argument for argument in arguments):
        raise ValueError("a command cannot be empty, or hold a null byte")
    return b"\0".join(arguments) + b"\0"


def _pack_cpus(cpus: int | Iterable[int]) -> bytes:
    chosen = _common.numbers(cpus)
    if max(chosen) >= os.sysconf("SC_NPROCESSORS_CONF"):
        raise ValueError(f"this machine has no CPU {max(chosen)}")
    return struct.pack(f"{len(chosen)}I", *chosen)


def record(target: Sequence[_common.Path] | int, events: str | Iterable[str] | None = None,
           cpus: int | Iterable[int] | None = None) -> Stream[Record]:
    """Run perf on one process and its children, and give the records as they come.

    target is a command to start, or the id of a running process. events are as for `perf record
    -e`, and cpu-clock by default. cpus keeps only the samples and switches of those CPUs.
    Closing the stream ends perf and a command that it started, but not a process given by id.
    """
    if isinstance(target, int):
        if target <= 0:
            raise ValueError(f"{target} is not a process id")
        os.kill(target, 0)
    recorder, descriptor, pid = _native.record(
        b"" if isinstance(target, int) else _pack_command(target),
        target if isinstance(target, int) else 0,
        events if events is None or isinstance(events, str) else ",".join(events),
        b"" if cpus is None else _pack_cpus(cpus))
    return Stream(f"process {pid}", recorder, descriptor, _native.record_read)
