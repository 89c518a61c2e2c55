"""An audit's answer, as plain data."""

import statistics
from collections.abc import Mapping
from dataclasses import dataclass

from courtyard.results import race
from courtyard.results.audit.analyse.across import Across
from courtyard.results.audit.analyse.plan import NextRace
from courtyard.results.audit.analyse.proxies import Comparison, Paired, compare
from courtyard.results.audit.analyse.trials import Trials
from courtyard.results.audit.analyse.verdicts import Judgement, Overall, Verdict
from courtyard.results.audit.tidy.results import Measure, Results
from courtyard.results.tables import Question


@dataclass(frozen=True, eq=False)
class Group:
    """The answer for one group of models, or for the whole table if it has no groups."""

    results: Results
    paired: Mapping[str, Paired]
    proxies: Mapping[str, Verdict]
    trials: Trials | None
    ceiling: float | None  # the tau that a perfect proxy could expect

    @property
    def name(self) -> str | None:
        return self.results.group

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        """Worked out when asked for: a table of many groups shows one at a time."""
        if self.results.run is not None:  # one run's checkpoints cannot tell
            return ()
        return compare({name: [one] for name, one in self.paired.items()}, sound_taus(self.proxies))


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    question: Question
    groups: tuple[Group, ...]
    overall: Mapping[str, Overall] | None  # None without groups
    comparisons: tuple[Comparison, ...]  # of the proxies in `headline`
    across: Across | None  # None without groups, and for checkpoints
    race: race.Comparison | None  # only if the table says that it is the log of one
    next_race: NextRace | None  # one that would settle an open choice
    understood: str  # how the table was read
    notes: tuple[str, ...]  # what was left out or reinterpreted on the way in

    @property
    def headline(self) -> Mapping[str, Judgement]:
        """Each proxy's one verdict, the highest tau first."""
        verdicts = self.groups[0].proxies if self.overall is None else self.overall
        return dict(sorted(verdicts.items(), key=lambda item: _rank(item[1])))

    @property
    def ceiling(self) -> float | None:
        """The mean over the groups that some proxy ranks, if most of them have one."""
        ranked = [g for g in self.groups if any(v.tau is not None for v in g.proxies.values())]
        known = [group.ceiling for group in ranked if group.ceiling is not None]
        return statistics.fmean(known) if 2 * len(known) > len(ranked) else None

    @property
    def outcome(self) -> Measure:
        """For its name, direction and units; the values are the first group's."""
        return self.groups[0].results.real

    @property
    def standings(self) -> Trials | None:
        """Who could be the best: over all groups if there are several, and else in the one."""
        return self.across if len(self.groups) > 1 else self.groups[0].trials


def sound_taus(verdicts: Mapping[str, Judgement]) -> dict[str, float]:
    """The taus that may be compared."""
    return {name: v.tau for name, v in verdicts.items() if v.tau is not None and not v.is_pooled}


def _rank(verdict: Judgement) -> tuple[bool, float]:
    return verdict.is_pooled, 2 if verdict.tau is None else -verdict.tau
