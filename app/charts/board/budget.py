"""One model's imagined and real success against K, with the gap between them shaded."""

import math

from bokeh.models import FixedTicker, Range1d
from bokeh.plotting import figure

from app.charts.board.marks import TYPE_SIZE, draw_imagined, draw_pointer, draw_real
from app.charts.common.base import canvas, source, tabulated
from app.charts.common.callbacks import drawn_source, follow
from app.charts.common.labels import Labels, label_points
from app.views import palette
from app.views.frames import drawn_once
from app.views.sides import Side
from courtyard.world.task import MAX_K

# In pixels. The slider of K lies under the axis, and keeps the same margins (board.css).
LEFT_MARGIN, RIGHT_MARGIN = 64, 22
CURVES = ("real", "imagined")
_WORDS = {"real": "real", "imagined": "imagined", "ceiling": "exact model"}  # before each share
_DOUBLINGS = round(math.log2(MAX_K))
_PAST_THE_ENDS = 0.35  # doublings, so that a mark at either end is whole


@drawn_once
def budget_chart(side: Side) -> figure:
    plot = _axes()
    letter = side.name
    exact = source("exact", "k", "real")
    if side is Side.A:
        tabulated(exact, {"k": "K", "real": "Exact model (%)"})
    shares = {kind: f"{letter} {kind} (%)" for kind in CURVES}
    curves = source(side.target("budget.curves"), "k", "model", *shares)
    tabulated(curves, {"model": f"Model {letter}", **shares})

    drawn, rule = drawn_source("x", "exact", *shares), drawn_source("x", "y")
    imagined, real, ceiling = (drawn_source("x", "y", "label") for _ in range(3))
    inputs = {"curves": curves, "exact": exact, "budget": source("budget.k", "k")}
    outputs = {"drawn": drawn, "rule": rule, "imagined": imagined, "real": real}
    follow(plot, "curves", inputs.values(), **inputs, **outputs, ceiling=ceiling, words=_WORDS)

    own = {"source": drawn, "color": side.colour}
    plot.varea("x", "real", "imagined", alpha=0.16, **own)
    lines = [
        plot.line("x", "y", source=rule, color=palette.ACCENT, line_width=1.5),
        plot.line("x", "exact", source=drawn, color=palette.NEUTRAL),
        plot.line("x", "imagined", line_width=2, line_dash=[5, 4], **own),
        plot.line("x", "real", line_width=3, **own),
    ]
    for mark, name in zip((real, imagined), CURVES, strict=True):
        draw_pointer(plot, side.target(f"budget.pointer.{name}"), "x", "y", source=mark)
    draw_imagined(plot, side, imagined)
    draw_real(plot, side, real)
    labels = [Labels(real, side.colour), Labels(imagined, side.colour)]
    labels += [Labels(ceiling, palette.MUTED)] if side is Side.A else []
    label_points(plot, *labels, avoid=lines, size=TYPE_SIZE)
    return plot


def _axes() -> figure:
    """Across are doublings of K, since labels are placed on linear axes."""
    across = Range1d(-_PAST_THE_ENDS, _DOUBLINGS + _PAST_THE_ENDS)
    plot = canvas(text_size=TYPE_SIZE, x_range=across, y_range=Range1d(-4, 106))
    plot.update(min_border_left=LEFT_MARGIN, min_border_right=RIGHT_MARGIN, min_border_top=4)
    budgets = {power: str(2**power) for power in range(0, _DOUBLINGS, 2)}
    for axis, grid, labels in zip(
        plot.axis, plot.grid, (budgets, {0: "0", 50: "50", 100: "100 %"}), strict=True
    ):
        grid.ticker = axis.ticker = FixedTicker(ticks=list(labels))
        axis.major_label_overrides = labels
    plot.xgrid.visible = False
    return plot
