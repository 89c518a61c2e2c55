"""An audit's charts in HoloViews, to overlay, restyle, or save for a paper."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import holoviews as hv
import numpy as np

from app.audit.formats import CHARTS, FIGURE_TYPES, available
from app.charts.audit.marks import Cloud, Intervals, distinct_labels, scores_by_group
from app.charts.common.axes import Axis
from app.charts.paper import saving
from app.charts.paper.layers import label_layers, line, styled
from app.views import palette
from app.views.formats import shortened
from courtyard.checks import InputError, one_of
from courtyard.results.audit import Audit, tables

_MOST_MODELS, _MOST_TASKS = 12, 60  # more could not be told apart in print
_LINE_LETTERS, _LONGEST_NAME = 24, 44  # a name at the axis may take two lines
_MOST_LINES = 48  # of text, which the groups' rows share on one page
_UPRIGHT = [(-0.07, -1), (0.07, -1), (0.07, 1), (-0.07, 1)]  # a filled marker, as HoloViews expects
# Okabe and Ito's colours, with a shape each, so that they also survive a grey print.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
_SHAPES = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "inverted_triangle": "v"}
_BAND, _BAR = "#f0f0f0", "#c9c2ea"
_SCATTER_POINTS, _LABEL_POINTS = (200, 185), 6  # about the size of the plot, and its names' font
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
    of_rows = Intervals.of_proxies if chart == "proxies" else Intervals.of_models
    rows = of_rows(answer, longest=_LONGEST_NAME)
    return _intervals(answer, rows, chart == "proxies")


def figure_bytes(
    answer: Audit, kind: str = "pdf", chart: str | None = None, proxy: str | None = None
) -> bytes:
    """The same chart as the content of a PDF, SVG or PNG file, with the notes in its metadata."""
    kind = one_of("the figure's file type", kind.lower().removeprefix("."), FIGURE_TYPES)
    return saving.saved(audit_figure(answer, chart, proxy), kind)


def _intervals(answer: Audit, rows: Intervals, of_taus: bool) -> hv.Overlay:
    y, x = np.arange(len(rows.names)), hv.Dimension("value", label=rows.axis.label)
    estimate = "measured" if not of_taus else "mean τ" if len(answer.groups) > 1 else "τ"
    faint = hv.Scatter(tuple(rows.faint), x, _ROW, label=f"one {tables.group_noun(answer)}")
    upright = {"marker": "dash", "angle": 90, "size": 22, "line_width": 2}
    layers = [
        line(_segments(rows.low, y, rows.high, y, x), palette.NEUTRAL, 3),
        styled(faint, {"size": 5}, {"s": 8, "linewidth": 0}, color=palette.ACCENT, alpha=0.35),
        styled(
            hv.Scatter((rows.ceiling, y), x, _ROW, label="ceiling"),
            upright,
            {"marker": _UPRIGHT, "s": 110, "linewidth": 0},
            color=palette.INK,
        ),
    ]
    layers = [layer for layer in layers if np.isfinite(layer["value"]).any()]
    if of_taus:
        layers.insert(0, line(hv.VLine(0), palette.MUTED, 1.4, "dotted"))
    dots = hv.Scatter(
        (rows.value, y, rows.names), x, [_ROW, "name"], label=f"{estimate}, 95 % interval"
    )
    layers.append(styled(dots, {"size": 10, "tools": ["hover"]}, {"s": 30}, color=palette.ACCENT))
    return _in_rows(answer, layers, rows.axis, list(enumerate(map(_wrapped, rows.labels))), 0.27)


def _by_task(answer: Audit) -> hv.Overlay:
    """Each model's overall score, which is also the key, above its score in each group."""
    assert answer.across
    across, noun = answer.across, tables.group_noun(answer)
    overall = Intervals.of_models(answer, longest=_LONGEST_NAME)
    names, groups = overall.names[:_MOST_MODELS], answer.groups[:_MOST_TASKS]
    if len(answer.groups) > _MOST_TASKS and not across.scales:
        groups = ()
    cells, axis = scores_by_group(answer, names)[:, : len(groups)], overall.axis
    headings = ["Overall" if across.sat_the_same else "Means, not like for like", f"Each {noun}"]
    key = [*map(_wrapped, overall.labels[: len(names)])]
    key_rows = 0.5 + _middles([0.3 + 0.7 * len(label.splitlines()) for label in key])
    ticks, top = [(0.0, headings[0]), *zip(key_rows, key, strict=True)], key_rows[-1] + 1.6
    if across.scales:  # then there is no overall score, and a legend is the key
        cells[:3] /= np.fmax(np.nanmax(abs(cells[0]), axis=1, keepdims=True), 1e-300)
        axis, ticks, top = Axis(f"share of the {noun}’s largest outcome", 0, 1), [], 0
    label = f"{axis.label}\nlines: 95 % intervals\nfilled: could be the best"
    axis = Axis.around([*cells[:3].flat, axis.low, axis.high], label, axis.lower_is_better)
    x = hv.Dimension("value", label=axis.label.partition("\n")[0])

    tasks = distinct_labels([group.name or "" for group in groups], 64)
    room = min(0.45 * len(names) + 0.3, _MOST_LINES / max(len(tasks), 1))
    heights = np.array([max(room, 0.8 * len(_wrapped(task).splitlines())) for task in tasks])
    rows, layers = top + 0.5 + _middles(heights), []
    if tasks:
        ticks += [(top, headings[1]), *zip(rows, map(_wrapped, tasks), strict=True)]
        bands = axis.ends[0], (rows - heights / 2)[::2], axis.ends[1], (rows + heights / 2)[::2]
        layers.append(
            styled(hv.Rectangles(bands), {"line_alpha": 0}, {"linewidth": 0}, color=_BAND)
        )
    for n, name in enumerate(names):
        value, low, high, leads = cells[:, :, n]
        y = rows + 0.85 * heights * ((n + 0.5) / len(names) - 0.5)
        area = min(11, 25 * room / len(names))
        dots = hv.Scatter((value, y, tasks), x, [_ROW, noun])
        leading = dots.iloc[np.flatnonzero(leads > 0)]
        beaten = dots.iloc[np.flatnonzero(leads == 0)]
        if across.scales:
            leading = leading.relabel(f"\N{WORD JOINER}{shortened(name, 26)}")
        layers.append(line(_segments(low, y, high, y, x), _colour(n), 1.2))
        layers += [_of_model(leading, n, area), _of_model(beaten, n, area, is_hollow=True)]
        if not across.scales:
            layers += _overall_score(overall, n, key_rows[n], x, name in across.could_be_best)
    return _in_rows(answer, layers, axis, ticks, 0.145, headings, heights[-1] / 2 if tasks else 0.6)


