"""The lesson's last page: the answer to its headline, a checklist, and further reading."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from app.pages.chapters.map import best_exams_frame, by_exam, uses
from app.views.exam_names import LABELS
from app.views.frames import Frame
from app.views.guesses import Guess
from app.views.page import Page, part
from courtyard.arrays import Floats
from courtyard.stats import price
from courtyard.world.task import BENCHMARK
from zoo.studies import blocks, census, pendulum, retrains, shared_set
from zoo.studies.price import BETTER, WORSE


def _best_at_every_goal() -> str:
    best = {next(iter(census.run().median_taus(goal))) for goal in census.GOALS}
    return best.pop() if len(best) == 1 else "none"


class EndPage(Page):
    key, title, order, minutes = "end", "The answer", 60, 4
    description = "Which exam to trust and what it costs, with a checklist for your own models."

    trust = Guess(
        "Which cheap exam ranks the models best at both the usual goal and the moved goal?",
        LABELS | {"none": "No single exam"},
        _best_at_every_goal,
        evidence="verdict",
    )

    @part
    def yard(self) -> Frame:
        return best_exams_frame("best")

    def facts(self) -> Mapping[str, Any]:
        return _facts()


@functools.cache
def _facts() -> Mapping[str, Any]:
    study, swings = census.run(), pendulum.run()
    taus = {goal: study.median_taus(goal) for goal in census.GOALS}
    return {
        "labels": LABELS,
        "zoos": len(census.SEEDS),
        "medians": taus | {"yard": by_exam(np.nanmean(uses(None).taus, axis=0))},
        "backwards": by_exam(uses(None).shares_backwards),
        "chosen": _success_of_each_choice(),
        "wins": study.lowest_error_wins(),
        "shared_wins": study.lowest_error_wins("intervention"),
        "trials": shared_set.trials(),
        "break_even": shared_set.run().break_even,
        "models_to_check": study.models_to_check("intervention", "moved"),
        "launches": BENCHMARK.count,
        "retrainings": pendulum.RETRAININGS,
        "swing_wins": {exam: swings.wins(exam) for exam in ("own", "full")},
        "enough": {goal: blocks.run().launches_to_win(goal) for goal in census.GOALS},
        "means": {kind: curve[-1] for kind, curve in study.mean_success().items()},
        "most_k": census.BUDGETS[-1],
        "retrain_range": retrains.run().range,
        "fifteen_points": price.launches_to_tell(BETTER, WORSE),
    }


def _success_of_each_choice() -> dict[str, list[float]]:
    """The chosen model's mean real success at each preset goal, and over the whole yard."""
    study, zoos = census.run(), np.arange(len(census.SEEDS))
    settings: list[Floats] = [study.values("real", goal)[:, None] for goal in census.GOALS]
    settings.append(np.array([uses(seed).real for seed in census.SEEDS]))  # [zoo, goal, model]
    choices = {error: study.values(error).argmin(axis=1) for error in ("held_out", "intervention")}
    chosen = {
        rule: [real[zoos, :, model].mean() for real in settings] for rule, model in choices.items()
    }
    return chosen | {"best": [real.max(axis=-1).mean() for real in settings]}
