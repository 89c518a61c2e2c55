"""The board: a zoo's three charts and their readouts, for two chosen models."""

import functools
import re
from collections.abc import Container
from typing import Any

import numpy as np
from markupsafe import Markup

from app.charts.board.budget import budget_chart
from app.charts.board.exam_axis import exam_axis
from app.charts.board.ranking import ranking_chart, ranking_frame
from app.charts.board.yard import coast_data, goal_data, launch_chart, shot_frame
from app.charts.common.axes import Axis
from app.pages.zoo_state import ZooState, exam_field, model_field
from app.views import formats, glossary, text
from app.views.fields import IntegerField
from app.views.frames import Frame, data, properties
from app.views.goal_names import goal_words
from app.views.page import derived, part, summary
from courtyard.arrays import Floats
from courtyard.stats.price import launches_to_tell
from courtyard.stats.ranks import chance_variance, tau_interval
from courtyard.stats.rates import mcnemar
from courtyard.world.goals import PRESETS
from courtyard.world.task import BENCHMARK
from zoo import Exam

_CHOOSE = "courtyard.set({[document.querySelector('[name=side]:checked').value]: row.label})"
_SIDE = re.compile(r"(?<![^._])[ab](?![^.])")  # as in a, shot_a, a.real and yard.a.path


def _passage(macro: str, *arguments: Any) -> Markup:
    return text.macro("board", macro)(*arguments)


