"""The price of knowing: real launches, the shared test set, and how a measurement misleads."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from app.charts.chapters.endings import Balls, endings_frame
from app.charts.chapters.pile import pile_frame
from app.charts.common.axes import Axis
from app.charts.common.rows import rows_chart, rows_frame, strip_heights
from app.charts.common.scatter import ranking_frame
from app.charts.common.series import Series, series_frame
from app.views import formats, palette
from app.views.fields import Amount, IntegerField, Tabs
from app.views.frames import Frame, data
from app.views.guesses import Guess, NumberGuess
from app.views.page import Page, part
from app.views.sides import Side
from courtyard.stats import exact, price, simulations
from courtyard.world.goals import SERIES_GOAL
from zoo.experiments import median
from zoo.studies import blocks, census, curse, judges, rematch, retrains, shared_set
from zoo.studies.price import BETTER, WORSE

_RUNS = 4000  # for each simulated point of a curve
_PLAYED = (1, 2, 3, rematch.MATCHES)  # what each press of the button leads to
_SIDES = [Balls(side.name, side.colour, 9, 0.75, side.marker) for side in Side]
_CALCULATED = Series("Calculated (%)", palette.INK, is_answer=True)
_SIMULATED = Series("Simulated (%)", palette.ACCENT, "rings", is_answer=True)
_COUNTS = [1, 3, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 3000, 10_000]


def _percentage(default: float, label: str) -> Amount:
    return Amount(default, label, (0, 100), range(101), "%")


class PricePage(Page):
    key, title, order, minutes = "price", "The price", 40, 3
    description = "What it costs in real trials to tell two models apart, or to test them all."

    size = Tabs("10", "Launches for each", {size: size for size in ("10", "40", "160")})
    played = IntegerField(1, "Matches played", (0, rematch.MATCHES), _PLAYED)
    p1 = _percentage(55, "One model’s true success")
    p2 = _percentage(40, "The other’s")
    alpha = Amount(5, "False alarms", (0.01, 50), (0.1, 1, 5, 10), "%", doc="α")
    power = Amount(80, "Power", (50, 99.9), (50, 80, 90, 95, 99), "%")
    clean = IntegerField(100, "Launches without a failure", (1, 10**9), _COUNTS)
    accuracy = _percentage(70, "The judge is right")
    confidence = Amount(90, "Right order wanted", (50, 99.9), (75, 90, 95, 99), "% of the time")

    cost = NumberGuess(
        "One model truly hits 55 % of the time, and another 40 %. How many launches of each does "
        "it take to be fairly sure of showing that they differ?",
        (20, 50, 170, 600),
        lambda: price.launches_to_tell(BETTER, WORSE) or 0,
        "launches",
        evidence="tell",
    )
    goals = NumberGuess(
        "You must rank the twelve models at several goals. How many goals does it take before the"
        " shared test set beats real launches of the same cost?",
        (1, 4, 12, 25),
        lambda: shared_set.run().break_even,
        evidence="worth",
    )
    retrained = Guess(
        f"One recipe is trained {len(retrains.SEEDS)} times, with nothing changed but the luck. "
        "How far apart in real success are the best copy and the worst?",
        {"5": "about 5 points", "15": "about 15 points", "35": "about 35 points"},
        lambda: str(min((5, 15, 35), key=lambda gap: abs(gap - 100 * retrains.run().range))),
        evidence="retrains",
    )

    @part
    def matches(self) -> Frame:
        study, size = rematch.run(), int(self.size)
        endings = study.play(size)[: self.played]
        hits = SERIES_GOAL.hit(endings).sum(axis=-1)  # [match, side]
        leads, (a, b) = 100 * (hits[:, 1] - hits[:, 0]) / size, study.success
        latest = dict(zip(_SIDES, endings[-1:].swapaxes(0, 1), strict=True))
        then = next((count for count in _PLAYED if count > self.played), 1)
        return {
            **endings_frame("match", SERIES_GOAL, latest),
            **pile_frame("pile", "big’s lead (points)", leads, 100 * (b - a)),
            "play": self.passage("play", self.played, then),
            "on-match": self.passage("on_match", size, hits.tolist(), int(np.sum(leads > 0))),
        }

    @part
    def worth(self) -> Frame:
        study, counts = shared_set.run(), shared_set.GOAL_COUNTS
        return series_frame(
            "worth",
            Axis("goals at which to rank the models", counts[0], counts[-1], log=True),
            Axis("τ, mean over the yard", 0, 1),
            counts,
            {
                Series("τ of real launches", palette.INK, "dots"): study.launch_taus,
                Series("τ of the shared test set", palette.ACCENT): [study.tau] * len(counts),
            },
            mark=[study.break_even],
        )

    @part
    def tell(self) -> Frame:
        p1, p2, alpha, power = self.p1 / 100, self.p2 / 100, self.alpha / 100, self.power / 100
        needed = _within_reason(price.launches_to_tell(p1, p2, alpha, power))
        exactly = price.is_exact(p1, p2, alpha, power)
        chance = functools.partial(exact.power if exactly else price.power_at, alpha=alpha)
        simulate = functools.partial(simulations.simulated_power, alpha=alpha, exactly=exactly)
        found = needed and simulate(p1, p2, needed)
        return {
            **_checked_curve(
                "tell",
                ("launches per model", "chance of finding the gap (%)"),
                lambda n: chance(max(p1, p2), min(p1, p2), n),
                lambda n: simulate(p1, p2, n, runs=_RUNS),
                needed,
                power,
            ),
            "on-tell": self.passage(
                "on_tell", p1, p2, power, needed, exactly, found, simulations.RUNS
            ),
        }

    @part
    def clean_run(self) -> Frame:
        bound = price.failure_bound(self.clean)
        digits = 2 - math.floor(math.log10(100 * bound))  # decimals, for three significant digits
        rates = np.linspace(0, min(2 * bound, 1), 61).tolist()
        chance = functools.partial(price.chance_of_clean_run, launches=self.clean)
        simulate = functools.partial(simulations.simulated_clean_runs, launches=self.clean)
        return {
            **series_frame(
                "unbroken",
                Axis("true failure rate (%)", 0, 100 * rates[-1]),
                Axis("chance of a clean run (%)", 0, 100),
                100 * np.array(rates),
                _formula_and_simulation(rates, chance, functools.partial(simulate, runs=_RUNS)),
                mark=[100 * bound],
                level=[100 * chance(bound)],
            ),
            "on-clean": self.passage("on_clean", self.clean, bound, digits, simulate(bound)),
        }

    @part
    def judge(self) -> Frame:
        rates, accuracy = (self.p1 / 100, self.p2 / 100), self.accuracy / 100
        confidence = self.confidence / 100
        needed = _within_reason(price.episodes_to_rank(*rates, accuracy, confidence))
        seen = [price.seen_rate(rate, accuracy) for rate in rates]
        counts = needed and {
            "needed": needed,
            "real": price.episodes_to_rank(*rates, 1, confidence),
            "to_show": price.launches_to_tell(*seen),
        }
        return {
            **_judge_curve(max(rates), min(rates), accuracy, confidence, needed),
            "on-judge": self.passage("on_judge", rates, accuracy, confidence, seen, counts),
        }

    @part
    def studies(self) -> Frame:
        return _studies()

    def offline(self) -> dict[str, Sequence[Any]]:
        """Fewer than the sliders offer, since each combination is a table of its own."""
        tens = list(range(10, 100, 10))
        fixed = {name: [getattr(self, name)] for name in ("alpha", "power", "confidence")}
        some = {"p1": [*tens, self.p1], "p2": tens, "accuracy": (50, 70, 90, 100)}
        return super().offline() | fixed | some

    def facts(self) -> Mapping[str, Any]:
        return {
            "cost": price.launches_to_tell(BETTER, WORSE),
            "cost_sketch": {
                "handle": [1, PricePage.power],
                "places": {
                    n: [math.log10(int(n)), PricePage.power]
                    for n in PricePage.param.cost.question.choices
                },
            },
            "rates": rematch.run().success,
            "trials": shared_set.trials(),
            "each": shared_set.launches_each,
            "break_even": shared_set.run().break_even,
            "few": blocks.run().real(),
            "at_40": price.power_at(BETTER, WORSE, 40),
            "clean_at_2": price.chance_of_clean_run(0.02, 100),
            "bound_at_100": price.failure_bound(100),
            "luckiest": price.expected_max(len(judges.run().names)),
            "zoos": len(census.run().twin_gaps),
            "retrains": retrains.run(),
            "curse": curse.run(),
            "judges": judges.run(),
            "twin_gap": median(census.run().twin_gaps),
            "twin_gap_most": census.run().twin_gaps.max(),
            "judge_tau": median(judges.run().taus),
        }


def _within_reason(count: int | None) -> int | None:
    """A count that could be simulated, or None for rates too close for any to exist."""
    return count if count and count <= 10**12 else None


@functools.lru_cache(maxsize=512)  # the export meets each pair of rates both ways round
def _judge_curve(
    better: float, worse: float, accuracy: float, confidence: float, needed: int | None
) -> Frame:
    return _checked_curve(
        "judge",
        ("judged launches per model", "chance of the right order (%)"),
        lambda n: price.chance_ranked_rightly(better, worse, accuracy, n),
        lambda n: simulations.simulated_ranking(better, worse, accuracy, n, runs=_RUNS),
        needed,
        confidence,
    )


def _checked_curve(
    name: str,
    labels: tuple[str, str],
    formula: Callable[[int], float | None],
    simulate: Callable[[int], float | None],
    needed: int | None,
    wanted: float,
) -> Frame:
    """A chance against a count, on either side of the count that is needed."""
    middle = max(needed or 200, 10)
    spaced = np.geomspace(max(1, middle / 30), 5 * middle, 61).round().astype(int)
    counts = np.union1d(spaced, [needed or middle])
    return series_frame(
        name,
        Axis(labels[0], float(counts[0]), float(counts[-1]), log=True),
        Axis(labels[1], 0, 100),
        counts,
        _formula_and_simulation(counts.tolist(), formula, simulate),
        mark=[needed] if needed else [],
        level=[100 * wanted],
    )


def _formula_and_simulation(
    points: list[Any],
    formula: Callable[[Any], float | None],
    simulate: Callable[[Any], float | None],
) -> dict[Series, Any]:
    checks = [None if place % 6 else simulate(point) for place, point in enumerate(points)]
    return {
        _CALCULATED: 100 * np.array(list(map(formula, points)), float),
        _SIMULATED: 100 * np.array(checks, float),
    }


@functools.cache
def _studies() -> Frame:
    copies, winners = retrains.run(), curse.run()
    errors, success = copies.held_out, 100 * copies.success
    details = {
        "Trained as in zoo": [str(seed) for seed in retrains.SEEDS],
        "Held-out error": [formats.metres(error) for error in errors],
        "Success": [formats.percent(share, 1) for share in copies.success],
    }
    across = Axis.around(errors, "held-out error (m)", lower_is_better=True)
    up, labels = Axis.around(success, "real success (%)"), [""] * len(errors)
    sizes = np.geomspace(blocks.SIZES[0], blocks.SIZES[-1], 24).round().astype(int)
    sizes = np.union1d(sizes, blocks.SIZES).tolist()
    measured = [100 * winners.flattery(n) if n in blocks.SIZES else np.nan for n in sizes]
    law = [100 * winners.law(size) for size in sizes]
    return {
        **ranking_frame(
            "retrains", across, up, errors, success, labels, details, [int(errors.argmin())]
        ),
        **series_frame(
            "flattery",
            Axis("launches in the benchmark", sizes[0], sizes[-1], log=True),
            Axis("winner overrated by (points)", 0, max(law)),
            sizes,
            {
                Series("Calculated (points)", palette.INK): law,
                Series("Measured (points)", palette.ACCENT, "rings"): measured,
            },
        ),
        **_judges_frame(),
    }


def _judges_frame() -> Frame:
    """Every judge's error about every model, with a row for those that judge themselves."""
    study = judges.run()
    errors = (100 * (study.grades - study.real)).round(1)
    judge, model = np.indices(errors.shape).reshape(2, -1)
    heights = strip_heights(2, errors.size)[(judge != model).astype(int), range(errors.size)]
    names, x = np.array(study.names), errors.ravel()
    details: list[Any] = [names[judge], names[model], x]
    across = Axis("estimate minus real success (points)", x.min(), x.max())
    return {
        "judges": rows_chart("judges", ("Judge", "Model judged", "Too high by (points)")),
        **rows_frame("judges", across, ["judges itself", "judges another"], x, heights, details),
        "judges.rule": data(x=[0]),
    }
