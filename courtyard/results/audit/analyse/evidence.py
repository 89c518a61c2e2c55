"""What a group's trials or runs are worth: each model's noise, and tests of pairs.

Successes and graded outcomes answer the same questions by different methods. In both, a higher
`merit` is better, and a gap is how far model A is ahead of model B.
"""

import functools
import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from courtyard.arrays import Floats
from courtyard.pacing import checkpoint
from courtyard.results.audit.tidy.results import Results
from courtyard.stats import means, power, rates
from courtyard.stats.assisted import assisted_interval

SHARED = 0.9  # two models are paired if this much of each one's trials is the other's too
_CORRELATED = 8  # leaders, whose pairs stand for all in how alike the models fare


class Gaps(NamedTuple):
    """Arrays run over pairs of models."""

    difference: Floats
    p_value: Floats
    test: np.ndarray
    shared: np.ndarray  # the trials that a paired test used, or 0
    interval: Callable[[float], tuple[Floats, Floats]]  # at a level, such as 0.05


@dataclass(frozen=True)
class Assisted:
    """A rate and its 95 % interval with a simulator's help."""

    rate: float
    low: float
    high: float
    simulated: int
    worth: float  # the real trials that alone would be as precise
    error: float


class Evidence(ABC):
    """Arrays run over the group's models. Only those in `known` have trials."""

    merit: Floats
    variance: Floats  # of one trial
    noise: Floats  # the variance of `merit`, from the model's own trials; NaN if it has but one

    def __init__(self, results: Results) -> None:
        self.results, self.trials = results, results.trials
        self.known = np.flatnonzero(~np.isnan(results.trials))

    @property
    def ranking(self) -> Floats:
        """What the models are listed by."""
        return self.merit

    @functools.cached_property
    def assisted(self) -> dict[int, Assisted]:
        """For the models whose real trials were all simulated too. A count's is of successes."""
        found = {}
        for model, own in enumerate(self.results.samples or ()):
            if own.simulated is None or own.simulated_only is None or len(own.outcomes) < 2:
                continue
            if not np.isnan(own.simulated).any():
                columns = [own.outcomes, own.simulated, own.simulated_only]
                columns = [*map(self.merits, columns)] if self.results.is_count else columns
                rate, low, high, worth, error = map(float, assisted_interval(*columns))
                low, high = np.clip([low, high], *self.results.real.bounds).tolist()
                simulated = len(own.outcomes) + len(own.simulated_only)
                found[model] = Assisted(rate, low, high, simulated, worth, error)
        return found

    def compare(self, a: np.ndarray, b: np.ndarray) -> Gaps:
        """By the real trials alone or, for a pair whose gap that narrows, with the simulator."""
        alone = self._compare(a, b)
        if not self.assisted:
            return alone
        estimates = np.tile([[0.0], [2.0], [1.0]], len(self.trials))  # stand-ins, which go unused
        for model, one in self.assisted.items():
            estimates[:, model] = one.rate, one.worth, one.error
        helps = np.isin([a, b], list(self.assisted)).all(0)
        helped = self._compare_assisted(estimates, a, b)
        helps &= np.ptp(helped.interval(0.05), axis=0) < np.ptp(alone.interval(0.05), axis=0)

        def interval(level: float) -> tuple[Floats, Floats]:
            low, high = np.where(helps, helped.interval(level), alone.interval(level))
            return low, high

        difference, p_value, test, shared = (
            np.where(helps, *both) for both in zip(helped[:4], alone[:4], strict=True)
        )
        return Gaps(difference, p_value, test, shared, interval)

    @abstractmethod
    def _compare(self, a: np.ndarray, b: np.ndarray) -> Gaps: ...

    def _compare_assisted(self, estimates: Floats, a: np.ndarray, b: np.ndarray) -> Gaps:
        """Welch's test. `estimates` are every model's rate, worth and standard error."""
        merit, noise = self.merits(estimates[0]), estimates[2] ** 2
        with np.errstate(invalid="ignore", divide="ignore"):
            freedom = (noise[a] + noise[b]) ** 2 / sum(
                noise[one] ** 2 / (self.trials[one] - 1) for one in (a, b)
            )
            found = means.student(merit[a] - merit[b], np.sqrt(noise[a] + noise[b]), freedom)
        return Gaps(found.value, found.p_value, *_assisted(len(a)), found.interval)

    @abstractmethod
    def intervals(self) -> tuple[Floats, Floats]:
        """Each model's 95 % interval, in merit."""

    def merits(self, outcomes: Floats) -> Floats:
        return -outcomes if self.results.real.lower_is_better else outcomes

    def trials_needed(
        self, contenders: np.ndarray, gap: float, level: float, correlation: float | None
    ) -> tuple[int | None, int | None]:
        """Per model, to drop a rival `gap` behind the first contender; and that number at most."""
        if not (variance := self.variance_of_gap(contenders, gap, correlation)) > 0:
            return None, None
        return power.trials_for_means(variance, gap, level, correlation is not None), None

    def variance_of_gap(
        self, contenders: np.ndarray, gap: float, correlation: float | None
    ) -> float:
        """In one trial each of the first contender and a rival `gap` behind it."""
        return float(2 * self.variance[contenders].mean() * (1 - (correlation or 0)))

    def correlation(self, models: np.ndarray) -> float | None:
        """How alike these models fare on the same trial, or None if most pairs share none."""
        pairs = np.array([*itertools.combinations(models[:_CORRELATED], 2)], int).reshape(-1, 2)
        shared = [both for _, *both in self.shared(*pairs.T)]
        if 2 * len(shared) <= len(pairs):
            return None
        together = sum(np.mean((a - a.mean()) * (b - b.mean())) for a, b in shared)
        apart = sum(a.std() * b.std() for a, b in shared)
        # A few trials can agree by luck, so the estimate starts from five that do not.
        trials = len(shared[0][0])
        return float(together / apart * trials / (trials + 5)) if apart else 0.0

    def shared(self, a: np.ndarray, b: np.ndarray) -> Iterator[tuple[int, Floats, Floats]]:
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
    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.successes = np.round(self.merits(results.real.values) * self.trials)
        self.merit = self.successes / self.trials
        smoothed = (self.successes + 0.5) / (self.trials + 1)  # 10 of 10 is not free of noise
        self.variance = smoothed * (1 - smoothed)
        freedom = np.where(self.trials > 1, self.trials - 1, np.nan)
        unbiased = self.merit * (1 - self.merit) / freedom
        self.noise = np.maximum(unbiased, self.variance / self.trials)

    def merits(self, outcomes: Floats) -> Floats:
        return 1 - outcomes if self.results.real.lower_is_better else outcomes

    def intervals(self) -> tuple[Floats, Floats]:
        ends = np.full((2, len(self.trials)), np.nan)
        ends[:, self.known] = rates.wilson(self.successes[self.known], self.trials[self.known])
        return ends[0], ends[1]

    def _compare(self, a: np.ndarray, b: np.ndarray) -> Gaps:
        counts = np.array([self.successes[a], self.trials[a], self.successes[b], self.trials[b]])
        paired = np.zeros((3, len(a)), int)
        for pair, won_a, won_b in self.shared(a, b):
            paired[:, pair] = (won_a > won_b).sum(), (won_a < won_b).sum(), len(won_a)
        only_a, only_b, shared = paired
        p_value, difference = np.ones(len(a)), self.merit[a] - self.merit[b]
        if (separate := shared == 0).any():
            distinct, which = np.unique(counts[:, separate], axis=1, return_inverse=True)
            p_value[separate] = rates.fisher(*distinct)[which.ravel()]
        p_value[~separate] = list(map(rates.mcnemar, only_a[~separate], only_b[~separate]))
        difference[~separate] = (only_a - only_b)[~separate] / shared[~separate]

        def interval(level: float) -> tuple[Floats, Floats]:
            z = float(ndtri(1 - level / 2))
            alone = rates.unpaired_interval(counts[0], counts[1], counts[2], counts[3], z)
            low, high = np.where(separate, alone, rates.paired_interval(only_a, only_b, shared, z))
            return low, high

        return Gaps(difference, p_value, np.where(separate, "Fisher", "McNemar"), shared, interval)

    def _compare_assisted(self, estimates: Floats, a: np.ndarray, b: np.ndarray) -> Gaps:
        """The pooled z-test on the trials that the estimates are worth, with Yates's correction."""
        rate, worth, _ = estimates
        counts = rate[a] * worth[a], worth[a], rate[b] * worth[b], worth[b]
        pooled = (counts[0] + counts[2]) / (worth[a] + worth[b])
        spread = 1 / worth[a] + 1 / worth[b]
        lead = np.maximum(np.abs(rate[a] - rate[b]) - spread / 2, 0)
        z = lead / np.sqrt(np.maximum(pooled * (1 - pooled), 1e-12) * spread)

        def interval(level: float) -> tuple[Floats, Floats]:
            return rates.unpaired_interval(*counts, float(ndtri(1 - level / 2)))

        return Gaps(rate[a] - rate[b], 2 * ndtr(-z), *_assisted(len(a)), interval)

    def trials_needed(
        self, contenders: np.ndarray, gap: float, level: float, correlation: float | None
    ) -> tuple[int | None, int | None]:
        needed = power.trials_for_rates(
            self._leading_rate(contenders, gap), gap, level, correlation
        )
        at_most = power.trials_for_rates((1 + gap) / 2, gap, level, correlation)
        return needed, max(needed, at_most)

    def variance_of_gap(
        self, contenders: np.ndarray, gap: float, correlation: float | None
    ) -> float:
        return power.variance_of_gap(self._leading_rate(contenders, gap), gap, correlation)

    def _leading_rate(self, contenders: np.ndarray, gap: float) -> float:
        """The leader was probably also lucky, so its rate is taken a little nearer the middle."""
        return max(
            gap, float(self.successes[contenders[0]] + 1) / float(self.trials[contenders[0]] + 2)
        )


