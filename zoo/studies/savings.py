"""Paying less: stopping early, racing, pairing, and a judge's help, each tried on the opening zoo.

The fresh launches stand for all launches. A contest draws from them at random, so each model's
true rate is known: it is its success on all of them.
"""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Bools, Floats
from courtyard.stats.assisted import Assisted, assisted_interval
from courtyard.stats.normal import Z_95
from courtyard.stats.price import launches_to_tell, paired_launches_to_tell
from courtyard.stats.race import race
from courtyard.stats.stopping import Rule, evidence
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.task import FRESH, candidates
from zoo.experiments import once
from zoo.studies.sweep import K
from zoo.zoo import train

STUDIED = "narrow"  # the model that every contest has in it, and whose picks are judged
PLANNED = 200  # launches per model, for one who then peeks
USUAL_Z = Z_95


@dataclass(frozen=True, eq=False)
class Savings:
    hits: dict[str, Bools]  # by model: [fresh launch]
    verdicts: dict[str, Bools]  # by judge: whether it imagines each pick of STUDIED to hit

    def rate(self, model: str) -> float:
        return float(self.hits[model].mean())

    def contests(self, rival: str, count: int, launches: int) -> Bools:
        """Hits [side, contest, launch] of `rival` and of STUDIED, each on launches of its own."""
        stream = np.random.default_rng(0)
        drawn = stream.integers(FRESH.count, size=(2, count, launches))
        return np.array([self.hits[rival][drawn[0]], self.hits[STUDIED][drawn[1]]])

    def paths(self, rival: str, count: int, launches: int) -> Floats:
        """The evidence [contest, launch] for `rival` in those contests."""
        return evidence(*self.contests(rival, count, launches))

    def typical_race(self, among: int = 11) -> Bools:
        """Hits [round, model] of all the models on the same launches: of so many races of PLANNED
        rounds, the one whose cost is the median."""
        drawn = np.random.default_rng(0).integers(FRESH.count, size=(among, PLANNED))
        races = np.stack(list(self.hits.values()), axis=1)[drawn]
        return sorted(races, key=lambda hits: race(hits).rounds_run.sum())[among // 2]

    def prices(self, one: str, other: str) -> tuple[int | None, int | None]:
        """The launches that tell two models apart: on separate launches, and on the same ones."""
        a, b = self.hits[one], self.hits[other]
        return (
            launches_to_tell(a.mean(), b.mean()),
            paired_launches_to_tell((a & ~b).mean(), (b & ~a).mean()),
        )

    def assisted(self, verdicts: Bools, real: int, runs: int) -> tuple[Bools, Assisted]:
        """Measure STUDIED `runs` times, with verdicts on as many launches as there are fresh ones,
        of which `real` are also played. Returns the hits [run, real] and the estimates [run]."""
        drawn = np.random.default_rng(0).integers(FRESH.count, size=(runs, FRESH.count))
        hits = self.hits[STUDIED][drawn[:, :real]]
        return hits, assisted_interval(hits, *np.split(verdicts[drawn], [real], axis=1))


def peeking(every: int) -> Rule:
    """The usual test, run again after every so many launches. It is not a safe rule."""
    return Rule(np.where(np.arange(1, PLANNED + 1) % every, np.inf, USUAL_Z))


@once
def run() -> Savings:
    models = train().entrants
    plans = {name: one.plan(SERIES_GOAL, K, FRESH) for name, one in models.items()}
    picks = FRESH.states(), candidates()[plans[STUDIED].picks[-1]]
    return Savings(
        hits={name: plan.hits[-1] for name, plan in plans.items()},
        verdicts={name: SERIES_GOAL.hit(one.model.predict(*picks)) for name, one in models.items()},
    )
