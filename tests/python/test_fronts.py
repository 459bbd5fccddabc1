"""Every table has the same rows on the command line, from the server, in C and in Python."""
import contextlib
import csv
import ctypes
import http.client
import io
import json
import math
import random
import subprocess
import urllib.parse
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_double, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import threadscope
from support import BUILD, ROOT, Case, corpus, output, public_corpus

Rows = list[dict[str, Any]]

CLI = BUILD / "bin/threadscope-cli"
ARGUMENTS = {"span-instances": "request", "tail": "request", "span-tree": "#1149",
             "events": "type=thread-label or type=gc-start or type=marker"}
PERF_TABLES = {name for name in threadscope.TABLES if name.startswith("perf")}
LOGS = ["spans", "sparks-full", "mvar-contention", "time-profile-threaded", "heap-profile-type",
        "killed"]

C = ctypes.CDLL(str(BUILD / "lib/libthreadscope.so"))
for function, result, parameters in [
    (C.ts_log_open, c_void_p, [c_char_p, c_char_p, c_void_p, c_void_p]),
    (C.ts_log_select, c_void_p, [c_void_p, c_int64, c_int64] + [c_void_p] * 4),
    (C.ts_log_make_table, c_void_p, [c_void_p, c_char_p, c_char_p, c_void_p, c_void_p]),
    (C.ts_result_get_n_rows, c_size_t, [c_void_p]),
    (C.ts_result_get_columns, POINTER(c_char_p), [c_void_p]),
    (C.ts_result_get_integer, ctypes.c_int, [c_void_p, c_size_t, c_char_p, c_void_p]),
    (C.ts_result_get_real, ctypes.c_int, [c_void_p, c_size_t, c_char_p, c_void_p]),
    (C.ts_result_dup_text, c_char_p, [c_void_p, c_size_t, c_char_p]),
    (C.g_object_unref, None, [c_void_p]),
]:
    function.restype, function.argtypes = result, parameters


def read_c_cell(table: int, row: int, key: bytes) -> Any:
    integer, real = c_int64(), c_double()
    if C.ts_result_get_integer(table, row, key, byref(integer)):
        return integer.value
    if C.ts_result_get_real(table, row, key, byref(real)):
        return real.value
    text = C.ts_result_dup_text(table, row, key)
    return None if text is None else text.decode()


def ask_c(log: int, name: str, start: int, end: int) -> Rows | None:
    part = C.ts_log_select(log, start, end, None, None, None, None)
    argument = ARGUMENTS[name].encode() if name in ARGUMENTS else None
    table = C.ts_log_make_table(part, name.encode(), argument, None, None)
    C.g_object_unref(part)
    if table is None:
        return None
    keys = list(iter(iter(C.ts_result_get_columns(table)).__next__, None))
    rows = [{key.decode(): read_c_cell(table, row, key) for key in keys}
            for row in range(C.ts_result_get_n_rows(table))]
    C.g_object_unref(table)
    return rows


def ask_python(log: threadscope.Log, name: str, start: int, end: int) -> Rows | None:
    try:
        columns = log.table(name, ARGUMENTS.get(name), start=start, end=end)
    except (LookupError, ValueError):
        return None
    return [{key: None if isinstance(cell, float) and math.isnan(cell) else cell
             for key, cell in zip(columns, cells)} for cells in zip(*columns.values())]


