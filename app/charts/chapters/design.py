"""What a designed exam looks at, and where in the yard it ranks well."""

import numpy as np
from bokeh.plotting import figure

from app.charts.chapters.goal_map import draw_squares, move_goal_on_tap
from app.charts.common.base import hover, source, tabulated
from app.charts.common.yard import draw_goal, within_walls, yard_canvas
from app.views import formats, palette
from app.views.frames import Frame, data, drawn_once
from courtyard.arrays import Floats, Ints
from zoo.lab.design import CELL, GOALS, GOOD_TAU

_TRIAL = {
    "predicted_x": "Predicted x (m)",
    "predicted_y": "Predicted y (m)",
    "x": "Real x (m)",
    "y": "Real y (m)",
}


def trials_frame(predicted: Floats, real: Floats, kept: Ints) -> Frame:
    """A kept trial is a line from its predicted ending to its real one. The others are specks."""
    places = np.hstack([within_walls(predicted), predicted, real])[kept].T.round(2)
    x, y = np.delete(within_walls(predicted), kept, axis=0).T.round(1)
    return {
        "kept": _trials_chart(),
        "kept.trials": data(**dict(zip(("x0", "y0", *_TRIAL), places, strict=True))),
        "kept.others": data(x=x, y=y),
    }


def reach_frame(taus: Floats) -> Frame:
    """The exam's tau at each of the design's goals."""
    (x, y), is_poor = GOALS.T, ~(taus >= GOOD_TAU)
    texts = list(map(formats.tau, taus.tolist()))
    return {
        "map": _map_chart(),
        "map.cells": data(x=x, y=y, value=taus.round(2), text=texts),
        "map.poor": data(x=x[is_poor], y=y[is_poor]),
    }


@drawn_once
def _trials_chart() -> figure:
    plot = yard_canvas()
    draw_goal(plot, "goal")
    others = source("kept.others", "x", "y")
    plot.scatter("x", "y", 3, source=others, color=palette.NEUTRAL, alpha=0.5, line_alpha=0)
    look = {"source": tabulated(source("kept.trials", "x0", "y0", *_TRIAL), _TRIAL)}
    plot.segment("x0", "y0", "x", "y", color=palette.BAD, alpha=0.45, **look)
    plot.scatter("x0", "y0", 5, color=palette.ACCENT, fill_color=palette.CARD, **look)
    plot.scatter("x", "y", 4, color=palette.INK, line_alpha=0, **look)
    return plot


@drawn_once
def _map_chart() -> figure:
    plot = yard_canvas()
    headings = {"x": "Goal x (m)", "y": "Goal y (m)", "value": "τ"}
    cells = tabulated(source("map.cells", *headings, "text"), headings)
    hover(plot, draw_squares(plot, "map", cells, CELL), ("τ", "@text"))
    poor = source("map.poor", "x", "y")
    plot.scatter("x", "y", 7, source=poor, marker="x", color=palette.INK, alpha=0.6)
    draw_goal(plot, "goal", palette.INK).glyph.fill_alpha = 0
    move_goal_on_tap(plot, CELL)
    return plot
