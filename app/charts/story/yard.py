"""The scenes that play in the yard."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from app.charts.story import marks
from app.charts.story.marks import Scene, arrow, dot, label, line, mark
from courtyard.arrays import Floats
from courtyard.world import physics
from courtyard.world.goals import Goal
from courtyard.world.task import CANDIDATE_REACH
from zoo.lab.rolls import Roll

_MARGIN = 4
_METRE = (marks.WIDTH - 2 * _MARGIN) / physics.WIDTH
_BOTTOM = _MARGIN + _METRE * physics.HEIGHT
_ARROW = 1.5 * _METRE * np.array([1, -1])  # of a nudge of 1 m/s
_PACE, _COAST_PACE = 3.6, 1.2  # seconds in the yard to one on the screen
_SOON = 0.05  # a delay that only waits for the ball to be thrown in
_STAGGER = 0.012  # seconds between the balls of a crowd
_BALL, _SMALL_BALL, _RING = 6, 2.8, 8.5


def ground(goal: Goal, named: bool = False) -> Scene:
    """The empty yard, with a dot at every metre."""
    metres = np.mgrid[1 : physics.WIDTH, 1 : physics.HEIGHT].reshape(2, -1).T
    centre, radius = _place((goal.x, goal.y)), goal.radius * _METRE
    name = label("goal name", "goal middle strong", centre - (0, radius + 10), "goal")
    return [
        floor("walled", _BOTTOM - _MARGIN),
        marks.cloud("metres", "metres", (0, 0), _place(metres)),
        dot("goal", "goal disc", centre, radius),
        dot("goal centre", "goal", centre, 1.2),
        *([name] if named else []),
    ]


def floor(kind: str = "", height: float = marks.HEIGHT - 2 * _MARGIN) -> Markup:
    width, corner = marks.WIDTH - 2 * _MARGIN, (_MARGIN, _MARGIN)
    return mark("rect", "floor", f"floor {kind}", corner, width=width, height=height, rx=7)


def waiting(roll: Roll, leaves: bool = False) -> Scene:
    """The ball comes in, and time stops for the nudge. If it `leaves`, a speck stays."""
    kind = "coast spent" if leaves else "coast"
    ball = _ball(f"coast {roll.launch}", kind, roll.coast, _BALL, pace=_COAST_PACE)
    return [dot(f"thrown {roll.launch}", "ghost", _place(roll.coast[0, 1:]), 2.5), ball]


def left_alone(roll: Roll) -> Scene:
    end, wait = _place(roll.ending), _SOON
    return [
        label("thrown", "", _place(roll.coast[0, 1:]) + np.array([-8, 22]), "thrown in"),
        line("alone", "dotted", _place(roll.flight[:, 1:]), wait),
        dot("alone end", "ghost", end, _BALL, wait),
        label("alone name", "middle", end + np.array([0, 18]), "with no nudge", wait),
    ]


def aim(roll: Roll, prepared: Sequence[tuple[float, float]]) -> Scene:
    """The reader's arrow. The script turns a place in the picture back into a nudge,
    and in the offline copy into one of those `prepared`."""
    at, (x, y) = _origin(roll), roll.nudge * _ARROW
    scale = {"data_scale": _ARROW[0], "data_longest": CANDIDATE_REACH}
    offered = " ".join(f"{across:g},{up:g}" for across, up in prepared)
    return [
        marks.cloud("prepared", "prepared", at, np.array(prepared) * _ARROW, _SOON),
        mark(
            "line", "aim", "arrow aim", at, delay=_SOON, x2=x, y2=y, **scale, data_prepared=offered
        ),
    ]


def played(roll: Roll, side: str = "", delay: float = _SOON) -> Scene:
    """The ball rolls on from where it waited."""
    key, kind = f"flight {side} {roll.launch} {roll.nudge}", f"{side} {_outcome(roll)}"
    ball = _ball(key, kind, roll.flight, _BALL, delay)
    if not roll.hit:
        return [ball]
    return [ball, dot(f"{key} ripple", "ripple", _place(roll.ending), 30, delay + _lasts(roll))]


def nudge(roll: Roll, side: str, delay: float = 0) -> Scene:
    return [arrow(f"nudge {side} {roll.launch}", side, _origin(roll), roll.nudge * _ARROW, delay)]


def imagined(ending: ArrayLike, side: str, delay: float = 0) -> Scene:
    kind = f"ring {side} outside" if is_outside(ending) else f"ring {side}"
    return [dot(f"imagined {side}", kind, _in_sight(ending), _RING, delay)]


def is_outside(ending: ArrayLike) -> bool:
    """A model does not know of the walls, and may imagine an ending beyond them."""
    x, y = np.asarray(ending)
    return not (0 <= x <= physics.WIDTH and 0 <= y <= physics.HEIGHT)


def error(roll: Roll, ending: Floats) -> Scene:
    ends = [_place(roll.ending), _in_sight(ending)]
    return [line(f"error {roll.nudge}", "error", ends, _lasts(roll))]


def named(roll: Roll, side: str, delay: float) -> Scene:
    at, key = _place(roll.ending), f"name {side} {roll.launch}"
    beside = at + np.array([-15 if at[0] > marks.WIDTH - 30 else 15, 10])
    return [label(key, f"{side} middle strong", beside, side.upper(), delay + _lasts(roll))]


def candidates(roll: Roll, endings: Floats) -> Scene:
    """A faint line from the ball to each ending that the model imagines."""
    scene = []
    for number, ending in enumerate(endings):
        end, delay = _in_sight(ending), 0.008 * number
        kind = "ring faint b outside" if is_outside(ending) else "ring faint b"
        scene += [
            line(f"thought {number}", "thought b", [_origin(roll), end], delay),
            dot(f"candidate {number}", kind, end, 4.5, delay + 0.15),
        ]
    return scene


def crowd(rolls: Sequence[Roll], side: str) -> Scene:
    return [
        _ball(
            f"crowd {side} {roll.launch}",
            f"small {side} {_outcome(roll)}",
            roll.path,
            _SMALL_BALL,
            _STAGGER * roll.launch,
        )
        for roll in rolls
    ]


def crowd_seconds(rolls: Sequence[Roll]) -> float:
    """When the first of a crowd comes to rest."""
    return rolls[0].path[-1, 0] / _PACE


def imagined_beside_real(goal: Goal, imagined: Floats, real: Floats) -> Scene:
    """The far half of the yard, with the endings as imagined, and beside it as they are."""
    half, centre = physics.WIDTH / 2, (goal.x, goal.y)
    divide = _place([(half, 0), (half, physics.HEIGHT)])
    scene = [
        *ground(goal),
        dot(
            "imagined goal", "goal disc", _place(centre) - (half * _METRE, 0), goal.radius * _METRE
        ),
        line("divide", "divide", divide),
    ]
    panes = {"Imagined": (imagined, half, "ring thin b", 2.6), "Real": (real, 0, "fact", 2.2)}
    for name, (endings, shift, kind, radius) in panes.items():
        for launch, ending in enumerate(endings):
            state = "gone" if ending[0] < half else "" if goal.hit(ending) else "wide"
            scene += [
                dot(f"{name} {launch}", f"{kind} {state}", _place(ending - (shift, 0)), radius)
            ]
        corner = _place((half - shift + 0.2, 0.3))
        scene += [label(name, f"name {'b' if shift else 'ink'}", corner, name)]
    return scene


def tally(row: int, kind: str, name: str, hits: int, total: int, delay: float = 0) -> Scene:
    """Under the yard: a cell for each launch, and the hits filled in."""
    left, width, top = _MARGIN, marks.WIDTH - 2 * _MARGIN, _BOTTOM + 27 + 34 * row
    key, at, count = f"tally {row} {kind}", (left, top), f"{hits} of {total}"
    cut, bar = f"clip-path:inset(-9px {100 - 100 * hits / total:g}% -9px 0)", f"filled {kind}"
    return [
        label(f"{key} name", f"{kind} strong", (left, top - 12), name),
        mark("line", f"{key} cells", "cells", at, x2=width, pathLength=total),
        mark("rect", f"{key} hits", bar, at, delay=delay, y=-4, width=width, height=8, style=cut),
        mark("line", f"{key} gaps", "gaps", at, x2=width, pathLength=total),
        label(f"{key} count", f"{kind} end strong", (left + width, top - 12), count, delay + 1),
    ]


def key(*entries: tuple[str, str]) -> Scene:
    """Under the yard: what each kind of mark means, two to a line."""
    scene = []
    for number, (kind, meaning) in enumerate(entries):
        row, column = divmod(number, 2)
        at = np.array([18 + 194 * column, _BOTTOM + 21 + 24 * row])
        name = f"key {kind} {meaning}"
        sample = (
            arrow(name, kind, at - (9, 0), (15, 0)) if "arrow" in kind else dot(name, kind, at, 5)
        )
        scene += [sample, label(f"{name} words", "", at + np.array([15, 0]), meaning)]
    return scene


def _place(points: ArrayLike) -> Floats:
    return np.asarray(points) * (_METRE, -_METRE) + (_MARGIN, _BOTTOM)


def _in_sight(ending: ArrayLike) -> Floats:
    """Its place, or the nearest at which a whole ring fits in the picture, above the key."""
    edge = _RING + 1.5
    return np.clip(_place(ending), edge, (marks.WIDTH - edge, _BOTTOM))


def _origin(roll: Roll) -> Floats:
    return _place(roll.flight[0, 1:])


def _lasts(roll: Roll) -> float:
    return roll.flight[-1, 0] / _PACE


def _outcome(roll: Roll) -> str:
    return "in" if roll.hit else "wide"


def _ball(
    key: str, kind: str, path: Floats, radius: float, delay: float = 0, pace: float = _PACE
) -> Markup:
    return marks.ball(key, kind, path[:, 0] / pace, _place(path[:, 1:]), radius, delay)
