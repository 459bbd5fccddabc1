"""Runs the examples of docs/reference/python.md."""
import contextlib
import doctest
import re
import shutil

from support import ROOT, Case, corpus, output


class TestDocs(Case):
    def run_examples(self, text: str) -> None:
        blocks = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
        examples = doctest.DocTestParser().get_doctest(blocks, {}, "python.md", None, 0)
        with contextlib.chdir(self.scratch):
            result = doctest.DocTestRunner(verbose=False).run(examples)
        self.assertEqual((result.failed, result.attempted > 0), (0, True))

    def setUp(self) -> None:
        super().setUp()
        page = (ROOT / "docs/reference/python.md").read_text()
        self.eventlogs, self.perf = page.split("\n## perf\n")

    def test_eventlogs(self) -> None:
        shutil.copy(corpus("ghc-9.0/spans.eventlog"), self.scratch / "Main.eventlog")
        self.run_examples(self.eventlogs)

    def test_perf(self) -> None:
        self.need_perf()
        output("perf", "record", "-N", "-e", "cpu-clock", "-o", self.scratch / "perf.data", "true")
        self.run_examples(self.perf)