class Grades(Evidence):
    """Graded trials, or the means of runs."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self._samples = [self.merits(sample.outcomes) for sample in results.samples or ()]
        self.merit = results.real.merit
        self._estimates = list(map(means.mean, self._samples))
        own = np.nan_to_num([one.error**2 for one in self._estimates]) * self.trials
        freedom = self.trials - 1
        pooled = own @ freedom / freedom.sum() if freedom.any() else math.nan
        self.variance = np.where(freedom > 0, own, pooled)
        self.noise = np.where(freedom > 0, own / self.trials, np.nan)

    def intervals(self) -> tuple[Floats, Floats]:
        low, high = np.array([estimate.interval() for estimate in self._estimates]).T
        return low, high

    def _compare(self, a: np.ndarray, b: np.ndarray) -> Gaps:
        paired = {pair: one - other for pair, one, other in self.shared(a, b)}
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
        return Gaps(difference, p_value, np.where(shared, "paired t", "Welch"), shared, interval)


def _assisted(pairs: int) -> tuple[np.ndarray, np.ndarray]:
    """The test's name and the shared trials, for `Gaps`."""
    return np.full(pairs, "assisted"), np.zeros(pairs, int)


def evidence_of(results: Results) -> Evidence | None:
    """None if no model's trials are known."""
    if np.isnan(results.trials).all():
        return None
    return Successes(results) if results.is_count else Grades(results)
