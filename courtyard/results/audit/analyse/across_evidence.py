"""Several groups' evidence as one, so that the rule for a single group can judge them all."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from courtyard.arrays import Floats
from courtyard.pacing import checkpoint
from courtyard.results.audit.analyse.evidence import Evidence, Gaps
from courtyard.results.audit.tidy.results import Measure, Results, without_float_noise
from courtyard.stats.stratified import Claims, claims


class AcrossGroups(Evidence):
    """A cell is one model in one group. With `new`, the groups are taken as a sample."""

    def __init__(
        self, groups: Sequence[Results], evidence: Sequence[Evidence | None], new: bool = False
    ) -> None:
        self._groups, self._evidence, self._new = groups, evidence, new
        codes, firsts, self._model = np.unique(
            np.concatenate([one.codes for one in groups]), return_index=True, return_inverse=True
        )
        sizes = [len(one.codes) for one in groups]
        self._group = np.repeat(np.arange(len(groups)), sizes)
        self._cells = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
        real, self._is_count = groups[0].real, groups[0].is_count and any(evidence)
        values = np.concatenate([one.real.values for one in groups])
        if self._is_count and real.lower_is_better:  # as in each group, the rates are of success
            values, real = 1 - values, replace(real, lower_is_better=False)
        self._merit = -values if real.lower_is_better else values
        self._noise = np.concatenate(
            [
                one.noise if one else np.full(n, np.nan)
                for one, n in zip(evidence, sizes, strict=True)
            ]
        )
        trials = np.concatenate([one.trials for one in groups])
        self._freedom = np.maximum(trials - 1, 1)
        self._common, self._common_freedom = self._common_to_runs(len(codes))

        sources = (
            np.append(self._model, np.arange(len(codes))),
            np.append(self._noise, self._common * np.bincount(self._model) ** 2),
            np.append(self._freedom, self._common_freedom),
        )
        self.scores = claims(len(codes), (self._model, self._merit), sources)
        self.merit = without_float_noise(self.scores.these.value)
        self.noise = self.scores.these.error**2
        has_noise = self.scores.is_stratified.any()
        total = np.bincount(self._model, np.nan_to_num(trials)) if has_noise else self.scores.tasks
        self.variance = self.noise * total
        if has_noise:  # the others' noise is their groups' scatter, which no trial would shrink
            known = self.scores.is_stratified
            self.variance = np.where(known, self.variance, self.variance[known].mean())
        names = [*itertools.chain.from_iterable(one.names for one in groups)]
        overall = Measure(
            real.name,
            -self.merit if real.lower_is_better else self.merit,
            real.lower_is_better,
            real.is_rate,
            real.bounds,
        )
        unit = groups[0].unit if has_noise else "group"
        named = tuple(names[first] for first in firsts)
        super().__init__(
            Results(None, named, codes, {}, overall, total.astype(float), False, None, unit)
        )

    def on_new_groups(self) -> "AcrossGroups":
        return AcrossGroups(self._groups, self._evidence, new=True)

    @property
    def ranking(self) -> Floats:
        """Where models sat different groups, each group's ease is fitted and taken out."""
        if (self.scores.tasks == len(self._groups)).all():
            return self.merit
        skill = self.merit
        for _ in range(50):
            ease = np.bincount(self._group, self._merit - skill[self._model]) / np.bincount(
                self._group
            )
            skill = np.bincount(self._model, self._merit - ease[self._group]) / self.scores.tasks
        return skill

    def intervals(self) -> tuple[Floats, Floats]:
        return self.scores.these.interval()

    def gaps(self, a: np.ndarray, b: np.ndarray) -> Claims:
        values: list[tuple[Any, Any]] = []
        sources: list[tuple[Any, Any, Any]] = []
        for cells, evidence in zip(self._cells, self._evidence, strict=True):
            checkpoint()
            place = np.full(len(self.merit), -1)
            place[self._model[cells]] = np.arange(len(cells))
            pairs = np.flatnonzero((place[a] >= 0) & (place[b] >= 0))
            first, second = place[a[pairs]], place[b[pairs]]
            ours, theirs = cells[first], cells[second]
            gap, apart = self._merit[ours] - self._merit[theirs], np.ones(len(pairs), bool)
            for n, one, other in evidence.shared(first, second) if evidence else ():
                if (count := len(one)) > 1:
                    gap[n], apart[n] = np.mean(one - other), False
                    least = self._is_count / (count + 1)  # agreeing throughout is no proof
                    variance = max(float(np.var(one - other, ddof=1)), least) / count
                    sources.append(([pairs[n]], [variance], [count - 1]))
            values.append((pairs, gap))
            for own in (ours, theirs):
                sources.append((pairs[apart], self._noise[own[apart]], self._freedom[own[apart]]))
        owner, gap = map(np.concatenate, zip(*values, strict=True))
        shared = np.bincount(owner, minlength=len(a))
        for models in (a, b):
            common = self._common[models] * shared**2
            sources.append((np.arange(len(a)), common, self._common_freedom[models]))
        source, noise, freedom = map(np.concatenate, zip(*sources, strict=True))
        return claims(len(a), (owner, gap), (source, noise, freedom))

    def _compare(self, a: np.ndarray, b: np.ndarray) -> Gaps:
        found = self.gaps(a, b)
        test = found.new if self._new else found.these
        names = np.where(found.is_stratified, "stratified", "paired over groups")
        return Gaps(test.value, test.p_value, names, np.zeros(len(a), int), test.interval)

    def _common_to_runs(self, models: int) -> tuple[Floats, Floats]:
        """For each model, the variance in its mean that a run carries from group to group, as one
        trained policy does, and the degrees of freedom of that."""
        if self._groups[0].unit != "run":
            return np.zeros(models), np.ones(models)
        samples = [sample for group in self._groups for sample in group.samples or ()]
        counts = np.array([len(one.codes) for one in samples])
        model = np.repeat(self._model, counts)
        deviations = np.concatenate([one.outcomes - one.outcomes.mean() for one in samples])
        deviations /= np.repeat(np.sqrt(np.maximum(counts * (counts - 1), 1)), counts)
        runs = np.concatenate([one.codes for one in samples])
        keys, run = np.unique(model * (runs.max() + 1) + runs, return_inverse=True)
        owner = keys // (runs.max() + 1)
        together = np.bincount(owner, np.bincount(run, deviations) ** 2)
        excess = np.maximum(together - np.bincount(model, deviations**2), 0)
        # Any excess leaves the whole variance with no more freedom than the few runs give it.
        share = np.divide(excess, together, out=np.ones(models), where=excess > 0)
        freedom = np.maximum(np.bincount(owner) - 1, 1) * share**2
        return excess / np.bincount(self._model) ** 2, freedom
