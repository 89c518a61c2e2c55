"""A scorecard or an audit as HoloViews objects, to overlay, restyle and save.

Each holds its numbers (`.data`, `.dframe()`), and is styled for both Bokeh and Matplotlib.
"""

from collections.abc import Iterable
from typing import Any

import holoviews as hv
import numpy as np

from app.charts.audit.figures import audit_figure as audit
from app.charts.board.exam_axis import exam_axis
from app.charts.common.axes import Axis
from app.charts.paper.labels import placed_labels
from app.charts.paper.layers import label_layers, line, styled
from app.views import formats, palette
from courtyard.checks import one_of, whole_number
from courtyard.world.physics import CURTAIN, HEIGHT, WIDTH
from courtyard.world.task import BENCHMARK
from zoo import Scorecard
from zoo.lab.rolls import coast_of, planned

__all__ = ["audit", "launch", "ranking", "search"]

_COLOURS = [palette.A, palette.B, *(colour[:7] for colour in palette.CATEGORIES)]
_FRAME = (480, 300)  # pixels
_PRINTED_POINTS, _LABEL_POINTS = (350, 220), 8  # about the size of the plot, and its names' font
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
    x, y, names = zip(*rows, strict=True) if rows else ((), (), ())
    labels = placed_labels(axis, up, x, y, names, np.divide(_PRINTED_POINTS, _LABEL_POINTS))
    star = {"size": 24, "marker": "star"}, {"s": 350, "marker": "*"}
    layers = [
        line(hv.HLine(100 * card.exact), palette.MUTED, dash="dotted"),
        styled(stars, *star, color=palette.STAR, alpha=0.5),
        *label_layers(labels, axis, up, columns, _LABEL_POINTS),
        styled(dots, {"size": 9, "tools": ["hover"]}, {"s": 45}, color=palette.ACCENT),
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
        values = hv.Curve((budgets, 100 * shares), "K", _success("success"), label=label)
        return line(values, colour, 2.5, dash)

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
    coast = coast_of(number)[:, 1:]
    curtain = hv.Bounds((CURTAIN[0], 0, CURTAIN[1], HEIGHT), kdims=_PLACE)
    layers = [
        line(curtain, palette.NEUTRAL, 1.5, "dotted"),
        line(hv.Ellipse(goal.x, goal.y, 2 * goal.radius), palette.GOAL, 2.5),
        line(hv.Path([coast], _PLACE), palette.INK, 2.5),
    ]
    for name, colour in _coloured(card, models):
        shot, path = card.shot(name, number), planned(card, name, number).flight[:, 1:]
        real = hv.Points(path[-1:], _PLACE, label=f"{name}, real")
        imagined = hv.Points([shot.imagined_ending], _PLACE, label=f"{name}, imagined")
        cross = {"size": 11, "line_width": 2, "marker": "x"}, {"s": 60, "marker": "X"}
        layers += [
            line(hv.Path([path], _PLACE), colour),
            styled(real, {"size": 11}, {"s": 70}, color=colour),
            styled(imagined, *cross, color=colour),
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


def _ticks(values: Iterable[float]) -> list[tuple[float, str]]:
    return [(float(value), f"{value:g}") for value in values]


def _framed(layers: list[Any], title: str, **options: Any) -> hv.Overlay:
    """All have the yard's shape, so that a launch is to scale."""
    # Under Matplotlib, HoloViews turns a given aspect over when one axis is logarithmic.
    aspect = "auto" if options.get("logx") else WIDTH / HEIGHT
    sizes = (
        {"frame_width": _FRAME[0], "frame_height": _FRAME[1]},
        {"aspect": aspect, "fig_inches": (6.4, 4), "hooks": [_no_minor_ticks]},
    )
    return styled(hv.Overlay(layers), *sizes, title=title, legend_position="right", **options)


def _no_minor_ticks(plot: Any, element: Any) -> None:
    plot.handles["axis"].minorticks_off()
