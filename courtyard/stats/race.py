"""A race between policies that may be looked at after every round, for as long as one likes.

It tests by betting (Waudby-Smith and Ramdas, arXiv:2010.09686). Each rival bets that it will
outscore a policy in the next round. Against the true best no such bet is favourable, so by Ville's
inequality the rivals' mean wealth ever reaches `2 / alpha` with a chance of `alpha / 2` at most.
That takes a best that is the best in every round, as it is if the starts come in a random order.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import logsumexp, ndtri

from courtyard import checks
from courtyard.arrays import Bools, Floats, frozen
from courtyard.checks import InputError
from courtyard.pacing import checkpoint
from courtyard.stats.stopping import ALPHAS, LIMITS, evidence, stopping_rule

Trials = Sequence[Sequence[Sequence[float]]]  # [policy][task], each in the order of running

POLICIES = (2, 12)
STAKES = np.array([0.1, 0.2, 0.35, 0.55, 0.8, 0.95])  # shares of wealth; one suits any gap
_PRICED = np.unique(np.geomspace(5, 5000, 150).astype(int))  # rounds; no lab could run more
_CHUNK = 128  # rounds that are bet at once; the wealth cannot overflow in so few


@dataclass(frozen=True, eq=False)
class Standing:
    """Where a race stands after the rounds that count."""

    left_at: NDArray[np.int_]  # the round in which each policy left, or 0 while it is in
    nearness: Floats  # (rounds, policies): 0 with no evidence against a policy, 1 once it has left

    @property
    def rounds(self) -> int:
        return len(self.nearness)

    @property
    def still_in(self) -> NDArray[np.int_]:
        return np.flatnonzero(self.left_at == 0)

    @property
    def winner(self) -> int | None:
        return int(self.still_in[0]) if len(self.still_in) == 1 else None

    @property
    def rounds_run(self) -> NDArray[np.int_]:
        """How many of each policy's rounds count."""
        return np.where(self.left_at, self.left_at, self.rounds)


@dataclass(frozen=True)
class Rules:
    """What is settled before the first trial."""

    alpha: float = 0.05
    limit: int | None = None  # on rounds
    range: tuple[float, float] | None = None  # of the scores, if it is stated
    lower_is_better: bool = False

    def __post_init__(self) -> None:
        checks.number("alpha", self.alpha, *ALPHAS)
        if self.limit is not None:
            checks.whole_number("the limit", self.limit, *LIMITS)
        low, high = (checks.number("an end of the range", end, -1e15, 1e15) for end in self.ends)
        if low >= high:
            raise InputError(f"the range must run from low to high, not from {low:g} to {high:g}")

    @property
    def ends(self) -> tuple[float, float]:
        return self.range or (0, 1)

    def is_exact(self, policies: int, tasks: int) -> bool:
        """Whether the exact rule applies. The scores have no say, so it cannot change midway."""
        return (policies, tasks, self.range) == (2, 1, None) and self.limit is not None

    def scores(self, trials: Trials) -> Floats:
        """(rounds, policies), from 0 for the worst to 1 for the best."""
        worst, best = self.ends[::-1] if self.lower_is_better else self.ends
        return (round_scores(trials) - worst) / (best - worst)

    def run(self, trials: Trials) -> Standing:
        if self.limit and self.is_exact(len(trials), len(trials[0])):
            return exact_race(self.scores(trials), self.limit, self.alpha)
        return race(self.scores(trials)[: self.limit], self.alpha)


def round_scores(trials: Trials) -> Floats:
    """(rounds, policies): the mean over the tasks, or NaN until every task has had its trial."""
    complete = [min(map(len, by_task)) for by_task in trials]
    scores = np.full((max(complete), len(trials)), np.nan)
    for policy, (by_task, rounds) in enumerate(zip(trials, complete, strict=True)):
        scores[:rounds, policy] = np.mean([own[:rounds] for own in by_task], axis=0)
    return scores


def race(scores: ArrayLike, alpha: float = 0.05) -> Standing:
    """Run the race on (rounds, policies) scores from 0 to 1.

    It ends when one policy is left, or before the first round in which one that is still in has
    NaN. The scores of a policy that has left are not read.
    """
    scores = np.asarray(scores, float)
    bar, policies = 2 / checks.number("alpha", alpha, *ALPHAS), scores.shape[1]
    wealth = np.ones((policies, policies, len(STAKES)))  # [rival, policy, stake]
    left_at, history, done = np.zeros(policies, int), [np.empty((0, policies))], 0
    while (is_in := left_at == 0).sum() > 1:
        checkpoint()
        chunk = scores[done : done + _CHUNK]
        chunk = chunk[: _first(np.isnan(chunk[:, is_in]).any(1))]
        if not len(chunk):
            break
        leads = np.where(np.outer(is_in, is_in), chunk[:, :, None] - chunk[:, None, :], 0)
        path = wealth * np.cumprod(1 + leads[..., None] * STAKES, axis=0)
        against = np.einsum("trps,rp->tp", path, 1 - np.eye(policies))
        against /= (policies - 1) * len(STAKES)
        against = against[: _first((against[:, is_in] >= bar).any(1)) + 1]
        wealth, done = path[len(against) - 1], done + len(against)
        left_at[is_in & (against[-1] >= bar)] = done
        history.append(against)
    return Standing(left_at, np.log(np.concatenate(history).clip(1, bar)) / np.log(bar))


