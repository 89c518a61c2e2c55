"""The evidence for one of two rivals as the pairs of trials come in, between two boundaries."""

import numpy as np
from bokeh.plotting import figure

from app.charts.common.axes import Axis, open_canvas
from app.charts.common.base import TEXT, source, tabulated
from app.views import palette
from app.views.frames import Frame, data, drawn_once
from courtyard.arrays import Floats
from courtyard.stats.stopping import Rule

_HEIGHT = 4.2  # of the view, in standard errors either way
_ACROSS = "launches per model"
_LEAD = "lead, in standard errors"


def boundary_frame(name: str, rule: Rule, sides: tuple[str, str]) -> Frame:
    """The rule's boundary. `sides` say what it means to cross it above, and below."""
    height = max(_HEIGHT, rule.boundary.max() + 0.9)
    pairs, boundary = np.flatnonzero(rule.can_stop) + 1, rule.boundary[rule.can_stop].round(2)
    edge = np.full(len(pairs), height)
    return {
        name: _chart(name),
        **Axis(_ACROSS, 0, rule.limit, margin=0.025).frame(f"{name}.x"),
        **Axis(_LEAD, -height, height, margin=0.001).frame(f"{name}.y"),
        f"{name}.boundary": data(x=pairs, upper=boundary, lower=-boundary, top=edge, bottom=-edge),
        f"{name}.sides": data(x=[rule.limit] * 2, y=[height - 0.45, 0.45 - height], text=sides),
    }


def path_frame(name: str, path: Floats) -> Frame:
    """One contest so far, with a dot at its head."""
    y = np.append(0, path).round(2)
    return {
        f"{name}.path": data(x=np.arange(len(y)), y=y),
        f"{name}.head": data(x=[len(path)], y=y[-1:]),
    }


def crowd_frame(name: str, paths: Floats, stops: np.ndarray) -> Frame:
    """Many contests [contest, pair]. Each is cut off at its stop, unless that is 0."""
    frame = {}
    for kind, among in (("running", stops == 0), ("stopped", stops > 0)):
        ends = np.where(stops, stops, paths.shape[1])[among]
        ys = [
            [0, *path[:end].round(2).tolist()] for path, end in zip(paths[among], ends, strict=True)
        ]
        frame[f"{name}.{kind}"] = data(xs=[list(range(len(y))) for y in ys], ys=ys)
    return frame | {f"{name}.stops": data(x=stops[stops > 0], y=[y[-1] for y in ys])}


@drawn_once
def _chart(name: str) -> figure:
    plot = open_canvas(name)
    boundary = source(f"{name}.boundary", "x", "upper", "lower", "top", "bottom")
    tabulated(boundary, {"x": _ACROSS, "upper": "Lead that stops it (standard errors)"}, "Boundary")
    for line, edge, colour in (("upper", "top", palette.A), ("lower", "bottom", palette.B)):
        plot.varea("x", line, edge, source=boundary, fill_color=colour, fill_alpha=0.13)
        plot.line("x", line, source=boundary, color=colour, line_width=2)
    for kind, colour, alpha in (
        ("running", palette.NEUTRAL, 0.4),
        ("stopped", palette.ACCENT, 0.6),
    ):
        lines = source(f"{name}.{kind}", "xs", "ys")
        plot.multi_line("xs", "ys", source=lines, line_color=colour, line_alpha=alpha)
    headings = {"x": _ACROSS, "y": "Lead (standard errors)"}
    stops, path = source(f"{name}.stops", "x", "y"), source(f"{name}.path", "x", "y")
    tabulated(stops, headings, "Contests that stopped")
    tabulated(path, headings, "So far")
    plot.scatter("x", "y", source=stops, size=8, color=palette.ACCENT, line_color=palette.CARD)
    plot.line("x", "y", source=path, color=palette.INK, line_width=2.5, line_join="round")
    plot.scatter("x", "y", source=source(f"{name}.head", "x", "y"), size=11, color=palette.INK)
    sides = source(f"{name}.sides", "x", "y", "text")
    look = {"text_color": palette.INK, "text_align": "right", "text_baseline": "middle"}
    plot.text("x", "y", "text", source=sides, x_offset=-6, **TEXT | look)
    return plot
