"""The interface of perf's own module. Each script in perf-scripts runs under it and under ours."""
import ast
import errno
import functools
import mmap
import os
import resource
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any
from unittest import mock

from support import PYTHON_ENVIRONMENT, Case
from test_perf import FORMAT, framed
from threadscope import _native, _tracefs, perf

SCRIPTS = Path(__file__).with_name("perf-scripts")
DUMMY = dict(type=perf.TYPE_SOFTWARE, config=perf.COUNT_SW_DUMMY, exclude_kernel=1)


@functools.cache
def has_perfs_module() -> bool:
    probe = [sys.executable, "-c", "from perf import evlist"]
    return subprocess.run(probe, capture_output=True).returncode == 0


class ScriptCase(Case):
    def setUp(self) -> None:
        super().setUp()
        self.need_perf()

    def run_script(self, name: str, is_ours: bool) -> Any:
        code = (SCRIPTS / name).read_text()
        if is_ours:
            code = code.replace("\nimport perf\n", "\nimport threadscope.perf as perf\n")
        elif not has_perfs_module():
            self.skipTest("perf's own module is absent")
        result = subprocess.run([sys.executable, "-c", code], cwd=SCRIPTS, capture_output=True,
                                env=PYTHON_ENVIRONMENT if is_ours else None, text=True, timeout=120)
        self.assertEqual(result.returncode, 0, result.stderr)
        return ast.literal_eval(result.stdout)

    def check_both(self, name: str, expected: Any) -> None:
        for is_ours in True, False:
            with self.subTest(is_ours=is_ours):
                self.assertEqual(self.run_script(name, is_ours), expected)


class TestScripts(ScriptCase):
    def test_names_and_maps(self) -> None:
        ours, theirs = self.run_script("names.py", True), self.run_script("names.py", False)
        # Later versions of perf have more constants.
        self.assertLessEqual(ours.pop("constants").items(), theirs.pop("constants").items())
        self.assertEqual(ours, theirs)
        self.assertEqual((ours["online"], ours["threads"]), (os.cpu_count(), (2, True, True, [-1])))

    def test_tasks(self) -> None:
        self.check_both("tasks.py", {
            "list": (1, 1, True, True),
            "tasks": [(7, "child"), (4, "child"), (4, "parent")],
            "parents": ["parent"],
            "names": ["{ type: comm, pid: child, tid: child, comm: true }"],
            "program": "true"})

    def test_every_fault_passes_through_a_small_ring(self) -> None:
        self.check_both("faults.py", {"pages": list(range(2000)), "fields": {(9, True, 1, True)}})

    def test_two_events(self) -> None:
        self.check_both("switches.py", {"descriptors": (2, 0, True), "origins": {(True, True)},
                                        "periods": {2_000_000}, "slept": True})


class TestKernel(Case):
    """Where perf's module crashes, hangs or gives no reason. These watch the test's own thread."""

    def setUp(self) -> None:
        super().setUp()
        self.need_perf()
        self.cpus, self.threads = perf.cpu_map(""), perf.thread_map(tid=os.getpid())
        self.events = perf.evlist(self.cpus, self.threads)

    def add_faults(self, fields: int) -> None:
        self.events.add(perf.evsel(type=perf.TYPE_SOFTWARE, config=perf.COUNT_SW_PAGE_FAULTS,
                                   freq=0, sample_period=1, exclude_kernel=1, sample_type=fields))

    def touch_pages(self, count: int) -> list[perf.Record]:
        for _ in range(count):
            with mmap.mmap(-1, 1) as page:
                page[0] = 1
        return list(iter(lambda: self.events.read_on_cpu(-1), None))

    def test_events_with_different_fields_share_a_ring(self) -> None:
        self.add_faults(perf.SAMPLE_TID)
        self.add_faults(perf.SAMPLE_ADDR)
        self.events.open()
        self.events.mmap(1)
        self.events.mmap()
        self.assertEqual({(r.sample_tid, r.sample_addr > 0) for r in self.touch_pages(3)},
                         {(os.getpid(), False), (-1, True)})

    def test_a_full_ring_says_what_it_lost(self) -> None:
        self.add_faults(perf.SAMPLE_TID)
        self.events.open()
        self.events.mmap(1)
        records = self.touch_pages(mmap.PAGESIZE) + self.touch_pages(1)
        lost = sum(r.lost for r in records if isinstance(r, perf.lost_event))
        self.assertGreater(lost, 0)
        self.assertGreater(lost + len(records), mmap.PAGESIZE)

    def test_descriptors_outgrow_the_limit_and_are_closed(self) -> None:
        before = os.listdir("/proc/self/fd")
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, limits[1]))
        for _ in range(40):
            self.events.add(perf.evsel(**DUMMY))
        self.events.open()
        self.events.open()
        self.events.mmap(1)
        self.assertEqual(len(os.listdir("/proc/self/fd")), len(before) + 40)
        del self.events
        self.assertEqual(os.listdir("/proc/self/fd"), before)

    def test_steps_out_of_order(self) -> None:
        self.events.add(event := perf.evsel(**DUMMY))
        self.assertRaisesRegex(ValueError, "already", self.events.add, event)
        self.assertRaisesRegex(TypeError, "not int", self.events.add, 1)
        self.assertRaisesRegex(OSError, "open the events", self.events.mmap)
        self.assertRaisesRegex(OSError, "needs CPUs or threads", event.open)
        event.open(self.cpus, self.threads, inherit=1)
        self.assertRaisesRegex(OSError, "needs a CPU", self.events.mmap)
        self.assertRaisesRegex(ValueError, "call mmap", self.events.read_on_cpu, -1)
        event.open(self.cpus, self.threads)
        self.assertRaisesRegex(OSError, "power of two", self.events.mmap, 3)
        self.events.mmap(1)
        self.assertRaisesRegex(ValueError, "on CPU 0", self.events.read_on_cpu, 0)

    def test_wrong_events(self) -> None:
        self.assertRaisesRegex(ValueError, "not both", perf.evsel, sample_freq=1, sample_period=1)
        self.assertRaisesRegex(TypeError, "colour", perf.evsel, colour=1)
        with self.assertRaisesRegex(OSError, "no such event") as caught:
            perf.evsel(**DUMMY | {"config": 999}).open(self.cpus, self.threads)
        self.assertEqual(caught.exception.errno, errno.ENOENT)
        with self.assertRaisesRegex(OSError, "tracefs"):
            perf.evsel(perf.TYPE_TRACEPOINT, perf.tracepoint("no", "such")).open(self.cpus,
                                                                                 self.threads)


