"""Where a race stands, as plain data."""

import zlib
from dataclasses import dataclass
from typing import Literal

import numpy as np

from courtyard.results.race.log import Log
from courtyard.stats.race import Standing, contradicted, shortfall
from courtyard.stats.stopping import stopping_rule


@dataclass(frozen=True)
class Result:
    """Tuples of numbers follow `policies`, and count each one's rounds up to its leaving."""

    decision: Literal["stop", "go on", "limit reached", "contradicted"]
    better: str | None
    stopped_at: int | None  # the round that named `better`
    policies: tuple[str, ...]
    tasks: tuple[str, ...]
    still_in: tuple[str, ...]  # the leader first
    dropped: dict[str, int]  # the round in which each left, the earliest first
    contradicted: dict[str, int]  # the same for those whose later rounds speak against that
    next_trials: tuple[tuple[str, str | None], ...]  # (policy, task): the rest of the round
    pairs: int  # the rounds that count
    means: tuple[float | None, ...]
    successes: tuple[int, ...] | None  # None for graded scores
    nearness: tuple[float, ...]  # to leaving, from 0 to 1
    possible_gap: tuple[float, float] | None  # at the exact rule's limit: first less second
    shortfall: float | None  # in an undecided race: the most by which the leader trails the best
    uncounted: int  # trials after their policy's end, or in a round that is not complete
    rule: Literal["exact", "betting"]
    limit: int | None
    alpha: float
    range: tuple[float, float]


def result_of(log: Log) -> Result:
    rules, names = log.rules, log.policies
    low, high = map(float, rules.ends)
    scaled = rules.scores(log.scores)
    standing = rules.run(log.scores)
    doubted = contradicted(scaled, standing, rules.alpha)
    left_at = {names[policy]: int(standing.left_at[policy]) for policy in np.flatnonzero(doubted)}
    if left_at:  # they are back in, and every round counts that all who are in have run
        still_out = np.where(doubted, 0, standing.left_at)
        complete = np.isfinite(scaled[:, still_out == 0]).all(1).sum()
        standing = Standing(still_out, np.zeros((complete, len(names))))
    rounds, winner = standing.rounds, standing.winner
    decision = "limit reached" if rounds == rules.limit else "go on"
    decision = "contradicted" if left_at else decision if winner is None else "stop"

    counted = [
        np.array([own[:run] for own in by_task])
        for by_task, run in zip(log.scores, standing.rounds_run, strict=True)
    ]
    still_in = sorted(standing.still_in, key=lambda n: (-scaled[:rounds, n].sum(), names[n]))
    left = sorted(np.flatnonzero(standing.left_at), key=lambda n: (standing.left_at[n], names[n]))
    is_binary = (low, high) == (0, 1) and all(trial.score in (0, 1) for trial in log.trials)
    successes = tuple(int(own.sum()) for own in counted) if is_binary else None
    gap = most_behind = None
    if log.is_exact and decision == "limit reached" and successes:
        least, most = stopping_rule(rounds, rules.alpha).possible_gap(*successes)
        gap = float(least), float(most)
    elif not log.is_exact and decision in ("go on", "limit reached"):
        most_behind = (high - low) * shortfall(scaled, standing, still_in[0], rules.alpha)
    return Result(
        decision=decision,  # type: ignore[arg-type]
        better=None if winner is None else names[winner],
        stopped_at=None if winner is None else rounds,
        policies=names,
        tasks=log.tasks,
        still_in=tuple(names[policy] for policy in still_in),
        dropped={names[policy]: int(standing.left_at[policy]) for policy in left},
        contradicted=left_at,
        next_trials=_next_trials(log, standing) if decision == "go on" else (),
        pairs=rounds,
        means=tuple(float(own.mean()) if own.size else None for own in counted),
        successes=successes,
        nearness=tuple(standing.nearness[-1].tolist() if rounds else [0.0] * len(names)),
        possible_gap=gap,
        shortfall=most_behind,
        uncounted=len(log.trials) - sum(own.size for own in counted),
        rule="exact" if log.is_exact else "betting",
        limit=rules.limit and int(rules.limit),  # NumPy's numbers are not JSON
        alpha=float(rules.alpha),
        range=(low, high),
    )


def _next_trials(log: Log, standing: Standing) -> tuple[tuple[str, str | None], ...]:
    seed = zlib.crc32(repr(sorted(log.policies)).encode())  # asking again deals the same
    number = standing.rounds + 1
    return tuple(
        (log.policies[policy], log.tasks[task] if log.tasks else None)
        for _, task, policy in log.deal(seed, range(number, number + 1), standing.still_in)
    )
