"""A comparison of two success rates that may be looked at after every pair of trials.

The limit on pairs is fixed beforehand. By pair n the rule may have spent `alpha * n / limit` on
false alarms (Lan and DeMets, 1983), and it spends that on the tallies with the strongest evidence.
The spend is no approximation: the chance of every tally is carried forward, pair by pair.

A tally is held as [total, lead]: the successes of A plus those of B, and A's minus B's. Arrays
keep a lead of 0 in their middle column, and only the leads that can still occur.
"""

import bisect
import functools
import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import cachetools
import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from courtyard import checks
from courtyard.arrays import Bools, Floats, frozen
from courtyard.checks import InputError
from courtyard.pacing import checkpoint
from courtyard.stats.exact import pooled_z
from courtyard.stats.price import launches_to_tell

LIMITS = (5, 1000)  # pairs
ALPHAS = (0.001, 0.5)
_USUAL_PREMIUM = 1.22  # a limit over the size of the fixed test that has the same power
_SPENT = 0.999  # of alpha; the rest is for the rates between those of the grid
_rules: cachetools.LRUCache[tuple[int, float], "Rule"] = cachetools.LRUCache(256)
_built = threading.Condition()  # callers that ask for one rule at once share its building


class Prospects(NamedTuple):
    """The chances that the rule names A and that it names B, and the mean pairs that it runs."""

    names_a: float
    names_b: float
    mean_pairs: float


@dataclass(frozen=True, eq=False)
class Rule:
    """Stop after pair n if the size of the evidence has reached `boundary[n - 1]`."""

    boundary: Floats

    @property
    def limit(self) -> int:
        return len(self.boundary)

    @property
    def can_stop(self) -> Bools:
        """At each pair, whether even all successes against none would reach the boundary."""
        return self.boundary <= np.sqrt(2 * np.arange(1, self.limit + 1))

    def stops(self, path: Floats) -> Any:
        """The pair at which each (..., pairs) path of evidence first crosses, or 0 if never."""
        crossed = abs(path[..., : self.limit]) >= self.boundary[: path.shape[-1]]
        return (crossed.argmax(-1) + 1) * crossed.any(-1) if crossed.size else 0

    def prospects(self, rate_a: float, rate_b: float) -> Prospects:
        """What the rule does with two policies of these true rates, exactly."""
        checks.rates(p1=rate_a, p2=rate_b)
        pair = np.outer([1 - rate_a, rate_a], [1 - rate_b, rate_b]).ravel()
        running, names_a, names_b, pairs = np.ones((1, 1)), 0.0, 0.0, 0.0
        for n, boundary in enumerate(self.boundary, 1):
            checkpoint()
            pairs += running.sum()
            running = _after_a_pair(running, *pair)
            z = _evidence_of(running, n)
            names_a += running[z >= boundary].sum()
            names_b += running[z <= -boundary].sum()
            running = _still_running(running, abs(z) < boundary)
        return Prospects(float(names_a), float(names_b), float(pairs))

    def possible_gap(self, successes_a: ArrayLike, successes_b: ArrayLike) -> tuple[Any, Any]:
        """The lowest and highest rate of A less rate of B that a tally at the limit leaves open.

        These are the gaps of all pairs of rates that lie nearer to the tally, in standard errors,
        than the rule's last boundary. So 0 is among them whenever the rule named nobody.
        """
        angles = np.linspace(0, np.pi / 2, 181)
        z_a, z_b = self.boundary[-1] * np.cos(angles), self.boundary[-1] * np.sin(angles)
        a, b = (np.divide(count, self.limit)[..., None] for count in (successes_a, successes_b))
        moved = functools.partial(_rate_at, trials=self.limit)
        return (moved(a, -z_a) - moved(b, z_b)).min(-1), (moved(a, z_a) - moved(b, -z_b)).max(-1)


def evidence(a: ArrayLike, b: ArrayLike) -> Floats:
    """A's lead in standard errors (the pooled z) after each of (..., pairs) outcomes, 0 or 1."""
    a, b = np.cumsum(a, -1, dtype=int), np.cumsum(b, -1, dtype=int)
    return pooled_z(a + b, a - b, np.arange(1, a.shape[-1] + 1))


def stopping_rule(limit: int, alpha: float = 0.05) -> Rule:
    """The rule that names one of two equal policies with a chance of `alpha` at most."""
    limit = checks.whole_number("the limit", limit, *LIMITS)
    return _rule(limit, checks.number("alpha", alpha, *ALPHAS))


def cache_rule(rule: Rule, alpha: float) -> None:
    """Spare `stopping_rule` the building of one that was saved."""
    with _built:
        _rules[rule.limit, alpha] = rule


