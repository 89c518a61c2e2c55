"""Which nudges hit: gentle ones reach one goal and hardly ever the other."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Bools, Floats, Ints
from courtyard.world.goals import PRESETS, Goal
from courtyard.world.physics import endings
from courtyard.world.task import BENCHMARK, LESSON_K, candidates
from zoo.experiments import Figures, once

GENTLE = 1.2  # m/s: the reach of a cautious log


@dataclass(frozen=True, eq=False)
class Hits:
    nudges: Floats  # [candidate, xy]
    endings: Floats  # [candidate, launch, xy]

    def launches_hit(self, goal: Goal, k: int = LESSON_K) -> Ints:
        """On how many of the benchmark's launches each of the first k candidates really hits."""
        return goal.hit(self.endings[:k]).sum(axis=1)

    def split_endings(self, k: int) -> tuple[Floats, Floats]:
        """Where the first k candidates end, [candidate, launch, xy]: the gentle, and the rest."""
        gentle = self._is_gentle(k)
        return self.endings[:k][gentle], self.endings[:k][~gentle]

    def share_within(self, goal: Goal, k: int = LESSON_K) -> float:
        """Of all their hits, the share made by a gentle nudge. NaN if none of them hits."""
        counts, gentle = self.launches_hit(goal, k), self._is_gentle(k)
        return float(np.average(gentle, weights=counts)) if counts.any() else np.nan

    def figures(self) -> Figures:
        return {
            f"hits.gentle_nudges.{name}_pct": 100 * self.share_within(goal)
            for name, goal in PRESETS.items()
        }

    def _is_gentle(self, k: int) -> Bools:
        return np.hypot(*self.nudges[:k].T) <= GENTLE


@once
def run() -> Hits:
    nudges = candidates()[:LESSON_K]
    return Hits(nudges, endings(BENCHMARK.states(), nudges[:, None]).copy())
