"""The census: twenty zoos, so that no finding rests on the luck of one."""

from dataclasses import dataclass

import numpy as np

from courtyard.arrays import Floats
from courtyard.stats.ranks import kendall_taus, pair_counts, tau_interval
from courtyard.world.goals import PRESETS
from courtyard.world.task import BENCHMARK, LESSON_K
from zoo.entrants import Entrant
from zoo.exams import EXAMS, Sitting
from zoo.experiments import Figures, median, once
from zoo.studies.sweep import BUDGETS, GOALS, MODELS, K, plans
from zoo.zoo import train

SEEDS = range(1, 21)
COLUMNS = [*(exam.key for exam in EXAMS), "real"]
_DRAWS = 100  # random subsets of each zoo's models


@dataclass(frozen=True, eq=False)
class Census:
    """`goal` is a preset's name. A method that takes none speaks of the usual goal."""

    table: Floats  # [column, goal, K - 1, zoo, model]

    def values(self, column: str, goal: str = "series", k: int = K) -> Floats:
        """An exam's values, or "real" success: [zoo, model]."""
        return self.table[COLUMNS.index(column), GOALS.index(goal), k - 1]

    def of(self, model: str, column: str, goal: str = "series", k: int = K) -> Floats:
        """One recipe's value in each zoo."""
        return self.values(column, goal, k)[:, MODELS.index(model)]

    def taus(self, goal: str = "series", k: int = K) -> dict[str, Floats]:
        """Each exam's tau in each zoo; NaN where it is undefined."""
        merits = [exam.merit(self.values(exam.key, goal, k)) for exam in EXAMS]
        taus = kendall_taus(merits, self.values("real", goal, k))
        return {exam.key: tau for exam, tau in zip(EXAMS, taus, strict=True)}

    def median_taus(self, goal: str = "series", k: int = K) -> dict[str, float]:
        """Of the exams that have a tau in any zoo, the highest first."""
        medians = {exam: float(median(taus)) for exam, taus in self.taus(goal, k).items()}
        known = [exam for exam, tau in medians.items() if not np.isnan(tau)]
        return {exam: medians[exam] for exam in sorted(known, key=lambda exam: -medians[exam])}

    def pairs_right(self, error: str) -> float:
        """In the median zoo, the share of untied pairs of models that this error orders rightly."""
        zoos = map(pair_counts, -self.values(error), self.values("real"))
        return float(median([agree / (agree + cross) for agree, cross, _ in zoos]))

    def models_to_check(self, error: str, goal: str, power: float = 0.8) -> int | None:
        """The fewest models, drawn at random from a zoo, on which the interval of this error's tau
        lies above 0 with this chance."""
        everyone = np.tile(np.arange(len(MODELS)), (_DRAWS, 1))
        orders = np.random.default_rng(0).permuted(everyone, axis=1)
        merit, real = -self.values(error)[:, orders], self.values("real", goal)[:, orders]
        for count in range(3, len(MODELS) + 1):
            taus = np.nan_to_num(kendall_taus(merit[..., :count], real[..., :count]))
            if np.mean([tau_interval(tau, count)[0] > 0 for tau in taus.flat]) >= power:
                return count
        return None

    def lowest_error_success(self, error: str = "held_out") -> Floats:
        """In each zoo, the real success of the model with the lowest error in this exam."""
        lowest = self.values(error).argmin(axis=1)
        return self.values("real")[range(len(SEEDS)), lowest]

    def lowest_error_wins(self, error: str = "held_out") -> int:
        """In how many zoos no model hits more often than the one with the lowest error."""
        best = self.values("real").max(axis=1)
        return int(np.sum(self.lowest_error_success(error) == best))

    def mean_success(self, goal: str = "series") -> dict[str, Floats]:
        """Imagined, judged and real success at each of `BUDGETS`, averaged over every model."""
        return {
            kind: self.table[COLUMNS.index(kind), GOALS.index(goal)].mean(axis=(1, 2))
            for kind in ("imagined", "judged", "real")
        }

    def mean_success_at(self, k: int = LESSON_K) -> dict[str, float]:
        return {kind: float(curve[k - 1]) for kind, curve in self.mean_success().items()}

    @property
    def twin_gaps(self) -> Floats:
        """How far apart one recipe's two trainings are in each zoo."""
        return abs(self.of("twin", "real") - self.of("mid", "real"))

    def counts(self) -> dict[str, int]:
        """In how many zoos each finding holds."""
        lowest, best = self.values("held_out").argmin(axis=1), self.values("real").argmax(axis=1)
        findings = {
            "lowest_error_is_best_decision": lowest == best,
            "narrow_lowest_error": lowest == MODELS.index("narrow"),
            "big_best_decision": best == MODELS.index("big"),
        }
        for model in ("confounded", "narrow"):
            error = self.of(model, "held_out")
            findings[f"{model}_beats_mid_held_out"] = error < self.of("mid", "held_out")
            findings[f"{model}_exposed_by_intervention"] = (
                self.of(model, "intervention") > 5 * error
            )
        return {finding: int(holds.sum()) for finding, holds in findings.items()}

    def figures(self) -> Figures:
        figures: dict[str, float] = {f"zoos.{key}": count for key, count in self.counts().items()}
        for goal in GOALS:
            for exam, taus in self.taus(goal).items():
                if goal == "series" or exam in ("held_out", "intervention"):
                    figures[f"median_tau.{goal}.{exam}"] = float(median(taus))
            for model in ("cautious", "big"):
                real = float(median(self.of(model, "real", goal)))
                figures[f"median_real_pct.{goal}.{model}"] = 100 * real
        figures["twin_gap.median_points"] = 100 * float(median(self.twin_gaps))
        figures["twin_gap.max_points"] = 100 * self.twin_gaps.max()
        figures |= {f"k128.{kind}_pct": 100 * mean for kind, mean in self.mean_success_at().items()}
        return {f"census.{key}": value for key, value in figures.items()}


@once
def run() -> Census:
    table = np.empty((len(COLUMNS), len(GOALS), len(BUDGETS), len(SEEDS), len(MODELS)))
    for zoo, seed in enumerate(SEEDS):
        for model, entrant in enumerate(train(seed).entrants.values()):
            table[..., zoo, model] = _marks(entrant)
    return Census(table)


def _marks(entrant: Entrant) -> Floats:
    """One model's [column, goal, K - 1]."""
    marks = np.empty((len(COLUMNS), len(GOALS), len(BUDGETS)))
    for row, (goal, plan) in enumerate(
        zip(PRESETS.values(), plans(entrant, BENCHMARK), strict=True)
    ):
        sittings = [Sitting(entrant, goal, k, plan) for k in BUDGETS.tolist()]
        for column, exam in enumerate(EXAMS):
            sat = sittings if exam.uses_goal else sittings[:1]
            marks[column, row] = np.array([exam(sitting) for sitting in sat], float)
        marks[-1, row] = plan.real
    return marks
