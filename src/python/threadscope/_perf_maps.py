"""The CPUs and the threads on which an event is opened. In both, -1 stands for all."""
import contextlib
import errno
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Generic, TypeVar

from . import _native

_Item = TypeVar("_Item")
_NO_USER = (-1, 0xFFFFFFFF)


class Listed(Generic[_Item]):
    """A sequence that only its own class changes."""

    _items: list[_Item]

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: int) -> _Item:
        return self._items[index]

    def __iter__(self) -> Iterator[_Item]:
        return iter(self._items)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._items}>"


class cpu_map(Listed[int]):
    """The CPUs of text such as "0,2-3", or all that are online. "" follows a thread everywhere."""

    def __init__(self, cpustr: str | None = None) -> None:
        if cpustr is None:
            cpustr = Path("/sys/devices/system/cpu/online").read_text().strip()
        self._items = [-1] if cpustr == "" else sorted(set(_native.parse_cpus(cpustr)))


def _threads_of_process(pid: int) -> list[int]:
    try:
        return [int(name) for name in os.listdir(f"/proc/{pid}/task")]
    except FileNotFoundError:
        raise ProcessLookupError(errno.ESRCH, f"there is no process {pid}") from None


def _threads_of_user(uid: int) -> list[int]:
    threads = []
    for process in Path("/proc").glob("[0-9]*"):
        # A process may end while the list is read.
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            if process.stat().st_uid == uid:
                threads += _threads_of_process(int(process.name))
    return threads


class thread_map(Listed[int]):
    """The threads that a process has now, or one thread, or those of a user, or else all."""

    def __init__(self, pid: int = -1, tid: int = -1, uid: int = -1) -> None:
        if pid != -1:
            self._items = _threads_of_process(pid)
        elif tid == -1 and uid not in _NO_USER:
            self._items = _threads_of_user(uid)
        else:
            self._items = [tid]
