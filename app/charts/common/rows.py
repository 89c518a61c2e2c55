"""Charts with one row per name: strips of dots, intervals, and stacked bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh.plotting import figure
from numpy.typing import ArrayLike

from app.charts.common.axes import Axis, named_rows, open_canvas
from app.charts.common.base import detailed_source, details_data, draw_dots, source
from app.charts.common.callbacks import on_click
from app.views import palette
from app.views.frames import Frame, drawn_once
from courtyard.arrays import Floats


@drawn_once
def rows_chart(name: str, details: Sequence[str], click: str = "") -> figure:
    """Dots, and any of `name`.spans (low, high, y), .faint (x, y), .marks (x, y) and .rule (x)."""
    plot = open_canvas(name)
    plot.vspan("x", source=source(f"{name}.rule", "x"), line_color=palette.MUTED, line_dash=[2, 3])
    spans = source(f"{name}.spans", "low", "high", "y")
    plot.segment("low", "y", "high", "y", source=spans, color=palette.NEUTRAL, line_width=4)
    faint = source(f"{name}.faint", "x", "y")
    plot.scatter("x", "y", 6, source=faint, color=palette.ACCENT, alpha=0.35, line_alpha=0)
    dots = detailed_source(f"{name}.dots", details, "link")
    draw_dots(plot, dots, details, 11, palette.ACCENT)
    marks = source(f"{name}.marks", "x", "y")
    upright = {"marker": "dash", "angle": np.pi / 2, "size": 26, "line_width": 3}
    plot.scatter("x", "y", source=marks, color=palette.INK, **upright)
    if click:
        on_click(plot, dots, click)
    return plot


def rows_frame(
    name: str,
    across: Axis,
    rows: Sequence[str],
    x: ArrayLike,
    y: ArrayLike,
    details: Sequence[Sequence[str]],
    links: Sequence[str] = (),
) -> Frame:
    """Dots at `x` in rows `y`. `details` has a column for each of the figure's headings."""
    return {
        **across.frame(f"{name}.x"),
        **named_rows(f"{name}.y", rows),
        f"{name}.dots": details_data(details, x=x, y=y, link=links or [""] * len(details[0])),
    }


def strip_heights(rows: int, dots: int) -> Floats:
    """Heights [row, dot], spread a little about each row so that equal values stay apart."""
    return np.arange(rows)[:, None] + 0.5 * ((np.arange(dots) * 0.618) % 1 - 0.5)


def strips_frame(
    name: str,
    across: Axis,
    rows: Sequence[str],
    zoos: Sequence[int],
    values: Floats,
    links: Sequence[str] = (),
) -> Frame:
    """A strip of dots for each row of `values` [row, zoo]. A dot's details are those three."""
    x, y = values.ravel(), strip_heights(*values.shape).ravel()
    details: list[Any] = [np.repeat(rows, len(zoos)), [*zoos] * len(rows), x]
    return rows_frame(name, across, rows, x, y, details, links)
