"""HoloViews elements that look alike under Bokeh and Matplotlib."""

from collections.abc import Sequence
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh  # each backend registers itself; the first is the default
import holoviews.plotting.mpl
import numpy as np

from app.charts.common.axes import Axis
from app.charts.paper.labels import Label
from app.views import palette


def styled(element: Any, bokeh: dict[str, Any], matplotlib: dict[str, Any], **both: Any) -> Any:
    element = element.opts(backend="bokeh", **bokeh, **both)
    return element.opts(backend="matplotlib", **matplotlib, **both)


def line(element: Any, colour: str, width: float = 2, dash: str = "solid") -> Any:
    """`width` is in pixels. In print it is half as many points."""
    printed = {"linestyle": dash, "linewidth": width / 2}
    return styled(element, {"line_dash": dash, "line_width": width}, printed, color=colour)


def label_layers(
    labels: Sequence[Label], across: Axis, up: Axis, columns: list[hv.Dimension], points: float
) -> list[Any]:
    """The lines, and the names in a font of that many `points`."""

    def at(shares: np.ndarray) -> list[float]:
        pairs = zip(shares, (across, up), strict=True)
        return [axis.values_at([np.interp(share, (0, 1), axis.ends)])[0] for share, axis in pairs]

    lines = hv.Segments([(*at(one.dot), *at(one.edge)) for one in labels], [*columns, "x1", "y1"])
    names = hv.Labels([(*at(one.centre), one.text) for one in labels], columns, "name")
    on_screen = {"text_font_size": "8pt", "text_color": palette.INK}
    printed = {"size": points, "color": palette.INK}
    return [line(lines, palette.INK, 0.7), styled(names, on_screen, printed)] if labels else []
