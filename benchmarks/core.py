"""The core beside plain NumPy, on one core: python -m benchmarks.core"""

import itertools

import numpy as np

import zoo
from benchmarks.timing import median_ms, one_core, report
from courtyard import SERIES_GOAL, Goal, cache, endings
from courtyard.task import BENCHMARK, candidates
from tests import naive
from zoo import uses


def main():
    one_core()
    seeds, rng = itertools.count(1000), np.random.default_rng(0)

    def somewhere():
        return Goal(rng.uniform(0, 8), rng.uniform(0, 5))

    def replan(goal):
        return [one.plan(goal, 128) for one in lesson.entrants.values()]

    states = np.repeat(BENCHMARK.states(), 128, axis=0)
    nudges = np.tile(candidates()[:128], (100, 1))
    lesson = zoo.train()
    numpy_zoo = median_ms(lambda: naive.grade(zoo.LESSON, next(seeds), 64, SERIES_GOAL), 9)
    report(
        (
            "12,800 endings",
            median_ms(lambda: endings(states, nudges)),
            median_ms(lambda: naive.ending(states, nudges), 9),
        ),
        (
            "a new zoo, graded at K = 64",
            median_ms(lambda: zoo.train(next(seeds)).grade(64).taus),
            numpy_zoo,
        ),
        (
            "the same, nothing cached",
            median_ms(lambda: (cache.clear(), zoo.train(next(seeds)).grade(64).taus)),
            numpy_zoo,
        ),
        *(
            (
                f"twelve re-planned and graded for a new goal, K = {k}",
                median_ms(lambda k=k: lesson.grade(k, somewhere()).taus, 500),
                median_ms(lambda k=k: naive.grade(zoo.LESSON, 2, k, somewhere()), 3),
            )
            for k in (64, 128)
        ),
        (
            "twelve re-planned alone, K = 128",
            median_ms(lambda: replan(somewhere()), 500),
            median_ms(lambda: naive.grade(zoo.LESSON, 2, 128, somewhere()), 3),
        ),
        *(
            (
                f"a map of 1,000 goals, K = {k} (baseline: goal by goal)",
                median_ms(lambda k=k: uses.survey(2, k, rng.uniform(0.49, 0.51)), 21),
                median_ms(lambda k=k: [lesson.grade(k, Goal(*at)).taus for at in uses.CENTRES], 1),
            )
            for k in (64, 128)
        ),
    )


if __name__ == "__main__":
    main()
