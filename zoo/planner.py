"""The planner: of the first K candidates, pick the one imagined to end nearest the goal.

A budget is a prefix of the candidates, so one running minimum plans every K at once.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numba
import numpy as np

from courtyard import Goal
from courtyard.arrays import Bools, Floats, Ints, frozen
from courtyard.cache import cached
from courtyard.kernels import array, kernel
from courtyard.task import BENCHMARK, BLOCK, Launches

Imagination = Callable[[int], Floats]  # a block's number -> endings [half, xy, candidate, launch]


@dataclass(frozen=True, eq=False)
class Plan:
    """What one model does at one goal. Row K - 1 of every array is for budget K."""

    picks: np.ndarray  # [K, launch]: the picked candidate's number
    hits: Bools  # [K, launch]: whether it really hits
    real: Floats  # [K]: the share of launches that really hit
    imagined: Floats  # [K]: the share that the model imagines to hit
    judged: Floats  # [K]: the share of one half's picks that the other half imagines to hit

    def up_to(self, k: int) -> "Plan":
        return Plan(
            self.picks[:k], self.hits[:k], self.real[:k], self.imagined[:k], self.judged[:k]
        )


def plan(imagination: Imagination, goal: Goal, k: int, launches: Launches = BENCHMARK) -> Plan:
    """Plan every launch at every budget up to `k`."""
    picks = np.empty((k, launches.count), np.int16)
    hits = np.empty((k, launches.count), np.bool_)
    counts = np.empty((k, 3), np.int64)
    leaders = np.full((5, launches.count), np.inf)
    for block, first in enumerate(range(0, k, BLOCK)):
        imagined, real = imagination(block), launches.endings(block)
        _search(imagined, real, goal.x, goal.y, goal.radius**2, first, leaders, picks, hits, counts)
    return Plan(picks, hits, *(counts.T / launches.count))


def exact_plan(goal: Goal, k: int, launches: Launches = BENCHMARK) -> Plan:
    """The simulator's own plan. Its real success is the reach."""
    return plan(lambda block: _exact_imagination(launches, block), goal, k, launches)


@cached
def _exact_imagination(launches: Launches, block: int, /) -> Floats:
    return frozen(np.stack([launches.endings(block)] * 2))


@kernel(
    array(4),
    array(3),
    *[numba.float64] * 3,
    numba.int64,
    numba.float64[:, ::1],
    numba.int16[:, ::1],
    numba.boolean[:, ::1],
    numba.int64[:, ::1],
)
def _search(
    imagined: Floats,
    real: Floats,
    x: float,
    y: float,
    radius_squared: float,
    first: int,
    leaders: Floats,
    picks: np.ndarray,
    hits: Bools,
    counts: Ints,
) -> None:
    """Carry the search through one block. `leaders` keeps each launch's best so far, with misses
    squared. Launches are innermost and the loops have no branches, so that they vectorise."""
    pick, imagined_miss, real_miss = leaders[0], leaders[1], leaders[2]
    picker_miss, judge_miss = leaders[3], leaders[4]
    for row in range(min(real.shape[1], len(picks) - first)):
        candidate = first + row
        picker_x, picker_y = imagined[0, 0, row], imagined[0, 1, row]
        judge_x, judge_y = imagined[1, 0, row], imagined[1, 1, row]
        real_x, real_y = real[0, row], real[1, row]
        for i in range(len(pick)):
            miss = ((picker_x[i] + judge_x[i]) / 2 - x) ** 2 + (
                (picker_y[i] + judge_y[i]) / 2 - y
            ) ** 2
            outcome = (real_x[i] - x) ** 2 + (real_y[i] - y) ** 2
            leads = miss < imagined_miss[i]
            pick[i] = candidate if leads else pick[i]
            real_miss[i] = outcome if leads else real_miss[i]
            imagined_miss[i] = min(miss, imagined_miss[i])
        for i in range(len(pick)):
            miss = (picker_x[i] - x) ** 2 + (picker_y[i] - y) ** 2
            verdict = (judge_x[i] - x) ** 2 + (judge_y[i] - y) ** 2
            judge_miss[i] = verdict if miss < picker_miss[i] else judge_miss[i]
            picker_miss[i] = min(miss, picker_miss[i])
        real_hits = imagined_hits = judged_hits = 0
        for i in range(len(pick)):
            picks[candidate, i] = pick[i]
            hits[candidate, i] = real_miss[i] < radius_squared
            real_hits += real_miss[i] < radius_squared
            imagined_hits += imagined_miss[i] < radius_squared
            judged_hits += judge_miss[i] < radius_squared
        counts[candidate] = real_hits, imagined_hits, judged_hits
