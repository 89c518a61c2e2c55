"""What the board's charts have in common."""

from typing import Any

from bokeh.models import CDSView, ColumnDataSource, GlyphRenderer, GroupFilter
from bokeh.plotting import figure

from app.charts.common.base import CENTRED
from app.views import palette
from app.views.sides import Side

TYPE_SIZE = "14px"  # 20 px in the projector view, on a screen 1,080 px high


def row_of(side: Side, column: str) -> CDSView:
    """The row whose `column` names this side's model, which frames give as its `group`."""
    return CDSView(filter=GroupFilter(column_name=column, group="", name=side.target("model")))


def draw_badge(plot: figure, side: Side, x: Any, y: Any, **rows: Any) -> None:
    """Mark a model as A or B."""
    plot.scatter(x, y, marker=side.marker, size=21, color=side.colour, **rows)
    style = {"text_color": palette.CARD, "text_font_style": "bold", "text_font_size": TYPE_SIZE}
    plot.text(x, y, {"value": side.name}, y_offset=1, **CENTRED | style, **rows)


def draw_imagined(plot: figure, side: Side, at: ColumnDataSource) -> GlyphRenderer:
    """What a model imagines is hollow, and wider than what is real, which may lie on it."""
    hollow = {"line_color": side.colour, "fill_color": palette.CARD, "line_width": 2.5}
    return plot.scatter("x", "y", 14, source=at, **hollow)


def draw_real(plot: figure, side: Side, at: ColumnDataSource) -> GlyphRenderer:
    return plot.scatter("x", "y", 10, source=at, color=side.colour)


def draw_pointer(plot: figure, name: str, x: Any, y: Any, **rows: Any) -> None:
    """A halo with which the tour points at a mark, once a frame makes it `visible`."""
    halo = {"color": palette.ACCENT, "fill_alpha": 0.3, "line_alpha": 0, "level": "underlay"}
    plot.scatter(x, y, 40, name=name, visible=False, **halo, **rows)