class TestMaps(Case):
    def test_wrong_maps(self) -> None:
        self.assertRaisesRegex(ValueError, "'many' is not a list", perf.cpu_map, "many")
        self.assertRaisesRegex(ValueError, "no CPU 99999999", perf.cpu_map, "0-99999999")
        self.assertRaisesRegex(ProcessLookupError, "no process", perf.thread_map, 2 ** 30)

    def test_threads_of_a_user(self) -> None:
        self.assertIn(os.getpid(), perf.thread_map(uid=os.geteuid()))
        self.assertNotIn(os.getpid(), perf.thread_map(uid=os.geteuid() + 1))


class TestBuiltRing(Case):
    """A file stands for the kernel's ring, and a folder for tracefs, which is often not mounted."""

    def setUp(self) -> None:
        super().setUp()
        self.need_perf()
        (folder := self.scratch / "sched/sched_wakeup").mkdir(parents=True)
        (folder / "id").write_text("7\n")
        (folder / "format").write_bytes(FORMAT)
        self.file = self.enterContext(open(self.scratch / "ring", "w+b", buffering=0))
        self.file.truncate(2 * mmap.PAGESIZE)
        self.enterContext(mock.patch.object(_tracefs, "_FOLDERS", [self.scratch]))
        self.enterContext(mock.patch.multiple(
            _native, event_open=lambda *_: os.dup(self.file.fileno()), event_id=lambda _: 1))
        self.events = perf.evlist(perf.cpu_map("0"), perf.thread_map(tid=40))
        self.events.add(perf.evsel(perf.TYPE_TRACEPOINT, perf.tracepoint("sched", "sched_wakeup"),
                                   sample_type=perf.SAMPLE_RAW))
        self.events.open()
        self.events.mmap(1)

    def write(self, tail: int, data: bytes) -> None:
        with mmap.mmap(self.file.fileno(), 0) as pages:
            for offset, byte in enumerate(data, tail):
                pages[mmap.PAGESIZE + offset % mmap.PAGESIZE] = byte
            struct.pack_into("=QQ", pages, 1024, tail + len(data), tail)

    def test_tracepoint_fields_across_the_end(self) -> None:
        sample = framed(9, struct.pack("=QIH2x8si4x", 1, 20, 7, b"worker", -3))
        for before_end in range(0, len(sample), 8):
            self.write(mmap.PAGESIZE - before_end, sample)
            record = self.events.read_on_cpu(0)
            self.assertEqual((record.comm, record.prio), ("worker", -3))
            self.assertIsNone(self.events.read_on_cpu(0))

    def test_damage_is_reported_once(self) -> None:
        for data in bytes(16), struct.pack("=IHH", 9, 0, 4000), framed(9, struct.pack("=Q", 1)):
            self.write(0, data)
            self.assertRaisesRegex(OSError, "could not be read", self.events.read_on_cpu, 0)
            self.assertIsNone(self.events.read_on_cpu(0))
