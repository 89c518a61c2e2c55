"""An audit's charts in HoloViews, to overlay, restyle, or save for a paper."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh  # each backend registers itself; the first is the default
import holoviews.plotting.mpl
import numpy as np

from app.audit.formats import CHARTS, FIGURE_TYPES, available
from app.charts.audit import paper
from app.charts.audit.marks import Cloud, Intervals, distinct_labels, label_places
from app.charts.common.axes import Axis
from app.views import palette
from app.views.formats import shortened
from courtyard.checks import InputError, one_of
from courtyard.results.audit import Audit, tables

_MOST_MODELS, _MOST_TASKS = 12, 60  # more could not be told apart in print
_UPRIGHT = [(-0.07, -1), (0.07, -1), (0.07, 1), (-0.07, 1)]  # a filled marker, as HoloViews expects
# Okabe and Ito's colours, with a shape each, so that they also survive a grey print.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
_SHAPES = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "inverted_triangle": "v"}
_BAND = "#f0f0f0"
_ROW = hv.Dimension("row", label=" ")


def audit_figure(answer: Audit, chart: str | None = None, proxy: str | None = None) -> hv.Overlay:
    """One of an audit's charts.

    Args:
        answer: What `audit` returned.
        chart: "proxies" is each proxy's tau. "tasks" is each model overall and in each group.
            "models" is each model of a table without groups. "scatter" is a proxy against the real
            outcome. The default is the first of those that the audit has.
        proxy: For "scatter", the proxy. The default is the one with the highest tau.

    Returns:
        An overlay, styled for Bokeh and, one column of a paper wide, for Matplotlib.

    >>> import courtyard
    >>> answer = courtyard.audit(b"model,real\\na,15/20\\nb,5/20", model="model", real="real")
    >>> list(audit_figure(answer))[-1]["value"].tolist()
    [75.0, 25.0]
    """
    charts = available(CHARTS, answer)
    if not charts:
        raise InputError("This audit has nothing to draw: it has no proxy, and no trials.")
    chart = one_of("this audit's chart", chart or charts[0], charts)
    if chart == "tasks":
        return _by_task(answer)
    if chart == "scatter":
        return _scatter(
            answer, one_of("the proxy", proxy or next(iter(answer.headline)), answer.headline)
        )
    rows = Intervals.of_proxies(answer) if chart == "proxies" else Intervals.of_models(answer)
    return _intervals(answer, rows, chart == "proxies")


def figure_bytes(
    answer: Audit, kind: str = "pdf", chart: str | None = None, proxy: str | None = None
) -> bytes:
    """The same chart as the content of a PDF, SVG or PNG file, with the notes in its metadata."""
    kind = one_of("the figure's file type", kind.lower().removeprefix("."), FIGURE_TYPES)
    return paper.saved(audit_figure(answer, chart, proxy), kind)


def _intervals(answer: Audit, rows: Intervals, of_taus: bool) -> hv.Overlay:
    y, x = np.arange(len(rows.names)), hv.Dimension("value", label=rows.axis.label)
    estimate = "measured" if not of_taus else "mean τ" if len(answer.groups) > 1 else "τ"
    faint = hv.Scatter(tuple(rows.faint), x, _ROW, label=f"one {tables.group_noun(answer)}")
    upright = {"marker": "dash", "angle": 90, "size": 22, "line_width": 2}
    layers = [
        _spans(rows.low, rows.high, y, x, palette.NEUTRAL),
        _styled(faint, {"size": 5}, {"s": 8, "linewidth": 0}, color=palette.ACCENT, alpha=0.35),
        _styled(
            hv.Scatter((rows.ceiling, y), x, _ROW, label="ceiling"),
            upright,
            {"marker": _UPRIGHT, "s": 110, "linewidth": 0},
            color=palette.INK,
        ),
    ]
    layers = [layer for layer in layers if np.isfinite(layer["value"]).any()]
    if of_taus:
        chance = {"line_dash": "dotted", "line_width": 1}, {"linestyle": "dotted", "linewidth": 0.8}
        layers.insert(0, _styled(hv.VLine(0), *chance, color=palette.MUTED))
    dots = hv.Scatter(
        (rows.value, y, rows.names), x, [_ROW, "name"], label=f"{estimate}, 95 % interval"
    )
    layers.append(_styled(dots, {"size": 10, "tools": ["hover"]}, {"s": 30}, color=palette.ACCENT))
    return _in_rows(
        answer, layers, rows.axis, list(zip(y.tolist(), rows.labels, strict=True)), 0.24
    )


def _by_task(answer: Audit) -> hv.Overlay:
    """Each model's overall score, which is also the key, above its score in each group."""
    assert answer.across
    heading = "Overall, 95 % interval" if answer.across.sat_the_same else "Means, not like for like"
    overall, noun = Intervals.of_models(answer), tables.group_noun(answer)
    names, is_scaled = (
        [one.model for one in answer.across.models[:_MOST_MODELS]],
        answer.across.scales,
    )
    groups = answer.groups if len(answer.groups) <= _MOST_TASKS or is_scaled else ()
    means = [tables.group_means(answer, group) for group in groups[:_MOST_TASKS]]
    cells = np.array([[own.get(name, np.nan) for name in names] for own in means]).reshape(
        -1, len(names)
    )
    cells *= 100 if answer.outcome.is_rate else 1
    axis, ticks = (
        overall.axis,
        [(0.0, heading), *enumerate(overall.labels[: len(names)], 1)],
    )
    if is_scaled:
        cells /= np.array([max(map(abs, own.values())) or 1 for own in means])[:, None]
        axis, ticks = Axis(f"share of the {noun}’s largest outcome", 0, 1), []
    few = len(cells) <= 12  # then each model has a line of its own within a group's row
    pitch = max(1, 0.42 * len(names)) if few else 0.85
    top = len(ticks) + 0.5 * bool(ticks)
    rows = top + 0.5 + pitch * (np.arange(len(cells)) + 0.5)
    order = np.arange(len(cells)) if few else np.argsort(-np.nanmean(cells, axis=1), kind="stable")
    labels = distinct_labels([groups[n].name or "" for n in order], 26)
    headings = [(top, f"Each {noun}")] * bool(len(cells))
    axis = replace(
        Axis.around([*cells.flat, axis.low, axis.high], axis.label, axis.lower_is_better),
        margin=0.04,
    )
    x = hv.Dimension("value", label=axis.label)
    bands = hv.Rectangles(
        [(axis.ends[0], y - pitch / 2, axis.ends[1], y + pitch / 2) for y in rows[::2]]
    )
    layers = [_styled(bands, {"line_alpha": 0}, {"linewidth": 0}, color=_BAND)] * bool(len(cells))
    for n, name in enumerate(names):
        dodge = (0.75 if few else 0.5) * pitch * ((n + 0.5) / len(names) - 0.5)
        dots = hv.Scatter(
            (cells[order, n], rows + dodge, labels),
            x,
            [_ROW, noun],
            label=shortened(name, 26) if is_scaled else "",
        )
        layers.append(_of_model(dots, n, 14 if few else 9))
        if not is_scaled:
            one = slice(n, n + 1)
            layers.append(
                _spans(overall.low[one], overall.high[one], [n + 1], x, _COLOURS[n % len(_COLOURS)])
            )
            layers.append(
                _of_model(
                    hv.Scatter((overall.value[one], [n + 1], [name]), x, [_ROW, "name"]), n, 24
                )
            )
    ticks += [*headings, *zip(rows.tolist(), labels, strict=True)]
    bold = [heading, f"Each {noun}"]
    return _in_rows(answer, layers, axis, ticks, 0.145, bold, pitch / 2)


