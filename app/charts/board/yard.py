"""One model's planner at work in the yard: at one launch, or at all of them."""

import functools

import numpy as np
from bokeh.models import ColumnDataSource, CustomJS, GlyphRenderer
from bokeh.plotting import figure

from app.charts.board.marks import TYPE_SIZE, draw_imagined, draw_pointer, draw_real
from app.charts.common.base import TEXT, hover, source, tabulated
from app.charts.common.callbacks import drawn_source, follow, on_click, script
from app.charts.common.labels import Labels, label_points
from app.charts.common.yard import bare_yard, within_walls
from app.views import formats, palette
from app.views.frames import Frame, Update, data, drawn_once
from app.views.sides import Side
from courtyard.arrays import Floats
from courtyard.world.goals import Goal
from courtyard.world.physics import HEIGHT, WIDTH
from courtyard.world.task import BENCHMARK, candidates
from zoo.lab.rolls import coast_of, flight_of
from zoo.scorecard import Shot

# The view in metres, with a strip under the yard for labels. board.css has its shape.
X_VIEW, Y_VIEW = (-0.2, 8.2), (-0.62, 5.18)
NUDGE_SCALE = 0.6  # metres of arrow for each m/s
_STRIP = -0.38  # how far up the text in that strip lies
_GOAL = {"color": palette.GOAL, "line_width": 2}
_WORDS = {  # launch.js puts a count in place of {}
    "cloud": "○ {} ending(s) imagined",
    "outside": ",  × {} outside",
    "acts": [
        "The ball rolls in",
        "1. The model imagines {} ending(s)",
        "2. It picks the nearest to the goal",
        "3. The ball really goes here",
    ],
}
_PATH = {"t": "Time (s)", "x": "x (m)", "y": "y (m)"}
_IMAGINED = {"imagined_x": "Imagined x (m)", "imagined_y": "Imagined y (m)"}
_PICK = {"model": "Model", "nudge_x": "Nudge x (m/s)", "nudge_y": "Nudge y (m/s)", **_IMAGINED}
_ENDINGS = {"launch": "Launch", **_IMAGINED, "x": "Real x (m)", "y": "Real y (m)"}


@drawn_once
def launch_chart(side: Side) -> figure:
    """All that the model imagines, its pick, and where the ball really goes."""
    plot, goal, fixed = _yard()

    def own(name: str, *columns: str) -> ColumnDataSource:
        return source(side.target(f"launch.{name}"), *columns)

    coast = source("coast", *_PATH)
    if side is Side.A:
        tabulated(coast, _PATH, "The coast")
    path = tabulated(own("path", *_PATH), _PATH, f"{side.name}'s real path")
    pick = own("pick", "x0", "y0", "x1", "y1", "angle", *_PICK)
    tabulated(pick, _PICK, f"{side.name}'s pick")
    ends, support = own("ends", "x", "y", "label"), own("support", "x", "y", "radius", "label")
    imagined = own("imagined", "x", "y")
    drawn = {
        name: drawn_source("x", "y") for name in ("inside", "outside", "coast", "path", "ball")
    }

    colour = side.colour
    faint = {"color": colour, "fill_alpha": 0.1, "line_alpha": 0.45}
    disc = faint | {"fill_alpha": 0.07, "line_dash": [3, 3], "line_alpha": 0.7}
    marks = [
        plot.circle("x", "y", "radius", source=support, **disc),
        plot.scatter("x", "y", 6, source=drawn["inside"], **faint),
        plot.scatter("x", "y", 7, source=drawn["outside"], marker="x", color=colour, alpha=0.8),
        plot.line("x", "y", source=drawn["coast"], color=palette.INK, line_width=2),
        plot.line("x", "y", source=drawn["path"], color=colour, line_width=2.5),
    ]
    error = plot.line("x", "y", source=ends, color=palette.INK, line_width=1.5, line_dash=[2, 4])
    with_pick = [
        plot.segment("x0", "y0", "x1", "y1", source=pick, color=palette.INK, line_width=2.5),
        plot.scatter("x1", "y1", 10, "angle", source=pick, marker="triangle", color=palette.INK),
        draw_imagined(plot, side, imagined),
    ]
    draw_real(plot, side, drawn["ball"])
    draw_pointer(plot, side.target("launch.pointer"), "x", "y", source=drawn["ball"])

    note, caption = _note(), drawn_source("text")
    strip = TEXT | {"text_font_size": TYPE_SIZE, "text_baseline": "middle"}
    plot.text(0, _STRIP, "text", source=caption, **strip | {"text_color": palette.INK})
    groups = [Labels(ends, colour), *_drag_hint(side, goal), Labels(support, palette.MUTED)]
    labels = label_points(
        plot,
        *groups,
        Labels(note, palette.MUTED, on_top=True),
        avoid=[*fixed, *marks, error, *with_pick],
        size=TYPE_SIZE,
    )
    inputs = {
        "cloud": own("cloud", "x", "y", "outside"),
        "budget": source("budget.k", "k"),
        "play": source("play", "presses"),
        "coast": coast,
        "path": path,
    }
    outputs = {"drawn": drawn, "note": note, "caption": caption, "with_pick": with_pick}
    outputs["at_rest"] = [error, *labels]
    follow(plot, "launch", inputs.values(), **inputs, **outputs, words=_WORDS)
    return plot


