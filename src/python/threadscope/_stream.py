"""Events that arrive while a program runs."""
import select
import time
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from ._common import warn

Item = TypeVar("Item")
Self = TypeVar("Self")

# Nothing wakes a wait when another thread closes the stream.
_LONGEST_WAIT = 0.2


class Stream(Generic[Item]):
    """Live events. Iterate to wait for each, or call poll(). Close it, or use it in `with`.

    Attributes:
        problems: Sentences on what was damaged or lost so far. Each is also a LogWarning.
    """

    def __init__(self, name: str, source: object, descriptor: int,
                 read: Callable[[object], tuple[list[Item], list[str], bool]]) -> None:
        self.problems: list[str] = []
        self._name = name
        self._source: object | None = source
        self._descriptor = descriptor
        self._read = read
        self._waiting: deque[Item] = deque()
        self._is_dry = False

    @property
    def ended(self) -> bool:
        """Whether every event has been taken, or the stream is closed."""
        return self._is_dry and not self._waiting

    def fileno(self) -> int:
        """A descriptor for select or asyncio. When it is readable, call poll()."""
        if self._source is None:
            raise ValueError("the stream is closed")
        return self._descriptor

    def poll(self, timeout: float | None = 0) -> list[Item]:
        """The events that have come. It waits up to timeout seconds for one; None is for ever."""
        self._wait(timeout)
        items = list(self._waiting)
        self._waiting.clear()
        return items

    def close(self) -> None:
        """Stop reading, and end any process that the stream started."""
        self._is_dry = True
        self._waiting.clear()
        self._source = None

    def _wait(self, timeout: float | None) -> None:
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        poller = select.poll()
        poller.register(self._descriptor, select.POLLIN)
        while not self._is_dry:
            self._take()
            left = deadline - time.monotonic()
            if self._waiting or self._is_dry or left <= 0:
                break
            poller.poll(min(left, _LONGEST_WAIT) * 1000)

    def _take(self) -> None:
        try:
            items, problems, is_end = self._read(self._source)
        except (OSError, ValueError):
            if self._source is None:  # another thread has just closed it
                return
            self.close()
            raise
        self._is_dry |= is_end
        self._waiting.extend(items)
        self.problems += problems
        warn(self._name, problems)

    def __iter__(self: Self) -> Self:
        return self

    def __next__(self) -> Item:
        if not self._waiting:
            self._wait(None)
        try:
            return self._waiting.popleft()
        except IndexError:
            raise StopIteration from None

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
