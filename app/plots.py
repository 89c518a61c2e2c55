"""A scorecard or an audit as HoloViews objects, to overlay, restyle and save.

Each holds its numbers (`.data`, `.dframe()`), and is styled for both Bokeh and Matplotlib.
"""

from collections.abc import Iterable
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh  # each backend registers itself; the first is the default
import holoviews.plotting.mpl
import numpy as np

from app.charts.audit.figures import audit_figure as audit
from app.charts.board.exam_axis import exam_axis
from app.charts.common.axes import Axis
from app.views import formats, palette
from courtyard.checks import one_of, whole_number
from courtyard.world.physics import (
    COAST_STEPS,
    CURTAIN,
    FLIGHT_STEPS,
    HEIGHT,
    WIDTH,
    nudged,
    outline,
)
from courtyard.world.task import BENCHMARK, candidates
from zoo import Scorecard

__all__ = ["audit", "launch", "ranking", "search"]

_COLOURS = [palette.A, palette.B, *(colour[:7] for colour in palette.CATEGORIES)]
_FRAME = (480, 300)  # pixels
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 0.8), (-0.8, 0.8), (0.8, -0.8)])
_PLACE = [hv.Dimension("x", unit="m"), hv.Dimension("y", unit="m")]


def ranking(card: Scorecard, exam: str = "held_out") -> hv.Overlay:
    """Each model's mark across, better to the right, and its real success up.

    Args:
        card: A scorecard.
        exam: The key of one of its exams.

    Returns:
        The dots, their names, a star on the exam's winner, and the exact model's level.

    Example:
        >>> import courtyard
        >>> plot = courtyard.plots.ranking(courtyard.train().grade(), "intervention")
        >>> plot.Models.I.dframe().shape
        (12, 3)
    """
    chosen = card.exams[one_of("the exam", exam, card.exams)]
    axis, marks = exam_axis(chosen, card.values[exam])
    columns = [hv.Dimension("mark", label=axis.label), _success("real", "real success")]
    rows = [
        row for row in zip(marks, 100 * card.real, card.names, strict=True) if np.isfinite(row[0])
    ]
    winners = [row for row in rows if row[2] in card.winners(exam)]
    dots = hv.Points(rows, columns, "model", group="Models")
    stars = hv.Points(winners, columns, "model", group="Winners")
    up = Axis("real success (%)", 0, 100 * max(card.exact, 0.05), margin=0.07)
    names = hv.Labels(_beside(rows, axis, up), columns, "model")
    layers = [
        _styled(hv.HLine(100 * card.exact), _line("dotted", 1.5), color=palette.MUTED),
        _styled(
            stars,
            ({"size": 24, "marker": "star"}, {"s": 350, "marker": "*"}),
            color=palette.STAR,
            alpha=0.5,
        ),
        _styled(dots, ({"size": 9, "tools": ["hover"]}, {"s": 45}), color=palette.ACCENT),
        _styled(
            names,
            (
                {"text_font_size": "8pt", "text_color": palette.INK},
                {"size": 8, "color": palette.INK},
            ),
        ),
    ]
    return _framed(
        layers,
        f"τ = {formats.tau(card.taus[exam])} {_setting(card)}",
        logx=axis.log,
        invert_xaxis=axis.lower_is_better,
        xlim=tuple(sorted(axis.values_at(axis.ends))),
        ylim=up.ends,
        xticks=_ticks(axis.values_at(axis.ticks)),
        xlabel=axis.label,
        ylabel=up.label,
    )


def search(card: Scorecard, *models: str) -> hv.Overlay:
    """Real and imagined success at each budget up to the card's K, beside the exact model's.

    Args:
        card: A scorecard.
        *models: Names. The default is the model with the lowest held-out error, and the best.

    Returns:
        Two curves for each model, and one for the exact model.

    Example:
        >>> import courtyard
        >>> plot = courtyard.plots.search(courtyard.train().grade(k=128), "big")
        >>> [curve.label for curve in plot]
        ['exact model', 'big, real', 'big, imagined']
    """
    budgets = np.arange(1, card.k + 1)

    def curve(shares: Any, label: str, colour: str, dash: str = "solid") -> hv.Curve:
        line = hv.Curve((budgets, 100 * shares), "K", _success("success"), label=label)
        return _styled(line, _line(dash), color=colour)

    layers = [curve(card.exact_by_k, "exact model", palette.NEUTRAL)]
    for name, colour in _coloured(card, models):
        plan = card.sittings[name].plan
        layers.append(curve(plan.real, f"{name}, real", colour))
        layers.append(curve(plan.imagined, f"{name}, imagined", colour, "dashed"))
    title = f"Zoo {card.seed}, goal {card.goal}"
    ticks = _ticks(2 ** np.arange(card.k.bit_length()))
    return _framed(layers, title, logx=True, xticks=ticks, ylim=(0, 102))


