"""Why exams disagree: the log, the use and the search."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import zoo
from app.charts.chapters.disc import DARKEST, PALEST, counts_frame, disc_chart, error_frame
from app.charts.chapters.endings import Balls, endings_frame
from app.charts.chapters.search import search_frame
from app.charts.common.axes import Axis
from app.charts.common.series import Series, series_frame
from app.pages.chapters.map import still_map
from app.pages.zoo_state import ZooState, budget_field, model_field, preset_field
from app.views import formats, glossary, palette
from app.views.fields import Amount
from app.views.frames import Frame, data
from app.views.guesses import Guess, NumberGuess
from app.views.page import part
from courtyard.world.goals import Goal, goal_words
from courtyard.world.physics import KAPPA, WIDTH
from courtyard.world.task import LESSON_K, candidates
from zoo.experiments import median
from zoo.studies import census, confounder, disc, hits
from zoo.zoo import OPENING_ZOO

_WINDS = confounder.WINDS.tolist()
_FEW = 16  # a budget at which most launches already have a candidate that hits
_SAME = 3  # points by which a gap may change and still be called the same
_DRAWN = 40  # launches whose endings are drawn, for each candidate
_HARD = Balls("Hard nudges", palette.NEUTRAL, 3, 0.45)
_GENTLE = Balls("Gentle nudges", palette.ACCENT, 5, 0.7)


def _where_gentle_nudges_end() -> str:
    gentle, _ = hits.run().split_endings(census.K)
    share = np.mean(gentle[..., 0] > WIDTH / 2)
    return "far" if share > 0.9 else "near" if share < 0.1 else "both"


def _error_growth() -> float:
    narrow = zoo.train().grade()["narrow"]
    return narrow["intervention"] / narrow["held_out"]


def _curve_to_continue() -> dict[str, Any]:
    """Real success as far as the reader is shown it, and where each guess would have it end."""
    means = {kind: 100 * curve for kind, curve in census.run().mean_success().items()}
    known = np.column_stack([np.log10(np.arange(1, _FEW + 1)), means["real"][:_FEW]])
    end, gap = np.log10(LESSON_K), means["imagined"][_FEW - 1] - known[-1, 1]
    level = means["imagined"][-1] - gap
    ends = {"narrows": level + 2 * _SAME, "stays": level, "widens": level - 2 * _SAME}
    places = {pick: [end, height] for pick, height in ends.items()}
    return {"known": known.round(3).tolist(), "handle": places["stays"], "places": places}


def _what_search_does_to_the_gap() -> str:
    means = census.run().mean_success()
    gaps = means["imagined"] - means["real"]
    growth = gaps[-1] - gaps[_FEW - 1]
    return "stays" if 100 * abs(growth) < _SAME else "widens" if growth > 0 else "narrows"


class WhyPage(ZooState):
    key, title, order, minutes = "why", "Why exams disagree", 30, 3
    description = "Two ways in which a cheap exam asks a different question from the planner’s."

    goal = preset_field()
    k = budget_field(LESSON_K)
    model = model_field("narrow")
    wind = Amount(
        confounder.RECIPE.wind, "Wind", (0, _WINDS[-1]), _WINDS, "m/s²", doc="gusts’ typical size"
    )
    gentle = Guess(
        "The ball rolls in from the left, and you may nudge it only fairly gently. Where can you"
        " make it stop?",
        {"near": "In the left half", "far": "In the right half", "both": "Almost anywhere"},
        _where_gentle_nudges_end,
        evidence="reach",
    )
    growth = NumberGuess(
        "The model “narrow” was trained and tested on gentle nudges only. How many times larger"
        " is its error on nudges of every strength?",
        (2, 5, 12, 30),
        _error_growth,
        "times",
        evidence="log",
    )
    seen = NumberGuess(
        "An operator’s nudges mostly cancel a wind that the log does not record. How much of a"
        " nudge’s true effect will a regression on that log find?",
        (20, 60, 100, 200),
        lambda: 100 * confounder.effect(confounder.RECIPE.wind).open_floor,
        "%",
        evidence="effect",
    )
    gap = Guess(
        f"The planner imagines {LESSON_K} nudges instead of {_FEW}. What happens to the gap between"
        " the success that a model expects and the success that it gets?",
        {"narrows": "It narrows", "stays": "It stays the same", "widens": "It widens"},
        _what_search_does_to_the_gap,
        settings={"k": str(LESSON_K)},
        evidence="everyone",
    )

    @part
    def log(self) -> Frame:
        errors, log = disc.errors(self.models[self.model]), self.models.log(self.model)
        return {
            "log": disc_chart("log", "Launches picked"),
            **error_frame("log", errors, log.nudges),
            "searcher": glossary.model(self.model),
            "home": f"zoo {self.zoo}",
        }

    @part
    def picks(self) -> Frame:
        counts = np.bincount(self.card.picks(self.model), minlength=LESSON_K)
        support = self.models.log(self.model).support
        return {
            **counts_frame("log", candidates()[:LESSON_K], counts, support),
            "view": formats.unbroken(f"{goal_words(self.goal)}, K = {self.k}"),
            "on-log": self.passage("on_log", self.model, self.card[self.model], support),
        }

    @part
    def reach(self) -> Frame:
        gentle, hard = (group[:, :_DRAWN] for group in hits.run().split_endings(self.k))
        return endings_frame(
            "reach", Goal.parse(self.goal), {_HARD: hard, _GENTLE: gentle}, is_guessed=True
        )

    @part
    def held_out_map(self) -> Frame:
        return {**still_map("held", OPENING_ZOO, "tau", "held_out"), "held.title": ""}

    @part
    def use(self) -> Frame:
        study, goal = hits.run(), Goal.parse(self.goal)
        counts, share = study.launches_hit(goal, self.k), study.share_within(goal, self.k)
        real = {
            name: median(census.run().of(name, "real", self.goal, self.k))
            for name in ("cautious", "big")
        }
        return {
            "use": disc_chart("use", "Launches hit"),
            **counts_frame("use", study.nudges[: self.k], counts, hits.GENTLE),
            "use.key": "" if counts.any() else self.passage("no_hits"),
            "on-use": self.passage("on_use", counts.sum(), share, real),
        }

    @part
    def effects(self) -> Frame:
        effects = confounder.run().effects
        series = {
            "closed_form": Series("The formula (%)", palette.INK),
            "open_floor": Series("Measured without walls (%)", palette.ACCENT, "rings"),
            "courtyard": Series("Measured in the yard (%)", palette.GOAL, "dashed"),
        }
        return series_frame(
            "effect",
            Axis("wind (m/s²)", 0, _WINDS[-1]),
            Axis("share of the effect found (%)", 100 * min(e.courtyard for e in effects), 100),
            _WINDS,
            {one: [100 * getattr(e, kind) for e in effects] for kind, one in series.items()},
            mark=[self.wind],
        )

    @part
    def trials(self) -> Frame:
        sample = confounder.sample(self.wind)
        return {
            **series_frame(
                "trials",
                Axis("logged nudge, forwards (m/s)", -1.2, 1.2),
                Axis("shift of the ending (m)", -2, 2),
                sample.nudges.round(3),
                {
                    Series("Logged trial (m)", palette.NEUTRAL, "specks"): sample.shifts.round(3),
                    Series("True effect (m)", palette.INK): sample.true.round(3),
                    Series("Fitted effect (m)", palette.BAD, "dashed"): sample.fitted.round(3),
                },
            ),
            "windy": f"{self.wind:g} m/s²",
            "on-wind": self.passage("on_wind", confounder.effect(self.wind)),
        }

    @part
    def search(self) -> Frame:
        plan = self.sweep.sittings[self.model].plan
        return {**search_frame("search", vars(plan)), "aim": goal_words(self.goal)}

    @part
    def search_of_all_models(self) -> Frame:
        return search_frame("everyone", census.run().mean_success())

    @part
    def budget(self) -> Frame:
        mark = data(x=np.log10([self.k]))
        return {
            "search.mark": mark,
            "everyone.mark": mark,
            "on-search": self.passage("on_search", census.run().mean_success_at(self.k)),
        }

    @part
    def searcher(self) -> Frame:
        return {"on-searcher": self.passage("on_searcher", self.model, self.card[self.model])}

    def facts(self) -> Mapping[str, Any]:
        return {
            "kappa": KAPPA,
            "palest": PALEST,
            "darkest": DARKEST,
            "all_models": len(census.SEEDS) * len(zoo.LESSON),
            "narrow": zoo.train().grade()["narrow"],
            "gentle": hits.GENTLE,
            "means": census.run().mean_success(),
            "few": _FEW,
            "curve": _curve_to_continue(),
            "in_still_air": confounder.effect(0.0).courtyard,
        }
