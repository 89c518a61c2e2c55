"""What the real trials can tell: which gaps are real, and what would settle the rest."""

import itertools
from dataclasses import dataclass

import numpy as np

from zoo.audit.prose import amount, counted, listed, percent
from zoo.audit.results import Log, Results
from zoo.audit.verdicts import LEVEL
from zoo.stats import rates
from zoo.stats.price import failure_bound, launches_to_tell

LEADERS = 20


@dataclass(frozen=True)
class Rate:
    """One model's success rate, with Wilson's 95 % interval."""

    model: str
    successes: int
    trials: int
    rate: float
    low: float
    high: float
    failure_bound: float | None  # one-sided at 95 %, for a model with no failure


@dataclass(frozen=True)
class Pair:
    """Rate `a` minus rate `b`. With `shared_trials`, everything here is over those trials alone."""

    a: str
    b: str
    difference: float
    low: float
    high: float
    test: str
    shared_trials: int | None
    p_value: float
    p_holm: float
    distinct: bool


@dataclass(frozen=True)
class Trials:
    sentences: tuple[str, ...]
    winner: str
    not_told_from_winner: tuple[str, ...]
    leaders: int  # how many of the best models were compared pair by pair
    gap: float
    trials_needed: int | None  # per model, to detect `gap` below the winner's rate
    trials_needed_at_most: int | None  # the same around 50 %, where it costs most
    models: tuple[Rate, ...]  # the best first
    pairs: tuple[Pair, ...]


def weigh(results: Results, gap: float) -> Trials | None:
    """None if no model's trials are known."""
    known = np.flatnonzero(~np.isnan(results.trials))
    if not len(known):
        return None
    successes, trials = results.successes[known], results.trials[known]
    order = known[np.lexsort((-trials, -successes / trials))]
    models = _rates(results, order)
    pairs = _pairs(results, order[:LEADERS])
    winner = models[0]
    rivals = [pair for pair in pairs if pair.a == winner.model]
    close = tuple(pair.b for pair in rivals if not (pair.distinct and pair.difference > 0))
    upper = max(winner.rate, gap)
    needed = launches_to_tell(upper, upper - gap)
    at_most = launches_to_tell((1 + gap) / 2, (1 - gap) / 2)
    sentences = [
        _on_the_winner(models, close),
        _on_the_leaders(models, close),
        f"Detecting a gap of {amount(gap, True)} four times in five takes {needed:,} trials per "
        f"model near the winner's rate, and {at_most:,} at most.",
        _on_clean_records(models),
    ]
    leaders = min(len(models), LEADERS)
    return Trials(
        tuple(filter(None, sentences)),
        winner.model,
        close,
        leaders,
        gap,
        needed,
        at_most,
        models,
        pairs,
    )


def _rates(results: Results, order: np.ndarray) -> tuple[Rate, ...]:
    successes, trials = results.successes[order].astype(int), results.trials[order].astype(int)
    columns = (
        column.tolist() for column in (order, successes, trials, *rates.wilson(successes, trials))
    )
    return tuple(
        Rate(results.names[model], k, n, k / n, low, high, failure_bound(n) if k == n else None)
        for model, k, n, low, high in zip(*columns, strict=True)
    )


def _pairs(results: Results, leaders: np.ndarray) -> tuple[Pair, ...]:
    if len(leaders) < 2:
        return ()
    a, b = np.array(list(itertools.combinations(leaders, 2))).T
    successes, trials = results.successes, results.trials
    counts = successes[a], trials[a], successes[b], trials[b]
    difference = successes[a] / trials[a] - successes[b] / trials[b]
    (low, high), p_values = rates.unpaired_interval(*counts), rates.fisher(*counts)
    shared = np.zeros(len(a), int)
    logs = [results.logs[model] for model in leaders] if results.logs else []
    for pair, (log_a, log_b) in enumerate(itertools.combinations(logs, 2)):
        only_a, only_b, both_ran = _disagreements(log_a, log_b)
        if 2 * both_ran > min(len(log_a.trial), len(log_b.trial)):
            shared[pair], difference[pair] = both_ran, (only_a - only_b) / both_ran
            low[pair], high[pair] = rates.paired_interval(only_a, only_b, both_ran)
            p_values[pair] = rates.mcnemar(only_a, only_b)
    corrected = rates.holm(p_values)
    return tuple(
        Pair(
            results.names[a[pair]],
            results.names[b[pair]],
            float(difference[pair]),
            float(low[pair]),
            float(high[pair]),
            "McNemar" if shared[pair] else "Fisher",
            int(shared[pair]) or None,
            float(p_values[pair]),
            float(corrected[pair]),
            bool(corrected[pair] < LEVEL),
        )
        for pair in range(len(a))
    )


def _disagreements(a: Log, b: Log) -> tuple[int, int, int]:
    """Of the trials that both models ran: those that only A won, those that only B won, and all."""
    _, in_a, in_b = np.intersect1d(a.trial, b.trial, assume_unique=True, return_indices=True)
    won_a, won_b = a.success[in_a], b.success[in_b]
    return int((won_a & ~won_b).sum()), int((won_b & ~won_a).sum()), len(in_a)


def _on_the_winner(models: tuple[Rate, ...], close: tuple[str, ...]) -> str:
    winner = models[0]
    record = (
        f"{percent(winner.rate)} of {counted(winner.trials, 'trial')} (95 % interval "
        f"{percent(winner.low)} to {percent(winner.high)})"
    )
    if len(models) == 1:
        return f"{winner.model}, the only model with trials, succeeds in {record}."
    lead = f"{winner.model} {'shares the lead' if models[1].rate == winner.rate else 'leads'}"
    if not close:
        return f"{lead} with {record}, and these trials tell it from every model compared."
    return (
        f"{lead} with {record}, but these trials cannot tell it from {listed(close)}. "
        "A winner among near-equals was probably also lucky, and usually scores lower next time."
    )


def _on_the_leaders(models: tuple[Rate, ...], close: tuple[str, ...]) -> str | None:
    if len(models) <= LEADERS:
        return None
    more = ", so more may be as close to the winner" if models[LEADERS - 1].model in close else ""
    return f"Only the {LEADERS} leaders of {len(models):,} models were compared pair by pair{more}."


def _on_clean_records(models: tuple[Rate, ...]) -> str | None:
    bounds = [
        f"{percent(model.failure_bound)} for {model.model} ({counted(model.trials, 'trial')})"
        for model in models
        if model.failure_bound is not None
    ]
    if not bounds:
        return None
    return (
        "A record with no failure only bounds the failure rate: with 95 % confidence, it is "
        f"below {listed(bounds, 3)}."
    )
