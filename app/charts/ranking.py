"""The ranking chart: a cheap score across, better to the right, and the real outcome up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from bokeh.models import CustomJSTickFormatter, FixedTicker, Range1d
from bokeh.plotting import figure

from app import palette
from app.charts.base import canvas, draw_side, hover, on_click, source, tabulated
from app.charts.labels import label_points
from app.frames import Frame, data, drawn_once, properties
from courtyard.arrays import Floats


@dataclass(frozen=True)
class Axis:
    """One axis, fitted to its values. Logarithms are taken here, so one figure serves all."""

    label: str
    low: float
    high: float
    lower_is_better: bool = False
    log: bool = False

    @classmethod
    def around(
        cls, values: Floats, label: str, lower_is_better: bool = False, log: bool = False
    ) -> "Axis":
        known = values[np.isfinite(values)]
        low, high = (known.min(), known.max()) if known.size else (1.0, 1.0)
        log = bool(log and low > 0)
        label += ", log scale" if log else ""
        return cls(label, float(low), float(high), lower_is_better, log)

    def place(self, values: Floats) -> Floats:
        return np.log10(values) if self.log else values

    def frame(self, name: str) -> Frame:
        low, high = self.place(np.array([self.low, self.high])).tolist()
        margin = 0.09 * (high - low) or 0.1 * abs(high) or 1.0
        low, high = low - margin, high + margin
        start, end = (high, low) if self.lower_is_better else (low, high)
        return {
            f"{name}.range": properties(start=start, end=end),
            f"{name}.ticks": properties(ticks=self._ticks(low, high), tags=[self.log]),
            f"{name}.axis": properties(axis_label=self.label),
        }

    def _ticks(self, low: float, high: float) -> list[float]:
        if not self.log:
            return _round_numbers(low, high)
        if high - low < 1:
            return [math.log10(tick) for tick in _round_numbers(10**low, 10**high) if tick > 0]
        digits = (1, 2, 5) if high - low < 2.6 else (1,)
        decades = range(math.floor(low), math.ceil(high), math.ceil((high - low) / 7))
        return [decade + math.log10(digit) for decade in decades for digit in digits]


def _round_numbers(low: float, high: float) -> list[float]:
    decade = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(n * decade for n in (1, 2, 5, 10) if (high - low) / (n * decade) <= 7)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def ranking_figure(name: str, details: Sequence[str], click: str = "") -> figure:
    """`details` are the headings of a dot's tooltip and of the table; `click` is JavaScript."""
    plot = canvas(x_range=Range1d(name=f"{name}.x.range"), y_range=Range1d(name=f"{name}.y.range"))
    for letter, axis, grid in zip("xy", plot.axis, plot.grid, strict=True):
        ticks = FixedTicker(name=f"{name}.{letter}.ticks")
        formatter = CustomJSTickFormatter(
            args={"ticker": ticks},
            code="return `${+(ticker.tags[0] ? 10 ** tick : tick).toPrecision(6)}`",
        )
        axis.update(name=f"{name}.{letter}.axis", ticker=ticks, formatter=formatter)
        grid.ticker = ticks

    level = source(f"{name}.level", "y")
    plot.hspan("y", source=level, line_color=palette.MUTED, line_dash=[2, 3], line_width=1.5)

    columns = {f"detail{number}": heading for number, heading in enumerate(details)}
    dots = tabulated(source(f"{name}.dots", "x", "y", "label", "size", *columns), columns)
    marks = plot.scatter(
        source=dots, x="x", y="y", size="size", color=palette.NEUTRAL, line_color=palette.CARD
    )
    plot.scatter(
        source=source(f"{name}.winner", "x", "y"),
        x="x",
        y="y",
        marker="star",
        size=31,
        fill_color=palette.STAR,
        fill_alpha=0.3,
        line_color=palette.STAR,
    )
    for side in palette.SIDES:
        draw_side(plot, source(f"{name}.{side}", "x", "y"), side)
    label_points(plot, dots)
    hover(plot, marks, *((heading, f"@{column}") for column, heading in columns.items()))
    if click:
        on_click(plot, dots, click)
    return plot


ranking_chart = drawn_once(ranking_figure)


def ranking_frame(
    name: str,
    across: Axis,
    up: Axis,
    scores: Floats,
    outcomes: Floats,
    labels: Sequence[str],
    details: Sequence[Sequence[str]],
    winners: Sequence[int],
) -> Frame:
    """Fill the chart. A model with an empty label is a bare dot; `details` has a column for each
    of the figure's headings; `winners` get a star."""
    x, y, starred = across.place(scores), up.place(outcomes), list(winners)
    columns = {f"detail{number}": column for number, column in enumerate(details)}
    sizes = [11 if len(labels) <= 100 else 6] * len(labels)
    return {
        **across.frame(f"{name}.x"),
        **up.frame(f"{name}.y"),
        f"{name}.dots": data(x=x, y=y, label=labels, size=sizes, **columns),
        f"{name}.winner": data(x=x[starred], y=y[starred]),
    }
