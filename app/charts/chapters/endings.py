"""The yard, with a dot wherever a ball has ended."""

from collections.abc import Mapping
from dataclasses import dataclass

from bokeh.plotting import figure

from app.charts.common.base import source, tabulated
from app.charts.common.yard import draw_goal, goal_data, yard_canvas
from app.views.frames import Frame, data, drawn_once
from courtyard import Goal
from courtyard.arrays import Floats


@dataclass(frozen=True)
class Balls:
    """How one group of endings is drawn."""

    caption: str
    colour: str
    size: float
    alpha: float
    marker: str = "circle"


def endings_frame(name: str, goal: Goal, groups: Mapping[Balls, Floats]) -> Frame:
    """Each group's endings are [..., xy]. Later groups lie on top."""
    frame = {name: _chart(name, tuple(groups)), f"{name}.goal": goal_data(goal)}
    for number, endings in enumerate(groups.values()):
        x, y = endings.reshape(-1, 2).T.round(2)
        frame[f"{name}.balls{number}"] = data(x=x, y=y)
    return frame


@drawn_once
def _chart(name: str, groups: tuple[Balls, ...]) -> figure:
    plot = yard_canvas()
    for number, group in enumerate(groups):
        balls = source(f"{name}.balls{number}", "x", "y")
        tabulated(balls, {"x": "x (m)", "y": "y (m)"}, group.caption)
        look = {"marker": group.marker, "fill_color": group.colour, "fill_alpha": group.alpha}
        plot.scatter("x", "y", group.size, source=balls, line_color=None, **look)
    draw_goal(plot, f"{name}.goal")
    return plot
