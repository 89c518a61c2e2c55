"""From a table to a `Log`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from courtyard.checks import InputError
from courtyard.formatting import listed
from courtyard.results.race.log import Log, Trial
from courtyard.results.race.order import check_ids, check_unsorted
from courtyard.results.tables import (
    RACE_COLUMNS,
    Columns,
    Table,
    check_names,
    joined_names,
    quote,
)
from courtyard.stats.race import POLICIES, Rules

_NUMBER = r"\s*(-?\d+(?:[.,]\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:to|\.\.|[-–;, ]){_NUMBER}", re.IGNORECASE)
# A comma that could part the ends, mark decimals or group thousands: "0,1,5" or "0 to 1,500".
_UNCLEAR = re.compile(r"\d,\d+,\d|\d[^\d,.].*\d,\d{3}\b|\d,\d{3}[^\d.].*\d")


def parse_range(text: str) -> tuple[float, float]:
    """The ends in "0,4", "0 to 4" or "0-4"."""
    found = _RANGE.fullmatch(text.replace("−", "-"))
    if not found or _UNCLEAR.search(text):
        raise InputError(
            f"write the lowest and the highest score, such as 0,4 or 0 to 1000, not {quote(text)}"
        )
    low, high = (float(end.replace(",", ".")) for end in found.groups())
    return low, high


def read_log(table: Table, given: Mapping[str, Any]) -> Log:
    """`given` holds those of alpha, the limit and the range that the user has stated."""
    columns, question = table.columns, table.question
    if not question.trial_id or question.run or question.step or question.simulated:
        raise InputError(
            "A race's log has a row for each trial, and can only be judged round by round. Name "
            "the column of rounds with --trial-id, and none of runs, steps or simulated trials."
        )
    carried, real = _carried(columns), question.outcome
    rules = _agreed(carried, {**given, "lower_is_better": question.real_lower})
    scores = columns.numbers(real)
    run = ~np.isnan(scores)  # a prepared sheet has rows that are still to be filled in
    check_names(columns, question, table.names, run, is_race=True)
    names, tasks, ids = (
        np.where(columns.listed, joined_names(table.names, parts).at(slice(None)), "")
        for parts in (question.model, question.by, [question.trial_id])
    )
    policies, task_names = _policies(names, tasks, question.model[0]), _distinct(tasks)
    _check_scores(columns, real, rules, rules.is_exact(len(policies), len(task_names) or 1))

    policy = pd.Index(policies).get_indexer(names)
    task = pd.Index(task_names or [""]).get_indexer(tasks)
    later_run = pd.Series(run[::-1]).groupby([policy[::-1], task[::-1]]).cummax().to_numpy()[::-1]
    columns.refuse(
        later_run & ~run & columns.listed, real, "is empty, though later trials are not. Fill it in"
    )
    for _, rows in pd.Series(np.flatnonzero(run)).groupby(task[run]):
        own = rows.to_numpy()
        check_ids(columns, ids, {name: own[policy[own] == n] for n, name in enumerate(policies)})
    trials = list(map(Trial, policy[run].tolist(), task[run].tolist(), scores[run].tolist()))
    log = Log(policies, task_names, trials, rules, bool(carried), table.reading, table.notes)
    check_unsorted(log)
    return log


def _carried(columns: Columns) -> dict[str, Any]:
    """The rules that the log states itself. None of them may be bent to choose another rule."""
    alpha, limit, low, high = stated = [_rule(columns, name) for name in RACE_COLUMNS[:4]]
    if all(value is None for value in stated):
        return {}
    if (low is None) != (high is None):
        raise InputError(
            "The columns race_low and race_high go together. Fill in both, or neither."
        )
    carried: dict[str, Any] = {"limit": limit}
    if limit is not None or low is not None:
        carried["range"] = None if low is None else (low, high)
    return carried if alpha is None else carried | {"alpha": alpha}


def _rule(columns: Columns, name: str) -> float | None:
    values = columns.numbers(name) if columns.has(name) else np.empty(0)
    if not (given := np.isfinite(values)).any():
        return None
    first = float(values[given][0])
    problem = (
        f"differs from the {first:g} above it, but a race keeps its rules from the first trial"
    )
    columns.refuse(given & (values != first), name, problem)
    return int(first) if first.is_integer() else first


def _agreed(carried: Mapping[str, Any], given: Mapping[str, Any]) -> Rules:
    stated = {name: value for name, value in given.items() if value is not None}
    if "range" in stated:
        stated["range"] = _two_ends(stated["range"])
    asked = Rules(**stated)
    for name in stated.keys() & carried.keys():
        if getattr(asked, name) != carried[name]:
            raise InputError(
                f"The log says that its race began with {_setting(name, carried[name])}, not with "
                f"{_setting(name, getattr(asked, name))}. A change on the way would add false "
                f"alarms, so leave out --{name}."
            )
    return Rules(**stated | dict(carried))


def _two_ends(ends: Any) -> tuple[Any, ...]:
    if np.shape(ends) != (2,):
        raise InputError(f"the range must be two numbers, such as (0, 4), not {ends!r:.60}")
    return tuple(ends)


def _setting(name: str, value: Any) -> str:
    if value is None:
        return f"no {name}"
    return f"{name} {' to '.join(f'{number:g}' for number in np.ravel(value))}"


def _policies(names: np.ndarray, tasks: np.ndarray, column: str) -> tuple[str, ...]:
    policies = _distinct(names)
    if len(policies) == 1 and not pd.Index(tasks[names != ""]).has_duplicates:
        return *policies, "the other policy"  # the log after its very first trials
    if not POLICIES[0] <= len(policies) <= POLICIES[1]:
        cure = "Log all their trials in one file."
        if len(policies) > POLICIES[1]:
            cure = "Find the contenders with `courtyard audit`, and race those on fresh trials."
        raise InputError(
            f"A race takes {POLICIES[0]} to {POLICIES[1]} policies, and the column "
            f"{quote(column)} names {len(policies):,}: "
            f"{listed([*map(quote, policies)]) or 'none'}. {cure}"
        )
    return policies


def _check_scores(columns: Columns, real: str, rules: Rules, is_exact: bool) -> None:
    (low, high), read = rules.ends, columns.read(real)
    scores = read.values
    if (low, high) != (0, 1):
        problem = f"is a share, from 0 to 1, not from {low:g} to {high:g}. Leave out --range"
        columns.refuse(read.is_share & ~np.isnan(scores), real, problem)
    cure = "State the lowest and highest possible score, as in --range 0,4"
    if rules.range:
        cure = "Cap every such score at the range's end, or start a new race with a wider range"
    columns.refuse(
        (scores < low) | (scores > high), real, f"is outside {low:g} to {high:g}. {cure}"
    )
    if is_exact:
        columns.refuse(
            (scores > 0) & (scores < 1),
            real,
            "is neither a success nor a failure, as the exact rule for two policies and a limit "
            "needs. For graded scores, add --range 0,1",
        )


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))
