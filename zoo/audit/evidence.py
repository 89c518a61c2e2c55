"""What a group's trials or runs are worth: each model's noise, and tests of pairs.

Successes and graded outcomes answer the same questions by different methods. In both, a higher
`merit` is better, and a gap is how far model A is ahead of model B.
"""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from courtyard.arrays import Floats
from courtyard.pacing import checkpoint
from zoo.audit.results import Results
from zoo.stats import means, power, rates

SHARED = 0.9  # two models are paired if this much of each one's trials is the other's too


class Gaps(NamedTuple):
    """Arrays run over pairs of models."""

    difference: Floats
    p_value: Floats
    shared: np.ndarray  # the trials that a paired test used, or 0
    interval: Callable[[float], tuple[Floats, Floats]]  # at a level, such as 0.05


class Evidence(ABC):
    """Arrays run over the group's models. Only those in `known` have trials."""

    tests: tuple[str, str]  # on separate trials, and on shared ones
    merit: Floats
    variance: Floats  # of one trial

    def __init__(self, results: Results) -> None:
        self.results, self.trials = results, results.trials
        self.known = np.flatnonzero(~np.isnan(results.trials))

    @abstractmethod
    def compare(self, a: np.ndarray, b: np.ndarray) -> Gaps: ...

    @abstractmethod
    def intervals(self) -> tuple[Floats, Floats]:
        """Each model's 95 % interval, in merit."""

    @abstractmethod
    def merits(self, outcomes: Floats) -> Floats: ...

    @abstractmethod
    def trials_needed(
        self, contenders: np.ndarray, gap: float, level: float, correlation: float | None
    ) -> tuple[int | None, int | None]:
        """Per model, to drop a rival `gap` behind the first contender; and that number at most."""

    def correlation(self, models: np.ndarray) -> float | None:
        """How alike these models fare on the same trial, or None if most pairs share none."""
        pairs = np.array(list(itertools.combinations(models, 2)), int).reshape(-1, 2)
        shared = [both for _, *both in self._shared(*pairs.T)]
        if 2 * len(shared) <= len(pairs):
            return None
        together = sum(np.mean((a - a.mean()) * (b - b.mean())) for a, b in shared)
        apart = sum(a.std() * b.std() for a, b in shared)
        # A few trials can agree by luck, so the estimate starts from five that do not.
        trials = len(shared[0][0])
        return float(together / apart * trials / (trials + 5)) if apart else 0.0

    def _shared(self, a: np.ndarray, b: np.ndarray) -> Iterator[tuple[int, Floats, Floats]]:
        """For each pair that is paired, its place and both models' merits on the shared trials."""
        if (samples := self.results.samples) and self.results.unit == "trial":
            for pair, (one, other) in enumerate(zip(a, b, strict=True)):
                checkpoint()
                first, second = samples[one], samples[other]
                places = np.searchsorted(second.codes, first.codes) % len(second.codes)
                both = second.codes[places] == first.codes
                if both.sum() >= SHARED * max(len(first.codes), len(second.codes)):
                    outcomes = first.outcomes[both], second.outcomes[places[both]]
                    yield pair, self.merits(outcomes[0]), self.merits(outcomes[1])