@drawn_once
def launches_chart(side: Side, set_fields: str) -> figure:
    """A line for each launch, from the imagined ending to the real one. A click opens it."""
    plot, goal, fixed = _yard()
    endings = source(side.target("launches.endings"), "x0", "y0", *_ENDINGS)
    tabulated(endings, _ENDINGS, f"{side.name}'s picks")
    look = {"source": endings, "color": side.colour}
    marks = [
        plot.segment("x0", "y0", "x", "y", alpha=0.3, **look),
        plot.scatter("x0", "y0", 5, fill_color=palette.CARD, line_alpha=0.7, **look),
        plot.scatter("x", "y", 7, line_color=palette.FLOOR, **look),
    ]
    plot.circle("x", "y", "radius", source=goal, fill_alpha=0, **_GOAL)  # over the endings
    hover(plot, marks[-1], ("Open launch", "@launch"))
    note = source(side.target("launches.note"), "x", "y", "label")
    groups = Labels(note, side.colour, on_top=True), *_drag_hint(side, goal)
    label_points(plot, *groups, avoid=[*fixed, *marks], size=TYPE_SIZE)
    opens = f'const fields = {{ launch: `${{row.launch}}`, launches: "one" }}; {set_fields}'
    on_click(plot, endings, opens).name = "tap"
    return plot


def let_goal_be_dragged(plot: figure, by_tap: bool) -> None:
    """For a yard in Panel. The site lays a handle over the chart, which the keyboard can reach."""
    models = {"plot": plot, "goal": plot.select_one({"name": "goal"})}
    models |= {"width": WIDTH, "height": HEIGHT}
    drag = CustomJS(args=models, code=script("drag_goal"))
    for event in ("panstart", "pan", "panend", *(["tap"] if by_tap else [])):
        plot.js_on_event(event, drag)
    # Load it early: events that come while Bokeh is loading a callback each get their own copy.
    plot.js_on_change("inner_width", drag)


def goal_data(goal: Goal) -> Update:
    return data(x=[goal.x], y=[goal.y], radius=[goal.radius], label=["✥ drag\nthe goal"])


def coast_data(launch: int) -> Update:
    return _path_data(coast_of(launch))


def cloud_frame(launch: int, endings: Floats, support: float | None) -> Frame:
    """The ending [candidate, xy] that a model imagines for each candidate, and the disc of the
    nudges that it learnt from, to the scale of the pick's arrow."""
    shown = within_walls(endings)
    x, y = shown.T.round(2)
    ball_x, ball_y = BENCHMARK.states()[launch, :2].round(2)
    disc = {"x": ball_x, "y": ball_y, "radius": round(NUDGE_SCALE * (support or 0), 2)}
    rows = {name: [value] for name, value in disc.items()}
    return {
        "launch.cloud": data(x=x, y=y, outside=(shown != endings).any(axis=1).astype(int)),
        "launch.support": data(**rows, label=["its training\nnudges" if support else ""]),
    }


