"""The lesson's last page: the answer to its headline, a checklist, and further reading."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from app.pages.chapters.map import by_exam, still_map, uses
from app.views.exam_names import LABELS
from app.views.frames import Frame
from app.views.guesses import Guess
from app.views.page import Page, part
from courtyard.stats import price
from courtyard.world.task import BENCHMARK
from zoo.studies import census, untuned
from zoo.studies.price import BETTER, WORSE


def _best_at_every_goal() -> str:
    best = {next(iter(census.run().median_taus(goal))) for goal in census.GOALS}
    return best.pop() if len(best) == 1 else "none"


class EndPage(Page):
    key, title, order, minutes = "end", "The answer", 60, 3
    description = "Which exam to trust and what it costs, with a checklist for your own models."

    trust = Guess(
        "Which of the five exams ranks the models best at both the usual goal and the moved goal?",
        LABELS | {"none": "No single exam"},
        _best_at_every_goal,
        evidence="verdict",
    )

    @part
    def yard(self) -> Frame:
        return still_map("best", None, "exam")

    def facts(self) -> Mapping[str, Any]:
        return _facts()


@functools.cache
def _facts() -> Mapping[str, Any]:
    study, advised = census.run(), untuned.run()
    taus = {goal: study.median_taus(goal) for goal in census.GOALS}
    return {
        "advice": untuned.ADVICE,
        "strategies": untuned.STRATEGIES,
        "success": {strategy: advised.success(strategy) for strategy in untuned.STRATEGIES},
        "best": dict(zip(census.GOALS, advised.best.mean(axis=0).tolist(), strict=True)),
        "zoos": len(untuned.SEEDS),
        "means": study.mean_success_at(),
        "most_k": census.BUDGETS[-1],
        "fifteen_points": price.launches_to_tell(BETTER, WORSE),
        "labels": LABELS,
        "census_zoos": len(census.SEEDS),
        "medians": taus | {"yard": by_exam(np.nanmean(uses(None).taus, axis=0))},
        "models_to_check": study.models_to_check("intervention", "moved"),
        "launches": BENCHMARK.count,
    }
