"""An exam's order against the real one: as a dot for each model, or as lines that cross."""

from collections.abc import Sequence

from bokeh.plotting import figure

from app.charts.board.marks import TYPE_SIZE, draw_badge, draw_pointer, row_of
from app.charts.common.axes import open_canvas
from app.charts.common.base import detailed_source, draw_dots
from app.charts.common.callbacks import gliding, on_click
from app.charts.common.crossing import draw_crossing
from app.charts.common.labels import Labels, label_points
from app.views.frames import drawn_once
from app.views.sides import Side


@drawn_once
def dots_chart(details: Sequence[str], set_fields: str) -> figure:
    """`details` head a dot's tooltip, and the first is the model. A click on a dot makes it A."""
    plot = open_canvas("ranking", text_size=TYPE_SIZE)
    plot.xgrid.visible = False
    dots = detailed_source("ranking.dots", details, "label")
    shown = gliding(plot, dots, ["x"], ["y"])
    draw_dots(plot, shown, details, 12)
    for side in reversed(Side):
        rows = {"source": shown, "view": row_of(side, "detail0")}
        draw_pointer(plot, side.target("ranking.pointer"), "x", "y", **rows)
        draw_badge(plot, side, "x", "y", **rows)
    _, labels = label_points(plot, Labels(dots), size=TYPE_SIZE, glide=True)
    choose = f"const fields = {{ a: row.detail0 }}; {set_fields}"
    on_click(plot, shown, choose, labels=labels.data_source)
    return plot


@drawn_once
def lines_chart() -> figure:
    plot, shown = draw_crossing("lines", TYPE_SIZE)
    for side in reversed(Side):
        rows = {"source": shown, "view": row_of(side, "name")}
        plot.segment(0, "start", 1, "end", color=side.colour, line_width=4, **rows)
        draw_pointer(plot, side.target("ranking.pointer"), 1, "row1", **rows)
        for x in (0, 1):
            draw_badge(plot, side, x, f"row{x}", **rows)
    return plot