class BoardState(ZooState):
    """A page shows it with {% include "lesson/board.md" %}, and `app.Board` in Panel."""

    exam = exam_field()
    a = model_field("narrow", "Model A")
    b = model_field("big", "Model B")
    launch = IntegerField(40, "Launch", (0, BENCHMARK.count - 1), range(BENCHMARK.count))

    @part
    def charts(self) -> Frame:
        return {
            "ranking": ranking_chart("ranking", self._details, _CHOOSE),
            "yard": launch_chart(),
            "budget": budget_chart(),
        }

    @part
    def model_controls(self) -> Frame:
        return {"choose-a": self.control("a"), "choose-b": self.control("b")}

    @part
    def dots(self) -> Frame:
        card, (across, scores) = self.card, self._scores
        names = card.names
        recipes = [str(sitting.entrant.recipe or "your own") for sitting in card.sittings.values()]
        details = [names, recipes]
        details += [list(map(exam.show, card.values[exam.key].tolist())) for exam in self._exams]
        details.append(list(map(formats.percent, card.real.tolist())))
        up = Axis("real success (%)", 0, 100 * max(card.exact, card.real.max(), 0.05), margin=0.08)
        starred = [names.index(winner) for winner in card.winners(self.exam)]
        frame = ranking_frame(
            "ranking", across, up, scores, 100 * card.real, names, details, starred
        )
        return {**frame, "ranking.level": data(y=[100 * card.exact])}

    @part
    def verdict(self) -> Frame:
        card, tau = self.card, self.card.taus[self.exam]
        count, variance = (
            card.examined(self.exam),
            chance_variance(card.merit(self.exam), card.real),
        )
        interval = None if tau is None else tau_interval(tau, count, variance)
        winners = {name: card.real[card.names.index(name)] for name in card.winners(self.exam)}
        return {
            "verdict": _passage("verdict", card, card.exams[self.exam], tau, interval, winners),
            "tau": formats.tau(tau),
        }

    @part
    def exam_taus(self) -> Frame:
        return {"taus": _passage("taus", self.card)}

    @part
    def leaders(self) -> Frame:
        return {"winners": _passage("winners", self.card)}

    @part
    def stage(self) -> Frame:
        return {
            "yard.goal": goal_data(self.goal),
            "yard.coast": coast_data(self.launch),
            "launch.number": str(self.launch),
        }

    @part
    def setting(self) -> Frame:
        goal = goal_words(self.goal) if str(self.goal) in PRESETS else f"goal {self.goal}"
        setting = Markup("in {} {}, at K = {} and the {}")
        return {"setting": setting.format(glossary.term("zoo"), self.models.seed, self.k, goal)}

    @part
    def ceiling(self) -> Frame:
        exact = self.sweep.exact_by_k
        return {
            "budget.range": properties(end=len(exact) * 1.15),
            "budget.exact": data(k=np.arange(1, len(exact) + 1), real=100 * exact),
        }

    @part
    def budget_mark(self) -> Frame:
        return {"budget.k": data(k=[self.k]), "ceiling": formats.percent(self.card.exact)}

    @part
    def gap(self) -> Frame:
        card, names = self.card, (self.a, self.b)
        a, b = map(card.hits, names)
        hits_a, hits_b, both = (int(np.count_nonzero(hits)) for hits in (a, b, a & b))
        return {
            "paired": _paired(hits_a - both, hits_b - both, names[0] == names[1]),
            "price": _price(hits_a, hits_b),
        }

    # Each side has parts of its own, so that choosing A costs nothing for B.
    curves_a = part(lambda page: page._curves("a"))
    curves_b = part(lambda page: page._curves("b"))
    marks_a = part(lambda page: page._marks("a"))
    marks_b = part(lambda page: page._marks("b"))
    outcome_a = part(lambda page: page._outcome("a"))
    outcome_b = part(lambda page: page._outcome("b"))
    shot_a = part(lambda page: page._shot("a"))
    shot_b = part(lambda page: page._shot("b"))
    _pick_a = summary(lambda page: page._pick("a"))
    _pick_b = summary(lambda page: page._pick("b"))

    def turning_points(self, part: str, field: str) -> Container[Any] | None:
        if field != "k" or not part.startswith("shot_"):
            return None
        picks = self.sweep.sittings[getattr(self, part[-1])].plan.picks[:, self.launch]
        return set((np.flatnonzero(np.diff(picks)) + 2).tolist())

    def mirrored(self, name: str) -> str:
        return _SIDE.sub(lambda side: "b" if side[0] == "a" else "a", name)

    def _curves(self, side: str) -> Frame:
        name = getattr(self, side)
        plan = self.sweep.sittings[name].plan
        budgets = np.arange(1, len(plan.real) + 1)
        shares = {"real": 100 * plan.real, "imagined": 100 * plan.imagined}
        return {f"budget.{side}": data(k=budgets, model=np.full(len(budgets), name), **shares)}

    def _marks(self, side: str) -> Frame:
        card = self.card
        exam, (across, scores) = card.exams[self.exam], self._scores
        row = card.names.index(getattr(self, side))
        return {
            f"ranking.{side}": data(x=[across.place(scores)[row]], y=[100 * card.real[row]]),
            f"{side}.exam": exam.show(card.values[exam.key][row]),
            "exam.name": exam.name,
        }

    def _outcome(self, side: str) -> Frame:
        card, name = self.card, getattr(self, side)
        row = card[name]
        shares = {"real": [100 * row["real"]], "imagined": [100 * row["imagined"]]}
        return {
            f"budget.{side}.now": data(k=[self.k], **shares),
            f"{side}.name": name,
            f"{side}.real": formats.percent(row["real"]),
            f"{side}.beyond": _share(row["beyond_log"]),
        }

    def _shot(self, side: str) -> Frame:
        name = getattr(self, side)
        sweep = self.sweep
        shot = sweep.shot(name, self.launch, getattr(self, f"_pick_{side}"))
        return {
            **shot_frame(side, name, shot),
            f"{side}.imagined-miss": _passage("miss", shot.imagined_miss, sweep.goal.radius),
            f"{side}.real-miss": _miss(shot.real_miss, sweep.goal.radius),
        }

    def _pick(self, side: str) -> int:
        return int(self.sweep.sittings[getattr(self, side)].plan.picks[self.k - 1, self.launch])

    @property
    def _exams(self) -> list[Exam]:
        return list(self.models.exams.values())

    @property
    def _details(self) -> tuple[str, ...]:
        """The headings of a dot's tooltip."""
        return ("Model", "Recipe", *(e.name.capitalize() for e in self._exams), "Real success")

    @derived
    def _scores(self) -> tuple[Axis, Floats]:
        return exam_axis(self.card.exams[self.exam], self.card.values[self.exam])


def _share(value: float | None) -> str:
    return "no log" if value is None else formats.percent(value)


@functools.lru_cache(maxsize=4096)
def _miss(distance: float, radius: float) -> Markup:
    return _passage("miss", distance, radius)


@functools.lru_cache(maxsize=4096)
def _paired(only_a: int, only_b: int, same_model: bool) -> Markup:
    return _passage("paired", only_a, only_b, mcnemar(only_a, only_b), same_model)


@functools.lru_cache(maxsize=4096)
def _price(hits_a: int, hits_b: int) -> Markup:
    return _passage("price", launches_to_tell(hits_a / BENCHMARK.count, hits_b / BENCHMARK.count))