def launch(card: Scorecard, *models: str, number: int = 40) -> hv.Overlay:
    """One launch from above: each model's real path and ending, and the ending it imagined.

    Args:
        card: A scorecard.
        *models: Names, as in `search`.
        number: Which launch, from 0 to 99.

    Returns:
        The yard to scale, with the goal.

    Example:
        >>> import courtyard
        >>> plot = courtyard.plots.launch(courtyard.train().grade(), "big", number=7)
        >>> [layer.label for layer in plot if layer.label]
        ['big, real', 'big, imagined']
    """
    number, goal = whole_number("the launch", number, 0, BENCHMARK.count - 1), card.goal
    coast = outline(BENCHMARK.starts()[number], COAST_STEPS)[:, 1:]
    curtain = hv.Bounds((CURTAIN[0], 0, CURTAIN[1], HEIGHT), kdims=_PLACE)
    layers = [
        _styled(curtain, _line("dotted", 1), color=palette.NEUTRAL),
        _styled(hv.Ellipse(goal.x, goal.y, 2 * goal.radius), _line(), color=palette.GOAL),
        _styled(hv.Path([coast], _PLACE), _line(), color=palette.INK),
    ]
    for name, colour in _coloured(card, models):
        shot = card.shot(name, number)
        start = nudged(BENCHMARK.states()[number], candidates()[shot.candidate])
        path = outline(start, FLIGHT_STEPS)[:, 1:]
        real = hv.Points(path[-1:], _PLACE, label=f"{name}, real")
        imagined = hv.Points([shot.imagined_ending], _PLACE, label=f"{name}, imagined")
        layers += [
            _styled(hv.Path([path], _PLACE), _line(width=1.5), color=colour),
            _styled(real, ({"size": 11}, {"s": 70}), color=colour),
            _styled(
                imagined,
                ({"size": 11, "line_width": 2, "marker": "x"}, {"s": 60, "marker": "X"}),
                color=colour,
            ),
        ]
    title = f"Launch {number} {_setting(card)}"
    return _framed(layers, title, xlim=(0, WIDTH), ylim=(0, HEIGHT))


def _coloured(card: Scorecard, models: tuple[str, ...]) -> list[tuple[str, str]]:
    """With no models named, the one with the lowest held-out error and the one that hits most."""
    names = models or dict.fromkeys([card.winners("held_out")[0], card.best_deciders[0]])
    return [
        (one_of("the model", name, card.names), _COLOURS[n % len(_COLOURS)])
        for n, name in enumerate(names)
    ]


def _setting(card: Scorecard) -> str:
    return f"in zoo {card.seed}, K = {card.k}, goal {card.goal}"


def _success(name: str, label: str = "") -> hv.Dimension:
    return hv.Dimension(name, label=label or name, unit="%")


def _line(dash: str = "solid", width: float = 2) -> tuple[dict[str, Any], dict[str, Any]]:
    return {"line_dash": dash, "line_width": width}, {"linestyle": dash, "linewidth": width}


def _styled(element: Any, by_backend: tuple[dict[str, Any], dict[str, Any]], **both: Any) -> Any:
    for backend, own in zip(("bokeh", "matplotlib"), by_backend, strict=True):
        element = element.opts(backend=backend, **own, **both)
    return element


def _ticks(values: Iterable[float]) -> list[tuple[float, str]]:
    return [(float(value), f"{value:g}") for value in values]


def _beside(rows: list[Any], across: Axis, up: Axis) -> list[Any]:
    """Move each (x, y, name) to the side of its dot where it covers least. Sizes are in pixels."""
    pixel = np.abs([np.diff(axis.ends)[0] for axis in (across, up)]) / _FRAME
    dots = [np.array([across.place(x), y]) / pixel for x, y, _ in rows]
    boxes, moved = [(dot, np.array([5, 5])) for dot in dots], []
    for dot, (_, _, name) in zip(dots, rows, strict=True):
        half = np.array([3.2 * len(name), 6])
        spots = dot + _SIDES * (half + 7)
        covered = sum(
            np.maximum(half + size - abs(spots - at), 0).prod(axis=1) for at, size in boxes
        )
        boxes.append((spot := spots[np.argmin(covered)], half))
        x, y = spot * pixel
        moved.append((*across.values_at([x]), y, name))
    return moved


def _framed(layers: list[Any], title: str, **options: Any) -> hv.Overlay:
    """All have the yard's shape, so that a launch is to scale."""
    # Under Matplotlib, HoloViews turns a given aspect over when one axis is logarithmic.
    aspect = "auto" if options.get("logx") else WIDTH / HEIGHT
    sizes = (
        {"frame_width": _FRAME[0], "frame_height": _FRAME[1]},
        {"aspect": aspect, "fig_inches": (6.4, 4), "hooks": [_no_minor_ticks]},
    )
    return _styled(hv.Overlay(layers), sizes, title=title, legend_position="right", **options)


def _no_minor_ticks(plot: Any, element: Any) -> None:
    plot.handles["axis"].minorticks_off()
