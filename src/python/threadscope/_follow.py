"""An eventlog that is still being written."""
import os
import re
import stat

from . import _native
from ._common import Path
from ._native import Event
from ._stream import Stream


def _is_address(source: Path) -> bool:
    try:
        return stat.S_ISSOCK(os.stat(source).st_mode)
    except FileNotFoundError:
        return isinstance(source, str) and bool(re.fullmatch(r"(tcp|unix):.*|[^/]+:\d+", source))


def follow(source: Path) -> Stream[Event]:
    """The events of a running program, as its runtime writes them out, until the log ends.

    source is a file, a FIFO, or the address of eventlog-socket: HOST:PORT or unix:PATH. It need
    not exist yet. Events come a capability's buffer at a time, so not in time order.
    """
    follower, descriptor = _native.follow(os.fsencode(source), _is_address(source))
    return Stream(os.fsdecode(source), follower, descriptor, _native.follow_read)
