"""The board: a zoo's ranking by one exam, and the planner at work with two of its models."""

import functools
from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from markupsafe import Markup

from app.charts.board import yard
from app.charts.board.budget import budget_chart
from app.charts.board.exam_axis import exam_axis
from app.charts.board.standings import dots_chart, lines_chart
from app.charts.common.axes import Axis
from app.charts.common.base import details_data
from app.charts.common.callbacks import SET_ON_SITE
from app.charts.common.crossing import crossing_frame
from app.pages.zoo_state import ZooState, exam_field, model_field
from app.views import formats, text
from app.views.fields import Choice, IntegerField, Switch, Tabs
from app.views.frames import Frame, data, properties
from app.views.page import derived, part, sided, summary
from app.views.sides import Side
from courtyard.arrays import Floats
from courtyard.stats.price import launches_to_tell
from courtyard.stats.ranks import chance_variance, tau_interval
from courtyard.stats.rates import mcnemar
from courtyard.world.task import BENCHMARK
from zoo import Exam, Scorecard, Zoo
from zoo.near_goal import near_goal_error

LABELS: Any = text.templates.get_template("templates/board.html").module
_NEAR_GOAL = near_goal_error()


def _with_near_goal(models: Zoo) -> Mapping[str, Exam]:
    """Their exams and near-goal error. A user's zoo may have that already, with another share."""
    return {**models.exams, _NEAR_GOAL.key: models.exams.get(_NEAR_GOAL.key, _NEAR_GOAL)}


def _passage(macro: str, *arguments: Any) -> Markup:
    return text.macro("board", macro)(*arguments)


class BoardState(ZooState):
    """What the site's pages and `courtyard.Board` both show."""

    exam = exam_field()
    a = model_field("narrow", "Model A")
    b = model_field("big", "Model B")
    launch = IntegerField(40, "Launch", (0, BENCHMARK.count - 1), range(BENCHMARK.count))
    launches = Tabs("one", "Launches", {"one": "Launch", "all": f"All {BENCHMARK.count}"})
    ranks = Tabs("dots", "Ranking", {"dots": "Dots", "lines": "Lines"})

    @part
    def standings(self) -> Frame:
        card = self.graded
        if self.ranks == "lines":
            return crossing_frame("lines", card.names, card.merit(self.exam), card.real)
        winners = card.winners(self.exam)
        across, marks = exam_axis(card.exams[self.exam], card.values[self.exam])
        recipes = [str(sitting.entrant.recipe or "your own") for sitting in card.sittings.values()]
        details = [card.names, recipes]
        details += [list(map(e.show, card.values[key].tolist())) for key, e in card.exams.items()]
        details.append(list(map(formats.percent, card.real.tolist())))
        labels = [f"★ {name}" if name in winners else name for name in card.names]
        dots = details_data(details, x=across.place(marks), y=100 * card.real, label=labels)
        return {**across.frame("ranking.x"), **self._success_axis, "ranking.dots": dots}

    @part
    def verdict(self) -> Frame:
        card, exam = self.graded, self.graded.exams[self.exam]
        tau, interval = card.taus[exam.key], None
        if tau is not None:
            variance = chance_variance(card.merit(exam.key), card.real)
            interval = tau_interval(tau, card.examined(exam.key), variance)
        real = dict(zip(card.names, card.real.tolist(), strict=True))
        winners = {name: real[name] for name in card.winners(exam.key)}
        return {
            "finding": LABELS.finding(card, exam, winners),
            "verdict": _passage("verdict", card, exam, tau, interval),
        }

    @part
    def exam_words(self) -> Frame:
        exam = self.exams[self.exam]
        return {"exam.name": exam.name, "exam.about": LABELS.about(exam)}

    @part
    def gap(self) -> Frame:
        card, names = self.card, (self.a, self.b)
        a, b = map(card.hits, names)
        hits_a, hits_b, both = (int(np.count_nonzero(hits)) for hits in (a, b, a & b))
        return {
            "paired": _paired(hits_a - both, hits_b - both, names[0] == names[1]),
            "price": _price(hits_a, hits_b),
        }

    @part
    def goal_disc(self) -> Frame:
        return {"goal": yard.goal_data(self.goal)}

    @part
    def coast(self) -> Frame:
        coast = {"coast": yard.coast_data(self.launch)} if self.launches == "one" else {}
        return {**coast, "launch.number": str(self.launch)}

    @part
    def exact_curve(self) -> Frame:
        exact = self.sweep.exact_by_k
        return {"exact": data(k=np.arange(1, len(exact) + 1), real=100 * exact)}

    @part
    def budget_mark(self) -> Frame:
        return {"budget.k": data(k=[self.k])}

    @sided
    def chosen(self, model: str) -> Frame:
        return {"model": properties(group=model), "name": model}

    @sided
    def curves(self, model: str) -> Frame:
        plan = self.sweep.sittings[model].plan
        budgets = np.arange(1, len(plan.real) + 1)
        shares = {"real": 100 * plan.real, "imagined": 100 * plan.imagined}
        return {"budget.curves": data(k=budgets, model=np.full(len(budgets), model), **shares)}

    @sided
    def outcome(self, model: str) -> Frame:
        row = self.card[model]
        return {
            "real": formats.percent(row["real"]),
            "beyond": "no log" if row["beyond_log"] is None else formats.percent(row["beyond_log"]),
            "training": _training(row["beyond_log"]),
        }

    @sided
    def exam_mark(self, model: str) -> Frame:
        card = self.graded
        return {"exam": card.exams[self.exam].show(card.values[self.exam][card.names.index(model)])}

    @sided
    def cloud(self, model: str) -> Frame:
        if self.launches == "all":
            return {}
        entrant = self.models[model]
        endings = entrant.imagined_endings(self.launch, np.arange(self.largest_k))
        return yard.cloud_frame(self.launch, endings, entrant.support)

    @sided
    def shot(self, model: str) -> Frame:
        is_drawn, sweep = self.launches == "one", self.sweep
        picks = sweep.sittings[model].plan.picks[:, self.launch]
        pick = int(picks[self.k - 1])  # K is read last, or the export could skip none of its values
        shot, radius = sweep.shot(model, self.launch, pick), sweep.goal.radius
        return {
            **(yard.shot_frame(model, shot, radius) if is_drawn else {}),
            "imagined-miss": _miss(shot.imagined_miss, radius),
            "real-miss": _miss(shot.real_miss, radius),
        }

    @sided
    def shots(self, model: str) -> Frame:
        if self.launches == "one":
            return {}
        return yard.launches_frame(self.goal, *self.card.endings(model))

    def turning_points(self, part: str, field: str) -> Container[Any] | None:
        if (part, field) != ("shot", "k"):
            return None
        picks = self.sweep.sittings[self.a].plan.picks[:, self.launch]
        return set((np.flatnonzero(np.diff(picks)) + 2).tolist())

    @property
    def exams(self) -> Mapping[str, Exam]:
        """The exams that the board shows, each as a tile."""
        return self.models.exams

    @derived
    def graded(self) -> Scorecard:
        """The scorecard, with a column for each of `exams`."""
        return self.card

    @property
    def details(self) -> tuple[str, ...]:
        """The headings of a dot's tooltip."""
        exams = (exam.name.capitalize() for exam in self.exams.values())
        return ("Model", "Recipe", *exams, "Real success")

    @derived
    def _success_axis(self) -> Frame:
        """Tall enough for every K, so that the dots move with the slider and the axis does not."""
        best = max(sitting.plan.real.max() for sitting in self.sweep.sittings.values())
        return Axis("real success (%)", 0, 100 * max(best, 0.05), margin=0.05).frame("ranking.y")


