"""What the real trials can tell."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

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
    lost: Mapping[str, int] | None = None  # runs or trials, where those alone keep the choice open
    gap: float | None = None  # that the plan is for
    trials_needed: int | None = None  # per model, to drop a rival `gap` behind the winner
    trials_needed_at_most: int | None = None  # the same around 50 %, where it costs most
    next_trials: Mapping[str, int] | None = None  # a fresh batch, to be judged once and alone


AnyTrials = TypeVar("AnyTrials", bound=Trials)  # those of one group, or across groups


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


def as_raced(trials: AnyTrials, still_in: tuple[str, ...]) -> AnyTrials:
    """With a race's verdict in place of every fixed test's, which its stopping would mislead."""
    place = {name: number for number, name in enumerate(still_in)}
    models = sorted(trials.models, key=lambda one: place.get(one.model, len(place)))
    return replace(
        trials,
        winner=still_in[0],
        could_be_best=still_in,
        not_told_from_winner=still_in[1:],
        models=tuple(replace(one, letters="") for one in models),
        pairs=(),
        lost=None,
    )