def exact_race(successes: ArrayLike, limit: int, alpha: float = 0.05) -> Standing:
    """The same for (rounds, 2) outcomes of 0 or 1, by the stronger rule that a limit allows."""
    rule = stopping_rule(limit, alpha)
    successes = np.asarray(successes, float)[:limit]
    z = evidence(*successes[: _first(np.isnan(successes).any(1))].T)
    stop, left_at = int(rule.stops(z)), np.zeros(2, int)
    if stop:
        z = z[:stop]
        left_at[int(z[-1] > 0)] = stop
    # Until the rule can stop at all, the lead is measured against the first boundary that can.
    needed = np.where(rule.can_stop, rule.boundary, rule.boundary[rule.can_stop.argmax()])
    needed = needed if rule.can_stop.any() else np.full(limit, np.inf)
    against = np.stack([-z, z], axis=1) / needed[: len(z), None]
    return Standing(left_at, against.clip(0, 1))


def contradicted(scores: Floats, standing: Standing, alpha: float = 0.05) -> Bools:
    """For each policy, whether it left, and its later rounds in `scores` undo the case against it.

    They do if no policy that is still in leads it, over all the rounds that both ran, by the margin
    of a one-sided test or by as much as when it left. Starts that were listed kind by kind can send
    either of two equal policies out, but the whole list shows a lead no more often than luck does.
    """

    def lead_over(policy: int, rounds: int) -> float:
        gaps = np.nan_to_num(scores[:rounds, standing.still_in] - scores[:rounds, [policy]])
        return float((gaps.sum(0) / np.sqrt((gaps**2).sum(0)).clip(1e-12)).max())

    return np.array(
        [
            left > 0
            and lead_over(policy, len(scores)) < min(-ndtri(alpha), lead_over(policy, left) - 1e-9)
            for policy, left in enumerate(standing.left_at)
        ]
    )


def rounds_to_win(gap: float, variance: float, policies: int) -> int | None:
    """The rounds within which a policy `gap` ahead of all others wins four races in five, at an
    alpha of 0.05, or None if they are too many. `variance` is that of one round's lead.

    The leads of 4,000 seeded races are drawn from the normal law, and set against the lead at which
    the winner's bets alone reach the bar.
    """
    leads = np.geomspace(0.005, 1, 200)
    # A round is taken as a win, a tie or a loss, of the size that gives this mean and variance.
    squares = variance + leads**2
    size = np.minimum(squares / leads, 1)
    wins, losses = ((squares / size + side * leads) / (2 * size) for side in (1, -1))
    gains = size[:, None] * STAKES
    growth = wins[:, None] * np.log1p(gains) + losses[:, None] * np.log1p(-gains)
    wealth = np.logaddexp.reduce(_PRICED[:, None, None] * growth, axis=2)
    bar = np.log(2 / 0.05 * (policies - 1) * len(STAKES))
    needed = np.array([np.interp(bar, own, leads, right=np.inf) for own in wealth], np.float32)
    # A race also looks between the priced rounds. This is Siegmund's correction for that.
    needed -= 0.583 * math.sqrt(variance) * (np.sqrt(np.diff(_PRICED, prepend=4)) - 1) / _PRICED
    has_won = np.ones(_luck(0).shape, bool)
    for rival in range(1, policies):
        is_ahead = gap + (_luck(0) - _luck(rival)) * math.sqrt(variance / 2) >= needed
        has_won &= np.logical_or.accumulate(is_ahead, axis=1)
    shares = has_won.mean(0)
    return math.ceil(np.interp(0.8, shares, _PRICED)) if shares[-1] >= 0.8 else None


@functools.cache
def _luck(policy: int) -> NDArray[np.float32]:
    """(races, priced rounds): the mean of a standard normal over the rounds so far."""
    steps = np.random.default_rng(policy).standard_normal((4000, len(_PRICED)))
    walks = np.cumsum(steps * np.sqrt(np.diff(_PRICED, prepend=0)), axis=1)
    return frozen((walks / _PRICED).astype(np.float32))


def shortfall(scores: ArrayLike, standing: Standing, policy: int, alpha: float = 0.05) -> float:
    """The most by which a policy that is still in could trail the true best.

    The same bets, made with a handicap, bound each rival's lead. Whenever the race is stopped,
    and whichever policy is asked about, the bound fails with a chance of `alpha` at most: half for
    these bets, and half for the best having left.
    """
    scores = np.asarray(scores, float)[: standing.rounds]
    bar = np.log(2 / alpha * (scores.shape[1] - 1) * len(STAKES))

    def excess(lead: float, seen: Floats) -> float:
        wins = (lead - seen[:, None]) / (1 - lead)
        return float(logsumexp(np.log1p(wins * STAKES).sum(0)) - bar)

    def bound(rival: int) -> float:
        seen, highest = scores[:, rival] - scores[:, policy], 1 - 1e-9
        if excess(0, seen) >= 0:
            return 0.0
        return brentq(excess, 0, highest, (seen,), 1e-6) if excess(highest, seen) > 0 else 1.0

    return max((bound(rival) for rival in standing.still_in if rival != policy), default=0.0)


def _first(flags: NDArray[np.bool_]) -> int:
    """The index of the first flag that is set, or their number if none is."""
    return int(flags.argmax()) if flags.any() else len(flags)
