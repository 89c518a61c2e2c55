"""The server's time for a choice on the design page: python -m benchmarks.design

Each zoo is new to the process and has had its first view, so no choice is answered from a cache.
The baseline works out the same map goal by goal, with the real success already known.
"""

import statistics
import time

import numpy as np

from app.site.visit import Visit
from courtyard import Goal
from courtyard.kernels import limit_threads
from courtyard.stats.ranks import kendall_taus
from zoo import train
from zoo.lab import design

SEEDS = range(200, 210)
CHOICES = {"summary": "median"}, {"trials": "shared"}, {"keep": "20"}, {"summary": "rms"}


def milliseconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def goal_by_goal(seed, real):
    marks = [design.NEAR_GOAL.marks(seed, Goal(*goal)) for goal in design.GOALS.tolist()]
    return kendall_taus(-np.array(marks), real)


def main():
    limit_threads()
    first, choices, baseline = [], [], []
    for seed in SEEDS:
        visit, opening = Visit(), {"page": "design", "open": True, "set": {"zoo": str(seed)}}
        first.append(milliseconds(visit.answer, opening))
        choices += [milliseconds(visit.answer, {"page": "design", "set": c}) for c in CHOICES]
        real = [train(seed).grade(goal=Goal(*goal)).real for goal in design.GOALS.tolist()]
        baseline.append(milliseconds(goal_by_goal, seed, np.array(real)))
    print(f"A new zoo's first view: {statistics.median(first):.0f} ms")
    print(f"A choice: {statistics.median(choices):.0f} ms, and {max(choices):.0f} ms at most")
    print(f"The map alone, goal by goal: {statistics.median(baseline):.0f} ms")


if __name__ == "__main__":
    main()
