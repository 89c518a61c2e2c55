"""The scenes that leave the yard: test errors, logged nudges, and rankings."""

import itertools
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from app.charts.story import marks
from app.charts.story.marks import Scene, arrow, cloud, dot, label, line
from app.charts.story.yard import floor
from app.views import formats
from courtyard.arrays import Floats
from courtyard.world.task import CANDIDATE_REACH
from zoo.scorecard import Scorecard

_MIDDLE = marks.WIDTH / 2
_UP = np.array([1, -1])
_LISTS = (136, 278)  # across: the exam's ranking, and that of real success


def target(side: str, errors: Floats, score: float, farthest: float, chosen: bool) -> Scene:
    """A model's errors on its test, as shots at the truth. The rim is `farthest` metres off."""
    at, radius = np.array([104 if side == "a" else 296, 152]), 88
    metre = radius / farthest
    rings = [dot(f"target {side} {n}", "rule", at, n * metre) for n in range(1, int(farthest) + 1)]
    title = f"Model {side.upper()}" + (" · your bet" if chosen else "")
    return [
        dot(f"target {side}", f"plate {side} {'chosen' if chosen else ''}", at, radius),
        *rings,
        cloud(f"errors {side}", side, at, errors * metre * _UP, 0.3),
        label(f"target {side} scale", "end small", at - (metre + 3, 0), "1 m"),
        label(f"target {side} name", f"{side} middle strong", (at[0], 44), title),
        label(f"score {side}", f"{side} middle large", (at[0], 266), formats.metres(score)),
        label(f"score {side} name", "middle", (at[0], 289), "test error"),
    ]


def heading(text: str) -> Scene:
    return [floor(), label(f"heading {text}", "middle", (_MIDDLE, 20), text)]


def logs(gentle: Floats, wide: Floats, picks: Floats | None) -> Scene:
    """The nudges in the logs of A and B, all drawn from one ball, and then those picked with A."""
    at, radius = np.array([146, 168]), 128
    scale = radius / CANDIDATE_REACH * _UP
    support = np.hypot(*gentle.T).max() * scale[0]
    scene = [
        dot("disc", "plate", at, radius),
        cloud("log b", "b" if picks is None else "b dim", at, wide * scale, 0.5),
        dot("support", "support a", at, support + 1.5, 0.2),
        cloud("log a", "a fine", at, gentle * scale, 0.2),
        *_callout("b", at + np.array([96, -66]), 66, "B’s log", "all strengths"),
        *_callout("a", at + np.array([support + 2, 0]), 168, "A’s log", "gentle only"),
    ]
    if picks is None:
        examples = wide[np.hypot(*wide.T) > CANDIDATE_REACH / 2][:3]
        scene += [arrow(f"example {n}", "b", at, tip * scale) for n, tip in enumerate(examples)]
    else:
        tips = np.unique(picks, axis=0) * scale
        scene += [arrow(f"pick {n}", "pick", at, tip, 0.04 * n) for n, tip in enumerate(tips)]
        lowest = at + max(tips, key=lambda tip: tip @ (1, 1))
        scene += _callout("ink", lowest, 262, "Picked with A", "mostly harder", 1)
    return [*scene, dot("hub", "fact", at, 3.5)]


