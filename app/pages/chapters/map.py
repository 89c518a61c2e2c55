"""The map: where in the yard each exam holds."""

import functools
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

import zoo
from app.charts.chapters.goal_map import tau_frame, uses_chart, winners_frame
from app.charts.common.yard import goal_data
from app.pages.zoo_state import ZooState, budget_field, exam_field
from app.views import formats, palette, text
from app.views.exam_names import LABELS, NAMES
from app.views.fields import Choice, Tabs
from app.views.frames import Frame
from app.views.guesses import Guess
from app.views.page import part
from courtyard.arrays import Bools, Floats
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.physics import WIDTH
from courtyard.world.task import LESSON_K, MAX_K
from zoo.experiments import median
from zoo.lab import goal_map
from zoo.studies import census
from zoo.zoo import OPENING_ZOO

_TAU_KEY = [("goal", "▓", "ranks forwards"), ("bad", "▓", "– ranks backwards")]


def uses(seed: int | None, k: int = census.K, radius: float = SERIES_GOAL.radius) -> goal_map.Uses:
    """For one zoo or, with no seed, the census's twenty."""
    if seed is None:
        return goal_map.typical(census.SEEDS, k, radius)
    return goal_map.survey(seed, k, radius)


def by_exam(values: Floats) -> dict[str, float]:
    return dict(zip(NAMES, values.tolist(), strict=True))


def _backwards_by_half() -> dict[str, float]:
    """The share of each half of the yard in which held-out error ranks backwards."""
    is_backwards, is_left = uses(OPENING_ZOO).taus[:, 0] < 0, goal_map.CENTRES[:, 0] < WIDTH / 2
    return {"left": is_backwards[is_left].mean(), "right": is_backwards[~is_left].mean()}


def _where_held_out_fails() -> str:
    halves = _backwards_by_half()
    return next((half for half, share in halves.items() if share > 0.5), "nowhere")