class BoardPage(BoardState):
    """The board on a page of the site, whose text has {% include "lesson/board.md" %}."""

    # Near-goal error has no tile until a link asks for it. It then keeps it.
    presets: ClassVar = {"exam": {_NEAR_GOAL.key: {"sixth": "1"}}}

    exam = Choice(
        "held_out",
        "Exam",
        lambda page: {key: e.name for key, e in _with_near_goal(page.models).items()},
    )
    sixth = Switch(False, "A tile for near-goal error")

    @property
    def exams(self) -> Mapping[str, Exam]:
        return _with_near_goal(self.models) if self._shows_near_goal else self.models.exams

    @derived
    def graded(self) -> Scorecard:
        card, exams = self.card, self.exams
        if exams.keys() == card.exams.keys():
            return card
        return replace(card, exams=exams, values={**card.values, _NEAR_GOAL.key: self._near_goal})

    @derived
    def _near_goal(self) -> Floats:
        """Each model's error, which is the same at every K."""
        return np.array([_NEAR_GOAL(sitting) for sitting in self.sweep.sittings.values()])

    @summary
    def _shows_near_goal(self) -> bool:
        return self.sixth or self.exam == _NEAR_GOAL.key

    @part
    def ranking_figure(self) -> Frame:
        is_dots = self.ranks == "dots"
        return {"ranking": dots_chart(self.details, SET_ON_SITE) if is_dots else lines_chart()}

    @part
    def side_figures(self) -> Frame:
        frame = {side.target("budget"): budget_chart(side) for side in Side}
        for side in Side:
            frame[side.target("yard")] = (
                yard.launch_chart(side)
                if self.launches == "one"
                else yard.launches_chart(side, SET_ON_SITE)
            )
        return frame

    @part
    def model_controls(self) -> Frame:
        return {side.target("choice"): self.control(side) for side in Side}

    @part
    def exam_tiles(self) -> Frame:
        return {"taus": LABELS.taus(self.graded)}


@functools.lru_cache(maxsize=256)
def _training(beyond_log: float | None) -> Markup:
    return LABELS.training(beyond_log)


@functools.lru_cache(maxsize=4096)
def _miss(distance: float, radius: float) -> Markup:
    return _passage("miss", distance, radius)


@functools.lru_cache(maxsize=4096)
def _paired(only_a: int, only_b: int, same_model: bool) -> Markup:
    return _passage("paired", only_a, only_b, mcnemar(only_a, only_b), same_model)


@functools.lru_cache(maxsize=4096)
def _price(hits_a: int, hits_b: int) -> Markup:
    return _passage("price", launches_to_tell(hits_a / BENCHMARK.count, hits_b / BENCHMARK.count))
