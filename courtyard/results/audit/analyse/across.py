"""One answer across groups, such as tasks: each model's score, and who could be the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from courtyard.results.audit.analyse.across_evidence import AcrossGroups
from courtyard.results.audit.analyse.lost import allowing_for_lost
from courtyard.results.audit.analyse.standing import Pair, Rate, Standing
from courtyard.results.audit.analyse.trials import Trials, trials_so_far
from courtyard.results.audit.tidy.results import Results

# One group's outcomes dwarf the rest at these multiples of the median group's, or the smallest's.
_TIMES_THE_MEDIAN, _TIMES_THE_SMALLEST = 10, 100


@dataclass(frozen=True)
class Score(Rate):
    """`rate` is the mean of the model's means in its `groups`."""

    groups: int
    stratified: bool  # if not, the interval takes the groups as a sample


@dataclass(frozen=True)
class Gap(Pair):
    """All is over the `groups` that both models sat."""

    groups: int
    p_new_tasks: float | None


@dataclass(frozen=True)
class Scale:
    group: str
    size: float  # of its largest outcome


@dataclass(frozen=True, kw_only=True)
class Across(Trials):
    models: tuple[Score, ...]
    pairs: tuple[Gap, ...]
    groups: int
    holds_on_new_tasks: bool  # whether the winner is alone with the groups taken as a sample, too
    scales: tuple[Scale, Scale] | None  # the smallest and the largest, if no mean can judge them

    @property
    def sat_the_same(self) -> bool:
        return all(model.groups == self.groups for model in self.models)


def overall_standing(groups: Sequence[Results], standings: Sequence[Standing | None]) -> Standing:
    if len(groups) == 1 and standings[0]:
        return standings[0]
    return Standing(AcrossGroups(groups, [one.evidence if one else None for one in standings]))


def across_groups(groups: Sequence[Results], standing: Standing) -> Across:
    trials, evidence = trials_so_far(standing), standing.evidence
    sat, shared = np.ones(len(evidence.trials), int), np.ones(len(standing.a), int)
    stratified, p_new, holds = sat > 0, np.full(len(shared), np.nan), False
    if isinstance(evidence, AcrossGroups):
        found = evidence.gaps(standing.a, standing.b)
        sat, stratified, shared = evidence.scores.tasks, evidence.scores.is_stratified, found.tasks
        p_new = np.where(shared > 1, found.new.p_value, np.nan)
        holds = len(standing.contenders) == 1 < len(sat)
        holds = holds and len(Standing(evidence.on_new_groups()).contenders) == 1
    own = (one[standing.order].tolist() for one in (sat, stratified))
    scores = zip(trials.models, *own, strict=True)
    gaps = zip(trials.pairs, shared.tolist(), p_new.tolist(), strict=True)
    fields = dict(vars(trials))
    fields["models"] = tuple(Score(**vars(one), groups=n, stratified=s) for one, n, s in scores)
    fields["pairs"] = tuple(
        Gap(**vars(one), groups=n, p_new_tasks=None if np.isnan(p) else p) for one, n, p in gaps
    )
    scales = _unlike_scales(groups)
    across = Across(**fields, groups=len(groups), holds_on_new_tasks=holds, scales=scales)
    if not across.scales:
        across = allowing_for_lost(across, groups)
        return replace(across, holds_on_new_tasks=holds and not across.lost)
    names = tuple(one.model for one in across.models)
    return replace(
        across,
        winner=None,
        could_be_best=names,
        not_told_from_winner=(),
        holds_on_new_tasks=False,
        models=tuple(replace(one, low=None, high=None, letters="") for one in across.models),
        pairs=(),
    )


def _unlike_scales(groups: Sequence[Results]) -> tuple[Scale, Scale] | None:
    real = groups[0].real
    if real.is_rate or real.bounds[1] <= 100:
        return None
    scales = [Scale(one.group or "", float(np.abs(one.real.values).max())) for one in groups]
    scales = sorted((one for one in scales if one.size), key=lambda one: one.size)
    if len(scales) < 2:
        return None
    smallest, median, largest = scales[0], scales[(len(scales) - 1) // 2], scales[-1]
    dwarfs = largest.size >= min(
        _TIMES_THE_MEDIAN * median.size, _TIMES_THE_SMALLEST * smallest.size
    )
    return (smallest, largest) if dwarfs else None
