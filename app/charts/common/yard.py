"""The yard from above, to scale."""

import numpy as np
from bokeh.models import GlyphRenderer, Range1d
from bokeh.plotting import figure

from app.charts.common.base import CENTRED, canvas, source
from app.views import palette
from app.views.frames import Update, data
from courtyard.arrays import Floats
from courtyard.world.goals import Goal
from courtyard.world.physics import HEIGHT, WIDTH

Span = tuple[float, float]  # in metres

# The style sheet gives `.yard` charts this shape, and so keeps the scale.
X_VIEW, Y_VIEW = (-0.7, 8.3), (-0.5, 5.25)
_CENTRE = np.array([WIDTH, HEIGHT]) / 2


def bare_yard(across: Span, up: Span) -> figure:
    """The floor and the walls."""
    plot = canvas(
        x_range=Range1d(*across), y_range=Range1d(*up), x_axis_type=None, y_axis_type=None
    )
    plot.update(min_border=0, min_border_right=0)
    walls = {"line_color": palette.MUTED, "line_width": 1.5, "fill_color": palette.FLOOR}
    plot.quad(left=0, right=WIDTH, bottom=0, top=HEIGHT, level="image", **walls)
    return plot


def yard_canvas(curtain: Span | None = None) -> figure:
    """With metres along its walls, and any curtain. Show it with chart(..., shape="yard")."""
    plot = bare_yard(X_VIEW, Y_VIEW)
    if curtain:
        left, right = curtain
        plot.quad(left, right, HEIGHT, 0, color=palette.CURTAIN, line_alpha=0, level="image")
        plot.text([(left + right) / 2], [HEIGHT - 0.75], ["curtain"], angle=np.pi / 2, **CENTRED)
    across, up = [0, 2, 4, 6, 7.85], [1, 3, 5]
    plot.text(across, [-0.28] * 5, ["0", "2", "4", "6", "8 m"], **CENTRED)
    plot.text([-0.38] * 3, up, ["1", "3", "5 m"], **CENTRED)
    return plot


def draw_goal(plot: figure, name: str, colour: str = palette.GOAL) -> GlyphRenderer:
    """A goal for `goal_data` to place."""
    disc = source(name, "x", "y", "radius")
    return plot.circle("x", "y", "radius", source=disc, color=colour, fill_alpha=0.16, line_width=2)


def goal_data(goal: Goal) -> Update:
    return data(x=[goal.x], y=[goal.y], radius=[goal.radius])


def within_walls(endings: Floats) -> Floats:
    """An ending that is predicted beyond a wall is drawn on it, in line with the yard's centre."""
    beyond = abs(endings / _CENTRE - 1).max(axis=-1, keepdims=True)
    return np.where(beyond > 1, _CENTRE + (endings - _CENTRE) / np.maximum(beyond, 1), endings)
