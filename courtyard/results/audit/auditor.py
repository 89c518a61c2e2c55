"""Answers questions about one table, and works out again only what a new question changes."""

import contextlib
import hashlib
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from courtyard.arrays import Floats
from courtyard.checks import InputError
from courtyard.pacing import checkpoint
from courtyard.results.audit.analyse.across import Across, across_groups, overall_standing
from courtyard.results.audit.analyse.answer import Group, sound_taus
from courtyard.results.audit.analyse.evidence import evidence_of
from courtyard.results.audit.analyse.proxies import Paired, compare
from courtyard.results.audit.analyse.race_log import as_raced, rerun
from courtyard.results.audit.analyse.standing import Standing
from courtyard.results.audit.analyse.trials import Trials, trials_so_far, with_plan
from courtyard.results.audit.analyse.verdicts import Overall, Verdict, judge, judge_overall
from courtyard.results.audit.output.audit import Audit
from courtyard.results.audit.tidy.grouping import Grouping
from courtyard.results.audit.tidy.outcomes import plain_values, read_outcomes
from courtyard.results.audit.tidy.race_rules import race_rules
from courtyard.results.tables import Columns, Question, filled_names, quote, summary_rows

MOST_VERDICTS = 2500

_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False)
class _Outcomes:
    """All that the real outcomes say by themselves. Lists run over the groups."""

    grouping: Grouping
    standings: list[Standing | None]
    trials: list[Trials | None]
    ceilings: list[float | None]
    across: tuple[Across, Standing] | None
    usual_gap: float


@dataclass(frozen=True, eq=False)
class _Proxy:
    paired: list[Paired]
    verdicts: list[Verdict]
    overall: Overall | None
    notes: list[str]


