"""What the audit's charts hold, for the page, the report and the paper's figure to draw alike."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from app.charts.common.axes import Axis
from app.charts.common.rows import strip_heights
from app.views.formats import shortened
from courtyard.arrays import Floats
from courtyard.results.audit import LEADERS, Answer, Group, Judgement, tables

_ALL_NAMED_UP_TO = 25
_DECADES = 100  # a proxy that spans this factor gets a log axis
_LETTER, _LINE = 6.4, 13  # about what a label's text takes
_TAU = Axis("Kendall’s τ with the real outcome", -1, 1)


@dataclass(frozen=True, eq=False)
class Intervals:
    """A row for each name, with a value and its interval. NaN marks what a row lacks."""

    axis: Axis
    names: list[str]
    labels: list[str]
    value: Floats
    low: Floats
    high: Floats
    ceiling: Floats
    faint: Floats = field(default_factory=lambda: np.empty((2, 0)))  # x and row of each group's tau

    @classmethod
    def of_proxies(cls, answer: Answer, longest: int = 23) -> "Intervals":
        names, verdicts = list(answer.headline), list(answer.headline.values())
        counts = [f" (n = {v.n:,})" * (len({v.n for v in verdicts}) > 1) for v in verdicts]
        short = distinct_labels(names, longest - max(map(len, counts)))
        labels = [label + count for label, count in zip(short, counts, strict=True)]
        groups = answer.groups if len(answer.groups) > 1 else ()
        taus = _floats([[group.proxies[name].tau for group in groups] for name in names])
        faint = np.array([taus, strip_heights(*taus.shape)])[:, ~np.isnan(taus)]
        ceiling = _floats([answer.ceiling] * len(names))
        return cls(_TAU, names, labels, *_taus(verdicts), ceiling, faint)

    @classmethod
    def of_groups(cls, answer: Answer, proxy: str) -> "Intervals":
        groups = sorted(
            answer.groups,
            key=lambda group: -np.nan_to_num(_floats(group.proxies[proxy].tau), nan=-2),
        )
        names, verdicts = [group.name or "" for group in groups], [g.proxies[proxy] for g in groups]
        ceiling = _floats([group.ceiling for group in groups])
        return cls(_TAU, names, distinct_labels(names, 23), *_taus(verdicts), ceiling)

    @classmethod
    def of_models(
        cls, answer: Answer, group: Group | None = None, longest: int = 23
    ) -> "Intervals":
        """The leaders of one group or, with none named, of the whole table."""
        trials, scale = (
            group.trials if group else answer.standings,
            100 if answer.outcome.is_rate else 1,
        )
        leaders = trials.models[:LEADERS] if trials else ()
        names = [one.model for one in leaders]
        value, low, high = (
            scale * _floats([(m.rate, m.low, m.high) for m in leaders]).reshape(-1, 3).T
        )
        means = [tables.group_means(answer, one) for one in answer.groups]
        cells = scale * _floats([[own.get(name) for own in means] for name in names])
        faint = np.empty((2, 0))
        if not group and len(means) > 1:
            faint = np.array([cells, strip_heights(*cells.shape)])[:, ~np.isnan(cells)]
        turned = tables.is_lower_better(answer)
        label = shortened(tables.outcome_name(answer), 30) + ", lower is better" * turned
        axis = Axis.around([*value, *low, *high, *faint[0]], label, turned)
        labels = [
            f"{label}  ({one.letters})" if one.letters and len(names) > 1 else label
            for label, one in zip(distinct_labels(names, longest), leaders, strict=True)
        ]
        return cls(axis, names, labels, value, low, high, np.full(len(names), np.nan), faint)


@dataclass(frozen=True, eq=False)
class Cloud:
    """One proxy against the outcome, over the models that have both."""

    names: list[str]
    across: Axis
    up: Axis
    x: Floats
    y: Floats
    low: Floats  # the outcome's 95 % interval, or NaN
    high: Floats
    labels: list[str]  # empty for all but the winners, once the models are many
    winners: list[int]
    infinite: int  # models that no axis can hold

    @classmethod
    def of(cls, group: Group, proxy: str) -> "Cloud":
        results, verdict = group.results, group.proxies[proxy]
        score, real, scale = (
            group.paired[proxy].proxy,
            results.real,
            100 if results.real.is_rate else 1,
        )
        drawn = np.flatnonzero(np.isfinite(score.values) & np.isfinite(real.values))
        names = [results.names[model] for model in drawn]
        x, y = score.values[drawn], scale * real.values[drawn]
        bars = (
            {one.model: (one.low, one.high) for one in group.trials.models}
            if group.trials and len(names) <= 100
            else {}
        )
        ends = _floats([bars.get(name, (None, None)) for name in names]).reshape(-1, 2).T
        if results.is_count and real.lower_is_better:  # the trials speak of successes
            ends = 1 - ends[::-1]
        low, high = scale * ends
        leaders = {*verdict.winners[:3], *verdict.real_winners[:3]}
        named = [name for name in names if len(names) <= _ALL_NAMED_UP_TO or name in leaders]
        labels = dict(zip(named, distinct_labels(named, 29), strict=True))
        starred, spans_decades = (
            set(verdict.winners[:_ALL_NAMED_UP_TO]),
            len(x) and x.max() >= _DECADES * x.min(),
        )
        return cls(
            names,
            Axis.around(x, shortened(proxy, 45), score.lower_is_better, bool(spans_decades)),
            Axis.around(
                [y, low, high],
                shortened(real.name, 33) + " (%)" * real.is_rate,
                real.lower_is_better,
            ),
            x,
            y,
            low,
            high,
            [labels.get(name, "") for name in names],
            [model for model, name in enumerate(names) if name in starred],
            verdict.n - len(names),
        )


def distinct_labels(names: Sequence[str], longest: int) -> list[str]:
    """Short labels that can be told apart. Long names first lose the words that others share."""
    words = [re.findall(r"[^-_/ ]+[-_/ ]*|[-_/ ]+", name) for name in names]
    holders = Counter(word for own in words for word in set(own))
    labels = []
    for name, own in zip(names, words, strict=True):
        label, dropped = name, set[str]()
        for word in sorted(dict.fromkeys(own), key=lambda word: -holders[word])[:-1][:50]:
            if holders[word] < 2 or (
                len(label) <= longest and (not dropped or holders[word] < len(names))
            ):
                break
            dropped.add(word)
            label = re.sub("…+", "…", "".join("…" if one in dropped else one for one in own))
        labels.append(shortened(label, longest))
    repeats = Counter(labels)
    return [
        label if repeats[label] == 1 else f"{shortened(label, longest - 5)} #{place}"
        for place, label in enumerate(labels, 1)
    ]


def label_places(
    cloud: Cloud, plot: tuple[int, int, int, int]
) -> list[tuple[str, float, float, float, float]]:
    """Each label with its dot's place and its own: the nearest spot that covers least.

    `plot` is the left, top, width and height that the cloud fills.
    """
    left, top, width, height = plot
    (x0, x1), (y0, y1) = cloud.across.ends, cloud.up.ends
    xs = left + width * (cloud.across.place(cloud.x) - x0) / (x1 - x0)
    ys = top + height * (y1 - cloud.y) / (y1 - y0)
    named = [place for place, label in enumerate(cloud.labels) if label]
    taken = [(xs[place], ys[place], 6.0) for place in named]  # centres and half widths
    places = []
    for place in named:
        half = _LETTER * len(cloud.labels[place]) / 2
        spots = np.array(
            [
                (np.clip(xs[place] + side * (half + 11), left + half, left + width - half), y)
                for lines in (0, -1, 1, -2, 2, -3, 3, -4, 4)
                for side in (1, -1)
                if top + 4 <= (y := ys[place] + lines * _LINE) <= top + height - 4
            ]
        )
        other_x, other_y, other_half = np.transpose(taken)
        clashes = (abs(spots[:, :1] - other_x) < half + other_half) & (
            abs(spots[:, 1:] - other_y) < _LINE - 1
        )
        x, y = spots[clashes.sum(1).argmin()]
        taken.append((x, y, half + 2))
        places.append((cloud.labels[place], xs[place], ys[place], x, y))
    return places


def _taus(verdicts: Sequence[Judgement]) -> tuple[Floats, Floats, Floats]:
    tau, low, high = _floats([(one.tau, one.tau_low, one.tau_high) for one in verdicts]).T
    return tau, low, high


def _floats(values: ArrayLike | object) -> Floats:
    """With NaN for None."""
    return np.array(values, float)
