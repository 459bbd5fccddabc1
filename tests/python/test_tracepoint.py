"""A real tracepoint. It is apart from test_evlist, since one skip marks a whole file as skipped."""
from test_evlist import ScriptCase
from threadscope import perf


class TestTracepoint(ScriptCase):
    def test_fields(self) -> None:
        if perf.tracepoint("task", "task_rename") < 0:
            self.skipTest("tracefs is not mounted, or not readable")
        self.check_both("tracepoint.py", [(True, "renamed")])
