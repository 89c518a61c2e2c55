"""Summaries under any name: a task that is the sum or the mean of other tasks in every model.

Models, runs and trials are searched in the same way. An "entry" is one of the things searched, such
as a task, and a "case" is one place where a match must hold, such as a model. Some match by luck,
as the middle one of three often does, so each match is weighed by the chance of one so close among
all that were tried.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from courtyard.arrays import Floats
from courtyard.pacing import checkpoint
from courtyard.results.tables.columns import Numbers
from courtyard.results.tables.labels import Labels, combined
from courtyard.results.tables.names import Names, joined_names
from courtyard.results.tables.numbers import are_binary
from courtyard.results.tables.question import OWN_TRIAL, Question, distinct
from courtyard.results.tables.summaries.by_name import SUGGESTIVE, Summary

_SURE, _DOUBTFUL = 0.004, 0.2  # chances of luck, which are estimated on the high side
_BY_NAME, _BY_MISFIT = 0.005, 100  # factors for a name like "Aggregate", and a proxy that differs
_MOST_ROWS, _MOST_CELLS = 100_000, 1_000_000  # a larger table is a raw log
_MOST_IN_A_ROW, _MOST_SHARING = 120, 500  # entries, for subsets to be searched
_MOST_FOUND = 50
_SIEVE = 6  # cases in which the outcome alone must fit, before a match is weighed


@dataclass(frozen=True, eq=False)
class _Grid:
    """One column as [case, entry]. Where the entries are tasks, the cases are the models."""

    values: Floats
    weights: Floats
    step: Floats  # of each entry's last printed digit

    def misfits(self, sets: Floats, subset: np.ndarray, entry: np.ndarray, cases: slice) -> Floats:
        """[kind, case, pair]: how far each entry is from the sum, the mean and the weighted mean of
        its subset's other members. Beyond rounding it is infinite, or NaN where a cell is empty."""
        values, weights = self.values[cases], self.weights[cases] * np.isfinite(self.values[cases])

        def total(of: Floats) -> Floats:
            of = np.nan_to_num(of)
            return (of @ sets.T)[:, subset] - of[:, entry] * sets[subset, entry]

        own, count, whole = values[:, entry], total(np.sign(weights)), total(values)
        misfits = abs(own - [whole, whole / count, total(values * weights) / total(weights)])
        finest = self.step.min()
        theirs = [count * (finest if finest < 1 else 0), *np.full((2, *count.shape), finest)]
        fits = misfits <= (self.step[entry] + theirs) / 2 + 1e-6 * abs(own)
        lacks_one = count == sets.sum(1)[subset] - sets[subset, entry] - 1  # it may have counted
        return np.where(fits, misfits, np.where(np.isnan(own) | lacks_one, np.nan, np.inf))


def by_arithmetic(
    question: Question,
    names: Names,
    unnamed: Names,
    numbers: list[Numbers],
    trials: Floats,
    known: Sequence[Summary],
) -> list[Summary]:
    if len(trials) > _MOST_ROWS:
        return []
    found, outcomes = list(known), numbers[0].values
    complete = None  # an axis whose entries have all the same trials, so that none pools the others
    for naming, averaged in _axes(question, outcomes):
        left_out = np.any([one.rows for one in found if one.fate == "summary"], axis=0)
        rows = np.flatnonzero(np.isfinite(outcomes) & ~left_out)
        labels = joined_names(names, naming)
        entry, codes = pd.factorize(labels.codes[rows])
        others = [names[c].codes[rows] for c in names if c not in (*naming, averaged)]
        case = pd.factorize(combined(others, len(rows)))[0]
        cells = len(codes) * (case.max(initial=0) + 1)
        if len(codes) < 3 or cells > _MOST_CELLS or naming == complete:
            continue
        complete = naming if cells == len(rows) else None
        firsts = rows[np.unique(entry, return_index=True)[1]]
        with np.errstate(all="ignore"):
            grids = _grids(numbers, trials, rows, case, entry)
            sharing = _sharing([*names.values(), *unnamed.values()], firsts)
            for one, chance in _search(grids, sharing, labels.at(firsts)):
                if chance >= _SURE and naming[0] in question.repeats:
                    break  # some run or trial is always near the mean, and is not worth a doubt
                fate = "summary" if chance < _SURE else "doubtful"
                first = firsts[one]
                alike = {c: np.sum(names[c].codes == names[c].codes[first]) for c in naming}
                column = min(alike, key=alike.__getitem__)  # the one that tells it from the rest
                found.append(
                    Summary(column, names[column].name(first), labels.codes == codes[one], fate)
                )
    return found[len(known) :]


