"""Which models could still be the best, and which gaps between them are real."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from courtyard.results.audit.analyse.evidence import Assisted, Evidence, Gaps, Successes
from courtyard.stats import ranks, rates
from courtyard.stats.letters import letters
from courtyard.stats.price import failure_bound

LEVEL = 0.05
LEADERS = 20


@dataclass(frozen=True)
class Rate:
    """One model's success rate or mean, with a 95 % interval if its trials can give one."""

    model: str
    successes: int | None
    trials: int  # or runs
    rate: float
    low: float | None
    high: float | None
    failure_bound: float | None  # one-sided at 95 %, for a model with no failure
    assisted: Assisted | None
    letters: str  # leaders that share one are not told apart


@dataclass(frozen=True)
class Pair:
    """How far `a` is ahead of `b`. With `shared_trials`, all is over those trials alone.

    `low`, `high` and `p_value` take this pair alone. The rest allow for every pair.
    """

    a: str
    b: str
    difference: float  # NaN for two that share no task
    low: float | None
    high: float | None
    test: str
    shared_trials: int | None
    p_value: float
    p_holm: float
    distinct: bool
    joint_low: float | None
    joint_high: float | None


def level_among(models: int) -> float:
    """The true best has `models - 1` rivals, so at this level it stays in 95 % of the time."""
    return LEVEL / max(models - 1, 1)


