"""Runs and trials that have no outcome. A run that diverged was not lost at random."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from courtyard.results.audit.analyse.trials import AnyTrials
from courtyard.results.audit.tidy.results import Results


def allowing_for_lost(trials: AnyTrials, groups: Sequence[Results]) -> AnyTrials:
    """With no outright winner while what was lost could put a rival ahead.

    The winner's lost outcomes are taken as the worst there can be, and a rival's as the best seen.
    """
    if len(trials.could_be_best) > 1 or not any(group.lost for group in groups):
        return trials
    real, (winner, *rivals) = groups[0].real, (one.model for one in trials.models)
    sign = -1 if real.lower_is_better else 1
    worst, leads = min(sign * end for end in real.bounds), defaultdict(list)
    for group in groups:
        best = max((sign * one.outcomes).max() for one in group.samples or ())
        if (own := _means(group, worst).get(winner)) is not None:
            for name, mean in _means(group, best).items():
                leads[name].append(own - mean)
    if not (able := tuple(name for name in rivals if leads[name] and sum(leads[name]) <= 0)):
        return trials
    lost = {name: sum(group.lost.get(name, 0) for group in groups) for name in (winner, *able)}
    if not any(lost.values()):
        return trials
    models = tuple(replace(one, letters="") for one in trials.models)
    lost = {name: count for name, count in lost.items() if count}
    return replace(trials, could_be_best=(winner, *able), models=models, lost=lost)


def _means(group: Results, stand_in: float) -> dict[str, float]:
    """Each model's mean merit, with `stand_in` for each outcome that it lost."""
    means = dict.fromkeys(group.lost, stand_in)
    for name, merit, count in zip(group.names, group.real.merit, group.trials, strict=True):
        weights = count, group.lost.get(name, 0)
        means[name] = np.average([merit, stand_in], weights=weights) if weights[1] else merit
    return means