def ask_cli(path: Path, name: str, *options: str) -> str | None:
    argument = [ARGUMENTS[name]] if name in ARGUMENTS else []
    done = subprocess.run([CLI, "table", path, name, *argument, *options], capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout.decode() if done.returncode == 0 else None


def ask_server(address: str, name: str, parameters: dict[str, Any]) -> str | None:
    argument = {"argument": ARGUMENTS[name]} if name in ARGUMENTS else {}
    with contextlib.closing(http.client.HTTPConnection(address)) as connection:
        connection.request("GET", f"/table/{name}?{urllib.parse.urlencode(parameters | argument)}")
        reply = connection.getresponse()
        assert reply.status in (200, 400), reply.read()
        return reply.read().decode() if reply.status == 200 else None


@contextlib.contextmanager
def serve(path: Path) -> Iterator[str]:
    with subprocess.Popen([CLI, "serve", "--listen", "127.0.0.1:0", path], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout is not None
            yield urllib.parse.urlsplit(server.stdout.readline().split()[-1]).netloc
        finally:
            server.terminate()


def rounded(rows: Rows | None) -> Rows | None:
    """JSON gives a real number with fewer digits than a double has."""
    return rows and [{key: float(f"{cell:.9g}") if isinstance(cell, float) else cell
                      for key, cell in row.items()} for row in rows]


class TestFronts(Case):
    def setUp(self) -> None:
        super().setUp()
        if not (BUILD / "bin/threadscope-serve").exists():
            self.skipTest("The server is not built")
        self.random = random.Random(15)
        self.with_rows: set[str] = set()

    def check_order(self, path: Path, address: str, name: str, rows: Rows, start: int,
                    end: int) -> None:
        key = self.random.choice(list(rows[0]))
        limit = self.random.randint(1, len(rows) + 1)
        text = ask_cli(path, name, "--csv", f"--from={start}", f"--to={end}", f"--sort={key}",
                       f"--limit={limit}")
        self.assertEqual(text, ask_server(address, name, {
            "format": "csv", "from": f"{start}ns", "to": f"{end}ns", "sort": key, "limit": limit}))
        listed = list(csv.DictReader(io.StringIO(text)))
        self.assertEqual(len(listed), min(limit, len(rows)))
        numbers = [row[key] for row in rows if row[key] is not None]
        if all(type(number) is int for number in numbers):
            numbers.sort()
            self.assertIn([int(row[key]) for row in listed if row[key]],
                          [numbers[:limit], numbers[::-1][:limit]])

    def check_log(self, path: Path, names: set[str]) -> None:
        with self.assertWarns(Warning) if "killed" in path.name else contextlib.nullcontext():
            log = threadscope.open(path)
        c_log = C.ts_log_open(bytes(path), None, None, None)
        self.addCleanup(C.g_object_unref, c_log)
        first, last = (log.stats()[key] for key in ("start_ns", "end_ns"))
        with serve(path) as address:
            for name in sorted(names):
                for whole in True, False:
                    start, end = (0, last + 1) if whole else sorted(
                        self.random.randint(first, last) for _ in range(2))
                    text = ask_cli(path, name, "--json", f"--from={start}", f"--to={end}")
                    rows = None if text is None else json.loads(text)
                    with self.subTest(log=path.name, table=name, start=start, end=end):
                        self.assertEqual(text, ask_server(address, name, {
                            "from": f"{start}ns", "to": f"{end}ns"}))
                        self.assertEqual(rounded(ask_c(c_log, name, start, end)), rounded(rows))
                        self.assertEqual(rounded(ask_python(log, name, start, end)), rounded(rows))
                        if rows:
                            self.with_rows.add(name)
                        if rows and not whole:
                            self.check_order(path, address, name, rows, start, end)

    def test_eventlogs(self) -> None:
        names = set(threadscope.TABLES) - PERF_TABLES
        for log in LOGS:
            again = self.random.sample(sorted(names), 5)
            self.check_log(corpus(f"ghc-9.0/{log}.eventlog"), (names - self.with_rows).union(again))
        self.check_log(ROOT / "tests/cases/service/gc-counted-as-blocked.eventlog", {"span-tree"})
        self.assertEqual(names - self.with_rows, {"ticky"})

    def test_ticky(self) -> None:
        self.check_log(public_corpus("ghc-events/ticky-new.eventlog"), {"ticky"})
        self.assertEqual(self.with_rows, {"ticky"})

    def test_perf(self) -> None:
        self.need_perf()
        path = self.scratch / "perf.data"
        output("perf", "record", "-N", "--switch-events", "-e", "cpu-clock", "-o", path, "sh", "-c",
               "seq 300000 | sort >/dev/null")
        self.check_log(path, PERF_TABLES)
        self.assertLessEqual(PERF_TABLES - {"perf-gaps"}, self.with_rows)

    def test_last(self) -> None:
        path = corpus("ghc-9.0/gc-heavy.eventlog")
        end = threadscope.open(path).stats()["end_ns"]
        with serve(path) as address:
            self.assertEqual(ask_server(address, "gc", {"last": "100ms"}),
                             ask_cli(path, "gc", "--json", f"--from={end - 100_000_000}"))
