"""What it would take to settle an open choice: a race, or one fresh batch.

Either is among the contenders alone, so a model that is already ruled out changes neither.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from courtyard.checks import InputError
from courtyard.results.audit.analyse.standing import Standing, level_among
from courtyard.results.audit.analyse.trials import AnyTrials, Trials
from courtyard.results.audit.tidy.results import Results
from courtyard.stats.power import gap_for_means
from courtyard.stats.race import POLICIES, rounds_to_win

# For each model in each group. A batch is never advised beyond MOST.
AFFORDABLE, MOST = {"run": 10, "trial": 100}, {"run": 100, "trial": 10_000}


@dataclass(frozen=True)
class NextRace:
    policies: tuple[str, ...]
    tasks: tuple[str, ...]  # empty for one
    scale: tuple[float, float] | None  # None for successes
    lower_is_better: bool
    rounds: int  # in which it finds the plan's gap four times in five
    is_paired: bool  # whether that counts on the same start for all in a round


def with_plan(
    trials: AnyTrials, standing: Standing, gap: float | None, groups: int = 1
) -> AnyTrials:
    """With no `gap` it is a tenth of the outcome's scale. Where there is no scale, or that would
    take too many runs, it is what an affordable batch can tell."""
    evidence, rivals = standing.evidence, _rivals(standing)
    if evidence.results.is_count and (gap or 0) > 1:
        raise InputError(
            f"The gap between two rates is 1 at most, such as 0.1 for ten points, not {gap:g}."
        )
    level, correlation = level_among(len(rivals)), evidence.correlation(rivals)
    had = evidence.trials[standing.contenders].min()
    if gap is None:
        gap = float(np.ptp(evidence.results.real.bounds)) / 10
        if trials.unit == "run" or math.isinf(gap):
            affordable = max(AFFORDABLE[trials.unit] * groups, had)
            scatter = np.nan_to_num(evidence.variance_of_gap(rivals, 0, correlation))
            within_reach = gap_for_means(scatter, affordable, level, correlation is not None)
            gap = within_reach if math.isinf(gap) else max(gap, within_reach)
    needed, at_most = evidence.trials_needed(rivals, gap, level, correlation)
    batch = {}
    if len(standing.contenders) > 1 and needed and had < needed <= MOST[trials.unit] * groups:
        batch = dict.fromkeys(trials.could_be_best, at_most or needed)
    return replace(
        trials,
        gap=gap or None,
        trials_needed=needed,
        trials_needed_at_most=at_most,
        next_trials=batch,
    )


def planned_race(trials: Trials, standing: Standing, groups: Sequence[Results]) -> NextRace | None:
    """A race needs a range for its scores, and some dozens of rounds however little they vary. So
    there is none for runs, which are dear, or for scores with no bound."""
    real, is_count, evidence = groups[0].real, groups[0].is_count, standing.evidence
    policies, shared = able_to_meet(groups, trials.could_be_best)
    span, policies = float(np.ptp(real.bounds)), policies[: POLICIES[1]]
    if trials.unit != "trial" or math.isinf(span) or len(policies) < 2 or not trials.gap:
        return None
    if trials.trials_needed and not trials.next_trials:  # they have had enough, or never could
        return None
    rivals = _rivals(standing)
    correlation = evidence.correlation(rivals)
    variance = evidence.variance_of_gap(rivals, trials.gap, correlation) / len(shared) / span**2
    if correlation is not None or not is_count:
        # The variance is then an estimate, and too low a one costs more than too high a one gains.
        variance *= 1 + 2 / evidence.trials[rivals].min()
    variance = np.nan_to_num(variance, nan=0.5)  # a single trial shows no noise
    if not (rounds := rounds_to_win(trials.gap / span, variance, len(policies))):
        return None
    return NextRace(
        policies,
        tuple(group.group or "" for group in shared if len(groups) > 1),
        None if is_count else real.bounds,
        real.lower_is_better and not is_count,
        rounds,
        correlation is not None,
    )


def able_to_meet(
    groups: Sequence[Results], names: Sequence[str]
) -> tuple[tuple[str, ...], list[Results]]:
    """The first of these models with those that share groups with it, and the groups they share."""
    kept, shared = [], [(group, set(group.names)) for group in groups]
    for name in names:
        if still := [(group, models) for group, models in shared if name in models]:
            kept.append(name)
            shared = still
    return tuple(kept), [group for group, _ in shared]


def _rivals(standing: Standing) -> np.ndarray:
    return standing.contenders if len(standing.contenders) > 1 else standing.order[:2]
