"""The reader designs an exam, and checks it on zoos that they did not tune it on."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

import zoo
from app.charts.chapters.design import reach_frame, trials_frame
from app.charts.common.axes import Axis
from app.charts.common.crossing import crossing_chart, crossing_frame
from app.charts.common.rows import rows_chart, rows_frame, strip_heights, strips_frame
from app.charts.common.yard import goal_data
from app.pages.zoo_state import GoalField
from app.views import formats
from app.views.exam_names import NAMES
from app.views.fields import Seed, Switch, Tabs
from app.views.frames import Frame, data
from app.views.page import Page, derived, part
from app.views.questions import Question
from courtyard.arrays import Floats
from courtyard.stats.ranks import kendall_taus
from courtyard.world.goals import PRESETS, goal_words
from zoo import near_goal
from zoo.experiments import median
from zoo.lab import design
from zoo.lab.design import DESIGNS, HELD_OUT, INTERVENTION, NEAR_GOAL, Design
from zoo.studies import pendulum, untuned
from zoo.zoo import OPENING_ZOO

_CHOICES = {
    "trials": {"own": "Each model’s own", "shared": "One shared set"},
    "keep": {f"{100 * s:g}": formats.percent(s) if s < 1 else "All" for s in design.SHARES},
    "summary": {"rms": "Root mean square", "median": "Median"},
}
_KNOWN = {HELD_OUT: NAMES["held_out"], INTERVENTION: NAMES["intervention"]}
_STEPS = {
    "neither": (INTERVENTION, "All trials, by their root mean square"),
    "median": (Design("shared", 1, "median"), "All trials, by their median"),
    "nearest": (Design("shared", near_goal.SHARE, "rms"), "The nearest fifth, by root mean square"),
    "both": (NEAR_GOAL, "The nearest fifth, by their median"),
}
_SOLUTION = {"trials": "shared", "keep": f"{100 * near_goal.SHARE:g}", "summary": "median"}
_CHECK = {"checked": "1", "named": "1"}


def _good_share(exam: Design) -> float:
    return design.good_share(exam.taus(OPENING_ZOO))


class DesignPage(Page):
    key, title, order, minutes = "design", "Design an exam", 35, 5
    description = (
        "Three choices make an exam. Find those that rank the models wherever the goal is."
    )
    goals = PRESETS
    # A check is of one design. Were it to follow the controls, its zoos would be tuned on too.
    presets: ClassVar = {
        name: {value: {"checked": "0"} for value in values} for name, values in _CHOICES.items()
    }

    zoo = Seed(OPENING_ZOO, "Zoo", "which training")
    goal = GoalField()
    model = Tabs("cautious", "Model", {name: name for name in ("narrow", "cautious", "big")})
    trials = Tabs("own", "Test trials", _CHOICES["trials"], doc="whose are they?")
    keep = Tabs("100", "Trials kept", _CHOICES["keep"], doc="those predicted nearest the goal")
    summary = Tabs("rms", "Summary", _CHOICES["summary"], doc="of their errors")
    checked = Switch(False, "Checked", "whether this design has been tried on new zoos")
    named = Switch(False, "Named", "whether the solution has been explained")

    whose = Question(
        "We want an exam that ranks the models well wherever the goal is. On whose trials should"
        " their errors be measured?",
        _CHOICES["trials"],
        lambda: max(DESIGNS, key=_good_share).trials,
        evidence="map",
        settings={"trials": "shared"},
    )
    which = Question(
        "On shared trials, we can keep those that a model expects to end near the goal, and we can"
        " take a median. Which exam ranks well at the most goals?",
        {key: label for key, (_, label) in _STEPS.items()},
        lambda: max(_STEPS, key=lambda key: _good_share(_STEPS[key][0])),
        evidence="map",
        settings=_SOLUTION,
    )

    @property
    def exam(self) -> Design:
        return Design(self.trials, float(self.keep) / 100, self.summary)

    @derived
    def _taus(self) -> Floats:
        return self.exam.taus(self.zoo)

    @part
    def everywhere(self) -> Frame:
        taus = self._taus
        share = design.good_share(taus)
        score = self.passage("score", share, design.CHALLENGE, _KNOWN.get(self.exam))
        return {**reach_frame(taus), "score": score}

    @part
    def here(self) -> Frame:
        card = zoo.train(self.zoo).grade(goal=self.goal)
        merit = -self.exam.marks(self.zoo, self.goal)
        [tau] = kendall_taus(merit[None], card.real)
        return {
            "lines": crossing_chart("lines"),
            **crossing_frame("lines", card.names, merit, card.real),
            "goal": goal_data(self.goal),
            "here": f"At the {goal_words(self.goal)}, τ is {formats.tau(tau)}",
        }

    @part
    def one_model(self) -> Frame:
        predicted, real = self.exam.endings(zoo.train(self.zoo)[self.model])
        kept = near_goal.nearest(predicted, np.array([self.goal.x, self.goal.y]), self.exam.share)
        errors = np.hypot(*(predicted - real)[kept].T)
        mark = float(design.SUMMARIES[self.summary](errors))
        details = [[str(len(kept))], [formats.metres(mark)]]
        across, heights = Axis("error (m)", 0, errors.max()), strip_heights(1, len(kept))[0]
        return {
            **trials_frame(predicted, real, kept),
            "errors": rows_chart("errors", ("Trials", "Its mark")),
            **rows_frame("errors", across, [""], [mark], [0], details),
            "errors.faint": data(x=errors.round(2), y=heights.round(2)),
            "errors.marks": data(x=[mark], y=[0]),
            "model": self.model,
            "kept.count": f"{len(kept)} of {len(real)}",
            "mark": f"{_CHOICES['summary'][self.summary]}: {formats.metres(mark)}",
        }

    @part
    def check(self) -> Frame:
        if not self.checked:
            return {"check": ""}
        exams = {**_KNOWN, self.exam: "your exam"}
        shares = 100 * np.array([untuned.run().good_share(exam) for exam in exams])
        across = Axis(f"share of the yard with τ ≥ {design.GOOD_TAU} (%)", 0, 100)
        yours = untuned.run().good_share(self.exam)
        return {
            "check": self.passage("check", yours, median(yours), untuned.SEEDS),
            "zoos": rows_chart("zoos", ("Exam", "Zoo", "Share of the yard (%)")),
            **strips_frame("zoos", across, [*exams.values()], untuned.SEEDS, shares.round(1)),
        }

    @part
    def explanation(self) -> Frame:
        if not self.named:
            is_met = design.good_share(self._taus) >= design.CHALLENGE
            return {"named": self.passage("not_named", is_met, _SOLUTION | _CHECK)}
        study, swings = untuned.run(), pendulum.run()
        steps = {key: median(study.good_share(exam)) for key, (exam, _) in _STEPS.items()}
        winners = [study.success(exam) for exam in ("near_goal", "intervention")]
        swing_taus = swings.near_goal_taus.mean(), swings.taus("full").mean()
        listed, zoos = study.shortlisted.sum(axis=0), len(untuned.SEEDS)
        return {"named": self.passage("named", steps, listed, zoos, winners, swing_taus)}

    @classmethod
    def prepare(cls) -> None:
        super().prepare()
        untuned.run()

    def facts(self) -> Mapping[str, Any]:
        return {"good": design.GOOD_TAU, "challenge": design.CHALLENGE}
