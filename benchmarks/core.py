"""The core beside plain NumPy, on one core: python -m benchmarks.core"""

import itertools

import numpy as np

import zoo
from benchmarks.timing import in_turns, one_core, report
from courtyard import SERIES_GOAL, Goal, cache, endings
from courtyard.world.task import BENCHMARK, candidates
from tests import naive
from zoo.entrants import intervention_set
from zoo.lab import goal_map
from zoo.planner import Planner

SEEDS, RNG = itertools.count(1000), np.random.default_rng(0)


def somewhere():
    return Goal(RNG.uniform(0, 8), RNG.uniform(0, 5))


def simulating():
    pairs = np.repeat(BENCHMARK.states(), 128, axis=0), np.tile(candidates()[:128], (100, 1))
    yield "12,800 endings", *in_turns(lambda: endings(*pairs), lambda: naive.ending(*pairs), 50)


def training():
    def warm():
        return zoo.train(next(SEEDS)).grade(64).taus

    def cold():
        cache.clear()
        intervention_set.cache_clear()
        return warm()

    def in_numpy():
        return naive.grade(zoo.LESSON, next(SEEDS), 64, SERIES_GOAL)

    def cold_in_numpy():
        naive.benchmark.cache_clear()
        naive.log.cache_clear()
        return in_numpy()

    yield "a new zoo, graded at K = 64", *in_turns(warm, in_numpy, 10)
    yield "the same, nothing cached", *in_turns(cold, cold_in_numpy, 10)


def planning(k):
    """Both sides keep the predictions, and plan every budget up to `k`."""
    lesson = zoo.train()
    entrants, nudges = lesson.entrants.values(), candidates()[:k]
    halves = [one.model.imagine(BENCHMARK.states(), nudges) for one in entrants]
    real = np.moveaxis(endings(BENCHMARK.states(), nudges[:, None]), -1, 0).copy()

    def planned():
        planner = Planner(somewhere(), k)
        return [planner.plan(one.imagined) for one in entrants]

    def graded():
        return lesson.grade(k, somewhere()).taus

    def in_numpy():
        goal = somewhere()
        return [naive.plan(imagined, real, goal) for imagined in halves]

    yield f"twelve re-planned for a new goal, K = {k}", *in_turns(planned, in_numpy, 100, 101)
    yield "the same, and our exams and taus too", *in_turns(graded, in_numpy, 100, 101)


def mapping(k):
    lesson = zoo.train()
    yield (
        f"a map of 1,000 goals, K = {k} (baseline: goal by goal)",
        *in_turns(
            lambda: goal_map.survey(2, k, RNG.uniform(0.49, 0.51)),
            lambda: [lesson.grade(k, Goal(*at)).taus for at in goal_map.CENTRES],
            5,
        ),
    )


def main():
    one_core()
    report(*simulating(), *training(), *planning(64), *planning(128), *mapping(64), *mapping(128))


if __name__ == "__main__":
    main()
