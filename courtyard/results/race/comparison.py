"""Where a race stands."""

import json
import zlib
from dataclasses import asdict, dataclass
from typing import Literal

import numpy as np

from courtyard.results.race import words
from courtyard.results.race.log import Log
from courtyard.stats.race import Standing, shortfall
from courtyard.stats.stopping import stopping_rule


@dataclass(frozen=True)
class Comparison:
    """What the rule makes of the trials so far. It prints as advice.

    Tuples of numbers follow `policies`, and count each one's rounds up to its leaving.
    """

    decision: Literal["stop", "go on", "limit reached"]
    better: str | None
    stopped_at: int | None  # the round that named `better`
    policies: tuple[str, ...]
    tasks: tuple[str, ...]
    still_in: tuple[str, ...]  # the leader first
    dropped: dict[str, int]  # the round in which each left, the earliest first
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
    notes: tuple[str, ...]

    @classmethod
    def of(cls, log: Log) -> "Comparison":
        rules, names = log.rules, log.policies
        low, high = map(float, rules.ends)
        standing = rules.run(log.scores)
        rounds, winner, scaled = standing.rounds, standing.winner, rules.scores(log.scores)
        counted = [
            np.array([own[:run] for own in by_task])
            for by_task, run in zip(log.scores, standing.rounds_run, strict=True)
        ]
        still_in = sorted(standing.still_in, key=lambda n: (-scaled[:rounds, n].sum(), names[n]))
        left = sorted(
            np.flatnonzero(standing.left_at), key=lambda n: (standing.left_at[n], names[n])
        )
        is_open, at_limit = winner is None, winner is None and rounds == rules.limit
        is_binary = (low, high) == (0, 1) and all(trial.score in (0, 1) for trial in log.trials)
        successes = tuple(int(own.sum()) for own in counted) if is_binary else None
        gap = most_behind = None
        if log.is_exact and at_limit and successes:
            least, most = stopping_rule(rounds, rules.alpha).possible_gap(*successes)
            gap = float(least), float(most)
        elif is_open and not log.is_exact:
            most_behind = (high - low) * shortfall(scaled, standing, still_in[0], rules.alpha)
        return cls(
            decision="limit reached" if at_limit else "go on" if is_open else "stop",
            better=None if winner is None else names[winner],
            stopped_at=None if is_open else rounds,
            policies=names,
            tasks=log.tasks,
            still_in=tuple(names[policy] for policy in still_in),
            dropped={names[policy]: int(standing.left_at[policy]) for policy in left},
            next_trials=_next_trials(log, standing) if is_open and not at_limit else (),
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
            notes=words.notes(log),
        )

    @property
    def headline(self) -> str:
        return words.headline(self)

    @property
    def rows(self) -> list[words.Row]:
        return words.rows(self)

    @property
    def reasons(self) -> list[str]:
        return words.reasons(self)

    def __str__(self) -> str:
        return words.text(self)

    def to_json(self) -> str:
        return json.dumps(asdict(self))


def _next_trials(log: Log, standing: Standing) -> tuple[tuple[str, str | None], ...]:
    seed = zlib.crc32(repr(sorted(log.policies)).encode())  # asking again deals the same
    number = standing.rounds + 1
    return tuple(
        (log.policies[policy], log.tasks[task] if log.tasks else None)
        for _, task, policy in log.deal(seed, range(number, number + 1), standing.still_in)
    )
