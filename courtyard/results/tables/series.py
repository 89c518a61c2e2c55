"""Outcomes that come as a series with no ids: a list in a cell, a column, or a file of its own.

Its items may be trials, or the points of a learning curve, whose mean rewards a fast start.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import chdtrc, gammaln, stdtr

from courtyard.checks import InputError
from courtyard.results.tables.columns import SMALL_ROWS, Columns
from courtyard.results.tables.labels import combined, factorized
from courtyard.results.tables.limits import Limits
from courtyard.results.tables.names import step_numbers
from courtyard.results.tables.numbers import are_binary
from courtyard.results.tables.question import OWN_TRIAL, RACE_COLUMNS, ROW, Question
from courtyard.results.tables.shapes import has_lists, noted
from courtyard.results.tables.spelling import quote

KINDS = ("trials", "ends")

_LIST = r"^\s*\[.*\]\s*$"
_ONE_TRENDS, _ALL_TREND = 0.005, 0.02  # p-values below which series are taken for curves
_SLIGHT = 0.3  # a rank correlation with the position, as of a long session's drift


def resolved(
    table: pd.DataFrame, question: Question, kind: str | None, limits: Limits
) -> tuple[pd.DataFrame, Question]:
    """The table with a row for each trial or, if the `kind` is "ends", for each curve's end."""
    columns, steps = Columns(table), None
    if has_lists(table.iloc[:, columns.place(question.outcome)]):
        steps = _list_of_steps(columns, question)
        table, question = _items_as_rows(columns, question, limits)
    elif "files" in table.attrs and not (question.repeats or question.trials):
        values, keys = columns.glance(question.outcome).values, _keys(columns, question.naming)
        if (are_binary(values) or kind) and keys.duplicated().any():
            table = table.assign(**{OWN_TRIAL: keys.groupby(keys).cumcount().to_numpy()})
            question = replace(question, trial_id=OWN_TRIAL)
    if kind == "ends":
        return _ends(Columns(table), question)
    if kind is None and question.trial_id in (OWN_TRIAL, ROW):
        _refuse_curves(Columns(table), question, steps)
    return table, question


def _refuse_curves(columns: Columns, question: Question, steps: str | None) -> None:
    values = columns.glance(question.outcome).values
    if are_binary(values):
        return
    if steps or _trends(columns, question, values):
        sign = f"come with the steps in {quote(steps)}" if steps else "rise or fall as they go"
        raise InputError(
            f"The outcomes {sign}, as learning curves do. To compare each curve's last point, add "
            "--series ends, and name any column of steps with --step. If they are separate trials, "
            "add --series trials."
        )


def _trends(columns: Columns, question: Question, values: np.ndarray) -> bool:
    """By Spearman's test in each series, and Fisher's method over each model's."""
    series = _keys(columns, question.naming[:-1])
    rows = pd.DataFrame({"value": values, "place": series.index})[np.isfinite(values)]
    ranks = rows.groupby(series).rank()
    ranks -= ranks.groupby(series).transform("mean")
    sums = (ranks**2).assign(both=ranks.value * ranks.place, n=1).groupby(series).sum()
    sums = sums[(sums.n > 2) & (sums.value > 0)]
    r = (sums.both / np.sqrt(sums.value * sums.place)).abs().clip(upper=1 - 1e-12)
    p_value = 2 * stdtr(sums.n - 2, -r * np.sqrt((sums.n - 2) / (1 - r**2)))
    log_p = np.maximum(np.log(p_value + 1e-300), np.log(2) - gammaln(sums.n + 1))  # as if sorted
    by_model = log_p.where(r > _SLIGHT, 0).groupby(
        _keys(columns, question.model).groupby(series).first()
    )
    joint = chdtrc(2 * by_model.size(), -2 * by_model.sum())
    return bool(joint.min() * len(joint) < _ONE_TRENDS or joint.max() < _ALL_TREND)