class Successes(Evidence):
    tests = ("Fisher", "McNemar")

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.successes = np.round(self.merits(results.real.values) * self.trials)
        self.merit = self.successes / self.trials
        smoothed = (self.successes + 0.5) / (self.trials + 1)  # 10 of 10 is not free of noise
        self.variance = smoothed * (1 - smoothed)

    def merits(self, outcomes: Floats) -> Floats:
        return 1 - outcomes if self.results.real.lower_is_better else outcomes

    def intervals(self) -> tuple[Floats, Floats]:
        ends = np.full((2, len(self.trials)), np.nan)
        ends[:, self.known] = rates.wilson(self.successes[self.known], self.trials[self.known])
        return ends[0], ends[1]

    def compare(self, a: np.ndarray, b: np.ndarray) -> Gaps:
        counts = np.array([self.successes[a], self.trials[a], self.successes[b], self.trials[b]])
        paired = np.zeros((3, len(a)), int)
        for pair, won_a, won_b in self._shared(a, b):
            paired[:, pair] = (won_a > won_b).sum(), (won_a < won_b).sum(), len(won_a)
        only_a, only_b, shared = paired
        p_value, difference = np.ones(len(a)), self.merit[a] - self.merit[b]
        if (separate := shared == 0).any():
            distinct, which = np.unique(counts[:, separate], axis=1, return_inverse=True)
            p_value[separate] = rates.fisher(*distinct)[which]
        p_value[~separate] = list(map(rates.mcnemar, only_a[~separate], only_b[~separate]))
        difference[~separate] = (only_a - only_b)[~separate] / shared[~separate]

        def interval(level: float) -> tuple[Floats, Floats]:
            z = float(ndtri(1 - level / 2))
            alone = rates.unpaired_interval(counts[0], counts[1], counts[2], counts[3], z)
            low, high = np.where(separate, alone, rates.paired_interval(only_a, only_b, shared, z))
            return low, high

        return Gaps(difference, p_value, shared, interval)

    def trials_needed(
        self, contenders: np.ndarray, gap: float, level: float, correlation: float | None
    ) -> tuple[int | None, int | None]:
        # The leader was probably also lucky, so its rate is taken a little nearer the middle.
        rate = float(self.successes[contenders[0]] + 1) / float(self.trials[contenders[0]] + 2)
        needed = power.trials_for_rates(max(rate, gap), gap, level, correlation)
        at_most = power.trials_for_rates((1 + gap) / 2, gap, level, correlation)
        return needed, max(needed, at_most)


class Grades(Evidence):
    """Graded trials, or the means of runs."""

    tests = ("Welch", "paired t")

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self._samples = [self.merits(sample.outcomes) for sample in results.samples or ()]
        self.merit = results.real.merit
        self._estimates = list(map(means.mean, self._samples))
        own = np.nan_to_num([one.error**2 for one in self._estimates]) * self.trials
        freedom = self.trials - 1
        pooled = own @ freedom / freedom.sum() if freedom.any() else math.nan
        self.variance = np.where(freedom > 0, own, pooled)

    def merits(self, outcomes: Floats) -> Floats:
        return -outcomes if self.results.real.lower_is_better else outcomes

    def intervals(self) -> tuple[Floats, Floats]:
        low, high = np.array([estimate.interval() for estimate in self._estimates]).T
        return low, high

    def compare(self, a: np.ndarray, b: np.ndarray) -> Gaps:
        paired = {pair: one - other for pair, one, other in self._shared(a, b)}
        tests = [
            means.mean(paired[pair])
            if pair in paired
            else means.difference(self._samples[one], self._samples[other])
            for pair, (one, other) in enumerate(zip(a, b, strict=True))
        ]

        def interval(level: float) -> tuple[Floats, Floats]:
            low, high = np.reshape([test.interval(level) for test in tests], (-1, 2)).T
            return low, high

        shared = np.array([len(paired.get(pair, ())) for pair in range(len(a))], int)
        difference, p_value = np.reshape([(t.value, t.p_value) for t in tests], (-1, 2)).T
        return Gaps(difference, p_value, shared, interval)

    def trials_needed(
        self, contenders: np.ndarray, gap: float, level: float, correlation: float | None
    ) -> tuple[int | None, int | None]:
        variance = 2 * self.variance[contenders].mean() * (1 - (correlation or 0))
        if not variance > 0:
            return None, None
        return power.trials_for_means(float(variance), gap, level, correlation is not None), None


def evidence_of(results: Results) -> Evidence | None:
    """None if no model's trials are known."""
    if np.isnan(results.trials).all():
        return None
    return Successes(results) if results.is_count else Grades(results)
