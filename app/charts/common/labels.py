"""Labels for points, which keep clear of each other and of a chart's marks at any size."""

from collections.abc import Sequence
from dataclasses import dataclass

from bokeh.models import ColumnDataSource, GlyphRenderer, LinearColorMapper
from bokeh.plotting import figure

from app.charts.common.base import CENTRED, TEXT_SIZE
from app.charts.common.callbacks import drawn_source, follow, gliding
from app.views import palette

_ACROSS, _UP = ("x", "x0", "x1"), ("y", "y0", "y1")  # a label's centre, and its leader's ends


@dataclass(frozen=True)
class Labels:
    """The column "label" of each point ("x", "y") where it is not empty. A point that has a
    "radius" is a disc, and its label stays outside it. A newline is where a label may break."""

    points: ColumnDataSource
    colour: str = palette.INK
    on_top: bool = False  # written on the point itself, or not at all


def label_points(
    plot: figure,
    *groups: Labels,
    avoid: Sequence[GlyphRenderer] = (),
    size: str = TEXT_SIZE,
    glide: bool = False,
) -> list[GlyphRenderer]:
    """Draw the leader lines and the text, and return those two. Where there is no room for all,
    the earlier labels stay. No label lies on a point, or on a mark of the renderers to `avoid`.

    Both axes must be linear. Only the browser knows how wide text and chart are, so it places them.
    """
    placed = drawn_source(*_ACROSS, *_UP, "text", "row", "group", "half_width", "half_height")
    place = follow(
        plot,
        "place_labels",
        [*(group.points for group in groups), *(marks.data_source for marks in avoid)],
        groups=[group.points for group in groups],
        on_top=[group.on_top for group in groups],
        avoid=list(avoid),
        placed=placed,
        font=palette.FONT,
        font_size=size,
    )
    plot.js_on_change("inner_height", place)
    for span in (plot.x_range, plot.y_range):
        span.js_on_change("start", place)
        span.js_on_change("end", place)

    shown = gliding(plot, placed, _ACROSS, _UP) if glide else placed
    colours = LinearColorMapper([group.colour for group in groups], low=0, high=len(groups))
    tone = {"field": "group", "transform": colours}
    look = {"text_color": tone, "text_font_size": size, "text_line_height": 1}
    return [
        plot.segment("x0", "y0", "x1", "y1", source=shown, color=palette.NEUTRAL, level="underlay"),
        plot.text("x", "y", "text", source=shown, **CENTRED | look),
    ]