def _ends(columns: Columns, question: Question) -> tuple[pd.DataFrame, Question]:
    table, along = columns.table, question.step or question.trial_id
    if not along:
        raise InputError("--series ends needs curves: lists, or steps that you name with --step.")
    is_numbered = question.trial_id in (along, OWN_TRIAL, ROW)
    question = replace(question, step=None, trial_id=None if is_numbered else question.trial_id)
    is_logged = ~np.isnan(columns.glance(question.outcome).values)
    if table.attrs.get("piece") == "item of a list":  # one that ends in NaN has diverged
        is_logged[:] = True
    steps = pd.Series(step_numbers(columns, along, is_logged)).fillna(-np.inf)
    curves = _keys(columns, replace(question, trial_id=None).naming)
    is_last = (steps == steps.groupby(curves).transform("max")).to_numpy()
    ends = steps[is_last & is_logged] + (along in (OWN_TRIAL, ROW))
    result, note = table[is_last], "Left out as asked: all but the end of each curve"
    if ends.min() < ends.max():
        note += f". They end at different steps, from {ends.min():,g} to {ends.max():,g}"
    result.attrs = table.attrs | {"piece": "curve's end"}
    return noted(result, table, f"{note}."), question


def _keys(columns: Columns, names: tuple[str, ...]) -> pd.Series:
    return pd.Series(combined([columns.labels(name).codes for name in names], len(columns.table)))


def _list_of_steps(columns: Columns, question: Question) -> str | None:
    """A column that was given no part, and whose first list rises as steps do."""
    named = {columns.place(name) for name in question.columns if columns.has(name)}
    for place, (header, cells) in enumerate(columns.table[:1].items()):
        if place not in named and not question.step and has_lists(cells):
            items = str(factorized(cells)[1][0]).strip("[] ").split(",")
            rises = np.diff(pd.to_numeric(items, errors="coerce"))
            if len(rises) > 1 and (rises > 1).all() and np.ptp(rises) == 0:
                return str(header)
    return None


def _items_as_rows(
    columns: Columns, question: Question, limits: Limits
) -> tuple[pd.DataFrame, Question]:
    """A row for each item of the outcomes' lists. Other lists are read beside it, item by item."""
    table = columns.table
    places = sorted(map(columns.place, filter(columns.has, (*question.columns, *RACE_COLUMNS))))
    items = {place: _items(columns, place) for place in places if has_lists(table.iloc[:, place])}
    lengths = pc.list_value_length(items[columns.place(question.outcome)]).to_numpy()
    limits.check(rows=int(lengths.sum()))
    others = [] if lengths.sum() > SMALL_ROWS else columns.unnamed(question.columns)
    places += [n for n in map(columns.headers.index, others) if not has_lists(table.iloc[:, n])]
    rows, parts = np.repeat(np.arange(len(table)), lengths), {}
    for place in places:
        if place in items:
            other = pc.list_value_length(items[place]).to_numpy() != lengths
            columns.refuse(other, columns.headers[place], "is not as long as the list of outcomes")
            cells = pc.utf8_trim(items[place].flatten(), " '\"")
            parts[columns.headers[place]] = pd.arrays.ArrowExtensionArray(cells)
        else:  # codes, so that a long name is not copied for every trial
            codes, distinct = factorized(table.iloc[:, place])
            parts[columns.headers[place]] = pd.Categorical.from_codes(codes[rows], distinct)
    result = pd.DataFrame(parts, table.index[rows])
    result.attrs = {"separator": ",", "piece": "item of a list"}
    result.attrs["columns"] = table.attrs.get("columns", columns.headers)
    if not (question.trial_id and columns.place(question.trial_id) in items):
        if question.trial_id or question.trials:
            raise InputError(
                f"{quote(question.outcome)} holds lists, in which each item is a trial. Leave "
                f"{'--trials' if question.trials else '--trial-id'} out."
            )
        result[OWN_TRIAL] = np.arange(len(rows)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        question = replace(question, trial_id=OWN_TRIAL)
    return noted(result, table), replace(question, real=question.outcome, successes=None)


def _items(columns: Columns, place: int) -> pa.Array:
    """Each row's items. An empty cell or list is one empty item, so that the notes tell of it."""
    labels = columns.labels(name := columns.headers[place])
    is_list = pc.match_substring_regex(labels.names, _LIST).to_numpy(zero_copy_only=False)
    columns.refuse(
        ~is_list[labels.codes] & (labels.codes > 0), name, "is no list, though other cells are"
    )
    inside = pc.replace_substring_regex(labels.names, r"^\[ ?| ?\]$", "")
    return pc.split_pattern_regex(inside, r" ?, ?| ").take(labels.codes)
