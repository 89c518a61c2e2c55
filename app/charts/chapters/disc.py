"""The disc of nudges that the planner may pick, seen from above."""

import numpy as np
from bokeh.models import Range1d
from bokeh.plotting import figure

from app.charts.common.base import CENTRED, canvas, hover, source, tabulated
from app.views import palette
from app.views.frames import Frame, data, drawn_once
from courtyard.arrays import Floats, Ints
from courtyard.world.task import CANDIDATE_REACH
from zoo.studies import disc

PALEST, DARKEST = 0.3, 10  # metres of error, on one log scale for every model
_NUDGE = {"x": "Nudge x (m/s)", "y": "Nudge y (m/s)"}


def counts_frame(name: str, nudges: Floats, counts: Ints, reach: float) -> Frame:
    """A mark for each nudge that is counted at all, and a ring of radius `reach`.

    An arrow from the ball to the most counted says that a place here is a push, not a position.
    """
    (x, y), kept = nudges[counts > 0].T.round(2), counts[counts > 0]
    tip = nudges[[counts.argmax()]] if counts.any() else np.empty((0, 2))
    head = np.arctan2(tip[:, 1], tip[:, 0]) - np.pi / 2
    return {
        f"{name}.arrow": data(x=0.9 * tip[:, 0], y=0.9 * tip[:, 1], head=head),
        f"{name}.counts": data(x=x, y=y, count=kept, size=(7 + 2.6 * np.sqrt(kept)).round(1)),
        f"{name}.ring": data(radius=[reach]),
    }


def error_frame(name: str, errors: Floats, logged: Floats) -> Frame:
    shade = 0.75 * (np.log(errors / PALEST) / np.log(DARKEST / PALEST)).clip(0, 1)
    cells = {"length": disc.LENGTHS, "degrees": np.degrees(disc.ANGLES).round()}
    for side, sign in (("from", -0.5), ("to", 0.5)):
        cells[f"length_{side}"] = disc.LENGTHS + sign * disc.RING_WIDTH
        cells[f"angle_{side}"] = (disc.ANGLES + sign * disc.SECTOR_ANGLE).round(4)
    x, y = logged[:500].T.round(2)
    return {
        f"{name}.cells": data(error=errors.round(2), shade=shade.round(2), **cells),
        f"{name}.log": data(x=x, y=y),
    }


@drawn_once
def disc_chart(name: str, counted: str) -> figure:
    """Show it with chart(..., shape="square"). `counted` is the heading of what the marks count."""
    edge = CANDIDATE_REACH + 0.45
    span = {"x_range": Range1d(-edge, edge), "y_range": Range1d(-edge, edge)}
    plot = canvas(**span, x_axis_type=None, y_axis_type=None)
    plot.update(min_border=0, min_border_right=0)
    headings = {"length": "Length (m/s)", "degrees": "Direction (°)", "error": "Error (m)"}
    wedge = ("length_from", "length_to", "angle_from", "angle_to")
    cells = tabulated(source(f"{name}.cells", "shade", *wedge, *headings), headings, "The error")
    shading = {"fill_color": palette.BAD, "fill_alpha": "shade", "line_color": None}
    wedges = plot.annular_wedge(0, 0, *wedge, source=cells, **shading)
    plot.circle(0, 0, CANDIDATE_REACH, fill_color=None, line_color=palette.NEUTRAL)
    logged = tabulated(source(f"{name}.log", "x", "y"), _NUDGE, "Logged nudges")
    plot.scatter("x", "y", source=logged, size=2.5, color=palette.INK, alpha=0.5)
    ring = {"fill_color": None, "line_color": palette.INK, "line_dash": [5, 4], "line_width": 1.5}
    plot.circle(0, 0, "radius", source=source(f"{name}.ring", "radius"), **ring)
    counts = source(f"{name}.counts", "x", "y", "count", "size")
    tabulated(counts, _NUDGE | {"count": counted}, counted)
    look = {"marker": "diamond", "fill_color": palette.ACCENT, "line_color": palette.CARD}
    marks = plot.scatter("x", "y", "size", source=counts, **look)
    arrow = source(f"{name}.arrow", "x", "y", "head")
    plot.segment(0, 0, "x", "y", source=arrow, color=palette.INK, line_width=2)
    plot.scatter("x", "y", source=arrow, marker="triangle", angle="head", size=9, color=palette.INK)
    plot.scatter([0], [0], size=9, fill_color=palette.CARD, line_color=palette.INK, line_width=2)
    rim, at = f"{CANDIDATE_REACH:g} m/s", edge - 0.2
    plot.text([0, 0], [at, -at], [f"nudge upwards, {rim}", f"nudge downwards, {rim}"], **CENTRED)
    plot.text([-at, at], [0, 0], ["nudge backwards", "nudge forwards"], angle=np.pi / 2, **CENTRED)
    hover(plot, wedges, ("Error", "@error{0.00} m"))
    hover(plot, marks, (counted, "@count"))
    return plot
