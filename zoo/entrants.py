"""Entrants: trained models, each with the logs that it is examined on."""

import functools
from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from courtyard.arrays import Floats, frozen
from courtyard.cache import cached
from courtyard.kernels import limit_threads
from courtyard.world.goals import Goal
from courtyard.world.logs import Log, record
from courtyard.world.task import BENCHMARK, CANDIDATE_REACH, Launches, candidate_block, in_blocks
from zoo import ridge
from zoo.models import OwnModel
from zoo.planner import Imagination, Plan, Planner
from zoo.recipes import Recipe


@functools.cache
def intervention_set() -> Log:
    """The shared test set."""
    return record(seed=99, trials=300, reach=CANDIDATE_REACH)


@dataclass(frozen=True, eq=False)
class Entrant:
    """A user's model that names no recipe has no support. It may bring a held-out log."""

    model: ridge.RidgeEnsemble | OwnModel
    recipe: Recipe | None = None
    seed: int = 0  # the zoo whose log of that recipe it learnt from
    own_held_out: Log | None = None

    @functools.cached_property
    def held_out(self) -> Log | None:
        return self.own_held_out if self.recipe is None else self.recipe.held_out_log(self.seed)

    @functools.cached_property
    def support(self) -> float | None:
        """The length of the longest nudge that it learnt from."""
        return None if self.recipe is None else self.recipe.training_log(self.seed).support

    @property
    def nbytes(self) -> int:
        """What the cache counts: the weights, the held-out log and the answers to it."""
        weights = self.model.nbytes if isinstance(self.model, ridge.RidgeEnsemble) else 0
        return weights + (2 * self.held_out.nbytes if self.held_out else 0)

    @functools.cached_property
    def held_out_members(self) -> Floats | None:
        """Each member's answers [member, trial, xy] on the held-out log."""
        return None if self.held_out is None else self.model.answer(self.held_out)

    @functools.cached_property
    def shared_endings(self) -> Floats:
        """Its answers [trial, xy] on the shared test set."""
        return frozen(self.model.answer(intervention_set()).mean(axis=0))

    @cached
    def imagined(self, block: int, /) -> Floats:
        """A block of candidates on the benchmark, as imagined: [half, xy, candidate, launch]."""
        return frozen(self.model.imagine(BENCHMARK.states(), candidate_block(block)))

    def imagined_endings(self, launches: ArrayLike, candidates: ArrayLike) -> Floats:
        """Where it imagines these candidates to end [..., xy], at launches of the benchmark."""
        return in_blocks(self.imagined, launches, candidates)[..., :2, :].mean(axis=-2)

    def plan(self, goal: Goal, k: int, launches: Launches = BENCHMARK) -> Plan:
        """Plan at every budget up to `k`. Only the benchmark's predictions are kept."""
        planner = Planner(goal, k, launches)
        if launches == BENCHMARK:
            return self.plan_with(planner)
        states = launches.states()
        return self.plan_with(planner, lambda n: self.model.imagine(states, candidate_block(n)))

    def plan_with(self, planner: Planner, imagination: Imagination | None = None) -> Plan:
        """Plan on the benchmark, unless another `imagination` is given."""
        imagine = imagination or self.imagined
        if not isinstance(self.model, OwnModel):
            return planner.plan(imagine)
        imagine = functools.cache(imagine)
        plan = planner.plan(lambda block: imagine(block)[:2])
        if len(imagine(0)) == 2:
            return plan
        return replace(plan, judged=planner.plan(lambda block: imagine(block)[2:]).judged)


@cached
def trained(recipe: Recipe, seed: int, /) -> Entrant:
    """`recipe` as zoo number `seed` trains it. Shared by everyone who asks for the same numbers."""
    with limit_threads():
        return Entrant(ridge.fit(recipe, seed), recipe, seed)
