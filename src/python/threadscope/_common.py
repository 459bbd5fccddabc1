"""Paths, lists of numbers, and warnings."""
import operator
import os
import warnings
from collections.abc import Iterable

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class LogWarning(UserWarning):
    """A log is damaged, cut short, or otherwise lacks something. What is whole is still read."""


def existing(path: Path) -> bytes:
    """The path as the library takes it. A missing file is an error with its filename."""
    encoded = os.fsencode(path)
    if encoded != b"-":
        os.stat(path)
    return encoded


def numbers(some: int | Iterable[int]) -> list[int]:
    listed = [operator.index(one) for one in (some if isinstance(some, Iterable) else [some])]
    if not listed or min(listed) < 0:
        raise ValueError(f"give one or more numbers, none of them negative, not {listed}")
    return listed


def warn(source: str, problems: Iterable[str]) -> None:
    for problem in problems:
        warnings.warn(f"{source}: {problem}", LogWarning, stacklevel=3)
