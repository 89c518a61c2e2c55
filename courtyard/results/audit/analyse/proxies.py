"""What one group cannot say: a proxy across groups or runs, and one proxy against another."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from courtyard.pacing import checkpoint
from courtyard.results.audit.analyse.standing import LEVEL
from courtyard.results.audit.tidy.results import Measure, Results
from courtyard.stats import across, means, ranks
from courtyard.stats.across import Block, MeanTau

COMPARED = 10  # the proxies with the highest taus


@dataclass(frozen=True)
class Within:
    """A proxy among the models that share a value of one naming column."""

    column: str
    n: int  # the values of that column that have a tau
    tau: float | None
    low: float
    high: float
    p_value: float
    p_method: str | None
    holds: bool  # whether it gives the direction that the pooled tau has


@dataclass(frozen=True)
class Comparison:
    """Proxy `a`'s tau less `b`'s, over the `n` models or runs that have both."""

    a: str
    b: str
    n: int
    difference: float
    low: float
    high: float
    p_value: float


class Paired:
    """One proxy beside the outcome in one group, over the models that have both."""

    def __init__(self, results: Results, proxy: Measure) -> None:
        self.results, self.proxy = results, proxy
        self.known = np.flatnonzero(~np.isnan(proxy.values))
        self.block = self._block(self.known, results.codes)

    def among(self, models: np.ndarray) -> Block:
        return (
            self.block
            if len(models) == len(self.known)
            else self._block(models, self.results.codes)
        )

    def split(self, column: str, others: np.ndarray) -> Iterator[Block]:
        """A block for each value of a naming column. `others` number what the rest name."""
        values = self.results.parts[column][self.known]
        order = np.argsort(values, kind="stable")
        for models in np.split(self.known[order], np.flatnonzero(np.diff(values[order])) + 1):
            yield self._block(models, others)

    def _block(self, models: np.ndarray, codes: np.ndarray) -> Block:
        return Block(codes[models], self.proxy.merit[models], self.results.real.merit[models])


def mean_tau(groups: Sequence[Paired]) -> tuple[int, MeanTau]:
    """The models or runs counted, and their mean tau. Every group has a tau."""
    if groups[0].results.run is None:
        models = np.unique(np.concatenate([group.block.models for group in groups]))
        return len(models), across.across_groups([group.block for group in groups])
    taus = _by_run(groups, [group.block.taus[0] for group in groups])
    chance = [ranks.chance_variance(g.block.proxy, g.block.real) or 0 for g in groups]
    return len(taus), across.across_runs(taus, _by_run(groups, chance))


def within_columns(groups: Sequence[Paired], tau: float) -> tuple[Within, ...]:
    """Where several columns name a model, a pooled tau may only tell easy tasks from hard ones. So
    it is taken again within each column whose values many rows share."""
    checks = []
    for column in groups[0].results.parts:
        values = sum(len(np.unique(g.results.parts[column][g.known])) for g in groups)
        if not len(groups) < values <= sum(len(group.known) for group in groups) / 2:
            continue
        rest = [[c for name, c in g.results.parts.items() if name != column] for g in groups]
        codes = np.unique(np.hstack(rest), axis=1, return_inverse=True)[1].ravel()
        others = np.split(codes, np.cumsum([len(g.results.names) for g in groups]))
        blocks = [b for g, own in zip(groups, others, strict=False) for b in g.split(column, own)]
        checkpoint()
        if blocks := [block for block in blocks if block.has_tau]:
            found = across.across_groups(blocks)
            p_value = found.p_value if found.tau * tau > 0 else 1.0
            checks.append(
                Within(column, len(blocks), *found[:3], p_value, found.method, p_value < LEVEL)
            )
        else:
            checks.append(Within(column, 0, None, -1.0, 1.0, 1.0, None, False))
    return tuple(checks)


def compare(
    proxies: Mapping[str, Sequence[Paired]], taus: Mapping[str, float]
) -> tuple[Comparison, ...]:
    """Every pair of the best proxies in `taus`, in the order of their columns."""
    best = sorted(taus, key=lambda name: -taus[name])[:COMPARED]
    comparisons = []
    for a, b in itertools.combinations([name for name in proxies if name in best], 2):
        checkpoint()
        shared = []
        for one, other in zip(proxies[a], proxies[b], strict=True):
            models = np.intersect1d(one.known, other.known, assume_unique=True)
            if (first := one.among(models)).has_tau and (second := other.among(models)).has_tau:
                shared.append((one, first, second))
        if not shared:
            continue
        groups, of_a, of_b = zip(*shared, strict=True)
        if groups[0].results.run is None:
            n, test = across.tau_difference(of_a, of_b)
        else:
            gaps = _by_run(groups, [x.taus[0] - y.taus[0] for x, y in zip(of_a, of_b, strict=True)])
            n, test = len(gaps), means.mean(gaps)
        low, high = test.interval()
        ends = float(np.fmax(low, -2)), float(np.fmin(high, 2))
        comparisons.append(Comparison(a, b, n, test.value, *ends, test.p_value))
    return tuple(comparisons)


def _by_run(groups: Sequence[Paired], values: Sequence[float]) -> np.ndarray:
    """A run that was scored on several tasks still counts once."""
    runs = np.unique([group.results.run or "" for group in groups], return_inverse=True)[1]
    return np.bincount(runs, values) / np.bincount(runs)
