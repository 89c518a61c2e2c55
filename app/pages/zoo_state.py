"""The state that pages about one zoo share: which zoo, goal and budget."""

from collections.abc import Hashable, Mapping
from typing import Any
from weakref import WeakValueDictionary

import zoo as core
from app.views.fields import Choice, Field, IntegerField, Seed, Tabs, doubling
from app.views.page import Page, derived, summary
from courtyard.world.goals import PRESETS, SERIES_GOAL, Goal, goal_name
from courtyard.world.task import LESSON_K, MAX_K, USUAL_K
from zoo import Scorecard, Zoo
from zoo.zoo import OPENING_ZOO

_sweeps: WeakValueDictionary[Hashable, Scorecard] = WeakValueDictionary()  # those in use


class GoalField(Field):
    """Takes a Goal, a preset's name or "X,Y[,R]". Its page lists the `goals` that get a button."""

    control = "goal"

    def __init__(self) -> None:
        super().__init__(SERIES_GOAL, "Goal", "where the ball should end")

    def checked(self, value: Any, page: Any) -> Goal:
        return Goal.of(value)

    def parse(self, text: str, page: Any) -> Goal:
        return Goal.parse(text)

    def spoken(self, value: Goal, page: Any) -> str:
        return goal_name(str(value))

    def offered(self, page: Any) -> list[Any]:
        return list(page.goals.values())


def budget_field(largest: int = MAX_K) -> IntegerField:
    return IntegerField(
        USUAL_K, "K", (1, largest), doubling(1, largest), doc="nudges imagined per launch"
    )


def exam_field() -> Choice:
    return Choice(
        "held_out",
        "Exam",
        lambda page: {key: exam.name for key, exam in page.models.exams.items()},
    )


def model_field(default: str, label: str = "Model") -> Choice:
    return Choice(default, label, lambda page: {name: name for name in page.models.entrants})


def preset_field() -> Tabs:
    return Tabs("series", "Goal", {name: goal_name(name) for name in PRESETS})


class ZooState(Page):
    goals: Mapping[str, Goal] = PRESETS  # those that have a button
    given: Zoo | None = None  # a user's own zoo, for the pages that can show one

    zoo = Seed(OPENING_ZOO, "Zoo", "which training")
    goal = GoalField()
    k = budget_field()

    @property
    def is_public(self) -> bool:
        return self.given is None and super().is_public

    @derived
    def models(self) -> Zoo:
        return core.train(self.zoo)

    @summary
    def largest_k(self) -> int:
        return LESSON_K if self.k <= LESSON_K else MAX_K

    @derived
    def sweep(self) -> Scorecard:
        """The scorecard at `largest_k`, from which any smaller K is cut without planning again.
        Visitors who are at the same goal in the same public zoo share one."""
        models, goal, k = self.models, self.goal, self.largest_k
        if self.given or self.needs_server:
            return models.grade(k, goal)
        key = *models.entrants.items(), *models.exams.values(), goal, k
        return _sweeps.get(key) or _sweeps.setdefault(key, models.grade(k, goal))

    @derived
    def card(self) -> Scorecard:
        return self.sweep.at(self.k)
