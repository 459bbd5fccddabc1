"""A log that is held in memory."""
import json
import operator
import os
from collections.abc import Iterable, Iterator
from typing import Any

from . import _native
from ._common import Path, existing, numbers, warn
from ._native import Column, Event, Record
from .perf import read

Time = int | str | None
Ids = int | str | Iterable[int] | None
Text = str | None

TABLES = tuple(_native.table_names())
_PALETTES = ("colour", "grayscale", "black-and-white")
_LATEST = 1 << 62


def _nanoseconds(time: int | str) -> int:
    if isinstance(time, float):
        raise TypeError(f"a time is whole nanoseconds, or text such as '1.5s', not {time}")
    return _native.parse_time(time) if isinstance(time, str) else operator.index(time)


def _ids(ids: Ids) -> Text:
    return ids if ids is None or isinstance(ids, str) else ",".join(map(str, numbers(ids)))


def _part(start: Time = None, end: Time = None, start_marker: Text = None, end_marker: Text = None,
          caps: Ids = None, threads: Ids = None, span_start: Text = None,
          span_stop: Text = None) -> "_native._Part":
    first = 0 if start is None else _nanoseconds(start)
    last = _LATEST if end is None else _nanoseconds(end)
    if not 0 <= first <= last:
        raise ValueError("a range cannot begin before 0, or end before it begins")
    return (min(first, _LATEST), min(last, _LATEST), start_marker, end_marker, _ids(caps),
            _ids(threads), span_start, span_stop)


class Log:
    """A run that open() has loaded. It never changes, and any thread may use it.

    Attributes:
        path: The file that it came from.
        problems: Sentences on what is damaged or missing; empty for a sound log.
        n_runs: How many runs the file holds.
        perf_shift: Add it to a record's sample_time for the log's time. None without perf.

    These keywords of its methods choose a part of the run:
        start, end: Nanoseconds, or text such as "1.5s". The end is left out.
        start_marker, end_marker: The beginnings of the markers that bound the range.
        caps: Capabilities: a number, several, or text such as "0,2-3".
        threads: Thread ids in the same forms, or a regular expression for their labels.
    """

    def __init__(self, path: Path, perf: Path | None, perf_offset: Time,
                 run: int | None = None) -> None:
        if run is not None and not 1 <= run < 2**31:
            raise ValueError(f"Runs count from 1; there is no run {run}")
        offset = None if perf_offset is None else _nanoseconds(perf_offset)
        self._run, problems, n_runs, self._is_eventlog, shift = _native.open(
            existing(path), None if perf is None else existing(perf), offset, run or 0)
        self.path: str = os.fsdecode(path)
        self._absolute_path = os.path.abspath(path)
        self._perf_path = None if perf is None else os.fsencode(os.path.abspath(perf))
        self.problems: list[str] = problems
        self.n_runs: int = n_runs
        self.perf_shift: int | None = shift

    def stats(self, *, start: Time = None, end: Time = None, start_marker: Text = None,
              end_marker: Text = None, caps: Ids = None, threads: Ids = None) -> dict[str, Any]:
        """What `threadscope-cli stats --json` prints."""
        part = _part(start, end, start_marker, end_marker, caps, threads)
        stats: dict[str, Any] = json.loads(_native.stats(self._run, part))
        return stats

    def events(self, query: Text = None, *, start: Time = None, end: Time = None,
               start_marker: Text = None, end_marker: Text = None, caps: Ids = None,
               threads: Ids = None) -> Iterator[Event | Record]:
        """The events in time order: all of them, or those that match a query.

        For a perf.data that was opened alone, these are all its records, read anew from the file.
        """
        part = _part(start, end, start_marker, end_marker, caps, threads)
        if self._is_eventlog:
            return _native.events(self._run, part, query)
        if query is not None or part != _part():
            raise ValueError("queries and ranges choose among an eventlog's events, not perf's")
        return read(self._absolute_path)

    def table(self, name: str, argument: Text = None, *, start: Time = None, end: Time = None,
              start_marker: Text = None, end_marker: Text = None, caps: Ids = None,
              threads: Ids = None, span_start: Text = None,
              span_stop: Text = None) -> dict[str, Column | list[str | None]]:
        """One of TABLES, by column, as pandas.DataFrame takes it.

        Numbers are in a Column and text is in a list. Some tables take an argument, such as the
        query of "events". span_start and span_stop stand in for START and STOP in messages.
        """
        part = _part(start, end, start_marker, end_marker, caps, threads, span_start, span_stop)
        return _native.table(self._run, part, name, argument)

    def export(self, path: Path, *, tracks: str | Iterable[str] | None = None,
               colour_by: str = "state", width: int = 1200, height: int | None = None,
               scale: int | None = None, palette: str = "colour", title: Text = None,
               labels: bool = False, start: Time = None, end: Time = None,
               start_marker: Text = None, end_marker: Text = None, caps: Ids = None,
               threads: Ids = None, span_start: Text = None, span_stop: Text = None) -> None:
        """Save the timeline as `threadscope-cli export` does, in the format of path's extension.

        tracks are ids such as "activity" and "hec-0". colour_by is "state", "thread", "label" or
        "span". palette is "colour", "grayscale" or "black-and-white".
        """
        if palette not in _PALETTES:
            raise ValueError(f"a palette is one of {', '.join(_PALETTES)}, not {palette!r}")
        part = _part(start, end, start_marker, end_marker, caps, threads, span_start, span_stop)
        ids = tracks if tracks is None or isinstance(tracks, str) else ",".join(tracks)
        _native.export(self._run, part, os.fsencode(self._absolute_path), self._perf_path,
                       os.fsencode(path), ids, colour_by, (width, height or 0, scale or 0),
                       _PALETTES.index(palette), title, labels)

    def _repr_svg_(self) -> str:
        """The timeline, which is how Jupyter shows a log."""
        return _native.svg(self._run, _part())

    def __repr__(self) -> str:
        return f"<Log {self.path!r}>"


def open(path: Path, perf: Path | None = None, *, perf_offset: Time = None,
         run: int | None = None) -> Log:
    """Load an eventlog or a perf.data, which may be compressed.

    perf is a perf.data of the same run, to lay beside the eventlog. If it has no clock data,
    perf_offset gives the log's time at its first record. If the file holds several runs, run
    chooses one, counting from 1. Each problem is a LogWarning.
    """
    log = Log(path, perf, perf_offset, run)
    warn(log.path, log.problems)
    return log
