"""Is the shared test set worth its trials? The same number could be spent on real launches.

A launch tests one model at one goal, so the launches thin out as the goals grow in number. The
shared test set is recorded once, and serves them all.
"""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Bools, Floats
from courtyard.stats.ranks import kendall_taus
from courtyard.world.goals import Goal
from courtyard.world.physics import HEIGHT, WIDTH
from courtyard.world.task import FRESH, candidate_block
from zoo.entrants import intervention_set
from zoo.experiments import once
from zoo.planner import Planner
from zoo.studies import blocks, census
from zoo.studies.sweep import MODELS, K
from zoo.zoo import train

GOALS = [Goal(x + 0.5, y + 0.5) for x in range(int(WIDTH)) for y in range(int(HEIGHT))]
GOAL_COUNTS = (1, 2, 3, 4, 5, 6, 8, 12, 25)  # among which the launches are divided


@dataclass(frozen=True, eq=False)
class SharedSet:
    """Each tau is a mean over zoos, and over goals spread evenly through the yard."""

    tau: float
    launch_taus: Floats  # for each of `GOAL_COUNTS`

    @property
    def break_even(self) -> int:
        """The fewest goals at which the shared test set ranks better than the launches."""
        return GOAL_COUNTS[int(np.argmax(self.launch_taus < self.tau))]


def trials() -> int:
    return len(intervention_set().endings)


def launches_each(goals: int) -> int:
    """What the same number of trials buys for each model at each goal."""
    return trials() // (len(MODELS) * goals)


@once
def run() -> SharedSet:
    planners = [Planner(goal, K, FRESH) for goal in GOALS]
    hits = np.array([_hits(seed, planners) for seed in blocks.SEEDS])
    errors = census.run().values("intervention")[: len(blocks.SEEDS), None]
    launches = [kendall_taus(*blocks.split(hits, launches_each(n))) for n in GOAL_COUNTS]
    return SharedSet(
        _mean_tau(kendall_taus(-errors, hits.mean(axis=-1))),
        np.array([_mean_tau(taus) for taus in launches]),
    )


def _hits(seed: int, planners: list[Planner]) -> Bools:
    """[goal, model, launch]"""
    models = [entrant.model for entrant in train(seed).entrants.values()]
    imagined = [[model.imagine(FRESH.states(), candidate_block(0))] for model in models]
    return np.array(
        [[planner.plan(one.__getitem__).hits[-1] for one in imagined] for planner in planners]
    )


def _mean_tau(taus: Floats) -> float:
    """A few launches on which all models tie rank nothing, which counts as 0."""
    return float(np.nan_to_num(taus).mean())
