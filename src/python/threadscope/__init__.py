"""GHC eventlogs and Linux perf recordings, as ThreadScope reads them.

open() loads a log, follow() watches one that is being written, and threadscope.perf gives the
records of perf. Times are integer nanoseconds.
"""
from . import _native, perf
from ._common import LogWarning
from ._follow import follow
from ._log import TABLES, Log, open
from ._native import Column, Event
from ._stream import Stream

__all__ = ["TABLES", "Column", "Event", "Log", "LogWarning", "Stream", "follow", "open", "perf"]
__version__ = _native.VERSION
