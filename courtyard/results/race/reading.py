"""From a table to a `Log`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from courtyard.checks import InputError, quoted
from courtyard.formatting import listed
from courtyard.results.race.log import Log, Trial
from courtyard.results.race.order import check_ids, check_unsorted
from courtyard.results.tables import Columns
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
            f"write the lowest and the highest score, such as 0,4 or 0 to 1000, not {quoted(text)}"
        )
    low, high = (float(end.replace(",", ".")) for end in found.groups())
    return low, high


def read_log(
    table: pd.DataFrame,
    *,
    model: str,
    real: str,
    trial_id: str,
    by: str | None,
    where: Mapping[str, str],
    given: Mapping[str, Any],
) -> Log:
    """`given` holds those of the `Rules` that the user has stated, and None for the others."""
    notes = list(table.attrs.get("notes", ()))
    columns = Columns(_kept(table, where), [real])
    carried = _carried(columns) or _carried(Columns(table, []))
    rules = _agreed(carried, given)

    ids, scores = columns.names(trial_id), columns.numbers(real)
    tasks, on_tasks = columns.merged_names(by) if by else (np.full(len(ids), "", object), [])
    names, on_names = columns.merged_names(model)
    run = ~np.isnan(scores)  # a prepared sheet has rows that are still to be filled in
    if pd.DataFrame({"name": names, "task": tasks, "id": ids})[run].duplicated().any():
        names, on_names = columns.names(model), []  # their case is what tells two policies apart
    columns.refuse(run & (names == ""), model, "is empty, so the trial belongs to no policy")
    columns.refuse(run & (ids == ""), trial_id, "is empty, so the trial belongs to no round")
    if by:
        columns.refuse(run & (tasks == ""), by, "is empty, so the trial belongs to no task")
    policies, task_names = _policies(names, tasks, model), _distinct(tasks)
    _check_scores(columns, real, rules, rules.is_exact(len(policies), len(task_names) or 1))

    policy = pd.Index(policies).get_indexer(names)
    task = pd.Index(task_names or [""]).get_indexer(tasks)
    later_run = pd.Series(run[::-1]).groupby([policy[::-1], task[::-1]]).cummax().to_numpy()[::-1]
    columns.refuse(later_run & ~run, real, "is empty, though later trials are not. Fill it in")
    for _, rows in pd.Series(np.flatnonzero(run)).groupby(task[run]):
        own = rows.to_numpy()
        check_ids(columns, ids, {name: own[policy[own] == n] for n, name in enumerate(policies)})
    trials = list(map(Trial, policy[run].tolist(), task[run].tolist(), scores[run].tolist()))
    log = Log(policies, task_names, trials, rules, bool(carried), (*notes, *on_names, *on_tasks))
    check_unsorted(log)
    return log


def _kept(table: pd.DataFrame, where: Mapping[str, str]) -> pd.DataFrame:
    for column, value in where.items():
        values = Columns(table, []).names(column)
        if not (kept := values == str(value)).any():
            raise InputError(
                f"No row has {quoted(value)} in the column {quoted(column)}. "
                f"It holds {_listed(values)}."
            )
        table = table[kept]
    return table


def _carried(columns: Columns) -> dict[str, Any]:
    """The rules that the log states itself. None of them may be bent to choose another rule."""
    alpha, limit, low, high = stated = race_settings(columns)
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
        raise InputError(f"the range must be two numbers, such as (0, 4), not {quoted(ends)}")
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
            f"{quoted(column)} names {len(policies):,}: {_listed(policies) or 'none'}. {cure}"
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


def _listed(names: Iterable[str]) -> str:
    return listed([quoted(name) for name in _distinct(names)])


def race_settings(columns: Columns) -> tuple[float | None, ...]:
    """The log's alpha, limit, lowest score and highest, each None if it does not say."""
    return tuple(_column_value(columns, name) for name in Rules.COLUMNS)


def _column_value(columns: Columns, name: str) -> float | None:
    values = columns.numbers(name) if columns.has(name) else np.empty(0)
    if not (given := np.isfinite(values)).any():
        return None
    first = float(values[given][0])
    problem = (
        f"differs from the {first:g} above it, but a race keeps its rules from the first trial"
    )
    columns.refuse(given & (values != first), name, problem)
    return int(first) if first.is_integer() else first
