"""What the audit's charts hold, for the page, the report and the paper's figure to draw alike."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from app.charts.common.axes import Axis
from app.charts.common.rows import strip_heights
from app.charts.paper.labels import Label, placed_labels
from app.views.formats import shortened
from courtyard.arrays import Floats
from courtyard.results.audit import LEADERS, Answer, Group, Judgement, tables

_ALL_NAMED_UP_TO = 25
_LOG_SPAN = {False: 100, True: 20}  # from which a score, or an error, gets a logarithmic axis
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
        differ = len({verdict.n for verdict in verdicts}) > 1
        counts = [f" (n = {verdict.n:,})" if differ else "" for verdict in verdicts]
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
        trials = group.trials if group else answer.standings
        scale = 100 if answer.outcome.is_rate else 1
        leaders = trials.models[:LEADERS] if trials else ()
        names = [one.model for one in leaders]
        value, low, high = (
            scale * _floats([(m.rate, m.low, m.high) for m in leaders]).reshape(-1, 3).T
        )
        faint = np.empty((2, 0))
        if not group and len(answer.groups) > 1:
            cells = scores_by_group(answer, names)[0].T
            faint = np.array([cells, strip_heights(*cells.shape)])[:, ~np.isnan(cells)]
        turned = tables.is_lower_better(answer)
        label = shortened(tables.outcome_name(answer), 30) + (", lower is better" if turned else "")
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
        score, real = group.paired[proxy].proxy, results.real
        scale, unit = (100, " (%)") if real.is_rate else (1, "")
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
        are_successes = results.is_count and group.trials and not real.lower_is_better
        outcome = "real success" if are_successes else shortened(real.name, 33)
        leaders = {*verdict.winners[:3], *verdict.real_winners[:3]}
        named = [name for name in names if len(names) <= _ALL_NAMED_UP_TO or name in leaders]
        labels = dict(zip(named, distinct_labels(named, 29), strict=True))
        starred = set(verdict.winners[:_ALL_NAMED_UP_TO])
        is_log = len(x) and x.max() >= _LOG_SPAN[score.lower_is_better] * x.min()
        return cls(
            names,
            Axis.around(x, shortened(proxy, 45), score.lower_is_better, bool(is_log)),
            Axis.around([y, low, high], outcome + unit, real.lower_is_better),
            x,
            y,
            low,
            high,
            [labels.get(name, "") for name in names],
            [model for model, name in enumerate(names) if name in starred],
            verdict.n - len(names),
        )

    def placed(self, width: float, height: float) -> list[Label]:
        """The labels, in a plot that is so many font sizes wide and high."""
        return placed_labels(self.across, self.up, self.x, self.y, self.labels, (width, height))


def scores_by_group(answer: Answer, names: Sequence[str]) -> Floats:
    """[value, low, high or leads; group; model], in percent for rates."""
    scores = [tables.group_scores(answer, group) for group in answer.groups]
    cells = _floats([[own.get(name, [None] * 4) for name in names] for own in scores])
    return np.moveaxis(cells.reshape(len(scores), -1, 4), 2, 0) * (
        100 if answer.outcome.is_rate else 1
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


def _taus(verdicts: Sequence[Judgement]) -> tuple[Floats, Floats, Floats]:
    tau, low, high = _floats([(one.tau, one.tau_low, one.tau_high) for one in verdicts]).T
    return tau, low, high


def _floats(values: ArrayLike | object) -> Floats:
    """With NaN for None."""
    return np.array(values, float)