def _axes(question: Question, outcomes: Floats) -> Iterator[tuple[tuple[str, ...], str | None]]:
    """The columns that name the entries of each search, and any whose rows it averages first.

    A summary of trials may go trial by trial, or pool them under new ids.
    """
    for naming in filter(None, [question.by, question.model, distinct(question.run)]):
        if question.trial_id not in (None, OWN_TRIAL):
            yield naming, None
        yield naming, question.trial_id
    if question.trial_id not in (None, OWN_TRIAL) and not are_binary(outcomes):
        yield distinct(question.trial_id), None


def _grids(
    numbers: list[Numbers], trials: Floats, rows: np.ndarray, case: np.ndarray, entry: np.ndarray
) -> list[_Grid]:
    """The outcome, each proxy, and the number of trials. A cell's trials are averaged."""
    shape = case.max() + 1, entry.max() + 1

    def total(values: Floats) -> Floats:
        cells = np.ravel_multi_index((case, entry), shape)
        return (
            np.bincount(cells, np.nan_to_num(values), np.prod(shape)).reshape(shape).astype(float)
        )

    weights, grids = total(np.fmax(trials[rows], 1)), []
    for column in numbers:
        values, step = column.values[rows], np.full(shape[1], np.inf)
        count = total(is_known := np.isfinite(values))
        np.minimum.at(step, entry[is_known], column.step[rows][is_known])
        step = np.where(step < 1, step, step / count.max())  # whole numbers were not rounded
        grids.append(_Grid(total(np.where(is_known, values, 0)) / count, weights, step))
    if weights.max() > 1:
        grids.append(_Grid(np.where(weights, weights, np.nan), weights, np.ones(shape[1])))
    return grids


def _sharing(columns: list[Labels], firsts: np.ndarray) -> np.ndarray:
    """[subset, entry]: the entries that share a value of some column, such as a suite's name."""
    if len(firsts) > _MOST_SHARING:
        return np.empty((0, len(firsts)), bool)
    sets = []
    for labels in columns:
        codes = pd.factorize(labels.codes[firsts])[0]
        sizes = np.bincount(codes)
        sets.append(codes == np.flatnonzero((sizes > 1) & (sizes < len(codes)))[:, None])
    return np.unique(np.concatenate(sets), axis=0)[:_MOST_SHARING]


def _search(
    grids: list[_Grid], sharing: np.ndarray, names: np.ndarray
) -> Iterator[tuple[int, float]]:
    """Entries and their chances, the likeliest summary first. It is no member of any later one."""
    is_open, most_weighed = np.ones(len(names), bool), 40 if len(names) <= _MOST_SHARING else 4
    from_end = np.minimum(np.arange(len(names)), np.arange(len(names))[::-1])
    tries = 2.0 * np.minimum((1 + from_end) ** 2, len(names))  # summaries stand first or last
    if len(names) <= _MOST_SHARING:
        tries[[bool(SUGGESTIVE.search(name)) for name in names]] = _BY_NAME
    for _ in range(_MOST_FOUND):
        checkpoint()
        sets, rivals = _subsets(is_open, sharing)
        subset, entry = np.nonzero(np.isfinite(rivals) & is_open)
        for case in range(min(len(grids[0].values), _SIEVE)):
            misfits = grids[0].misfits(sets, subset, entry, slice(case, case + 1))
            kept = ~np.isinf(misfits).all((0, 1))
            subset, entry = subset[kept], entry[kept]
            if not len(entry):
                return
        odds = rivals[subset, entry] * tries[entry]
        chances = [
            (odds[pair] * _luck(grids, sets[subset[pair]], entry[pair]), entry[pair])
            for pair in np.argsort(odds, kind="stable")[:most_weighed]
        ]
        chance, best = min(chances)
        if chance < _DOUBTFUL:
            yield int(best), chance
        if chance >= _SURE:
            return
        is_open[best] = False


