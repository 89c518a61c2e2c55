"""The planner: of the first K candidates, pick the one imagined to end nearest the goal.

A budget is a prefix of the candidates, so one running minimum plans every K at once. A *ticket* is
twice a candidate's number, plus one if it really hits at that launch: the search then has one small
number to carry for each pick, and the real endings are read once for all models.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

from courtyard.arrays import Bools, Floats
from courtyard.kernels import array, kernel
from courtyard.pacing import checkpoint
from courtyard.world.goals import Goal
from courtyard.world.task import BENCHMARK, BLOCK, Launches

Imagination = Callable[[int], Floats]  # a block's number -> endings [half, xy, candidate, launch]
Tickets = NDArray[np.int16]


@dataclass(frozen=True, eq=False)
class Plan:
    """What one model does at one goal. Row K - 1 of every array is for budget K."""

    tickets: Tickets  # [K, launch]
    real: Floats  # [K]: the share of launches that really hit
    imagined: Floats  # [K]: the share that the model imagines to hit
    judged: Floats  # [K]: the share of one half's picks that the other half imagines to hit

    @property
    def picks(self) -> NDArray[np.int16]:
        """[K, launch]: the picked candidate's number."""
        return self.tickets >> 1

    @property
    def hits(self) -> Bools:
        """[K, launch]: whether the pick really hits."""
        return self.tickets & 1 == 1

    def up_to(self, k: int) -> "Plan":
        return Plan(self.tickets[:k], self.real[:k], self.imagined[:k], self.judged[:k])


class Planner:
    """Plans for one goal, at every launch and every budget up to `k`, with any model."""

    def __init__(self, goal: Goal, k: int, launches: Launches = BENCHMARK) -> None:
        checkpoint()
        self._disc = goal.x, goal.y, goal.radius**2
        self._blocks = list(enumerate(range(0, k, BLOCK)))
        real = np.concatenate([launches.endings(block) for block, _ in self._blocks], axis=1)[:, :k]
        hits = (real[0] - goal.x) ** 2 + (real[1] - goal.y) ** 2 < goal.radius**2  # [K, launch]
        self._tickets = 2 * np.arange(k, dtype=np.int16)[:, None] + hits
        # The exact model's success: it hits wherever some candidate does.
        self.exact: Floats = np.logical_or.accumulate(hits).mean(axis=1)

    def plan(self, imagination: Imagination) -> Plan:
        k, launches = self._tickets.shape
        picked, shares = np.empty_like(self._tickets), np.empty((3, k))
        leaders = np.full((3, launches), np.inf)
        for block, first in self._blocks:
            _search(imagination(block), *self._disc, first, self._tickets, leaders, picked, shares)
        return Plan(picked, shares[0], shares[1], shares[2])


@kernel(
    array(4),
    *[numba.float64] * 3,
    numba.int64,
    numba.int16[:, ::1],
    numba.float64[:, ::1],
    numba.int16[:, ::1],
    numba.float64[:, ::1],
)
def _search(
    imagined: Floats,
    x: float,
    y: float,
    radius_squared: float,
    first: int,
    tickets: Tickets,
    leaders: Floats,
    picked: Tickets,
    shares: Floats,
) -> None:
    """Carry the search through one block. `leaders` keeps each launch's squared misses so far: of
    the model's pick, of the picking half's pick, and of that pick as the judging half sees it.

    The inner loop reads everything, chooses, and then writes everything, so that it vectorises.
    """
    launches = imagined.shape[3]
    for row in range(min(imagined.shape[2], len(tickets) - first)):
        candidate = first + row
        real_hits = imagined_hits = judged_hits = 0
        for i in range(launches):
            picker_x, picker_y = imagined[0, 0, row, i] - x, imagined[0, 1, row, i] - y
            judge_x, judge_y = imagined[1, 0, row, i] - x, imagined[1, 1, row, i] - y
            miss = ((picker_x + judge_x) ** 2 + (picker_y + judge_y) ** 2) / 4
            picker_miss, judge_miss = picker_x**2 + picker_y**2, judge_x**2 + judge_y**2
            ticket, pick = tickets[candidate, i], picked[max(candidate - 1, 0), i]
            best, picker_best, verdict = leaders[0, i], leaders[1, i], leaders[2, i]
            if miss < best:
                best, pick = miss, ticket
            if picker_miss < picker_best:
                picker_best, verdict = picker_miss, judge_miss
            leaders[0, i], leaders[1, i], leaders[2, i] = best, picker_best, verdict
            picked[candidate, i] = pick
            real_hits += pick & 1
            imagined_hits += best < radius_squared
            judged_hits += verdict < radius_squared
        shares[0, candidate] = real_hits / launches
        shares[1, candidate] = imagined_hits / launches
        shares[2, candidate] = judged_hits / launches
