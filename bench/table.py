"""Figures, the rows that compare them, and their Markdown."""
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Unit = Callable[[float], str]


def _scaled(value: float, units: Sequence[tuple[float, str]]) -> str:
    rounded = float(f"{value:.3g}")
    scale, name = next((unit for unit in units if rounded >= unit[0]), units[-1])
    return f"{rounded / scale:g} {name}"


def seconds(value: float) -> str:
    return _scaled(value, [(1, "s"), (1e-3, "ms"), (1e-6, "µs")])


def size(value: float) -> str:
    return _scaled(value, [(1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1, "B")])


@dataclass(frozen=True)
class Figure:
    """A cost, so less is better: one value for each run, or a lone constant."""

    values: Sequence[float]
    unit: Unit
    source: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    def __str__(self) -> str:
        text = self.unit(self.median)
        if len(self.values) > 1:
            spread = (max(self.values) - min(self.values)) / (self.median or 1)
            text += f" (n={len(self.values)}, spread {spread:.0%})"
        return f"{self.source}: {text}" if self.source else text


def _ratio_text(ratio: float) -> str:
    return f"1/{float(f'{1 / ratio:.3g}'):g}" if 0 < ratio < 0.5 else f"{ratio:.3g}×"


@dataclass(frozen=True)
class Row:
    """Our figure beside another. The target, at_most, bounds ours divided by the other,
    or ours itself if there is no other."""

    what: str
    log: object
    ours: Figure
    beside: Figure | None = None
    at_most: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.ours.median / self.beside.median if self.beside else None

    @property
    def missed(self) -> bool:
        bounded = self.ours.median if self.ratio is None else self.ratio
        return self.at_most is not None and bounded > self.at_most

    def __str__(self) -> str:
        ratio = "" if self.ratio is None else _ratio_text(self.ratio)
        verdict = "**missed**" if self.missed else "met"
        unit = _ratio_text if self.beside else self.ours.unit
        target = "" if self.at_most is None else f"≤ {unit(self.at_most)}: {verdict}"
        return (f"| {self.what} | {self.log} | {self.ours} | {self.beside or ''} | {ratio} "
                f"| {target} |")


HEADER = "| Measurement | Log | Ours | Beside | Ratio | Target |\n|---|--:|---|---|--:|---|"
