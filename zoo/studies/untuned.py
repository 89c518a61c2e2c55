"""Zoos that had no part in designing near-goal error: does it hold there, and what does it buy?

Its form and its share were chosen, and first checked, on zoos 1 to 60.
"""

from dataclasses import dataclass, replace

import numpy as np

from courtyard import cache
from courtyard.arrays import Bools, Floats
from courtyard.world.goals import PRESETS
from courtyard.world.task import FRESH
from zoo.entrants import intervention_set
from zoo.experiments import once
from zoo.lab import design
from zoo.lab.design import DESIGNS, HELD_OUT, INTERVENTION, NEAR_GOAL, Design
from zoo.studies.sweep import GOALS, MODELS, K, plans
from zoo.zoo import train

SEEDS = range(61, 81)


@dataclass(frozen=True)
class Strategy:
    """Keep an exam's best few models, play some real launches with each, and take the one that
    hits most. A tie goes to the exam's favourite, or with no exam to chance."""

    exam: Design | None
    shortlist: int = 1
    launches: int = 0

    @property
    def shared_trials(self) -> int:
        """They are recorded once, and serve every goal."""
        is_shared = self.exam is not None and self.exam.trials == "shared"
        return len(intervention_set().endings) if is_shared else 0

    @property
    def all_launches(self) -> int:
        """They are played again at each goal."""
        return self.shortlist * self.launches


ADVICE = Strategy(NEAR_GOAL, 3, 40)
STRATEGIES = {
    "held_out": Strategy(HELD_OUT),
    "intervention": Strategy(INTERVENTION),
    "near_goal": Strategy(NEAR_GOAL),
    "few": Strategy(None, len(MODELS), 10),
    "many": Strategy(None, len(MODELS), 35),
    "advice": ADVICE,
    "poor_shortlist": replace(ADVICE, exam=HELD_OUT),
}
_USERS = 200  # who follow each strategy in each zoo, each on launches of their own


@dataclass(frozen=True, eq=False)
class Untuned:
    good_shares: Floats  # [zoo, design]: of the yard, where it ranks well
    chosen: Floats  # [zoo, goal, strategy]: the chosen model's real success
    best: Floats  # [zoo, goal]: the best model's
    # [zoo, goal, near-goal or intervention error]: whether its shortlist has the best model
    shortlisted: Bools

    def good_share(self, exam: Design) -> Floats:
        """In each zoo."""
        return self.good_shares[:, DESIGNS.index(exam)]

    def success(self, strategy: str) -> dict[str, float]:
        """What it gets at each preset goal, on average."""
        means = self.chosen[..., list(STRATEGIES).index(strategy)].mean(axis=0)
        return dict(zip(GOALS, means.tolist(), strict=True))


def study(seeds: range) -> Untuned:
    return Untuned(*map(np.array, zip(*map(_one_zoo, seeds), strict=True)))


@once
def run() -> Untuned:
    return study(SEEDS)


def obey(strategy: Strategy, marks: Floats, hits: Bools, random: np.random.Generator) -> float:
    """The mean real success of the model that a user ends with. `hits` is [model, launch]. Each
    user's launches are drawn from those, so a model's share of all of them is its true rate."""
    jostled = marks + random.uniform(0, 1e-12, (_USERS, len(marks)))  # which settles ties
    shortlists = jostled.argsort()[:, : strategy.shortlist]
    played = random.integers(hits.shape[1], size=(_USERS, 1, strategy.launches))
    leaders = hits[shortlists[..., None], played].sum(axis=-1).argmax(axis=-1)
    return float(hits.mean(axis=1)[shortlists[range(_USERS), leaders]].mean())


def _is_listed(marks: Floats, real: Floats) -> bool:
    return bool(real[marks.argsort()[: ADVICE.shortlist]].max() == real.max())


def _one_zoo(seed: int) -> tuple[list[float], list[list[float]], Floats, list[list[bool]]]:
    random = np.random.default_rng(seed)
    chosen: list[list[float]] = []
    with cache.scratch():  # nobody asks for these zoos again
        shares = [design.good_share(exam.taus(seed)) for exam in DESIGNS]
        by_model = [plans(entrant, FRESH, K) for entrant in train(seed).entrants.values()]
        hits = np.array([[plan.hits[-1] for plan in each] for each in by_model]).swapaxes(0, 1)
        for goal, at_goal in zip(PRESETS.values(), hits, strict=True):
            chosen.append([])
            for strategy in STRATEGIES.values():
                exam = strategy.exam
                marks = exam.marks(seed, goal) if exam else np.zeros(len(MODELS))
                chosen[-1].append(obey(strategy, marks, at_goal, random))
        real = hits.mean(axis=-1)
        listed = [
            [_is_listed(exam.marks(seed, goal), rates) for exam in (NEAR_GOAL, INTERVENTION)]
            for goal, rates in zip(PRESETS.values(), real, strict=True)
        ]
    return shares, chosen, real.max(axis=-1), listed
