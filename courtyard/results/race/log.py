"""A race's trials under its rules, and the order in which the next ones are dealt."""

import functools
import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from courtyard.results.tables import RACE_COLUMNS, Reading
from courtyard.stats.race import Rules


class Trial(NamedTuple):
    policy: int
    task: int
    score: float


@dataclass(frozen=True)
class Log:
    policies: tuple[str, ...]
    tasks: tuple[str, ...]  # none, where the one task has no name
    trials: Sequence[Trial]  # in the order of running
    rules: Rules
    carries_rules: bool = True  # whether its file holds them
    reading: Reading = field(default_factory=Reading)
    notes: tuple[str, ...] = ()

    @functools.cached_property
    def scores(self) -> list[list[list[float]]]:
        """[policy][task][round]"""
        scores: list[list[list[float]]] = [[[] for _ in self.tasks or [""]] for _ in self.policies]
        for policy, task, score in self.trials:
            scores[policy][task].append(score)
        return scores

    @property
    def is_exact(self) -> bool:
        return self.rules.is_exact(len(self.policies), len(self.tasks) or 1)

    def deal(
        self, seed: int, rounds: range, policies: Collection[int]
    ) -> Iterator[tuple[int, int, int]]:
        """The (round, task, policy) that these policies still lack in these rounds.

        Each task is set up once a round, and the policies take it in a random order, so that drift
        favours nobody. One that leaves does not change the others' order.
        """
        by_name = np.argsort(self.policies)
        for number in rounds:
            stream = np.random.default_rng([seed, number])
            for task in range(len(self.tasks) or 1):
                for policy in stream.permutation(by_name).tolist():
                    if policy in policies and len(self.scores[policy][task]) < number:
                        yield number, task, policy

    def to_table(self) -> pd.DataFrame:
        """One row per trial, with the rules in each. A trial that the first round still lacks has
        an empty row, so that the table names every policy and task."""
        slots = list(itertools.product(range(len(self.policies)), range(len(self.tasks) or 1)))
        lacking = [
            (policy, task, np.nan) for policy, task in slots if not self.scores[policy][task]
        ]
        rows = pd.DataFrame([*self.trials, *lacking], columns=Trial._fields)
        table = pd.DataFrame({"trial": rows.groupby(["policy", "task"]).cumcount() + 1})
        table["policy"] = np.take(self.policies, rows["policy"])
        if self.tasks:
            table["task"] = np.take(self.tasks, rows["task"])
        table["score" if self.rules.range else "success"] = list(map(_plain, rows["score"]))
        rules = self.rules
        settings = (
            rules.alpha,
            rules.limit,
            *(rules.range or (None, None)),
            rules.lower_is_better or None,
        )
        stated = zip(RACE_COLUMNS, settings, strict=False)
        return table.assign(**{name: _plain(value) for name, value in stated if value is not None})


def _plain(number: float) -> float | int:
    return int(number) if float(number).is_integer() else number
