"""The yard, with a dot wherever a ball has ended."""

from collections.abc import Mapping
from dataclasses import dataclass

from bokeh.plotting import figure

from app.charts.common.base import CENTRED, source, tabulated
from app.charts.common.sketch import draw_guess
from app.charts.common.yard import draw_goal, goal_data, yard_canvas
from app.views import palette
from app.views.frames import Frame, data, drawn_once
from courtyard.arrays import Floats
from courtyard.world.goals import Goal
from courtyard.world.task import BENCHMARK
from zoo.studies.opening import LAUNCH


@dataclass(frozen=True)
class Balls:
    """How one group of endings is drawn."""

    caption: str
    colour: str
    size: float
    alpha: float
    marker: str = "circle"


def endings_frame(
    name: str, goal: Goal, groups: Mapping[Balls, Floats], is_guessed: bool = False
) -> Frame:
    """Each group's endings are [..., xy]. Later groups lie on top. A chart that `is_guessed` on
    also shows how a ball arrives."""
    frame = {name: _chart(name, tuple(groups), is_guessed), f"{name}.goal": goal_data(goal)}
    for number, endings in enumerate(groups.values()):
        x, y = endings.reshape(-1, 2).T.round(2)
        frame[f"{name}.balls{number}"] = data(x=x, y=y)
    return frame


@drawn_once
def _chart(name: str, groups: tuple[Balls, ...], is_guessed: bool) -> figure:
    plot, endings = yard_canvas(), []
    for number, group in enumerate(groups):
        balls = source(f"{name}.balls{number}", "x", "y")
        tabulated(balls, {"x": "x (m)", "y": "y (m)"}, group.caption)
        look = {"marker": group.marker, "fill_color": group.colour, "fill_alpha": group.alpha}
        endings.append(plot.scatter("x", "y", group.size, source=balls, line_color=None, **look))
    draw_goal(plot, f"{name}.goal")
    if is_guessed:
        (x0, y0), (x, y) = BENCHMARK.starts()[LAUNCH, :2], BENCHMARK.states()[LAUNCH, :2]
        plot.line([x0, x], [y0, y], color=palette.INK, line_width=2)
        plot.scatter([x], [y], 11, color=palette.INK)
        paper = {"background_fill_color": palette.FLOOR, "padding": 2, "text_color": palette.INK}
        plot.text([x], [y], ["still rolling, and nudged here"], y_offset=20, **CENTRED | paper)
        draw_guess(plot, *endings)
    return plot