def limit_to_tell(
    p1: float,
    p2: float,
    alpha: float = 0.05,
    power: float = 0.8,
    build: Callable[[int, float], Rule] = stopping_rule,
) -> int | None:
    """A limit just large enough to name the better policy with this power. None if neither is."""
    fixed = launches_to_tell(p1, p2, checks.number("alpha", alpha, *ALPHAS), power)
    if fixed is None:
        return None

    @functools.cache
    def enough(limit: int) -> bool:
        return build(limit, alpha).prospects(max(p1, p2), min(p1, p2)).names_a >= power

    # Each try builds a rule, so the search walks from where the answer usually is.
    limits = [*range(LIMITS[0], 50), *range(50, 200, 5), *range(200, LIMITS[1] + 1, 10)]
    place = min(bisect.bisect(limits, _USUAL_PREMIUM * fixed), len(limits) - 1)
    if fixed <= LIMITS[1]:
        while place > 0 and enough(limits[place]) and enough(limits[place - 1]):
            place -= 1
        if limit := next(filter(enough, limits[place:]), None):
            return limit
    raise InputError(
        f"stopping early here would take a limit above the largest, {LIMITS[1]:,} pairs. "
        f"A test of fixed size takes {fixed:,} launches per policy, and `courtyard compare` also "
        "runs with no limit"
    )


@cachetools.cached(_rules, lambda *key: key, condition=_built)
def _rule(limit: int, alpha: float) -> Rule:
    # Given the total, a tally's chance is the same at every common rate. So one array serves all
    # rates, beside the chance of each total at each. Rates above a half mirror those below.
    rates = np.sin(np.linspace(0, np.pi / 4, 40 + 4 * math.isqrt(limit))[1:]) ** 2
    running, totals = np.ones((1, 1)), np.ones((1, len(rates)))
    spent, boundary = np.zeros(len(rates)), np.empty(limit)
    for n in range(1, limit + 1):
        checkpoint()
        hits = np.arange(2 * n + 1)[:, None]
        misses, draws = 2 * n - hits, 2 * n * (2 * n - 1)
        one = hits * misses / draws
        neither, both = misses * (misses - 1) / draws, hits * (hits - 1) / draws
        running = _after_a_pair(running, neither, one, one, both)
        totals = _after_a_trial(_after_a_trial(totals, rates), rates)
        z = abs(_evidence_of(running, n))
        budget = _SPENT * alpha * n / limit - spent
        boundary[n - 1], cost = _lowest_affordable(z, running, totals, budget, -ndtri(alpha / 2))
        spent += cost
        running = _still_running(running, z < boundary[n - 1])
    return Rule(frozen(boundary))


def _lowest_affordable(
    z: Floats, running: Floats, totals: Floats, budget: Floats, floor: float
) -> tuple[float, Floats]:
    """The lowest boundary whose false alarms fit the budget at every rate, and what they are.

    It never falls below `floor`, which is what a single look would ask for.
    """
    rows, columns = np.nonzero((z > floor) & (running > 0))
    z, chances = z[rows, columns], running[rows, columns]
    levels = np.unique(np.append(z, floor).round(9))
    between = (levels + np.append(levels[1:], levels[-1] + 0.1)) / 2  # so that no tally is on it

    def cost(boundary: float) -> Floats:
        return np.bincount(rows, chances * (z >= boundary), len(totals)) @ totals

    place = bisect.bisect_left(between[:-1], True, key=lambda at: bool((cost(at) <= budget).all()))
    return between[place], cost(between[place])


def _after_a_pair(chances: Floats, neither: Any, only_b: Any, only_a: Any, both: Any) -> Floats:
    """Carry [total, lead] forward. The weights are numbers, or columns over the new totals."""
    padded = np.pad(chances, 2)
    return (
        neither * padded[2:, 1:-1]
        + only_b * padded[1:-1, 2:]
        + only_a * padded[1:-1, :-2]
        + both * padded[:-2, 1:-1]
    )


def _after_a_trial(totals: Floats, rates: Floats) -> Floats:
    grown = np.zeros((len(totals) + 1, len(rates)))
    np.multiply(totals, 1 - rates, out=grown[:-1])
    grown[1:] += totals * rates
    return grown


def _still_running(chances: Floats, inside: np.ndarray) -> Floats:
    chances = chances * inside
    empty = int((chances.any(0) | chances.any(0)[::-1]).argmax())
    return chances[:, empty : chances.shape[1] - empty]


def _evidence_of(tallies: Floats, pairs: int) -> Floats:
    totals, leads = tallies.shape
    return pooled_z(np.arange(totals)[:, None], np.arange(leads) - leads // 2, pairs)


def _rate_at(seen: Floats, z: Floats, trials: int) -> Floats:
    """The true rate that lies z of its own standard errors above the rate seen."""
    k = z * z / trials
    return (seen + k / 2 + z * np.sqrt((seen * (1 - seen) + k / 4) / trials)) / (1 + k)
