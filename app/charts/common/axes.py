"""Axes that frames set: range, ticks and label. One figure then serves any data."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from bokeh.models import CustomJSTickFormatter, FixedTicker, Range1d
from bokeh.plotting import figure
from numpy.typing import ArrayLike

from app.charts.common.base import canvas
from app.views.formats import shortened
from app.views.frames import Frame, properties
from courtyard.arrays import Floats

_TEX_OPENING = re.compile(r"\$(?=\$)|\\(?=[\[(])")  # Bokeh would typeset what follows
_TICK_TEXT = """
const { log, names } = ticker.tags[0] ?? {}
const number = log ? (10 ** tick).toPrecision(6) : tick.toPrecision(12)
return names ? names[tick] : `${+number}`.replace("-", "−")
"""


@dataclass(frozen=True)
class Axis:
    """An axis of numbers. Logarithms are taken here, by `place`, and not by the figure."""

    label: str
    low: float
    high: float
    lower_is_better: bool = False
    log: bool = False
    margin: float = 0.04
    shows_direction: bool = False  # whether the label says which way is better

    @classmethod
    def around(
        cls, values: ArrayLike, label: str, lower_is_better: bool = False, log: bool = False
    ) -> "Axis":
        """Fitted to `values`, with room for labels beside the outermost."""
        known = np.extract(np.isfinite(values), values)
        low, high = (known.min(), known.max()) if known.size else (1.0, 1.0)
        return cls(label, float(low), float(high), lower_is_better, bool(log and low > 0), 0.09)

    def place(self, values: ArrayLike) -> Floats:
        return np.log10(np.asarray(values, float)) if self.log else np.asarray(values, float)

    def values_at(self, places: Sequence[float]) -> list[float]:
        """The inverse of `place`."""
        return [10**place if self.log else place for place in places]

    @property
    def ends(self) -> tuple[float, float]:
        """Where the axis starts and stops, as `place` counts."""
        low, high = self.place([self.low, self.high]).tolist()
        margin = self.margin * (high - low) or 0.1 * abs(high) or 1.0
        low, high = low - margin, high + margin
        return (high, low) if self.lower_is_better else (low, high)

    @property
    def ticks(self) -> list[float]:
        low, high = sorted(self.ends)
        if not self.log:
            return _round_numbers(low, high)
        if high - low < 1:
            return [math.log10(tick) for tick in _round_numbers(10**low, 10**high) if tick > 0]
        digits = (1, 2, 5) if high - low < 2.6 else (1,)
        decades = range(math.floor(low), math.ceil(high), math.ceil((high - low) / 7))
        ticks = (decade + math.log10(digit) for decade in decades for digit in digits)
        return [tick for tick in ticks if low <= tick <= high]

    def frame(self, name: str) -> Frame:
        start, end = self.ends
        label = _TEX_OPENING.sub("\\g<0>\N{WORD JOINER}", self.label)
        if self.shows_direction:
            label = f"← worse   {label}   better →"
        elif self.log:
            label += ", logarithmic"
        return {
            f"{name}.range": properties(start=start, end=end),
            f"{name}.ticks": properties(ticks=self.ticks, tags=[{"log": self.log}]),
            f"{name}.axis": properties(axis_label=label),
        }


def named_rows(name: str, labels: Sequence[str]) -> Frame:
    """An axis of names, with row 0 at the top."""
    names = [shortened(label, 23) for label in labels]
    return {
        f"{name}.range": properties(start=len(names) - 0.4, end=-0.6),
        f"{name}.ticks": properties(ticks=list(range(len(names))), tags=[{"names": names}]),
    }


def open_canvas(name: str, **options: Any) -> figure:
    """A figure whose axes are `name`.x and `name`.y, for frames to set."""
    ranges = {f"{letter}_range": Range1d(name=f"{name}.{letter}.range") for letter in "xy"}
    plot = canvas(**ranges, **options)
    for letter, axis, grid in zip("xy", plot.axis, plot.grid, strict=True):
        ticks = FixedTicker(name=f"{name}.{letter}.ticks")
        formatter = CustomJSTickFormatter(args={"ticker": ticks}, code=_TICK_TEXT)
        axis.update(name=f"{name}.{letter}.axis", ticker=ticks, formatter=formatter)
        grid.ticker = ticks
    return plot


def _round_numbers(low: float, high: float) -> list[float]:
    decade = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next((n * decade for n in (1, 2, 5) if (high - low) / (n * decade) <= 7), 10 * decade)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
