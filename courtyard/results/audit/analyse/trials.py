"""What the real trials can tell, and what a test of fixed size would take."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from courtyard.checks import InputError
from courtyard.results.audit.analyse.standing import LEADERS, Pair, Rate, Standing


@dataclass(frozen=True)
class Trials:
    unit: str  # "trial" or "run"; across groups that have neither, "group"
    winner: str | None  # the first of `could_be_best`, and no winner unless it is alone there
    could_be_best: tuple[str, ...]  # the best first
    not_told_from_winner: tuple[str, ...]  # in `pairs`, by Holm's rule
    leaders: int  # how many of the best models were compared pair by pair
    twin_gap: float | None  # between two runs of one model
    models: tuple[Rate, ...]  # the best first
    pairs: tuple[Pair, ...]
    gap: float = 0.1
    trials_needed: int | None = None  # per model, to drop a rival `gap` behind the winner
    trials_needed_at_most: int | None = None  # the same around 50 %, where it costs most
    next_trials: Mapping[str, int] | None = None  # a fresh batch, to be judged once and alone


_Trials = TypeVar("_Trials", bound=Trials)


def trials_so_far(standing: Standing) -> Trials:
    """All that does not depend on the gap."""
    results, models, pairs = standing.evidence.results, standing.rates(), standing.pairs()
    winner = models[0].model
    return Trials(
        results.unit,
        winner,
        tuple(results.names[model] for model in standing.contenders),
        tuple(p.b for p in pairs if p.a == winner and not (p.distinct and p.difference > 0)),
        min(len(models), LEADERS),
        standing.twin_gap(),
        models,
        pairs,
    )


def with_plan(trials: _Trials, standing: Standing, gap: float) -> _Trials:
    evidence = standing.evidence
    if evidence.results.is_count and gap > 1:
        raise InputError(
            f"The gap between two rates is 1 at most, such as 0.1 for ten points, not {gap:g}."
        )
    contenders = standing.contenders
    rivals = contenders if len(contenders) > 1 else standing.order[:2]
    needed, at_most = evidence.trials_needed(rivals, gap, standing.level, standing.correlation)
    had, batch = evidence.trials[contenders].min(), {}
    if len(contenders) > 1 and needed and had < needed:
        batch = dict.fromkeys(trials.could_be_best, at_most or needed)
    return replace(
        trials, gap=gap, trials_needed=needed, trials_needed_at_most=at_most, next_trials=batch
    )
