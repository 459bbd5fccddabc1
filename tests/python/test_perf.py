import re
import struct
import subprocess
import sys
from collections import Counter
from pathlib import Path

import threadscope
from support import Case, output
from threadscope import perf

WORK = ["sh", "-c", "i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done; sleep 0.01"]
ENDLESS = ["sh", "-c", "while :; do sleep 0.01; done"]


def children() -> set[str]:
    return {pid for file in Path("/proc/self/task").glob("*/children")
            for pid in file.read_text().split()}


FORMAT = b"""name: sched_wakeup
ID: 7
format:
\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;

\tfield:char comm[8];\toffset:4;\tsize:8;\tsigned:0;
\tfield:int prio;\toffset:12;\tsize:4;\tsigned:1;

print fmt: "%d", REC->prio
"""


def framed(kind: int, body: bytes) -> bytes:
    return struct.pack("=IHH", kind, 0, 8 + len(body)) + body


def tracepoint_recording() -> bytes:
    """The pipe form, with one sample that has a thread, a time and raw fields."""
    attributes = struct.pack("=IIQQQ", 2, 128, 7, 1, 2 | 4 | 1024).ljust(128, b"\0")
    formats = (b"\x17\x08Dtracing0.6\0" + struct.pack("=?BI", sys.byteorder == "big", 8, 4096)
               + b"header_page\0" + bytes(8) + b"header_event\0" + bytes(8)
               + struct.pack("=II6sIQ", 0, 1, b"sched", 1, len(FORMAT)) + FORMAT).ljust(512, b"\0")
    return (b"PERFILE2" + struct.pack("=Q", 16) + framed(64, attributes + struct.pack("=Q", 1))
            + framed(66, struct.pack("=II", len(formats), 0)) + formats
            + framed(9, struct.pack("=IIQIH2x8si4x", 40, 41, 5000, 20, 7, b"worker", -3)))


class TestBuiltFile(Case):
    def test_tracepoint_fields(self) -> None:
        (path := self.scratch / "perf.data").write_bytes(tracepoint_recording())
        [record] = perf.read(path)
        self.assertEqual((record.sample_pid, record.sample_tid, record.sample_time), (40, 41, 5000))
        self.assertEqual((record.comm, record.prio, record.as_dict()["prio"]), ("worker", -3, -3))
        self.assertFalse(hasattr(record, "filename"))


class TestPerf(Case):
    def setUp(self) -> None:
        super().setUp()
        self.need_perf()

    def test_file_agrees_with_perf(self) -> None:
        path = self.scratch / "perf.data"
        output("perf", "record", "-N", "-e", "cpu-clock", "--switch-events", "-o", path, *WORK)
        records = list(threadscope.open(path).events())
        counts = Counter(record.type for record in records)
        said = output("perf", "report", "--stats", "-i", path)
        for name in "SAMPLE", "COMM", "MMAP2", "SWITCH", "EXIT":
            self.assertEqual(counts[getattr(perf, f"RECORD_{name}")],
                             int(re.search(rf" {name} events: +(\d+)", said)[1]))
        script = output("perf", "script", "--ns", "-F", "tid,time,ip", "-i", path)
        samples = re.findall(r"(\d+) +(\d+)\.(\d+): +(\w+)", script)
        self.assertCountEqual(
            [(r.sample_tid, r.sample_time, r.sample_ip) for r in records
             if r.type == perf.RECORD_SAMPLE],
            [(int(tid), int(seconds + nanoseconds), int(ip, 16))
             for tid, seconds, nanoseconds, ip in samples])
        self.assertIn("sleep", [r.comm for r in records if r.type == perf.RECORD_COMM])
        self.assertTrue(any("libc" in r.as_dict().get("filename", "") for r in records))

    def test_command_to_its_end(self) -> None:
        with perf.record(WORK, ["cpu-clock"], cpus=0) as stream:
            records = list(stream)
        self.assertIn(perf.RECORD_EXIT, {r.type for r in records})
        self.assertLessEqual({r.sample_cpu for r in records if r.type == perf.RECORD_SAMPLE}, {0})

    def test_closing_leaves_no_child(self) -> None:
        with perf.record(ENDLESS) as stream:
            self.assertTrue(stream.poll(None))
            self.assertEqual(len(children()), 2)
        self.assertEqual(children(), set())

    def test_a_process_runs_on(self) -> None:
        with subprocess.Popen(ENDLESS) as process:
            try:
                with perf.record(process.pid) as stream:
                    next(r for r in stream if r.type == perf.RECORD_FORK and r.ppid == process.pid)
                self.assertIsNone(process.poll())
            finally:
                process.kill()

    def test_errors(self) -> None:
        self.assertRaises(FileNotFoundError, perf.record, [self.scratch / "none"])
        self.assertRaisesRegex(OSError, "nonsense", perf.record, WORK, "nonsense")
        self.assertRaises(TypeError, perf.record, "sleep 1")
        self.assertRaises(ValueError, perf.record, -1)
        self.assertRaises(ValueError, list, perf.read(__file__))
        self.assertEqual(children(), set())
