"""Answers questions about one table, and works out again only what a new question changes."""

import contextlib
import hashlib
import shlex
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from courtyard.arrays import Floats
from courtyard.checks import InputError
from courtyard.pacing import checkpoint
from courtyard.results.audit.analyse.across import Across, across_groups, overall_standing
from courtyard.results.audit.analyse.answer import Group, sound_taus
from courtyard.results.audit.analyse.evidence import evidence_of
from courtyard.results.audit.analyse.lost import allowing_for_lost
from courtyard.results.audit.analyse.plan import NextRace, planned_race, with_plan
from courtyard.results.audit.analyse.proxies import Paired, compare
from courtyard.results.audit.analyse.size import Size
from courtyard.results.audit.analyse.standing import Standing
from courtyard.results.audit.analyse.trials import Trials, as_raced, trials_so_far
from courtyard.results.audit.analyse.verdicts import (
    BETTER,
    WORSE,
    Overall,
    Verdict,
    judge,
    judge_overall,
)
from courtyard.results.audit.output.audit import Audit
from courtyard.results.audit.tidy.grouping import Grouping
from courtyard.results.audit.tidy.outcomes import plain_values, read_outcomes
from courtyard.results.audit.words import opening
from courtyard.results.race import Comparison, read_log
from courtyard.results.tables import Columns, Question, Table, is_race_log, quote, tidy

MOST_VERDICTS = 2500

_Value = TypeVar("_Value")
_Choices = tuple[list[Trials | None], Across | None, NextRace | None]  # by group, overall, and next


@dataclass(frozen=True, eq=False)
class _Outcomes:
    """All that the real outcomes say by themselves. Lists run over the groups."""

    grouping: Grouping
    standings: list[Standing | None]
    trials: list[Trials | None]
    ceilings: list[float | None]
    across: tuple[Across, Standing] | None


@dataclass(frozen=True, eq=False)
class _Proxy:
    paired: list[Paired]
    verdicts: list[Verdict]
    overall: Overall | None
    notes: list[str]