@functools.lru_cache(maxsize=1024)  # most steps of K leave the pick as it was
def shot_frame(model: str, shot: Shot, radius: float) -> Frame:
    """One model's pick: the arrow, the ending that it imagines, and the real path and ending."""
    path, (real_x, real_y), arrow = _flight(shot.launch, shot.candidate)
    x, y = within_walls(np.array(shot.imagined_ending)).round(2).tolist()
    imagined_x, imagined_y = (round(value, 2) for value in shot.imagined_ending)
    imagined, real = (
        formats.metres(miss, beside=radius) for miss in (shot.imagined_miss, shot.real_miss)
    )
    outcome = "hit" if shot.real_miss < radius else "miss"
    labels = [f"real {outcome}:\n{real}", f"imagined:\n{imagined}"]
    return {
        "launch.path": path,
        "launch.pick": data(
            model=[model], imagined_x=[imagined_x], imagined_y=[imagined_y], **arrow
        ),
        "launch.imagined": data(x=[x], y=[y]),
        "launch.ends": data(x=[real_x, x], y=[real_y, y], label=labels),
    }


def launches_frame(goal: Goal, imagined: Floats, real: Floats) -> Frame:
    """The endings [launch, xy] of a model's picks."""
    columns = ("x0", "y0", "imagined_x", "imagined_y", "x", "y")
    places = np.hstack([within_walls(imagined), imagined, real]).T.round(2)
    hoped, got = (np.count_nonzero(goal.hit(endings)) for endings in (imagined, real))
    return {
        "launches.endings": data(
            launch=range(len(real)), **dict(zip(columns, places, strict=True))
        ),
        "launches.note": data(
            x=[0], y=[_STRIP], label=[f"In the goal:  ○ {hoped} imagined,  ● {got} real"]
        ),
    }


def _yard() -> tuple[figure, ColumnDataSource, list[GlyphRenderer]]:
    """The figure, its goal, and the marks of that goal and of the walls."""
    plot, goal = bare_yard(X_VIEW, Y_VIEW), source("goal", "x", "y", "radius", "label")
    walls = plot.line([0, WIDTH, WIDTH, 0, 0], [0, 0, HEIGHT, HEIGHT, 0], visible=False)
    disc = plot.circle("x", "y", "radius", source=goal, fill_alpha=0.22, **_GOAL)
    return plot, goal, [disc, walls]


def _note() -> ColumnDataSource:
    return ColumnDataSource({"x": [0], "y": [_STRIP], "label": [""]}, syncable=False)


def _drag_hint(side: Side, goal: ColumnDataSource) -> list[Labels]:
    """The label "drag the goal". Only A's yard has it, though either goal can be dragged."""
    return [Labels(goal, palette.GOAL)] if side is Side.A else []


@functools.lru_cache(maxsize=8192)
def _flight(launch: int, candidate: int) -> tuple[Update, list[float], dict[str, list[float]]]:
    """A nudge's path, ending and arrow, which are the same whichever model picks it."""
    state, nudge = BENCHMARK.states()[launch], candidates()[candidate]
    path = flight_of(launch, nudge)
    tail, tip = state[:2], state[:2] + NUDGE_SCALE * nudge
    if not (0 < tip[0] < WIDTH and 0 < tip[1] < HEIGHT):  # then it pushes the ball from behind
        tail, tip = 2 * tail - tip, tail
    angle = np.arctan2(nudge[1], nudge[0]) - np.pi / 2
    columns = "angle", "x0", "y0", "x1", "y1", "nudge_x", "nudge_y"
    arrow = np.round([angle, *tail, *tip, *nudge], 2)[:, None].tolist()
    return _path_data(path), path[-1, 1:].round(2).tolist(), dict(zip(columns, arrow, strict=True))


def _path_data(path: Floats) -> Update:
    t, x, y = path.round(2).T
    return data(t=t, x=x, y=y)