class Auditor:
    """It keeps the work of its last answer, and of one question since that had none."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._columns = Columns(table)
        self._kept: dict[Hashable, Any] = {}
        self._used: set[Hashable] = set()
        self._answered: set[Hashable] = set()

    def ask(self, question: Question) -> Audit:
        with self._tidying():
            answer = self._answer(question)
            self._answered = self._used
        return answer

    def is_rate(self, question: Question) -> bool:
        """Whether the outcome is a success rate, which decides what a gap is measured in."""
        with self._tidying():
            real, _, _ = self._read(question)
        return real.grouping.results[0].real.is_rate

    @contextlib.contextmanager
    def _tidying(self) -> Iterator[None]:
        self._used = set()
        try:
            yield
        finally:
            wanted = self._used | self._answered
            self._kept = {key: work for key, work in self._kept.items() if key in wanted}

    def _read(self, question: Question) -> tuple[_Outcomes, Columns, list[str]]:
        """The real outcomes, the columns of the rows that count, and notes on what was left out."""
        counted = (
            [question.trials] if question.trials and self._columns.has(question.trials) else []
        )
        numeric = [
            question.outcome,
            *question.proxies,
            *filter(None, [question.simulated]),
            *counted,
        ]
        self._columns.keep_only([*question.naming, *numeric])
        columns = self._columns.given(numeric)
        core = replace(question, higher=(), lower=(), gap=None)
        names, on_names = self._once(core, lambda: filled_names(columns, question))
        numbers = [
            columns.glance(c, counts=c == question.successes)
            for c in (question.outcome, *question.proxies)
        ]
        weights = columns.numbers(counted[0], counts=True) if counted else numbers[0].out_of
        summaries, on_summaries = summary_rows(columns, question, names, numbers, weights)
        columns = columns.given(numeric, ~summaries)
        outcomes = read_outcomes(columns, question)
        if not (
            question.proxies or question.run or question.by or np.isfinite(outcomes.trials).any()
        ):
            raise InputError(
                "There is nothing to audit. Choose a proxy, or a column of trials, runs or groups."
            )
        simulated = plain_values(columns, question.simulated) if question.simulated else None
        if question.simulated and simulated is not None:
            columns.refuse(np.isinf(simulated), question.simulated, "cannot be averaged")
        if question.run:
            columns.refuse(np.isinf(outcomes.values), question.outcome, "cannot be averaged")

        # A new proxy can unmask a summary row or settle a decimal mark, so the values are the key.
        key = core, _digest(outcomes.values, outcomes.trials, simulated)
        real = self._once(
            key, lambda: _outcomes(Grouping(columns, question, names, outcomes, simulated))
        )
        notes = [*columns.table.attrs.get("notes", ()), *on_names, *on_summaries]
        return real, columns, [*notes, *real.grouping.notes]

    def _answer(self, question: Question) -> Audit:
        real, columns, notes = self._read(question)
        results = real.grouping.results
        if (verdicts := len(results) * len(question.proxies)) > MOST_VERDICTS:
            raise InputError(
                f"The table has {verdicts:,} verdicts (groups times proxies); the limit is "
                f"{MOST_VERDICTS:,}."
            )
        proxies = {
            name: self._proxy(real, columns, name, name in question.lower)
            for name in sorted(question.proxies, key=columns.place)
        }
        gap = real.usual_gap if question.gap is None else float(question.gap)
        planned, across = self._once((real, gap), lambda: _planned(real, gap))
        rules = race_rules(columns, question)
        if race := rerun(results, rules) if rules else None:
            across = across and replace(as_raced(across, race), holds_on_new_tasks=False)
            planned = [one and as_raced(one, race) for one in planned]
        groups = tuple(
            Group(
                results[n],
                {name: proxy.paired[n] for name, proxy in proxies.items()},
                {name: proxy.verdicts[n] for name, proxy in proxies.items()},
                planned[n],
                real.ceilings[n],
            )
            for n in range(len(results))
        )
        overall = {name: proxy.overall for name, proxy in proxies.items() if proxy.overall}
        paired = {name: proxy.paired for name, proxy in proxies.items()}
        comparisons = self._once(
            (real, *proxies.values()),
            lambda: compare(paired, sound_taus(overall or groups[0].proxies)),
        )
        notes += [note for proxy in proxies.values() for note in proxy.notes]
        notes += _on_arrows(columns, question)
        has_groups = results[0].group is not None
        return Audit(
            question,
            groups,
            overall if has_groups else None,
            comparisons,
            across,
            race,
            tuple(notes),
        )

    def _proxy(self, real: _Outcomes, columns: Columns, name: str, lower_is_better: bool) -> _Proxy:
        values = real.grouping.completed(columns, name, plain_values(columns, name))

        def work() -> _Proxy:
            measures = real.grouping.measures(name, values, lower_is_better)
            paired, verdicts = list(map(Paired, real.grouping.results, measures)), []
            for one, standing in zip(paired, real.standings, strict=True):
                checkpoint()
                verdicts.append(judge(one, standing))
            overall = None if paired[0].results.group is None else judge_overall(paired, verdicts)
            return _Proxy(paired, verdicts, overall, real.grouping.on_gaps(name, values))

        return self._once((real, name, lower_is_better, _digest(values)), work)

    def _once(self, key: Hashable, work: Callable[[], _Value]) -> _Value:
        self._used.add(key)
        if key not in self._kept:
            checkpoint()
            self._kept[key] = work()
        return self._kept[key]


def _outcomes(grouping: Grouping) -> _Outcomes:
    standings, trials = [], []
    for results in grouping.results:
        checkpoint()
        evidence = evidence_of(results)
        standings.append(standing := Standing(evidence) if evidence else None)
        trials.append(trials_so_far(standing) if standing else None)
    # Ten points, or for an outcome on another scale a tenth of the range of the models' means.
    means = np.concatenate([results.real.values for results in grouping.results])
    first, across = grouping.results[0], None
    if first.group is not None and first.run is None and np.isfinite(means).all():
        overall = overall_standing(grouping.results, standings)
        across = across_groups(grouping.results, overall), overall
    means, gap = means[np.isfinite(means)], 0.1
    if not ((means >= 0) & (means <= 1)).all():
        gap = float(f"{np.ptp(means) / 10:.1g}") or 0.1
    ceilings = [standing.ceiling() if standing else None for standing in standings]
    return _Outcomes(grouping, standings, trials, ceilings, across, gap)


def _planned(real: _Outcomes, gap: float) -> tuple[list[Trials | None], Across | None]:
    by_group = [
        with_plan(trials, standing, gap) if trials and standing else None
        for trials, standing in zip(real.trials, real.standings, strict=True)
    ]
    if not real.across:
        return by_group, None
    across, standing = real.across
    can_plan = across.unit != "group" and not across.scales
    return by_group, with_plan(across, standing, gap) if can_plan else replace(across, gap=gap)


def _on_arrows(columns: Columns, question: Question) -> Iterator[str]:
    """A direction is never guessed, but a header that says the opposite is worth a word."""
    lower = {*question.lower, *[question.outcome] * question.real_lower}
    for name in (question.outcome, *question.proxies):
        header, way = columns.headers[columns.place(name)], "lower" if name in lower else "higher"
        if {"lower": "↑", "higher": "↓"}[way] in header:
            yield f"{quote(header)} is taken as better when {way}, against its arrow."


def _digest(*columns: Floats | None) -> bytes:
    return hashlib.blake2b(b"".join(c.tobytes() for c in columns if c is not None)).digest()
