"""The zoo's page, at the bare address: the board, and a six-step tour of it."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from markupsafe import Markup

import zoo
from app.charts.board.budget import CURVES
from app.pages.board import BoardPage, BoardState
from app.views import text
from app.views.exam_names import LABELS
from app.views.fields import Choice
from app.views.frames import Frame, properties
from app.views.page import derived, part
from app.views.questions import Question
from app.views.sides import Side
from courtyard.stats.ranks import kendall_taus
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.task import BENCHMARK, FRESH, LESSON_K
from zoo import Zoo

_OPENING = {
    "zoo": "2",
    "exam": "held_out",
    "goal": "series",
    "k": "64",
    "a": "narrow",
    "b": "big",
    "launch": "40",
    "launches": "one",
    "ranks": "dots",
}
TOUR = {
    "1": _OPENING,
    "2": _OPENING | {"exam": "imagined"},
    "3": _OPENING | {"goal": "moved"},
    "4": _OPENING | {"exam": "imagined", "k": "128"},
    "5": _OPENING,
    "6": _OPENING | {"a": "twin", "b": "mid"},
}
# "Start here" ends by linking to this step, in which the reader only drags the goal.
_ARRIVAL = {"drag": _OPENING | {"ranks": "lines"}}
# The marks that the tour can point at, and the steps that point at each.
_POINTERS = {
    Side.A.target("ranking.pointer"): ("1", "3", "6"),
    Side.B.target("ranking.pointer"): ("1", "6"),
    **{side.target(f"budget.pointer.{curve}"): ("4",) for side in Side for curve in CURVES},
}

_YES_OR_NO = {"yes": "Yes", "no": "No"}


def _view(step: str) -> "ZooPage":
    view = ZooPage()
    view.read(TOUR[step])
    return view


def _question(
    step: str, words: str, choices: Mapping[str, str], answer: Callable[[Any], str], part: str
) -> Question:
    """A step's question. `answer` is given its view, and `part` is brought onto the screen."""
    settings = {"step": step, **TOUR[step]}
    return Question(words, choices, lambda: answer(_view(step)), evidence=part, settings=settings)


def _yes_or_no(step: str, words: str, holds: Callable[[Any], bool], part: str) -> Question:
    return _question(step, words, _YES_OR_NO, lambda view: "yes" if holds(view) else "no", part)


def _best_exam(view: BoardState) -> str:
    return max(view.card.taus, key=lambda exam: view.card.taus[exam] or 0)


def _who_hits(view: BoardState) -> str:
    shots = {side: view.card.shot(getattr(view, side), view.launch) for side in Side}
    return "".join(side for side, shot in shots.items() if shot.real_miss < view.goal.radius)


class ZooPage(BoardPage):
    key, title, order, minutes = "zoo", "The zoo", 10, 2
    description = (
        "Twelve small world models sit five cheap exams and then the real test. See which exam"
        " ranks them as reality does."
    )
    presets: ClassVar = {**BoardPage.presets, "step": TOUR | _ARRIVAL}

    step = Choice("none", "Step", {step: step for step in ("none", *TOUR, *_ARRIVAL)})
    step1 = _yes_or_no(
        "1",
        "Does the model with the smallest error hit the goal most often?",
        lambda view: view.card[view.card.winners("held_out")[0]]["real"] == view.card.real.max(),
        "ranking",
    )
    step2 = _question(
        "2",
        "Which of the exams ranks the models worst?",
        LABELS,
        lambda view: min(view.card.taus, key=view.card.taus.get),
        "taus",
    )
    step3 = _yes_or_no(
        "3",
        "So far, held-out error is the best guide. Keep the models and move the goal. Is it still?",
        lambda view: _best_exam(view) == _best_exam(_view("1")),
        "ranking",
    )
    step4 = _yes_or_no(
        "4",
        f"Let each model imagine {TOUR['4']['k']} nudges, twice as many. Does it get what it"
        " expects?",
        lambda view: view.card[view.b]["real"] >= view.card[view.b]["imagined"],
        "budget",
    )
    step5 = _question(
        "5",
        f"In launch {TOUR['5']['launch']}, both models expect a hit. Which one gets it?",
        {"a": f"Only {_OPENING['a']}", "b": f"Only {_OPENING['b']}", "ab": "Both"},
        _who_hits,
        "yard",
    )
    step6 = _yes_or_no(
        "6",
        "Two models, twin and mid, were made by one recipe. Will they hit equally often?",
        lambda view: view.card[view.a]["real"] == view.card[view.b]["real"],
        "ranking",
    )

    @derived
    def models(self) -> Zoo:
        return self.given or zoo.train(self.zoo)

    @part
    def tour(self) -> Frame:
        if self.given:
            return {}
        if self.step not in _ARRIVAL:
            return {"tour": _narration(self.step) if self.step in TOUR else ""}
        card = self.graded
        usual = replace(self.models, exams=card.exams).grade(self.k, SERIES_GOAL)
        taus = usual.taus[self.exam], card.taus[self.exam]
        return {"tour": text.macro("tour", "drag")(card.exams[self.exam], self.goal, *taus)}

    @part
    def pointers(self) -> Frame:
        shown = {name: self.step in steps for name, steps in _POINTERS.items()}
        if self.launches == "one":
            shown |= {side.target("launch.pointer"): self.step == "5" for side in Side}
        return {name: properties(visible=is_shown) for name, is_shown in shown.items()}

    def facts(self) -> Mapping[str, Any]:
        points_at = {step: getattr(self, f"step{step}").evidence for step in TOUR}
        return {"points_at": points_at, "toured": _OPENING["zoo"]}

    def offline(self) -> dict[str, Sequence[Any]]:
        return super().offline() | {"k": range(1, LESSON_K + 1)}


@functools.cache
def _narration(step: str) -> Markup:
    """What to notice, with the numbers of the step's own view and of the opening view."""
    view, opening = _view(step), _view("1")
    card, sides = view.card, (view.a, view.b)
    values = {
        "card": card,
        "a": card[view.a],
        "b": card[view.b],
        "opening": opening.card,
        "shots": [card.shot(name, view.launch) for name in sides],
    }
    question = text.macro("tour", "asked")(getattr(ZooPage, f"step{step}"))
    fresh = _on_fresh_launches(view) if step == "6" else {}
    return question + text.macro("tour", f"step{step}")(values | fresh)


def _on_fresh_launches(view: ZooPage) -> dict[str, Any]:
    entrants = view.models.entrants
    real = {name: each.plan(view.goal, view.k, FRESH).real[-1] for name, each in entrants.items()}
    [tau] = kendall_taus(view.card.merit(view.exam)[None], np.array(list(real.values())))
    return {"counts": (BENCHMARK.count, FRESH.count), "fresh": real, "fresh_tau": tau}
