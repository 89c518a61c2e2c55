"""The ranking chart: a cheap score across, better to the right, and the real outcome up."""

from collections.abc import Mapping, Sequence

from bokeh.plotting import figure

from app.charts.common.axes import Axis, open_canvas
from app.charts.common.base import detailed_source, details_data, draw_dots, source
from app.charts.common.labels import Labels, label_points
from app.views import palette
from app.views.frames import Frame, data, drawn_once
from courtyard.arrays import Floats


@drawn_once
def _chart(name: str, details: Sequence[str]) -> figure:
    plot = open_canvas(name)
    bars = source(f"{name}.bars", "x", "low", "high")
    plot.segment("x", "low", "x", "high", source=bars, color=palette.NEUTRAL, alpha=0.55)
    dots = detailed_source(f"{name}.dots", details, "label", "size")
    draw_dots(plot, dots, details, "size")
    plot.scatter(
        "x",
        "y",
        source=source(f"{name}.winner", "x", "y"),
        marker="star",
        size=31,
        fill_color=palette.STAR,
        fill_alpha=0.3,
        line_color=palette.STAR,
    )
    label_points(plot, Labels(dots))
    return plot


def ranking_frame(
    name: str,
    across: Axis,
    up: Axis,
    scores: Floats,
    outcomes: Floats,
    labels: Sequence[str],
    details: Mapping[str, Sequence[str]],
    winners: Sequence[int],
) -> Frame:
    """A model with an empty label is a bare dot, and `winners` get a star. `details` has the
    tooltip's columns by heading. A frame may also fill `name`.bars (x, low, high)."""
    x, y, starred = across.place(scores), up.place(outcomes), list(winners)
    sizes = [11 if len(labels) <= 100 else 6] * len(labels)
    return {
        name: _chart(name, tuple(details)),
        **across.frame(f"{name}.x"),
        **up.frame(f"{name}.y"),
        f"{name}.dots": details_data([*details.values()], x=x, y=y, label=labels, size=sizes),
        f"{name}.winner": data(x=x[starred], y=y[starred]),
    }