class Standing:
    """A model is dropped when another beats it with a p-value below `level_among` them all."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, known = evidence, evidence.known
        self.order = known[np.lexsort((-evidence.trials[known], -evidence.ranking[known]))]
        self.level = level_among(len(known))
        self.correlation = evidence.correlation(self.order)
        # Luck that all models share moves none of them past another.
        self.noise = evidence.variance / evidence.trials * (1 - (self.correlation or 0))
        self._compare_leaders()
        self.contenders = self._contenders()
        if self.contenders[0] != self.order[0]:  # the best mean lost on the trials that it shared
            self.order = np.append(self.contenders[0], self.order[self.order != self.contenders[0]])
            self._compare_leaders()

    def tells(self, a: int, b: int) -> bool | None:
        """Whether the trials show model `a` to be ahead of `b`. None if either has none."""
        if np.isnan(self.evidence.trials[[a, b]]).any():
            return None
        if (a, b) not in self._leads:
            self._leads[a, b] = self._sides(self.evidence.compare(np.array([a]), np.array([b])))[0]
        return bool(self._leads[a, b] > 0)

    def ceiling(self) -> float | None:
        noise = self.noise[self.order]
        if len(noise) < 3 or np.isnan(noise).any() or self.evidence.trials[self.order].max() < 2:
            return None
        merit, trials = self.evidence.merit[self.order], self.evidence.trials[self.order]
        if self.evidence.results.is_count:  # smoothed, the noise near 0 and 100 % is overstated
            noise = merit * (1 - merit) / np.maximum(trials - 1, 1) * (1 - (self.correlation or 0))
        return ranks.tau_ceiling(merit, noise)

    def rates(self) -> tuple[Rate, ...]:
        """The best first."""
        evidence, names = self.evidence, self.evidence.results.names
        counts = evidence.successes if isinstance(evidence, Successes) else None
        value, *ends = self._as_given(evidence.merit, *evidence.intervals())
        columns = value, *np.clip(ends, *evidence.results.real.bounds)
        own_letters = dict(zip(self.order[:LEADERS].tolist(), self._letters(), strict=True))
        rows = zip(*(c[self.order].tolist() for c in (evidence.trials, *columns)), strict=True)
        return tuple(
            Rate(
                names[model],
                None if counts is None else int(counts[model]),
                int(trials),
                rate,
                _known(low),
                _known(high),
                failure_bound(int(trials)) if counts is not None and rate == 1 else None,
                evidence.assisted.get(model),
                own_letters.get(model, ""),
            )
            for model, (trials, rate, low, high) in zip(self.order.tolist(), rows, strict=True)
        )

    def pairs(self) -> tuple[Pair, ...]:
        """Every pair of the leaders."""
        gaps, names = self._gaps, self.evidence.results.names
        corrected = rates.holm(gaps.p_value)
        distinct, ahead = corrected < LEVEL, gaps.difference > 0
        # Near the level an interval and an exact test can disagree. The test has the last word.
        low, high = gaps.interval(LEVEL / max(len(ahead), 1))
        joint_low = np.where(distinct & ahead, np.maximum(low, 0), np.minimum(low, 0))
        joint_high = np.where(distinct & ~ahead, np.minimum(high, 0), np.maximum(high, 0))
        span = np.ptp(self.evidence.results.real.bounds)
        ends = np.clip([*gaps.interval(LEVEL), joint_low, joint_high], -span, span).T.tolist()
        return tuple(
            Pair(
                names[self.a[pair]],
                names[self.b[pair]],
                float(gaps.difference[pair]),
                _known(low),
                _known(high),
                str(gaps.test[pair]),
                int(gaps.shared[pair]) or None,
                float(gaps.p_value[pair]),
                float(corrected[pair]),
                bool(distinct[pair]),
                _known(joint_low),
                _known(joint_high),
            )
            for pair, (low, high, joint_low, joint_high) in enumerate(ends)
        )

    def twin_gap(self) -> float | None:
        """How far apart two runs of one model are, on average."""
        results, gaps = self.evidence.results, []
        for sample in results.samples if results.samples and results.unit == "run" else ():
            if (runs := len(sample.outcomes)) > 1:  # sorted, the pairs need not be formed
                weights = 2 * np.arange(runs) - (runs - 1)
                gaps.append(max(0, float(np.sort(sample.outcomes) @ weights)) / math.comb(runs, 2))
        return float(np.mean(gaps)) if gaps else None

    def _compare_leaders(self) -> None:
        pairs = [*itertools.combinations(self.order[:LEADERS].tolist(), 2)]
        self.a, self.b = np.array(pairs, int).reshape(-1, 2).T
        self._gaps = self.evidence.compare(self.a, self.b)
        self._leads = dict(zip(pairs, self._sides(self._gaps), strict=True))

    def _sides(self, gaps: Gaps) -> np.ndarray:
        """1 where the first model is shown to be ahead, -1 where the second is, and otherwise 0."""
        return np.where(gaps.p_value < self.level, np.sign(gaps.difference), 0)

    def _letters(self) -> list[str]:
        """They allow for every pair, and never part two models that could both be the best."""
        told = (rates.holm(self._gaps.p_value) < LEVEL) & (self._sides(self._gaps) != 0)
        apart = np.zeros((count := min(len(self.order), LEADERS), count), bool)
        apart[np.triu_indices(count, 1)] = told
        return letters(apart | apart.T)

    def _contenders(self) -> np.ndarray:
        sides = self._sides(self._gaps)
        beaten = np.append(self.b[sides > 0], self.a[sides < 0])
        if len(self.order) > LEADERS:
            # Pairing all would take for ever, so each also meets its likeliest conqueror.
            merit, noise = self.evidence.ranking, np.nan_to_num(self.noise) + 1e-300
            safest = self.order[np.argsort((2 * np.sqrt(noise) - merit)[self.order])[:LEADERS]]
            rivals, rest = np.union1d(self.order[:LEADERS], safest), self.order[1:, None]
            lead = (merit[rivals] - merit[rest]) / np.sqrt(noise[rivals] + noise[rest])
            tests = self.evidence.compare(rivals[lead.argmax(1)], rest[:, 0])
            beaten = np.append(beaten, rest[self._sides(tests) > 0, 0])
        unbeaten = self.order[~np.isin(self.order, beaten)]
        return unbeaten if len(unbeaten) else self.order  # on different trials, wins can go round

    def _as_given(self, *merits: np.ndarray) -> tuple[np.ndarray, ...]:
        """A value and its interval's ends as the answer shows them: grades in their own sense."""
        results, (value, low, high) = self.evidence.results, merits
        return (
            (-value, -high, -low)
            if results.real.lower_is_better and not results.is_count
            else merits
        )


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value
