"""The ladder: each exam's tau in twenty zoos, tau counted, and real launches as an exam."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtr

from app.charts.chapters.winners import winners_frame
from app.charts.common.axes import Axis
from app.charts.common.crossing import crossing_chart, crossing_frame
from app.charts.common.rows import rows_chart, strips_frame
from app.charts.common.series import Series, series_frame
from app.pages.zoo_state import budget_field, preset_field
from app.views import formats, palette
from app.views.exam_names import NAMES
from app.views.fields import Choice, IntegerField
from app.views.frames import Frame, data
from app.views.guesses import Guess, NumberGuess
from app.views.page import Page, derived, part
from courtyard.arrays import Floats
from courtyard.stats.ranks import pair_counts
from courtyard.world.goals import goal_words
from courtyard.world.task import LESSON_K
from zoo import EXAMS, LESSON
from zoo.experiments import median
from zoo.ridge import MEMBERS
from zoo.studies import blocks, census
from zoo.zoo import OPENING_ZOO

_EXAMS = {exam.key: exam for exam in EXAMS}
_COUNT_THIS_DOT = """
const [exam, zoo] = row.link.split(" ")
courtyard.set({ exam, zoo })
const figure = document.getElementById("count")
figure.dispatchEvent(new Event("reveal", { bubbles: true })) // it lies in a fold
figure.scrollIntoView()
"""
_HOW_OFTEN = {"none": "In none", "few": "In a few", "half": "In about half", "most": "In most"}


def _how_often_the_lowest_error_wins() -> str:
    share = census.run().lowest_error_wins() / len(census.SEEDS)
    return list(_HOW_OFTEN)[np.searchsorted([0, 1 / 3, 2 / 3], share)]


def _calibrated_coverage() -> float:
    """The coverage exam's mark if the truth is drawn just as the members are: Student's t."""
    width = ndtri(0.95) * np.sqrt((MEMBERS - 1) / (MEMBERS + 1))
    return float(2 * stdtr(MEMBERS - 1, width) - 1)


class LadderPage(Page):
    key, title, order = "ladder", "The ladder", 70
    section, minutes = "Side trips", 5
    description = "Train twenty zoos, and see whether any cheap exam ranks them all well."

    goal = preset_field()
    k = budget_field(LESSON_K)
    exam = Choice("held_out", "Exam", NAMES)
    zoo = IntegerField(OPENING_ZOO, "Zoo", (census.SEEDS[0], census.SEEDS[-1]), census.SEEDS)
    lowest = Guess(
        f"In how many of {len(census.SEEDS)} zoos is the model with the lowest held-out error, on"
        " its own kind of log, also the one that hits the usual goal most often?",
        _HOW_OFTEN,
        _how_often_the_lowest_error_wins,
        evidence="winners",
    )
    enough = NumberGuess(
        "How many real launches per model does it take to rank the models better than the best"
        " cheap exam does, at the usual goal?",
        (5, 25, 100, 500),
        lambda: blocks.run().launches_to_win() or np.inf,
        "launches",
        evidence="launches",
    )

    @part
    def winners(self) -> Frame:
        return winners_frame("winners", census.run())

    @part
    def zoos(self) -> Frame:
        taus, medians = self._taus, census.run().median_taus(self.goal, self.k)
        links = [f"{exam} {seed}" for exam in _EXAMS for seed in census.SEEDS]
        across = Axis("τ with real success", -1, 1)
        without = dict(zip(_EXAMS, np.isnan(taus).sum(axis=1).tolist(), strict=True))
        return {
            "zoos": rows_chart("zoos", ("Exam", "Zoo", "τ"), _COUNT_THIS_DOT),
            **strips_frame("zoos", across, [*NAMES.values()], census.SEEDS, taus.round(3), links),
            "zoos.marks": data(x=median(taus), y=range(len(EXAMS))),
            "zoos.rule": data(x=[0]),
            "zoos.key": "" if medians else self.passage("all_tie", self.k),
            "view": formats.unbroken(f"{goal_words(self.goal)}, K = {self.k}"),
            "rungs": self.passage("medians", medians, NAMES, without),
        }

    @part
    def launches(self) -> Frame:
        study, view, sizes = blocks.run(), (self.goal, self.k), blocks.EXAM_SIZES
        best, taus = study.best_cheap(*view), study.real(*view)
        enough = study.launches_to_win(*view)
        bar = [study.cheap(*view)[best]] if best else []
        level = (bar or [np.nan]) * len(sizes)
        return {
            **series_frame(
                "launches",
                Axis("real launches per model", sizes[0], sizes[-1], log=True),
                Axis("median τ", min([0, *bar]), 1),
                sizes,
                {
                    Series("τ of real launches", palette.INK, "dots"): list(taus.values()),
                    Series("τ of the best cheap exam", palette.MUTED, "dotted"): level,
                },
                mark=[enough] if enough else [],
            ),
            "launches.key": "" if best else self.passage("all_tie", self.k),
            "to-win": self.passage(
                "to_win", NAMES.get(best or ""), bar, enough, taus, study.tied(*view)
            ),
        }

    @part
    def crossing(self) -> Frame:
        taus = self._taus  # read first, so that an export goes through each goal and K only once
        zoo, study = census.SEEDS.index(self.zoo), census.run()
        merit = _EXAMS[self.exam].merit(study.values(self.exam, self.goal, self.k)[zoo])
        real, sat = study.values("real", self.goal, self.k)[zoo], np.isfinite(merit)
        link = f"?zoo={self.zoo}&exam={self.exam}&goal={self.goal}&k={self.k}"
        tau = taus[list(_EXAMS).index(self.exam), zoo]
        offline = self.zoo == OPENING_ZOO
        return {
            "crossing": crossing_chart("crossing"),
            **crossing_frame("crossing", list(LESSON), merit, real),
            "counted": f"Zoo {self.zoo}, ranked by {NAMES[self.exam]}",
            "count": self.passage("count", *pair_counts(merit[sat], real[sat]), tau, link, offline),
        }

    def facts(self) -> Mapping[str, Any]:
        study = census.run()
        return {
            "zoos": len(census.SEEDS),
            "block_zoos": len(blocks.SEEDS),
            "k": census.K,
            "calibrated": _calibrated_coverage(),
            "names": NAMES,
            "counts": study.counts(),
            "wins": study.lowest_error_wins(),
            "shared_wins": study.lowest_error_wins("intervention"),
            "pairs": {error: study.pairs_right(error) for error in ("held_out", "intervention")},
            "medians": {goal: study.median_taus(goal) for goal in census.GOALS},
            "enough": {goal: blocks.run().launches_to_win(goal) for goal in census.GOALS},
        }

    @derived
    def _taus(self) -> Floats:
        """[exam, zoo]"""
        return np.array(list(census.run().taus(self.goal, self.k).values()))
