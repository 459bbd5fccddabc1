import gc
import json
import multiprocessing
import os
import re
import signal
import struct
import tempfile
import threading
from xml.etree import ElementTree

import numpy
import pandas
import threadscope
from support import ROOT, Case, cli, corpus


def log_with_messages(*messages: bytes) -> bytes:
    header = b"hdrbhetbetb\0" + struct.pack(">HHII", 19, 0xffff, 0, 0) + b"ete\0hetehdredatb"
    return header + b"".join(struct.pack(">HQH", 19, 1000 + i, len(text)) + text
                             for i, text in enumerate(messages)) + b"\xff\xff"


def count_events(path: object) -> int:
    return sum(1 for _ in threadscope.open(path).events())


class TestLog(Case):
    def setUp(self) -> None:
        super().setUp()
        self.path = corpus("ghc-9.0/spans.eventlog")
        self.log = threadscope.open(self.path)

    def test_stats(self) -> None:
        self.assertEqual(self.log.stats(), json.loads(cli("stats", "--json", self.path)))
        self.assertEqual(self.log.stats(start="1ms", end=20_000_000, caps=[0]), json.loads(
            cli("stats", "--json", "--from=1ms", "--to=20ms", "--cap=0", self.path)))

    def test_several_runs(self) -> None:
        with tempfile.NamedTemporaryFile() as both:
            for path in corpus("ghc-9.0/healthy.eventlog"), self.path:
                with open(path, "rb") as file:
                    both.write(file.read())
            both.flush()
            with self.assertWarnsRegex(threadscope.LogWarning, "holds 2 runs"):
                self.assertEqual(threadscope.open(both.name).n_runs, 2)
            self.assertEqual(threadscope.open(both.name, run=2).stats(), self.log.stats())
            for run in 0, 3:
                with self.assertRaisesRegex(ValueError, "no run"):
                    threadscope.open(both.name, run=run)

    def test_events(self) -> None:
        for query in "time>=0", "type=stop-thread status=finished":
            self.assertEqual("".join(f"{event}\n" for event in self.log.events(query)),
                             cli("query", self.path, query))
        self.assertEqual({event.status for event in self.log.events("status=finished")},
                         {"finished"})
        self.assertEqual([event.as_dict() for event in self.log.events()],
                         [event.as_dict() for event in self.log.events("time>=0")])

    def test_repr_hides_control_characters(self) -> None:
        event = next(threadscope.open(ROOT / "tests/cases/text.eventlog.xz").events("type=marker"))
        self.assertIn("\x1b[31mRED", event.text)
        self.assertIn("␛[31mRED", repr(event))
        self.assertTrue(repr(event).isprintable())

    def test_fields_agree_with_the_runtime(self) -> None:
        said = re.search(r"([\d,]+) bytes copied", self.path.with_suffix(".stats").read_text())
        events = list(self.log.events("type=gc-stats"))
        self.assertEqual(sum(event.copied for event in events), int(said[1].replace(",", "")))
        self.assertIn("copied", dir(events[0]))
        self.assertFalse(hasattr(events[0], "status"))

    def test_tables(self) -> None:
        for name in "threads", "gc", "spans":
            table = self.log.table(name)
            rows = json.loads(cli(name, "--json", self.path))
            self.assertEqual(list(table), list(rows[0]))
            self.assertEqual(pandas.DataFrame(table).shape, (len(rows), len(table)))
            for key, column in table.items():
                rounded = [float(f"{v:.9g}") if isinstance(v, float) else v for v in column]
                self.assertEqual(rounded, [row[key] for row in rows])

    def test_every_table_is_a_frame_or_says_why_not(self) -> None:
        for name in threadscope.TABLES:
            try:
                table = self.log.table(name)
            except ValueError as error:
                self.assertNotIn("There is no table", str(error))
            else:
                self.assertEqual(list(pandas.DataFrame(table)), list(table))

    def test_buffers(self) -> None:
        table = self.log.table("events")
        times = numpy.asarray(table["time_ns"])
        self.assertEqual(times.dtype, numpy.int64)
        self.assertTrue(numpy.shares_memory(times, numpy.asarray(table["time_ns"])))
        self.assertFalse(times.flags.writeable)
        self.assertEqual(table["time_ns"][-3:], times[-3:].tolist())
        missing = [event.cap is None for event in self.log.events()]
        self.assertIn(True, missing)
        self.assertEqual([cap is None for cap in table["cap"]], missing)
        self.assertEqual(pandas.DataFrame(table)["cap"].isna().tolist(), missing)
        self.assertEqual(len(pandas.DataFrame(self.log.table("events", end=0))), 0)

    def test_results_outlive_the_log(self) -> None:
        expected = [event.as_dict() for event in self.log.events()]
        events, times = self.log.events(), memoryview(self.log.table("events")["time_ns"])
        del self.log
        kept = list(events)
        del events
        gc.collect()
        self.assertEqual([event.as_dict() for event in kept], expected)
        self.assertEqual(times.tolist(), [event["time"] for event in expected])

    def test_svg(self) -> None:
        self.assertIn("HEC 0", ElementTree.fromstring(self.log._repr_svg_()).itertext())

    def test_export(self) -> None:
        ours, theirs = self.scratch / "ours.png", self.scratch / "theirs.png"
        self.log.export(ours, tracks=["activity", "hec-0"], colour_by="thread", width=640,
                        title="Two tracks", palette="grayscale", end="100ms")
        cli("export", self.log.path, "-o", theirs, "--tracks=activity,hec-0", "--colour-by=thread",
            "--width=640", "--title=Two tracks", "--grayscale", "--to=100ms")
        self.assertEqual(ours.read_bytes(), theirs.read_bytes())
        self.assertEqual(struct.unpack(">I", ours.read_bytes()[16:20]), (640,))
        for wrong in [{"colour_by": "mood"}, {"palette": "sepia"}, {"tracks": "no"}, {"width": 9}]:
            self.assertRaises(ValueError, self.log.export, self.scratch / "no.png", **wrong)
        self.assertRaises(ValueError, self.log.export, self.scratch / "no.gif")
        self.assertFalse(list(self.scratch.glob("no.*")))

    def test_errors(self) -> None:
        self.assertRaises(FileNotFoundError, threadscope.open, self.scratch / "none")
        self.assertRaises(IsADirectoryError, threadscope.open, self.scratch)
        self.assertRaises(ValueError, threadscope.open, __file__)
        self.assertRaisesRegex(ValueError, "stop-thread", self.log.events, "type=stop")
        self.assertRaisesRegex(ValueError, "threads", self.log.table, "none")
        self.assertRaises(TypeError, self.log.stats, start=1.5)
        for part in {"start": "soon"}, {"start": 2, "end": 1}, {"caps": []}, {"end_marker": "?"}:
            self.assertRaises(ValueError, self.log.stats, **part)

    def test_problems(self) -> None:
        self.assertEqual(self.log.problems, [])
        with self.assertWarnsRegex(threadscope.LogWarning, "cut short"):
            log = threadscope.open(corpus("ghc-9.0/killed.eventlog"))
        self.assertIn("cut short", log.problems[0])

    def test_bytes_that_are_not_utf8(self) -> None:
        path = self.scratch / os.fsdecode(b"caf\xe9")
        path.write_bytes(log_with_messages(b"caf\xe9", "λ".encode(), b""))
        for name in path, str(path), bytes(path):
            self.assertEqual([event.text for event in threadscope.open(name).events()],
                             ["caf\ufffd", "λ", ""])

    def test_loading_lets_threads_run_and_can_be_interrupted(self) -> None:
        os.mkfifo(fifo := self.scratch / "fifo")

        def interrupt() -> None:
            self.addCleanup(os.close, os.open(fifo, os.O_WRONLY))
            os.kill(os.getpid(), signal.SIGINT)

        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        threading.Thread(target=interrupt).start()
        self.assertRaises(KeyboardInterrupt, threadscope.open, fifo)

    def test_a_forked_child_can_load(self) -> None:
        path = corpus("ghc-9.0/gc-heavy.eventlog")
        expected = count_events(path)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertEqual(pool.apply_async(count_events, [path]).get(30), expected)
