"""What to measure first: ceiling and selection, capacity and data, and the order of work."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from bokeh.models import Plot

import zoo
from app.charts.chapters.heat import heat_map
from app.charts.chapters.split import split_chart
from app.charts.common.axes import Axis, named_rows
from app.pages.zoo_state import ZooState, budget_field, model_field
from app.views import formats
from app.views.frames import Frame, data, drawn_once
from app.views.guesses import Guess
from app.views.page import part
from courtyard.stats.rates import wilson
from courtyard.world.goals import PRESETS, goal_words
from courtyard.world.task import BENCHMARK, LESSON_K
from zoo.studies import grid


def _main_cause_of_failure() -> str:
    card = zoo.train().grade()
    return "task" if 1 - card.exact > card.exact - card["narrow"]["real"] else "model"


def _better_buy() -> str:
    success = grid.run().success
    return "data" if success[0, -1] > success[-1, 0] else "units"


class FirstPage(ZooState):
    key, title, order = "first", "What to measure first", 80
    section, minutes = "Side trips", 4
    description = "When a model disappoints, should you blame the task, the data or its size?"

    k = budget_field(LESSON_K)
    model = model_field("narrow")
    blame = Guess(
        "When the model “narrow” fails to hit the usual goal, choosing among 64 nudges, what has"
        " usually gone wrong?",
        {"task": "No nudge would have hit", "model": "One would, but it picked another"},
        _main_cause_of_failure,
        evidence="split",
    )
    buy = Guess(
        f"A model has {grid.UNITS[0]} units and {grid.TRIALS[0]} trials. Which raises its real"
        " success more?",
        {
            "data": f"{grid.TRIALS[-1] // grid.TRIALS[0]} times the trials",
            "units": f"{grid.UNITS[-1] // grid.UNITS[0]} times the units",
        },
        _better_buy,
        evidence="grid",
    )

    @part
    def split(self) -> Frame:
        card, names = self.card, self._best_first
        rows = [card[name] for name in names]
        shares = {
            key: 100 * np.array([row[key] for row in rows], float) for key in ("real", "selection")
        }
        ceiling = [100 * card.exact] * len(names)
        return {
            "split": split_chart("split", "courtyard.set({model: row.label})"),
            **Axis("share of launches (%)", 0, 100, margin=0.01).frame("split.x"),
            **named_rows("split.y", names),
            "split.bars": data(y=range(len(names)), label=names, ceiling=ceiling, **shares),
            "view": formats.unbroken(f"zoo {self.zoo}, {goal_words(self.goal)}, K = {self.k}"),
        }

    @part
    def chosen(self) -> Frame:
        card, row = self.card, self.card[self.model]
        interval = wilson(card.hits(self.model).sum(), BENCHMARK.count)
        twins = abs(card["twin"]["real"] - card["mid"]["real"])
        return {
            "split.chosen": data(y=[self._best_first.index(self.model)]),
            "on-split": self.passage("on_split", self.model, row, card.exact),
            "steps": self.passage(
                "steps", self.model, row, card.exact, interval, twins, self._picks_link
            ),
        }

    @part
    def capacity(self) -> Frame:
        return {"grid": _grid_chart()}

    def facts(self) -> Mapping[str, Any]:
        study = grid.run()
        return {
            "success": study.success,
            "seconds": study.world_seconds,
            "grid": grid,
            "k": LESSON_K,
            "card": zoo.train().grade(),
        }

    @property
    def _picks_link(self) -> str:
        """The disc of picks knows only the preset goals and the lesson's budgets."""
        view = f"zoo={self.zoo}&goal={self.goal}&k={self.k}"
        if self.goal in PRESETS.values() and self.k <= LESSON_K:
            return f"?page=why&model={self.model}&{view}#log"
        return f"?a={self.model}&{view}"

    @property
    def _best_first(self) -> list[str]:
        return [self.card.names[model] for model in np.argsort(-self.card.real, kind="stable")]


@drawn_once
def _grid_chart() -> Plot:
    study = grid.run()
    logs = [
        f"{trials:,}\n{formats.duration(seconds)}"
        for trials, seconds in zip(grid.TRIALS, study.world_seconds, strict=True)
    ]
    return heat_map(
        ("units in the model", [str(units) for units in grid.UNITS]),
        ("trials in the log, and the time to collect them", logs),
        ("Real success (%)", 100 * study.success),
    )
