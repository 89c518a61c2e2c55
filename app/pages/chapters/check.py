"""Self-check: commit to an answer, then see the evidence."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

import zoo
from app.charts.chapters.search import search_frame
from app.charts.chapters.winners import winners_frame
from app.charts.common.axes import Axis
from app.charts.common.series import Series, series_frame
from app.views import palette
from app.views.frames import Frame
from app.views.guesses import Guess
from app.views.page import Page, part
from courtyard.stats import price
from zoo.studies import blocks, census, curse

CLEAN = 100  # launches, in the third belief
SMALL = 20  # launches, in the fourth
_SUMS: dict[str, Any] = {
    "bound": price.failure_bound(300),
    "needed": price.clean_launches(0.01),
    "gap": price.launches_to_tell(0.6, 0.5),
}


def _belief(statement: str, holds: Callable[[], bool]) -> Guess:
    choices = {"yes": "True", "no": "False"}
    return Guess(f"True or false? {statement}", choices, lambda: "yes" if holds() else "no")


def _sum(name: str, question: str, factors: tuple[float, ...], unit: str = "") -> Guess:
    """The true value, rounded, among multiples of it. A choice's value is its factor."""
    scale, digits = (100, 1) if unit == "%" else (1, 2)
    shown = {factor: float(f"{scale * factor * _SUMS[name]:.{digits}g}") for factor in factors}
    choices = {f"{f:.2g}": f"about {value:,g} {unit}".strip() for f, value in shown.items()}
    return Guess(question, choices, lambda: "1")


def _evidence_for(belief: str) -> part:
    return part(lambda page: _evidence()[belief] if getattr(page, belief) else {})


class CheckPage(Page):
    key, title, order = "check", "Self-check", 90
    section, minutes = "Side trips", 8
    description = "Test what you believe about evaluating world models, against the evidence."

    error = _belief(
        "When each model is tested on its own kind of log, the one with the lowest error usually"
        " has the highest real success.",
        lambda: census.run().lowest_error_wins() > len(census.SEEDS) / 2,
    )
    imagined = _belief(
        "A model that expects nearly all of its picks to hit will see most of them hit.",
        lambda: census.run().mean_success_at()["real"] > 0.5,
    )
    safe = _belief(
        f"{CLEAN} launches without a failure show that a model fails less than once in {CLEAN}.",
        lambda: price.failure_bound(CLEAN) < 1 / CLEAN,
    )
    winner = _belief(
        f"The best of twelve models on {SMALL} launches will, on average, do as well on new ones.",
        lambda: curse.run().flattery(SMALL) < 0.01,
    )
    bound = _sum(
        "bound",
        "A model gets through 300 launches without a failure. With 95 % confidence, its failure"
        " rate is below what?",
        (0.1, 1 / 3, 1, 3),
        "%",
    )
    needed = _sum(
        "needed",
        "How many launches without a failure show, with 95 % confidence, that the failure rate is"
        " under 1 %?",
        (1 / 3, 1, 3, 10),
    )
    gap = _sum(
        "gap",
        "One model hits 60 % of the time and another 50 %. How many launches of each does it take"
        " to tell them apart?",
        (0.05, 0.125, 1 / 3, 1),
    )

    error_chart = _evidence_for("error")
    imagined_chart = _evidence_for("imagined")
    safe_chart = _evidence_for("safe")
    winner_chart = _evidence_for("winner")

    def facts(self) -> Mapping[str, Any]:
        return _facts()


@functools.cache
def _facts() -> Mapping[str, Any]:
    study = census.run()
    return {
        "zoos": len(census.SEEDS),
        "wins": study.lowest_error_wins(),
        "shared_wins": study.lowest_error_wins("intervention"),
        "sums": _SUMS,
        "small": SMALL,
        "view": f"usual goal, K = {census.K}",
        "means": study.mean_success_at(),
        "clean": CLEAN,
        "clean_bound": price.failure_bound(CLEAN),
        "clean_chance": price.chance_of_clean_run(0.02, CLEAN),
        "curse": curse.run(),
        "card": zoo.train().grade(),
        "fifteen_points": price.launches_to_tell(0.55, 0.4),
    }


@functools.cache
def _evidence() -> dict[str, Frame]:
    study, rates = census.run(), np.linspace(0, 0.05, 51)
    winners = [curse.run().winners(size) for size in blocks.SIZES]
    measured, true = 100 * np.array([[side.mean() for side in pair] for pair in winners]).T
    chances = [100 * price.chance_of_clean_run(rate, CLEAN) for rate in rates]
    return {
        "error": winners_frame("error-chart", study),
        "imagined": search_frame("imagined-chart", study.mean_success()),
        "safe": series_frame(
            "safe-chart",
            Axis("true failure rate (%)", 0, 100 * rates[-1]),
            Axis("chance of no failure (%)", 0, 100),
            100 * rates,
            {Series("Chance of no failure (%)", palette.INK): chances},
        ),
        "winner": series_frame(
            "winner-chart",
            Axis("launches in the benchmark", blocks.SIZES[0], blocks.SIZES[-1], log=True),
            Axis("the winner’s success (%)", 0, measured.max()),
            blocks.SIZES,
            {
                Series("On the benchmark (%)", palette.BAD, "dashed"): measured,
                Series("On new launches (%)", palette.INK): true,
            },
        ),
    }