def _overall_score(overall: Intervals, n: int, y: float, x: hv.Dimension, leads: bool) -> list[Any]:
    """The interval's caps are taller than the marker, which so cannot hide a short one."""
    low, high, caps = overall.low[n], overall.high[n], np.array([0, 0.35, 0.35])
    dot = hv.Scatter([(overall.value[n], y, overall.names[n])], x, [_ROW, "name"])
    capped = _segments([low, low, high], y - caps, [high, low, high], y + caps, x)
    return [_of_model(dot, n, 11, is_hollow=not leads), line(capped, _colour(n), 1.6)]


def _middles(heights: Any) -> np.ndarray:
    return np.cumsum(heights) - np.divide(heights, 2)


def _scatter(answer: Audit, proxy: str) -> hv.Overlay:
    """With groups, a dot is one model in one group."""
    clouds = [Cloud.of(group, proxy) for group in answer.groups]
    first, layers = clouds[0], list[Any]()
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
            bars = hv.Segments((x, first.low, x, first.high), [*columns, "same", "high"])
            layers += [line(bars, _BAR, 1.2)] if np.isfinite(first.low).any() else []
            labels = first.placed(*np.divide(_SCATTER_POINTS, _LABEL_POINTS))
            layers += label_layers(labels, across, up, columns, _LABEL_POINTS)
        dots = hv.Points((x, y, names), columns, "name")
        size = {"s": 16 if len(x) <= 100 else 3, "linewidth": 0}
        layers.append(styled(dots, {"size": 8, "tools": ["hover"]}, size, color=palette.ACCENT))
    verdict = answer.headline[proxy]
    mean = "mean " if len(clouds) > 1 else ""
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
    on_screen = {"frame_width": 400, "frame_height": 370, "legend_position": "right"}
    return styled(hv.Overlay(layers), on_screen, saving.for_paper(3.0, answer.notes), **frame)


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
    printed = saving.for_paper(
        0.5 + inches * units + 0.12 * axis.label.count("\n"), answer.notes, bold
    )
    return styled(hv.Overlay(layers), size, printed, **frame, xlabel=axis.label, ylabel="")


def _wrapped(name: str) -> str:
    """In lines that break at a space, an underscore, a slash or a capital, where there is one."""
    lines = [""]
    for word in re.split(r"(?<=[ _/-])|(?<=[a-z])(?=[A-Z])", name):
        if lines[-1] and len(lines[-1] + word.rstrip()) > _LINE_LETTERS:
            lines.append("")
        lines[-1] += word
    return "\n".join(textwrap.fill(one, _LINE_LETTERS) for one in lines)


def _segments(x0: Any, y0: Any, x1: Any, y1: Any, x: hv.Dimension) -> hv.Segments:
    return hv.Segments((x0, y0, x1, y1), [x, _ROW, "high", "other_row"])


def _colour(model: int) -> str:
    return _COLOURS[model % len(_COLOURS)]


def _of_model(dots: Any, number: int, area: float, is_hollow: bool = False, **both: Any) -> Any:
    shape, marker = list(_SHAPES.items())[number % len(_SHAPES)]
    colour = _colour(number)
    fill = "white" if is_hollow else colour
    on_screen = {"marker": shape, "size": 2.4 * area**0.5, "fill_color": fill, "line_color": colour}
    printed = {
        "marker": marker,
        "s": area,
        "color": fill,
        "edgecolors": colour,
        "linewidth": 0.6,
    }
    return styled(dots, on_screen | {"tools": ["hover"]}, printed, **both)