class MapPage(ZooState):
    key, title, order, minutes = "map", "The map", 20, 2
    description = "Move the goal all over the yard, and see where each cheap exam can be trusted."

    k = budget_field(LESSON_K)
    show = Tabs(
        "tau", "Colour by", {"tau": "an exam’s τ", "exam": "best exam", "model": "best model"}
    )
    exam = exam_field()
    over = Choice("one", "Over", {"one": "this zoo", "twenty": "the median of twenty"})
    fails = Guess(
        "Where must the goal be for held-out error to rank the models backwards?",
        {"left": "In the left half", "right": "In the right half", "nowhere": "Almost nowhere"},
        _where_held_out_fails,
        evidence="maps",
    )
    widest = Guess(
        "Which exam ranks the models best at the most places in the yard?",
        LABELS,
        lambda: list(NAMES)[uses(OPENING_ZOO).shares_won.argmax()],
        evidence="maps",
        settings={"show": "exam", "fails": "skip"},
    )

    @part
    def yard(self) -> Frame:
        view = self._seed, self.k, self.goal.radius
        return _map("map", *view, self.show, self.exam if self.show == "tau" else "")

    @part
    def beside(self) -> Frame:
        """The map that the chosen one is compared with, and the shares of the whole yard."""
        view = self._seed, self.k, self.goal.radius
        found = uses(*view)
        won, backwards = by_exam(found.shares_won), by_exam(found.shares_backwards)
        zoos = f"median of {len(census.SEEDS)} zoos" if self._seed is None else f"zoo {self.zoo}"
        return {
            **_map("shared", *view, "tau", "intervention"),
            "view": formats.unbroken(f"{zoos}, K = {self.k}"),
            "exams": self.passage("exams", NAMES, won, backwards),
        }

    @part
    def shares(self) -> Frame:
        found = uses(self._seed, self.k, self.goal.radius)
        if np.isnan(found.taus).all():
            return {"shares": self.passage("no_tau")}
        if self.show == "tau":
            return {"shares": self.passage("reversed", self._of_both_maps(found.shares_backwards))}
        _, names, best = _contest(found, self.show)
        won = np.bincount(goal_map.outright(best) + 1, minlength=len(names) + 1)[1:] / len(best)
        return {"shares": self.passage("largest", self.show, names[won.argmax()], won.max())}

    @part
    def here(self) -> Frame:
        """The numbers at the goal, from the same zoo or zoos as the colours under it."""
        taus: Sequence[float | None]
        square, goal = None, str(self.goal)
        if self._seed is not None:
            taus, real = list(self.card.taus.values()), self.card.real
        elif goal in census.GOALS:  # as the other pages quote it, and not at the nearest square
            taus = median(list(census.run().taus(goal, self.k).values())).tolist()
            real = median(census.run().values("real", goal, self.k).T)
        else:
            found, cell = uses(None, self.k, self.goal.radius), goal_map.cell_of(self.goal)
            taus, real = found.taus[cell].tolist(), found.real[cell]
            square = goal_map.CENTRES[cell].tolist()
        best = list(compress(zoo.LESSON, real == real.max()))
        known = np.array(taus, float)
        is_top = known == np.fmax.reduce(known)
        leaders = {"exam": list(compress(NAMES.values(), is_top)), "model": best}
        where, both = self.passage("at", self.goal, square), self._of_both_maps(known)
        link = f"?zoo={self.zoo}&goal={self.goal}&k={self.k}&exam={self.exam}"
        return {
            **{f"{name}.goal": goal_data(self.goal) for name in ("map", "shared")},
            **{f"tau.{key}": self.passage("cell", t) for key, t in zip(NAMES, taus, strict=True)},
            "at-goal": self.passage("at_goal", where, both, leaders.get(self.show)),
            "here": self.passage("here", self.zoo, best, real, self.card.exact, link),
        }

    def offline(self) -> dict[str, Sequence[Any]]:
        """One K only, since each map is a thousand numbers."""
        return super().offline() | {"k": [self.k]}

    def facts(self) -> Mapping[str, Any]:
        return {
            "places": len(goal_map.CENTRES),
            "zoos": len(census.SEEDS),
            "taus": zoo.train().grade().taus,
            "halves": _backwards_by_half(),
            "won": by_exam(uses(OPENING_ZOO).shares_won),
            "backwards": by_exam(uses(None).shares_backwards),
            "most_k": MAX_K,
            "searched": by_exam(uses(OPENING_ZOO, MAX_K).shares_backwards),
            "medians": census.run().median_taus(),
        }

    def _of_both_maps(self, values: Floats) -> dict[str, float]:
        return {NAMES[exam]: by_exam(values)[exam] for exam in (self.exam, "intervention")}

    @property
    def _seed(self) -> int | None:
        return self.zoo if self.over == "one" else None


def still_map(name: str, seed: int | None, show: str, exam: str = "") -> Frame:
    """The map for another page, which has no goal to move."""
    frame = _map(name, seed, census.K, SERIES_GOAL.radius, show, exam)
    return {**frame, name: uses_chart(name, show == "tau", moves_goal=False)}


def _contest(found: goal_map.Uses, show: str) -> tuple[str, list[str], Bools]:
    """The title, the rivals, and which of them are best [goal, rival]."""
    if show == "exam":
        return "The exam that ranks best", list(NAMES.values()), found.best_exams
    return "The model that hits most", list(zoo.LESSON), found.best_models


@functools.lru_cache(maxsize=32)
def _map(name: str, seed: int | None, k: int, radius: float, show: str, exam: str) -> Frame:
    found = uses(seed, k, radius)
    if show == "tau":
        taus = found.taus[:, list(NAMES).index(exam)]
        frame, title = tau_frame(name, taus, found.exact), LABELS[exam]
        key = [*_TAU_KEY, ("ink", "×", "no τ")] if np.isnan(taus).any() else [*_TAU_KEY]
    else:
        title, names, best = _contest(found, show)
        frame = winners_frame(name, best, names, found.exact)
        winners = np.unique(goal_map.outright(best))
        key = [(palette.CATEGORIES[n], "█", names[n]) for n in winners[winners >= 0]]
        key.append(("ink", "×", "a tie"))
    if (found.exact < goal_map.RARELY).any():
        rarely = formats.percent(goal_map.RARELY)
        key.append(("ink", "∘", f"even the exact model hits under {rarely}"))
    return {
        **frame,
        name: uses_chart(name, show == "tau"),
        f"{name}.title": title,
        f"{name}.key": text.widgets.chart_key(key),
    }