def lists(
    card: Scorecard,
    exam: str,
    names: Sequence[str],
    named: Mapping[str, str],
    lit: Collection[str],
    counted: bool,
) -> Scene:
    """The models in the exam's order and in that of real success, each joined to itself. Only the
    `named` ones, which the reader has met, bear their name and their colour."""
    rows = {name: card[name] for name in names}
    merit = dict(zip(card.names, card.merit(exam), strict=True))
    # The real order is the same beside every exam. Its ties do not cross held-out error's lines.
    by_success = sorted(names, key=lambda name: (-rows[name]["real"], rows[name]["held_out"]))
    by_exam = sorted(by_success, key=lambda name: -merit[name])
    few = len(names) < 6
    heights = np.linspace(*((100, 250) if few else (58, 256)), len(names))
    left, right = _LISTS
    scene = [
        floor(),
        label("list exam", "end strong ink", (left + 4, 21), card.exams[exam].name.capitalize()),
        label("list exam how", "end small", (left + 4, 36), "best at the top"),
        label("list real", "strong ink", (right - 4, 21), "Real success"),
        label("list real how", "small", (right - 4, 36), "best at the top"),
    ]
    links = {name: heights[[by_exam.index(name), by_success.index(name)]] for name in names}
    for number, (name, (first, second)) in enumerate(links.items()):
        kind = f"{named.get(name, 'ink')} {'' if name in lit else 'dim'}"
        error, real = formats.metres(rows[name]["held_out"]), formats.percent(rows[name]["real"])
        ends, size = [(left, first), (right, second)], 6 if few else 4
        delay = 0 if name in named else 0.05 * number
        scene += [
            line(f"link {name} {exam} {len(names)}", f"link {kind}", ends, 0.5 + delay),
            dot(f"exam {name}", f"model {kind}", ends[0], size, delay),
            dot(f"model {name}", f"model {kind}", ends[1], size, delay),
        ]
        if name in named:
            scene += [
                label(f"exam name {name}", f"name end {kind}", (left - 10, first), name),
                label(f"name {name}", f"name {kind}", (right + 10, second), name),
            ]
        if few:
            scene += [
                label(f"error {name}", "end", (left - 10, first + 17), error),
                label(f"real {name}", "", (right + 10, second + 17), real),
            ]
    untied = [
        (links[one], links[other])
        for one, other in itertools.combinations(names, 2)
        if rows[one]["real"] != rows[other]["real"]
    ]
    return scene + (_crossings(untied, 4.5 if few else 2.6) if counted else [])


def pairs(agree: int, cross: int, tie: int) -> Scene:
    """Under the lists: a dot for each pair of models."""
    counts = {"agree": agree, "tie": tie, "cross": cross}
    kinds = list(itertools.chain(*([kind] * count for kind, count in counts.items())))
    places = np.linspace(18, marks.WIDTH - 18, len(kinds))
    return [
        *(
            dot(f"pair {n}", f"model {kind}", (x, 277), 2.3, 0.015 * n)
            for n, (kind, x) in enumerate(zip(kinds, places, strict=True))
        ),
        label("agreeing", "agree strong", (16, 293), f"{agree} pairs agree", 0.7),
        label("crossing", "cross strong end", (marks.WIDTH - 16, 293), f"{cross} cross", 1),
        label("tied", "middle", (places[agree + tie // 2] - 8, 293), f"{tie} tie", 0.8),
    ]


def tau(value: float | None) -> Scene:
    """Under the lists."""
    return [label("tau", "middle large accent", (_MIDDLE, 288), f"τ = {formats.tau(value)}")]


def _crossings(pairs: Sequence[tuple[Floats, Floats]], radius: float) -> Scene:
    """A dot wherever two links, each given by the heights of its ends, cross."""
    scene: Scene = []
    for one, other in pairs:
        before, after = one - other
        if before * after < 0:
            along = before / (before - after)
            at = [np.interp(along, (0, 1), ends) for ends in (_LISTS, one)]
            key, delay = f"crossing {len(pairs)} {len(scene)}", 0.05 * len(scene)
            scene.append(dot(key, "cross knot", at, radius, delay))
    return scene


def _callout(
    kind: str, at: Floats, height: float, title: str, more: str, delay: float = 0.6
) -> Scene:
    left, key = 292, f"callout {kind}"
    return [
        line(key, f"leader {kind}", [tuple(at), (left - 14, height), (left - 5, height)], delay),
        label(f"{key} title", f"{kind} strong", (left, height), title, delay),
        label(f"{key} more", "", (left, height + 16), more, delay),
    ]
