"""A few series against one x: the chart that most chapters answer with."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bokeh.models import HoverTool
from bokeh.plotting import figure
from numpy.typing import ArrayLike

from app.charts.common.axes import Axis, open_canvas
from app.charts.common.base import source, tabulated
from app.charts.common.sketch import draw_guess
from app.views import palette
from app.views.frames import Frame, data, drawn_once

_DASHES = {"solid": [], "dashed": [7, 5], "dotted": [2, 4]}


@dataclass(frozen=True)
class Series:
    """Within one chart each has a style of its own, so that colour is never the only cue."""

    heading: str  # with its unit
    colour: str
    style: Literal["solid", "dashed", "dotted", "dots", "rings", "specks"] = "solid"
    is_answer: bool = False  # if so, it and the chart's mark are hidden until the reader guesses


def series_frame(
    name: str,
    across: Axis,
    up: Axis,
    x: ArrayLike,
    series: dict[Series, ArrayLike],
    mark: Sequence[float] | None = None,
    level: Sequence[float] | None = None,
) -> Frame:
    """The chart and its numbers. `mark` is a place along x to point out, `level` one along y."""
    columns = {f"y{number}": values for number, values in enumerate(series.values())}
    frame = {
        name: _chart(name, across.label, tuple(series)),
        **across.frame(f"{name}.x"),
        **up.frame(f"{name}.y"),
        f"{name}.data": data(x=x, placed=across.place(x), **columns),
    }
    if mark is not None:
        frame[f"{name}.mark"] = data(x=across.place(mark))
    if level is not None:
        frame[f"{name}.level"] = data(y=level)
    return frame


@drawn_once
def _chart(name: str, x_heading: str, series: tuple[Series, ...]) -> figure:
    plot = open_canvas(name)
    mark = source(f"{name}.mark", "x")
    answer = [plot.vspan("x", source=mark, line_color=palette.INK, line_alpha=0.5)]
    level = source(f"{name}.level", "y")
    plot.hspan("y", source=level, line_color=palette.MUTED, line_dash=[2, 3], line_width=1.5)
    headings = {"x": x_heading} | {f"y{n}": one.heading for n, one in enumerate(series)}
    numbers = tabulated(source(f"{name}.data", "placed", *headings), headings)
    for number, one in enumerate(series):
        look = {"x": "placed", "y": f"y{number}", "source": numbers, "color": one.colour}
        if one.style in _DASHES:
            plot.line(**look, line_width=2.5, line_dash=_DASHES[one.style])
        elif one.style == "specks":
            plot.scatter(**look, size=3)
        else:
            plot.scatter(**look, size=9, line_width=2, fill_alpha=int(one.style == "dots"))
        answer += plot.renderers[-1:] if one.is_answer else []
    if any(one.is_answer for one in series):
        draw_guess(plot, *answer)
    unseen = plot.line("placed", "y0", source=numbers, alpha=0)
    tips = [(heading, f"@{column}{{0,0.[00]}}") for column, heading in headings.items()]
    plot.add_tools(HoverTool(renderers=[unseen], tooltips=tips, mode="vline"))
    return plot