def _scatter(answer: Audit, proxy: str) -> hv.Overlay:
    """With groups, a dot is one model in one group."""
    clouds = [Cloud.of(group, proxy) for group in answer.groups]
    first, layers = clouds[0], []
    x, y, names = (
        np.concatenate([getattr(one, key) for one in clouds]) for key in ("x", "y", "names")
    )
    across, up = first.across, first.up
    if len(clouds) > 1:
        is_log = all(one.across.log for one in clouds)
        across = Axis.around(x, across.label, across.lower_is_better, is_log)
        up = Axis.around(y, up.label, up.lower_is_better)
    columns = [hv.Dimension("proxy", label=across.label), hv.Dimension("real", label=up.label)]
    if answer.question.step:  # a run's checkpoints share a colour
        names = np.repeat([group.name for group in answer.groups], [len(one.x) for one in clouds])
    kinds = (
        [one.model for one in answer.across.models] if answer.across else list(dict.fromkeys(names))
    )
    if len(clouds) > 1 and len(kinds) <= _MOST_MODELS:
        for n, (kind, label) in enumerate(zip(kinds, distinct_labels(kinds, 22), strict=True)):
            dots = hv.Points(
                (x[names == kind], y[names == kind]), columns, label=f"\N{WORD JOINER}{label}"
            )
            layers.append(_of_model(dots, n, 12, alpha=0.7))
    else:
        if len(clouds) == 1:
            layers += _details(first, columns)
        dots = hv.Points((x, y, names), columns, "name")
        size = {"s": 16 if len(x) <= 100 else 3, "linewidth": 0}
        layers.append(_styled(dots, {"size": 8, "tools": ["hover"]}, size, color=palette.ACCENT))
    verdict = answer.headline[proxy]
    mean = "mean " * (len(clouds) > 1)
    strength = "" if verdict.tau is None else f" ({mean}τ = {verdict.tau:z.2f})".replace("-", "−")
    frame: dict[str, Any] = {
        "xlabel": across.label + strength,
        "ylabel": up.label,
        "logx": across.log,
    }
    frame |= {"xlim": tuple(sorted(across.values_at(across.ends))), "ylim": tuple(sorted(up.ends))}
    frame |= {"invert_xaxis": across.lower_is_better, "invert_yaxis": up.lower_is_better}
    if across.log:
        frame["xticks"] = [
            (tick, f"{tick:z.6g}".replace("-", "−")) for tick in across.values_at(across.ticks)
        ]
    on_screen = {"width": 520, "height": 400, "legend_position": "right"}
    return _styled(hv.Overlay(layers), on_screen, paper.for_paper(2.6, answer.notes), **frame)