class Auditor:
    """It keeps the work of its last answer, and of one question since that had none.

    `admit` is told each answer's size beforehand, and may refuse it. What it returns is kept for as
    long as the work is.
    """

    def __init__(
        self, table: pd.DataFrame, admit: Callable[[Size], object] = lambda size: None
    ) -> None:
        self._columns, self._admit = Columns(table), admit
        self._kept: dict[Hashable, Any] = {}
        self._used: set[Hashable] = set()
        self._answered: set[Hashable] = set()

    def ask(self, question: Question, gap: float | None = None) -> Audit:
        """`question` is as `read` gave it, and `gap` is in the outcome's units."""
        if gap is not None and not (isinstance(gap, Real) and 0.0001 <= float(gap) <= 1e100):
            raise InputError(
                "The gap to detect must be 0.0001 or more, such as 0.1 for ten points, "
                f"not {quote(gap) if gap == gap else 'NaN'}."
            )
        with self._forgetting_the_unused():
            table = self._table(question)
            answer = self._answer(table, gap and float(gap))
            for row in table.doubtful:
                columns = table.columns.without(row.rows)
                if _verdict(self._answer(replace(table, columns=columns), gap)) != _verdict(answer):
                    raise InputError(
                        f"{quote(row.name)} may be a summary of other rows, and the answer depends "
                        f"on that. If it is one, leave it out with --where "
                        f"{shlex.quote(f'{row.column}!={row.name}')}. If not, add --all-rows."
                    )
            self._answered = self._used
        return answer

    def is_rate(self, question: Question) -> bool:
        """Whether the outcome is a success rate, which decides what a gap is measured in."""
        with self._forgetting_the_unused():
            return self._outcomes(self._table(question)).grouping.results[0].real.is_rate

    @contextlib.contextmanager
    def _forgetting_the_unused(self) -> Iterator[None]:
        self._used = set()
        try:
            yield
        finally:
            wanted = self._used | self._answered
            self._kept = {key: work for key, work in self._kept.items() if key in wanted}

    def _table(self, question: Question) -> Table:
        return self._once(question, lambda: tidy(self._columns, question))

    def _outcomes(self, table: Table) -> _Outcomes:
        columns, question = table.columns, table.question
        outcomes, simulated = read_outcomes(columns, question), None
        if question.simulated:
            simulated = plain_values(columns, question.simulated)
            columns.refuse(np.isinf(simulated), question.simulated, "cannot be averaged")
        if question.run:
            columns.refuse(np.isinf(outcomes.values), question.outcome, "cannot be averaged")
        # A new proxy can unmask a summary row or settle a decimal mark, so the values are the key.
        values = _digest(outcomes.values, outcomes.trials, simulated)
        key = replace(question, higher=(), lower=()), values
        known = self._kept.get(key)
        grouping = known.grouping if known else Grouping(table, outcomes, simulated)
        size = Size.of(grouping.results, question.proxies)
        if (verdicts := size.groups * size.proxies) > MOST_VERDICTS:
            raise InputError(
                f"The table has {verdicts:,} verdicts (groups times proxies); the limit is "
                f"{MOST_VERDICTS:,}."
            )
        self._once((key, size), lambda: self._admit(size))
        return self._once(key, lambda: _analysed(grouping))

    def _answer(self, table: Table, gap: float | None) -> Audit:
        columns, question = table.columns, table.question
        race = Comparison.of(read_log(table, {})) if is_race_log(columns) else None
        real = self._outcomes(table)
        results = real.grouping.results
        proxies = {
            name: self._proxy(real, columns, name, name in question.lower)
            for name in sorted(question.proxies, key=columns.place)
        }
        trials, across, next_race = (
            _raced(real, race) if race else self._once((real, gap), lambda: _planned(real, gap))
        )
        groups = tuple(
            Group(
                results[n],
                {name: proxy.paired[n] for name, proxy in proxies.items()},
                {name: proxy.verdicts[n] for name, proxy in proxies.items()},
                trials[n],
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
        notes = [*race.notes] if race else [*table.notes, *real.grouping.notes]
        notes += [note for proxy in proxies.values() for note in proxy.notes]
        notes += [*opening.on_proxies_arrows(table), *opening.on_coverage(question, across)]
        return Audit(
            question,
            groups,
            None if results[0].group is None else overall,
            comparisons,
            across,
            race,
            next_race,
            race.understood if race else opening.understood(table, results),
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


def _analysed(grouping: Grouping) -> _Outcomes:
    standings, trials, groups = [], [], grouping.results
    for results in groups:
        checkpoint()
        evidence = evidence_of(results)
        standings.append(standing := Standing(evidence) if evidence else None)
        trials.append(allowing_for_lost(trials_so_far(standing), [results]) if standing else None)
    across, have_means = None, all(np.isfinite(results.real.values).all() for results in groups)
    if groups[0].group is not None and groups[0].run is None and have_means:
        overall = overall_standing(groups, standings)
        across = across_groups(groups, overall), overall
    ceilings = [standing.ceiling() if standing else None for standing in standings]
    return _Outcomes(grouping, standings, trials, ceilings, across)


def _planned(real: _Outcomes, gap: float | None) -> _Choices:
    groups = real.grouping.results
    by_group = [
        with_plan(trials, standing, gap) if trials and standing else None
        for trials, standing in zip(real.trials, real.standings, strict=True)
    ]
    across, standing = real.across or (None, None)
    if across and standing and across.unit != "group" and not across.scales:
        across = with_plan(across, standing, gap, len(groups))
    whole, standing = (across, standing) if groups[1:] else (by_group[0], real.standings[0])
    if not (whole and standing) or whole.lost:
        return by_group, across, None
    return by_group, across, planned_race(whole, standing, groups)


def _raced(real: _Outcomes, race: Comparison) -> _Choices:
    across = real.across and replace(
        as_raced(real.across[0], race.still_in), holds_on_new_tasks=False
    )
    return [one and as_raced(one, race.still_in) for one in real.trials], across, None


def _verdict(answer: Audit) -> object:
    """What a reader would act on."""
    trials, across = answer.standings, answer.across
    choice = trials and (trials.winner, len(trials.could_be_best) == 1)
    directions = {
        (name, v.direction) for name, v in answer.headline.items() if v.direction in (BETTER, WORSE)
    }
    return choice, across and across.holds_on_new_tasks, directions


def _digest(*columns: Floats | None) -> bytes:
    return hashlib.blake2b(b"".join(c.tobytes() for c in columns if c is not None)).digest()