def _subsets(is_open: np.ndarray, sharing: np.ndarray) -> tuple[Floats, Floats]:
    """Both are [subset, entry]: the members, and how many subsets are as likely to be the one that
    the entry sums up.

    A subset is all entries, the summaries so far, one of `sharing`, or consecutive entries.
    """
    sets = np.vstack([is_open, ~is_open, sharing & is_open])
    rivals = np.append([1.0, 1.0], np.full(len(sharing), len(sharing)))[:, None] + 0 * sets
    if (count := is_open.sum()) <= _MOST_IN_A_ROW:
        ends = np.array([*itertools.combinations(range(count), 2)], int).reshape(-1, 2, 1)
        place, first, last = np.cumsum(is_open) - 1, ends[:, 0], ends[:, 1]
        inside = (first <= place) & (place <= last)
        beside = (place == first - 1) | (place == last + 1)
        sets = np.vstack([sets, inside & is_open])
        rivals = np.vstack([rivals, np.select([inside, beside], [np.inf, count], len(ends))])
    rivals[sets.sum(1, keepdims=True) - sets < 2] = np.inf
    return sets.astype(float), rivals


def _luck(grids: list[_Grid], members: Floats, entry: int) -> float:
    """About the chance that an entry like these members would match them so closely throughout."""
    others = np.flatnonzero(members * (np.arange(len(members)) != entry))
    # A sum is large in every case, which would make them all look alike.
    peers = np.delete(np.arange(len(members)), entry if len(members) > 3 else [])
    chance, before = 1.0, np.zeros((1, len(peers)))
    for grid in grids:
        kinds = grid.misfits(members[None], np.array([0]), np.array([entry]), slice(None))[..., 0]
        misfit = min(
            kinds, key=lambda kind: (np.isinf(kind).any(), np.isnan(kind).sum(), np.nansum(kind))
        )
        if np.isinf(misfit).any():
            chance *= np.inf if grid is grids[0] else _BY_MISFIT
            continue
        # A case that orders the entries as the one before it does tells little more.
        centred = _centred(grid.values[:, peers])
        previous, before = np.vstack([before, centred[:-1]]), centred[-1:]
        alike = np.vecdot(centred, previous) ** 2 / (centred**2).sum(1) / (previous**2).sum(1)
        theirs, own = grid.values[:, others], grid.values[:, [entry]]
        variance = (_centred(theirs) ** 2).mean(1) + _centred(np.hstack([theirs, own]))[:, -1] ** 2
        spread = np.sqrt(variance * (1 - np.nan_to_num(alike)))
        # Means of rates such as 3/27 fall on few values, however many digits are printed.
        gaps = np.diff(np.unique(grid.values[np.isfinite(grid.values)].astype(np.float32)))
        lattice = gaps.min(initial=np.inf) / len(others) if grid.step[entry] < 1 else 0
        # A mean that falls halfway is matched as closely from above as from below.
        width = 2 * misfit + grid.step.min() / len(others)
        width = np.maximum(width, max(grid.step[entry], lattice))
        # A tie proves nothing, and neither does the middle of an evenly spaced series.
        is_plain = np.isclose(theirs, own, 1e-9, 0).any(1)
        if len(others) > 2 or others[0] < entry < others[1]:
            is_plain |= np.ptp(np.diff(np.sort(np.hstack([theirs, own]))), axis=1) <= width / 10
        chance *= np.fmin(width / spread / 2, 1)[~is_plain].prod()
    return chance if chance < 0.5 else np.inf  # no name makes up for numbers that show nothing


def _centred(values: Floats) -> Floats:
    """Each case less its mean, with 0 for an empty cell."""
    means = np.nansum(values, 1, keepdims=True) / np.isfinite(values).sum(1, keepdims=True)
    return np.nan_to_num(values - means)
