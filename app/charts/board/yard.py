"""The yard, to scale, and one launch in it."""

import functools

import numpy as np
from bokeh.models import CustomJS, Range1d
from bokeh.plotting import figure

from app.charts.common.base import CENTRED, MARKERS, callback, canvas, draw_side, source, tabulated
from app.views import palette
from app.views.frames import Frame, Update, data, drawn_once
from courtyard import Goal
from courtyard.arrays import Floats
from courtyard.world.physics import COAST_STEPS, FLIGHT_STEPS, HEIGHT, WIDTH, nudged, outline
from courtyard.world.task import BENCHMARK, candidates
from zoo.scorecard import Shot

# The view, in metres. The style sheet gives `.yard` charts this shape, and so keeps the scale.
X_VIEW, Y_VIEW = (-0.7, 8.3), (-0.5, 5.25)
ARROW_METRES_PER_SPEED = 0.8  # so that the longest fits on one side of the ball or the other


def yard_canvas(curtain: tuple[float, float] | None = None) -> figure:
    """The floor, the walls and any curtain. Show it with chart(..., shape="yard")."""
    plot = canvas(
        x_range=Range1d(*X_VIEW), y_range=Range1d(*Y_VIEW), x_axis_type=None, y_axis_type=None
    )
    plot.update(min_border=0, min_border_right=0)
    walls = {"left": 0, "right": WIDTH, "bottom": 0, "top": HEIGHT}
    plot.quad(**walls, color=palette.FLOOR, level="image")
    if curtain:
        left, right = curtain
        plot.quad(**walls | {"left": left, "right": right}, color=palette.CURTAIN, level="image")
        plot.text([(left + right) / 2], [HEIGHT - 0.75], ["curtain"], angle=np.pi / 2, **CENTRED)
    plot.quad(**walls, fill_color=None, line_color=palette.MUTED, line_width=2)
    across, up = [0, 2, 4, 6, 7.85], [1, 3, 5]
    plot.text(across, [-0.28] * 5, ["0", "2", "4", "6", "8 m"], **CENTRED)
    plot.text([-0.38] * 3, up, ["1", "3", "5 m"], **CENTRED)
    return plot


def draw_goal(plot: figure, name: str, colour: str = palette.GOAL) -> None:
    """A goal for `goal_data` to place."""
    disc = source(name, "x", "y", "radius")
    plot.circle("x", "y", "radius", source=disc, color=colour, fill_alpha=0.16, line_width=2)


def goal_data(goal: Goal) -> Update:
    return data(x=[goal.x], y=[goal.y], radius=[goal.radius])


@drawn_once
def launch_chart() -> figure:
    plot = yard_canvas()
    draw_goal(plot, "yard.goal")
    coast = source("yard.coast", "t", "x", "y")
    headings = {"t": "Time (s)", "x": "x (m)", "y": "y (m)"}
    plot.line(
        "x", "y", source=tabulated(coast, headings, "The coast"), color=palette.INK, line_width=2
    )
    for side, colour in palette.SIDES.items():
        letter = side.upper()
        path = tabulated(source(f"yard.{side}.path", *headings), headings, f"{letter}'s real path")
        plot.line("x", "y", source=path, color=colour, line_width=1.5, alpha=0.75)
        pick = {
            "model": "Model",
            "nudge_x": "Nudge x (m/s)",
            "nudge_y": "Nudge y (m/s)",
            "imagined_x": "Imagined x (m)",
            "imagined_y": "Imagined y (m)",
        }
        shot = source(f"yard.{side}.shot", "x", "y", "tip_x", "tip_y", "angle", *pick)
        tabulated(shot, pick, f"{letter}'s pick")
        plot.segment("x", "y", "tip_x", "tip_y", source=shot, color=colour, line_width=3.5)
        plot.scatter(
            "tip_x", "tip_y", source=shot, marker="triangle", angle="angle", size=12, color=colour
        )
        # Wider than the ball's mark, which would hide it whenever the model is right.
        ring = {"marker": MARKERS[side], "fill_color": None, "line_color": colour, "line_width": 2}
        plot.scatter("imagined_x", "imagined_y", source=shot, size=23, **ring)
    for side in palette.SIDES:
        draw_side(plot, source(f"yard.{side}.ball", "x", "y"), side)
    return plot


def let_goal_be_dragged(plot: figure) -> None:
    """For a launch chart that Python can hear: its first tag becomes the goal's new (x, y)."""
    ring = source("", "x", "y", "radius")
    ring.syncable = False
    plot.circle(
        "x", "y", "radius", source=ring, fill_color=None, line_color=palette.GOAL, line_dash=[4, 3]
    )
    models = {"plot": plot, "goal": plot.select_one({"name": "yard.goal"}), "ring": ring}
    drag = CustomJS(args=models | {"width": WIDTH, "height": HEIGHT}, code=callback("drag_goal"))
    for event in ("panstart", "pan", "panend", "tap"):
        plot.js_on_event(event, drag)
    # Load it early: events that come while Bokeh is loading a callback each get their own copy.
    plot.js_on_change("inner_width", drag)


def coast_data(launch: int) -> Update:
    return _path_data(outline(BENCHMARK.starts()[launch], COAST_STEPS))


def shot_frame(side: str, model: str, shot: Shot) -> Frame:
    """One model's pick: the arrow, the ending that it imagines, and the real path and ending."""
    path, ball, arrow = _flight(shot.launch, shot.candidate)
    x, y = (round(value, 2) for value in shot.imagined_ending)
    return {
        f"yard.{side}.path": path,
        f"yard.{side}.ball": ball,
        f"yard.{side}.shot": data(model=[model], **arrow, imagined_x=[x], imagined_y=[y]),
    }


@functools.lru_cache(maxsize=8192)
def _flight(launch: int, candidate: int) -> tuple[Update, Update, dict[str, list[float]]]:
    """A nudge's path, ending and arrow, which are the same whichever model picks it."""
    state, nudge = BENCHMARK.states()[launch], candidates()[candidate]
    path = outline(nudged(state, nudge), FLIGHT_STEPS)
    tail, tip = state[:2], state[:2] + ARROW_METRES_PER_SPEED * nudge
    if not (0 < tip[0] < WIDTH and 0 < tip[1] < HEIGHT):  # then it pushes the ball from behind
        tail, tip = 2 * tail - tip, tail
    angle = np.arctan2(nudge[1], nudge[0]) - np.pi / 2
    columns = "angle", "x", "y", "tip_x", "tip_y", "nudge_x", "nudge_y"
    arrow = np.round([angle, *tail, *tip, *nudge], 2)[:, None].tolist()
    ball = data(x=path[-1:, 1].round(2), y=path[-1:, 2].round(2))
    return _path_data(path), ball, dict(zip(columns, arrow, strict=True))


def _path_data(path: Floats) -> Update:
    t, x, y = path.round(2).T
    return data(t=t, x=x, y=y)
