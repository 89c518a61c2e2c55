"""The scenes that leave the yard: test errors, logged nudges, and rankings."""

import itertools
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from app.charts.story import marks
from app.charts.story.marks import Scene, arrow, cloud, dot, label, line, mark
from app.charts.story.yard import floor
from app.views import formats
from courtyard.arrays import Floats
from courtyard.world.task import CANDIDATE_REACH
from zoo.scorecard import Scorecard

Sides = Mapping[str, str]  # a model's name -> "a" or "b"
_MIDDLE = marks.WIDTH / 2
_UP = np.array([1, -1])
_LISTS = (122, 278)  # across: the exam's ranking, and that of real success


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
        label(f"score {side} name", "middle", (at[0], 289), "typical test error"),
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
    card: Scorecard, names: Sequence[str], sides: Sides, lit: Collection[str], counted: bool
) -> Scene:
    """The models in order of held-out error and of real success, each joined to itself."""
    rows = {name: card[name] for name in names}
    by_exam = sorted(names, key=lambda name: rows[name]["held_out"])
    by_success = sorted(by_exam, key=lambda name: -rows[name]["real"])  # so ties do not cross
    few = len(names) < 6
    heights = np.linspace(*((100, 250) if few else (58, 256)), len(names))
    left, right = _LISTS
    scene = [
        floor(),
        label("list exam", "end strong ink", (left + 4, 21), "Held-out error"),
        label("list exam how", "end small", (left + 4, 36), "lowest at the top"),
        label("list real", "strong ink", (right - 4, 21), "Real success"),
        label("list real how", "small", (right - 4, 36), "highest at the top"),
    ]
    links = {name: heights[[by_exam.index(name), by_success.index(name)]] for name in names}
    for number, (name, (first, second)) in enumerate(links.items()):
        kind = f"{sides.get(name, 'ink')} {'' if name in lit else 'dim'}"
        error, real = formats.metres(rows[name]["held_out"]), formats.percent(rows[name]["real"])
        ends, size = [(left, first), (right, second)], 6 if few else 4
        delay = 0 if name in sides else 0.05 * number
        scene += [
            line(f"link {name} {len(names)}", f"link {kind}", ends, 0.5 + delay),
            dot(f"exam {name}", f"model {kind}", ends[0], size, delay),
            dot(f"model {name}", f"model {kind}", ends[1], size, delay),
            label(f"exam name {name}", f"name end {kind}", (left - 10, first), name, delay),
            label(f"name {name}", f"name {kind}", (right + 10, second), name, delay),
        ]
        if few:
            scene += [
                label(f"error {name}", "end", (left - 10, first + 17), error),
                label(f"real {name}", "", (right + 10, second + 17), real),
            ]
    return scene + (_crossings([*links.values()], 4.5 if few else 2.6) if counted else [])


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


def scatter(card: Scorecard, exam: str, sides: Sides) -> Scene:
    """Real success against an exam, with the better marks to the right."""
    paper, values = card.exams[exam], card.values[exam]
    merit = -np.log(values) if paper.unit == "m" else card.merit(exam)
    left, right, top, bottom, ceiling = 52, 384, 52, 258, 0.5
    across = np.interp(merit, (merit.min(), merit.max()), (left + 22, right - 26))
    up = np.interp(card.real, (0, ceiling), (bottom, top))
    scene = [
        floor(),
        label("up", "strong ink", (16, 24), "Real success"),
        label("tau", "end large accent", (right, 25), f"τ = {formats.tau(card.taus[exam])}"),
        label("across", "middle strong ink", ((left + right) / 2, 293), paper.name.capitalize()),
        label("worse", "", (left, 293), "← worse"),
        label("better", "end", (right, 293), "better →"),
    ]
    for share in np.linspace(0, ceiling, 6):
        y = np.interp(share, (0, ceiling), (bottom, top))
        scene += [
            mark("line", f"rule {share}", "rule", (left, y), x2=right - left),
            label(f"tick {share}", "end small", (left - 6, y), formats.percent(share)),
        ]
    for end, model in (("worst", merit.argmin()), ("best", merit.argmax())):
        scene += [label(end, "middle small", (across[model], 270), paper.show(values[model]))]
    for name, x, y in zip(card.names, across, up, strict=True):
        kind = sides.get(name, "ink")
        scene += [dot(f"model {name}", f"model {sides.get(name, 'other')}", (x, y), 6)]
        if name in card.winners(exam):
            scene += [dot(f"winner {card.winners(exam).index(name)}", "ring star", (x, y), 10)]
        if name in sides or name in card.winners(exam):
            scene += [label(f"name {name}", f"name middle {kind}", (x, y - 19), name)]
    return scene


def _crossings(links: Sequence[Floats], radius: float) -> Scene:
    """A dot wherever two links, each given by the heights of its ends, cross."""
    scene: Scene = []
    for one, other in itertools.combinations(links, 2):
        before, after = one - other
        if before * after < 0:
            along = before / (before - after)
            at = [np.interp(along, (0, 1), ends) for ends in (_LISTS, one)]
            key, delay = f"crossing {len(links)} {len(scene)}", 0.05 * len(scene)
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