def _details(cloud: Cloud, columns: list[hv.Dimension]) -> list[Any]:
    """The outcomes' intervals, and the models' names."""
    bars = hv.Segments((cloud.x, cloud.low, cloud.x, cloud.high), [*columns, "same", "high"])
    layers = [_styled(bars, {"line_width": 1}, {"linewidth": 0.6}, color=palette.NEUTRAL)]
    layers *= bool(np.isfinite(cloud.low).any())
    width, height = 340, 270  # about the plot's size, in the units of a label's text
    (x0, x1), (y0, y1) = cloud.across.ends, cloud.up.ends
    names = [
        (*cloud.across.values_at([x0 + (x1 - x0) * x / width]), y1 - (y1 - y0) * y / height, label)
        for label, _, _, x, y in label_places(cloud, (0, 0, width, height))
    ]
    if names:
        looks = (
            {"text_font_size": "8pt", "text_color": palette.INK},
            {"size": 6.5, "color": palette.INK},
        )
        layers.append(_styled(hv.Labels(names, columns, "name"), *looks))
    return layers


def _in_rows(
    answer: Audit,
    layers: list[Any],
    axis: Axis,
    ticks: Sequence[tuple[float, str]],
    inches: float,
    bold: Sequence[str] = (),
    below: float = 0.6,
) -> hv.Overlay:
    """`inches` is the height of one unit."""
    units = ticks[-1][0] + 1
    frame = {"xlim": tuple(sorted(axis.ends)), "invert_xaxis": axis.lower_is_better}
    frame |= {"ylim": (-0.6, units - 1 + below), "invert_yaxis": True, "yticks": list(ticks)}
    size = {
        "width": 560,
        "height": round(110 + 130 * inches * units),
        "legend_position": "bottom_left",
    }
    printed = paper.for_paper(0.5 + inches * units, answer.notes, bold)
    return _styled(hv.Overlay(layers), size, printed, **frame, xlabel=axis.label, ylabel="")


def _spans(low: Any, high: Any, y: Any, x: hv.Dimension, colour: str) -> Any:
    spans = hv.Segments((low, y, high, y), [x, _ROW, "high", "same_row"])
    return _styled(spans, {"line_width": 3}, {"linewidth": 1.4}, color=colour)


def _of_model(dots: Any, number: int, area: float, **both: Any) -> Any:
    shape, marker = list(_SHAPES.items())[number % len(_SHAPES)]
    on_screen = {"marker": shape, "size": 2 * area**0.5, "tools": ["hover"]}
    printed = {"marker": marker, "s": area, "linewidth": 0}
    return _styled(dots, on_screen, printed, color=_COLOURS[number % len(_COLOURS)], **both)


def _styled(element: Any, bokeh: dict[str, Any], matplotlib: dict[str, Any], **both: Any) -> Any:
    element = element.opts(backend="bokeh", **bokeh, **both)
    return element.opts(backend="matplotlib", **matplotlib, **both)
