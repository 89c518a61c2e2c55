"""Exams that a reader designs: whose trials, which of them, and how their errors are summed up."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats, frozen
from courtyard.cache import cached
from courtyard.stats.ranks import kendall_taus
from courtyard.world.goals import Goal
from courtyard.world.physics import HEIGHT, WIDTH
from zoo import near_goal
from zoo.entrants import Entrant, intervention_set
from zoo.planner import Planner
from zoo.studies.sweep import K
from zoo.zoo import train

GOOD_TAU = 0.4  # seven pairs in ten are then in the right order
CHALLENGE = 0.95  # the share of the yard in which an exam should have it
SHARES = (1, 0.5, near_goal.SHARE, 0.1, 0.05, 0.02)
SUMMARIES: Mapping[str, Callable[[Floats], Floats]] = {
    "rms": lambda errors: np.sqrt(np.mean(errors**2, axis=-1)),
    "median": lambda errors: np.median(errors, axis=-1),
}
COLUMNS, ROWS = 20, 10
CELL = WIDTH / COLUMNS, HEIGHT / ROWS
GOALS = frozen(((np.indices((COLUMNS, ROWS)).reshape(2, -1).T + 0.5) * CELL).round(9))


@dataclass(frozen=True)
class Design:
    trials: str  # "own" or "shared"
    share: float  # of them: those that the model expects to end nearest the goal
    summary: str

    def endings(self, entrant: Entrant) -> tuple[Floats, Floats]:
        """The predicted and the real endings [trial, xy] of all its trials."""
        if self.trials == "shared":
            return entrant.shared_endings, intervention_set().endings
        assert entrant.held_out and entrant.held_out_members is not None
        return entrant.held_out_members.mean(axis=0), entrant.held_out.endings

    def errors(self, entrant: Entrant, goals: Floats) -> Floats:
        """For each goal [..., xy], the errors of the trials that are kept, the nearest first."""
        predicted, real = self.endings(entrant)
        return np.hypot(*(predicted - real).T)[near_goal.nearest(predicted, goals, self.share)]

    def marks(self, seed: int, goal: Goal) -> Floats:
        """Each model's mark. Lower is better."""
        centre = np.array([goal.x, goal.y])
        errors = [self.errors(entrant, centre) for entrant in train(seed).entrants.values()]
        return SUMMARIES[self.summary](np.array(errors))

    def taus(self, seed: int) -> Floats:
        """Its tau at each of `GOALS`."""
        errors = _errors_by_nearness(seed, self.trials)
        errors = errors[..., : near_goal.kept(self.share, errors.shape[-1])]
        return kendall_taus(-SUMMARIES[self.summary](errors), _real_success(seed))


HELD_OUT = Design("own", 1, "rms")
INTERVENTION = Design("shared", 1, "rms")
NEAR_GOAL = Design("shared", near_goal.SHARE, "median")
DESIGNS = [
    Design(trials, share, summary)
    for trials in ("own", "shared")
    for share in SHARES
    for summary in SUMMARIES
]


def good_share(taus: Floats) -> float:
    """The share of the yard in which an exam ranks well."""
    return float(np.mean(taus >= GOOD_TAU))


@cached
def _errors_by_nearness(seed: int, trials: str, /) -> Floats:
    """[goal, model, trial]. Sorting is most of the work, and every share and summary can use it."""
    every = Design(trials, 1, "rms")
    return frozen(
        np.stack([every.errors(each, GOALS) for each in train(seed).entrants.values()], 1)
    )


@cached
def _real_success(seed: int, /) -> Floats:
    """[goal, model]"""
    entrants = train(seed).entrants.values()
    planners = (Planner(Goal(x, y), K) for x, y in GOALS.tolist())
    return frozen(
        np.array([[e.plan_with(planner).real[-1] for e in entrants] for planner in planners])
    )
