"""The ids and formats of tracepoints. Unlike perf, this never mounts tracefs."""
import contextlib
from pathlib import Path

_FOLDERS = [Path("/sys/kernel/tracing/events"), Path("/sys/kernel/debug/tracing/events")]


def tracepoint(sys: str, name: str) -> int:
    """The config of a TYPE_TRACEPOINT evsel, or -1 if tracefs does not show that tracepoint."""
    for folder in _FOLDERS:
        with contextlib.suppress(OSError):
            return int((folder / sys / name / "id").read_text())
    return -1


def find_format(config: int) -> bytes | None:
    """The description of the fields of the tracepoint with that id."""
    for folder in _FOLDERS:
        with contextlib.suppress(OSError):
            for file in folder.glob("*/*/id"):
                if int(file.read_text()) == config:
                    return file.with_name("format").read_bytes()
    return None
