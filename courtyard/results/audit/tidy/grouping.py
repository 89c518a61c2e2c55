"""From a table's rows to each group's results, with a note on every liberty taken."""

import itertools
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from courtyard.arrays import Floats
from courtyard.checks import InputError
from courtyard.formatting import counted, listed
from courtyard.pacing import checkpoint
from courtyard.results.audit.tidy.outcomes import Outcomes
from courtyard.results.audit.tidy.results import Measure, Results, Sample, without_float_noise
from courtyard.results.tables import (
    OWN_TRIAL,
    Columns,
    Table,
    check_names,
    combined,
    joined_names,
    quote,
    row_keys,
    step_numbers,
)
from courtyard.stats.order import log_chance_sorted

MOST_MODELS = 100_000
MOST_GROUPS = 500

_SORTED_BY_LUCK = 0.05  # two models are both this unlikely to be sorted in one table of 100


class Grouping:
    """The rows in order of group, model, run and trial. A proxy is no part of it."""

    def __init__(self, table: Table, outcomes: Outcomes, simulated: Floats | None) -> None:
        columns, question = table.columns, table.question
        self._question, self._outcomes, self._simulated = question, outcomes, simulated
        self._is_real = ~np.isnan(outcomes.values)
        if not self._is_real.any():
            raise InputError(f"No row has a real outcome in {quote(question.outcome)}.")
        used = self._is_real if simulated is None else self._is_real | ~np.isnan(simulated)
        check_names(columns, question, table.names, used)
        self._names, self.notes = table.names, list(outcomes.notes)
        # With steps each run is a group, in which its checkpoints compete.
        self._owners = [*question.model, *filter(None, [question.run])]
        self._by = list(dict.fromkeys([*question.by, *(self._owners if question.step else ())]))
        self._named_by = [question.step] if question.step else list(question.model)
        self._run = None if question.step else question.run
        self._model, self._group = (
            joined_names(self._names, k) for k in (self._named_by, self._by)
        )
        self._spare, self._completed = self._split_rows(columns.listed & ~used)
        steps = step_numbers(columns, question.step, used) if question.step else None
        self._sort(np.flatnonzero(used), steps)
        self._check_size()
        self._note_gaps(columns)
        self.results = self._results(columns)

    def completed(self, columns: Columns, name: str, values: Floats) -> Floats:
        """A proxy, with any value that has a row of its own moved to the outcome's row."""
        given = ~np.isnan(values[self._spare])
        if not given.any():
            return values
        spare, rows = self._spare[given], self._completed[given]
        completed, wrong = values.copy(), np.zeros(len(values), bool)
        completed[rows] = np.where(np.isnan(values[rows]), values[spare], values[rows])
        wrong[spare] = completed[rows] != values[spare]
        columns.refuse(wrong, name, "differs from another row that has all the same names")
        return completed

    def measures(self, name: str, values: Floats, lower_is_better: bool) -> list[Measure]:
        """A proxy in each group: the mean over a model's runs of its mean over their trials."""
        if name != self._question.simulated:
            values = np.where(self._is_real, values, np.nan)
        means = self._model_means(self._run_means(values))
        return [Measure(name, means[own], lower_is_better) for own in self._models_of_groups]

    def on_gaps(self, name: str, values: Floats) -> list[str]:
        sentence = f"Left out of {quote(name)} alone, where the cell is empty: {{}}."
        if self._question.trial_id or self._run:
            sentence = (
                f"{quote(name)} is empty in rows of {{}}. It is averaged over a model's other "
                "rows, and a model with none is left out of this proxy."
            )
        return self._note_on(self._is_real & np.isnan(values), sentence)

    def _split_rows(self, spare: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The `spare` rows, which have no outcome, whose names are those of a row that has one;
        and those other rows."""
        if not spare.any():
            return np.empty(0, int), np.empty(0, int)
        keys, rows, real = row_keys(self._names), *map(np.flatnonzero, (spare, self._is_real))
        twins = pd.Index(keys[real]).get_indexer(keys[rows])
        if found := int((twins >= 0).sum()):
            self.notes.append(
                f"Merged into the row that has the same names: {counted(found, 'row')} with no "
                f"{quote(self._question.outcome)}."
            )
        return rows[twins >= 0], real[twins[twins >= 0]]

    def _sort(self, rows: np.ndarray, steps: Floats | None) -> None:
        group, model = self._group.codes[rows].astype(np.int64), self._model.codes[rows]
        run, trial = (
            self._names[column].natural_codes[rows] if column else np.zeros(len(rows), np.int32)
            for column in (self._run, self._question.trial_id)
        )
        if steps is not None:
            model = np.unique(steps[rows] + 1j * model, return_inverse=True)[1]
        pair = group * (model.max() + 1) + model
        ever_real = np.flatnonzero(np.isin(pair, pair[self._is_real[rows]]))
        order = ever_real[np.argsort(combined([pair, run, trial], len(rows))[ever_real])]
        self._rows, self._trial = rows[order].astype(np.int32), trial[order].astype(np.int32)
        new_group, new_model, new_run = (
            np.diff(key[order], prepend=-1) != 0 for key in (group, pair, run)
        )
        self._run_starts = np.flatnonzero(new_model | new_run)
        self._model_starts = np.flatnonzero(new_model)
        self._first_runs = np.flatnonzero(new_model[self._run_starts])
        self._runs = run[order][self._run_starts]
        self._codes = model[order][self._model_starts]
        self._models_of_groups = _slices(np.flatnonzero(new_group[self._model_starts]))

    def _check_size(self) -> None:
        question, groups = self._question, len(self._models_of_groups)
        model, group = ("checkpoint", "run") if question.step else ("model", question.group_noun)
        results = f"results ({model}s times {group}s)" if groups > 1 else f"{model}s"
        for count, most, what in (
            (groups, MOST_GROUPS, f"{group}s"),
            (len(self._codes), MOST_MODELS, results),
        ):
            if count > most:
                raise InputError(f"The table has {count:,} {what}; the limit is {most:,}.")

    def _results(self, columns: Columns) -> list[Results]:
        question, outcomes = self._question, self._outcomes
        firsts = self._rows[self._model_starts]
        names, groups = self._model.at(firsts), self._group.at(firsts)
        owners = joined_names(self._names, self._owners).at(firsts) if question.step else ()
        parts = {c: self._names[c].codes[firsts] for c in self._named_by if self._named_by[1:]}
        bounds = outcomes.bounds(columns.header(question.outcome), question.real_lower)
        lost = self._lost(columns)
        run_means = self._run_means(outcomes.values)
        real, samples = self._model_means(run_means), self._samples(run_means)
        trials = (
            np.array([len(one.codes) for one in samples], float)
            if samples
            else outcomes.trials[firsts]
        )
        partial = ~np.isnan(trials) & ~outcomes.is_count[firsts] & (not samples)
        if partial.any():
            self.notes.append(
                f"{columns.cell(int(firsts[partial].min()), question.outcome)} is no whole number "
                "of successes out of its trials, to the digits printed. It may be a mean of "
                f"partial credit, so the trials of {'such a group' if self._by else 'this table'} "
                "are not used. Give a row for each trial to have them compared."
            )
        is_count = not self._run and (not samples or bool(outcomes.is_count.all()))
        if is_count and question.real_lower and not np.isnan(trials).all():
            self.notes.append(
                f"Lower is better in {quote(question.outcome)}, so it is taken to count failures. "
                "The part on trials gives the rates of success."
            )
        return [
            Results(
                groups[own][0] if self._by else None,
                tuple(names[own]),
                self._codes[own],
                {column: codes[own] for column, codes in parts.items()},
                Measure(question.outcome, real[own], question.real_lower, outcomes.is_rate, bounds),
                np.where(partial[own].any(), np.nan, trials[own]),
                is_count,
                tuple(samples[own]) or None,
                "run" if self._run else "trial",
                owners[own][0] if question.step else None,
                lost.get(groups[own][0], {}),
            )
            for own in self._models_of_groups
        ]

    def _lost(self, columns: Columns) -> dict[str, Counter[str]]:
        """By group and model, how many runs, or else trials, are listed with no outcome."""
        unit, lost = self._run or self._question.trial_id, defaultdict[str, Counter[str]](Counter)
        is_empty = columns.listed & ~self._is_real & (self._model.codes > 0)
        # A trial that was only simulated, or lies below a short column's end, was never run.
        was_never_run = self._simulated is not None or (columns.was_wide and not self._run)
        if was_never_run or not (unit and is_empty.any()):
            return {}
        keys = combined(
            [one.codes for one in (self._group, self._model, self._names[unit])], len(is_empty)
        )
        is_lost = is_empty & ~np.isin(keys, keys[self._is_real]) & (self._names[unit].codes > 0)
        if not self._run:  # nor was one that no model has run yet
            begun = combined([self._group.codes, self._names[unit].codes], len(keys))
            is_lost &= np.isin(begun, begun[self._is_real])
        rows = np.flatnonzero(is_lost)[np.unique(keys[is_lost], return_index=True)[1]]
        for group, model in zip(self._group.at(rows), self._model.at(rows), strict=True):
            lost[group][model] += 1
        return lost

    def _samples(self, run_means: Floats) -> list[Sample]:
        if self._run:
            return [Sample(self._runs[own], run_means[own]) for own in _slices(self._first_runs)]
        if not self._question.trial_id:
            return []
        samples = []
        for own in _slices(self._model_starts):
            checkpoint()
            rows, trials = self._rows[own], self._trial[own]
            real = self._is_real[rows]
            if self._simulated is None:  # then every row is real, and nothing need be copied
                samples.append(Sample(trials, self._outcomes.values[rows]))
            else:
                simulated = self._simulated[rows[real]], self._simulated[rows[~real]]
                samples.append(Sample(trials[real], self._outcomes.values[rows[real]], *simulated))
        # A model's own trials get codes that no other model has.
        step = int(self._trial.max()) + 1
        return [
            replace(sample, codes=sample.codes + step * np.int64(code + 1)) if unpaired else sample
            for sample, code, unpaired in zip(
                samples, self._codes, self._unpaired(samples), strict=True
            )
        ]

    def _unpaired(self, samples: list[Sample]) -> np.ndarray:
        """For each sample, whether its ids say nothing of which trials are shared.

        Ids that were given after sorting by outcome would pair every success with a success.
        """
        if self._question.trial_id == OWN_TRIAL:
            return np.ones(len(samples), bool)
        luck = np.bincount(self._codes, [log_chance_sorted(one.outcomes) for one in samples])
        if (is_sorted := luck < np.log(_SORTED_BY_LUCK)).sum() < 2:
            return np.zeros(len(samples), bool)
        rows = np.zeros(len(self._is_real), bool)
        rows[self._rows[self._model_starts[is_sorted[self._codes]]]] = True
        self.notes += self._note_on(
            rows,
            f"In the order of {quote(self._question.trial_id)}, the outcomes of {{}} are sorted. "
            "Such ids only count attempts, so these trials are not paired.",
        )
        return is_sorted[self._codes]

    def _run_means(self, values: Floats) -> Floats:
        return _means(values[self._rows], self._run_starts)

    def _model_means(self, run_means: Floats) -> Floats:
        return without_float_noise(_means(run_means, self._first_runs))

    def _note_gaps(self, columns: Columns) -> None:
        question, outcome = self._question, quote(self._question.outcome)
        left_out = columns.listed.copy()
        left_out[self._rows] = left_out[self._spare] = False
        if question.trial_id or self._run:
            rows = counted(int(left_out.sum()), "trial" if question.trial_id else "run")
            self.notes += self._note_on(
                left_out, f"Left out because {outcome} is empty: {rows}, of {{}}."
            )
        else:
            either = f" or {quote(question.trials)}" if question.successes else ""
            self.notes += self._note_on(
                left_out, f"Left out because {outcome}{either} is empty: {{}}."
            )
        trials = self._outcomes.trials
        if not self._run and (question.trials or not np.isnan(trials).all()):
            self.notes += self._note_on(
                self._is_real & np.isnan(trials),
                "Left out of the part on trials because their number is not given: {}.",
            )
        if self._simulated is not None:
            self.notes += self._note_on(
                self._is_real & np.isnan(self._simulated),
                f"{quote(question.simulated)} is empty in real trials of {{}}. The simulator can "
                "only help a model whose every real trial was also simulated.",
            )

    def _note_on(self, rows: np.ndarray, sentence: str) -> list[str]:
        """The sentence, with the models of these rows in place of its last {}, if there are any."""
        where = np.flatnonzero(rows)
        keys = self._model.at(where), self._group.at(where)
        names = [
            (quote(name) if name else "a row with no name")
            + (f" in {quote(group)}" if group else "")
            for name, group in sorted(set(zip(*keys, strict=True)))
        ]
        before, _, after = sentence.rpartition("{}")
        kind = "checkpoint" if self._question.step else "model"
        return [f"{before}{counted(len(names), kind)} ({listed(names)}){after}"] if names else []


def _slices(starts: np.ndarray) -> list[slice]:
    return list(itertools.starmap(slice, itertools.pairwise([*starts.tolist(), None])))


def _means(values: Floats, starts: np.ndarray) -> Floats:
    """The mean of the known values from each start to the next."""
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.add.reduceat(np.where(known, values, 0), starts) / np.add.reduceat(
            1 * known, starts
        )
