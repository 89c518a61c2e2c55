"""The answer across tasks on seeded, made-up results: python -m benchmarks.audit_tasks [RUNS]

It runs the audit's own rule, but leaves out reading a table and judging each task by itself.
"""

import itertools
import sys

import numpy as np
from scipy.special import expit

from courtyard.results.audit.analyse.across import across_groups
from courtyard.results.audit.analyse.across_evidence import AcrossGroups
from courtyard.results.audit.analyse.evidence import evidence_of
from courtyard.results.audit.analyse.standing import Standing
from courtyard.results.audit.tidy.results import Measure, Results, Sample


def counts(stream, rates, trials=20):
    """`rates` and the outcomes are (tasks, models); samples add an axis of trials or runs."""
    trials = np.broadcast_to(trials, rates.shape)
    return stream.binomial(trials, rates) / trials, trials, None, "trial"


def unequal_counts(stream, rates):
    return counts(stream, rates**0.3, np.where(np.arange(rates.shape[1]) % 2, 100, 5))


def graded(stream, rates):
    """Progress in quarters, on ten shared scenes."""
    scenes = stream.beta(2, 2, (len(rates), 1, 10)) - 0.5
    chances = np.clip(rates[..., None] + scenes * np.minimum(rates, 1 - rates)[..., None], 0, 1)
    samples = stream.binomial(4, chances) / 4
    return samples.mean(-1), np.full(rates.shape, 10), samples, "trial"


def seeds(stream, rates, carried=0.0):
    """Three runs of ten episodes, whose rates scatter widely. Some of a run's luck is `carried`
    to every task, as when one trained policy sits them all."""
    luck = np.where(
        stream.random((*rates.shape, 3)) < carried,
        stream.random((rates.shape[1], 3)),
        stream.random((*rates.shape, 3)),
    )
    chances = rates[..., None] + (2 * luck - 1) * np.minimum(rates, 1 - rates)[..., None]
    samples = stream.binomial(10, chances) / 10
    return samples.mean(-1), np.full(rates.shape, 3), samples, "run"


def shared_seeds(stream, rates):
    return seeds(stream, rates, carried=0.7)


def means_alone(stream, rates):
    return counts(stream, rates)[0], np.full(rates.shape, np.nan), None, "trial"


KINDS = [counts, unequal_counts, graded, seeds, shared_seeds, means_alone]


def judged(means, trials, samples, unit):
    codes = np.arange(means.shape[1])
    groups = [
        Results(
            str(task),
            tuple(map(str, codes)),
            codes,
            {},
            Measure("real", means[task], bounds=(0, 1)),
            trials[task].astype(float),
            samples is None,
            None if samples is None else tuple(Sample(np.arange(len(s)), s) for s in samples[task]),
            unit,
        )
        for task in range(len(means))
    ]
    return across_groups(groups, Standing(AcrossGroups(groups, [*map(evidence_of, groups)])))


def false_winners(kind, models, tasks, runs):
    """On these tasks, where the models are equal; and on tasks like these, where they are equal
    only on average, and each has its own good and bad tasks."""
    stream, these, new = np.random.default_rng([models, tasks]), 0, 0
    for _ in range(runs):
        ease = 1.2 * stream.normal(size=(tasks, 1)) + np.zeros(models)
        these += len(judged(*kind(stream, expit(ease))).could_be_best) == 1
        suited = expit(ease + stream.normal(size=(tasks, models)))
        new += judged(*kind(stream, suited)).holds_on_new_tasks
    return these / runs, new / runs


def power(runs):
    """Two policies 15 points apart, on five tasks of 50 trials."""
    stream, found = np.random.default_rng(0), 0
    for _ in range(runs):
        rates = stream.uniform(0.3, 0.55, (5, 1)) + np.array([0.15, 0])
        found += judged(*counts(stream, rates, 50)).could_be_best == ("0",)
    return found / runs


def main(runs):
    sizes = [*itertools.product([2], [2, 5, 12, 50]), (3, 3), (4, 12), (12, 2), (12, 50)]
    print(f"False winners in %, on these tasks / on tasks like these ({runs} tables; fewer")
    print("with 4 models or more)\n" + " " * 16, *(f"{m:>4} × {t:<4}" for m, t in sizes))
    for kind in KINDS:
        found = (false_winners(kind, m, t, runs // (m // 2) ** 2) for m, t in sizes)
        cells = (f"{100 * these:4.1f} /{100 * new:4.1f} " for these, new in found)
        print(f"{kind.__name__:16}", *cells, flush=True)
    print(f"15 points apart, five tasks of 50 trials: told apart in {power(runs):.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
