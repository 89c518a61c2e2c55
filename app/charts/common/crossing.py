"""Two rankings side by side. Each pair that they order differently is a crossing of two lines."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import ColumnDataSource, Range1d
from bokeh.plotting import figure

from app.charts.common.base import TEXT, TEXT_SIZE, canvas, source, tabulated
from app.charts.common.callbacks import gliding
from app.views import palette
from app.views.frames import Frame, data, drawn_once, properties
from courtyard.arrays import Floats


@drawn_once
def crossing_chart(name: str) -> figure:
    return draw_crossing(name)[0]


def draw_crossing(name: str, text_size: str = TEXT_SIZE) -> tuple[figure, ColumnDataSource]:
    """The figure, and the source that it draws the models from."""
    ranges = {"x_range": Range1d(-1, 2), "y_range": Range1d(name=f"{name}.range")}
    plot = canvas(x_axis_type=None, y_axis_type=None, **ranges)
    headings = {"name": "Model", "left": "Place by the exam", "right": "Place by real success"}
    places = ["left", "right", "start", "end", "row0", "row1"]
    models = tabulated(source(f"{name}.models", "name", *places), headings)
    shown = gliding(plot, models, [], places)
    plot.segment(0, "start", 1, "end", source=shown, color=palette.NEUTRAL, line_width=2)
    text = TEXT | {"text_color": palette.INK, "text_baseline": "middle"}
    text["text_font_size"] = text_size
    for x, place, title in ((0, "left", "by the exam"), (1, "right", "in reality")):
        row, beside = f"row{x}", {"text_align": "left" if x else "right", "x_offset": 26 * x - 13}
        plot.segment(x, row, x, place, source=shown, color=palette.INK, line_width=5)
        plot.scatter(x, row, source=shown, size=8, color=palette.INK)
        plot.text(x, row, "name", source=shown, **text, **beside)
        plot.text([x], [0], [title], **text, **beside, text_font_style="bold")
    plot.text([0.5], [0], ["┃ a tie"], **text | {"text_color": palette.MUTED}, text_align="center")
    return plot, shown


def crossing_frame(name: str, names: Sequence[str], merit: Floats, real: Floats) -> Frame:
    """Models with no merit did not sit the exam, and are left out. Tied models share a bar, and
    their lines meet at its middle: they neither cross nor run side by side. If one side is all ties
    there is no order to compare, and there are no lines."""
    sat = np.isfinite(merit)
    merit, real = merit[sat], real[sat]
    row0, row1 = (np.lexsort((-b, -a)).argsort() + 1 for a, b in ((merit, real), (real, merit)))
    left, right = _places(merit), _places(real)
    has_order = len(set(left)) > 1 and len(set(right)) > 1
    start, end = (left, right) if has_order else np.full((2, len(left)), np.nan)
    places = {"left": left, "right": right, "start": start, "end": end, "row0": row0, "row1": row1}
    return {
        f"{name}.range": properties(start=len(left) + 0.6, end=-0.6),
        f"{name}.models": data(name=np.array(names)[sat], **places),
    }


def _places(values: Floats) -> Floats:
    """From 1 for the highest; ties share the mean. SciPy's rankdata is slow for so few."""
    return (len(values) + 1 + np.sign(values - values[:, None]).sum(axis=1)) / 2
