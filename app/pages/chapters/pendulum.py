"""A second world: the experiment again, on the swing-up pendulum."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from app.charts.chapters.pendulum import logged, rankings, swinging
from app.charts.common.axes import Axis
from app.charts.common.rows import rows_chart, strips_frame
from app.views.fields import IntegerField, Tabs
from app.views.frames import Frame, data
from app.views.guesses import SKIP, Guess
from app.views.page import Page, part
from zoo.studies import pendulum
from zoo.studies.pendulum import MODELS, RETRAININGS, UNITS

_LOGS = {"a": "low", "b": "full"}
_RIVALS = {side: list(MODELS.values()).index((log, max(UNITS))) for side, log in _LOGS.items()}
_SIDES = {log: side for side, log in _LOGS.items()}
_COLOURS = {name: _SIDES.get(log, "other") for name, (log, _) in MODELS.items()}
_TESTS = {"own": "Each model’s own", "low": "Shared, low", "full": "Shared, full"}
_SHARED_SETS = {"both": "Both", "low": "Only low", "full": "Only full", "neither": "Neither"}


def _better_bet() -> str:
    up = pendulum.run().is_up.mean(axis=(0, 2))
    return max(_RIVALS, key=lambda side: up[_RIVALS[side]])


def _shared_sets_that_work() -> str:
    works = [log for log in _LOGS.values() if pendulum.run().wins(log) > RETRAININGS / 2]
    return "both" if len(works) > 1 else next(iter(works), "neither")


class PendulumPage(Page):
    key, title, order, minutes = "pendulum", "A second world", 50, 4
    description = (
        "Is the yard only a toy? Bet on two models of the classic swing-up pendulum, watch them"
        " swing it, and see which test set picks the better one."
    )

    # Whoever has guessed is shown the test set that answers the guess.
    presets: ClassVar = {"shared": {pick: {"test": "full"} for pick in (*_SHARED_SETS, SKIP)}}

    retraining = IntegerField(1, "Zoo", (1, RETRAININGS), range(1, RETRAININGS + 1))
    test = Tabs("own", "Test set", _TESTS)
    bet = Guess(
        "Model A has the smaller held-out error. Which model gets the pendulum up more often?",
        {side: f"Model {side.upper()}" for side in _RIVALS},
        _better_bet,
        evidence="swing",
    )
    shared = Guess(
        "All twelve models take one shared test set, recorded like the low log or like the full"
        " one. Which set usually picks the best model?",
        _SHARED_SETS,
        _shared_sets_that_work,
        evidence="rankings",
        settings={"test": "full"},
    )

    @part
    def swing(self) -> Frame:
        study, frame = pendulum.run(), {}
        for side, model in _RIVALS.items():
            where = self.retraining - 1, model
            up = study.is_up[where]
            about = f"Pendulums driven with model {side.upper()}: {up.sum()} stay upright."
            frame[f"swing-{side}"] = swinging(study.angles[where], side, about)
            frame[f"score-{side}"] = self.passage("score", up.sum(), len(up))
        return frame

    @part
    def lines(self) -> Frame:
        study, retraining = pendulum.run(), self.retraining - 1
        errors, real = study.errors[self.test][retraining], study.real[retraining]
        by_error, by_return = (
            ", ".join(np.take(list(MODELS), x.argsort())) for x in (errors, -real)
        )
        about = f"Lowest error first: {by_error}. Best return first: {by_return}."
        place, tau = study.winners_places(self.test)[retraining], study.taus(self.test)[retraining]
        return {
            "lines": rankings(_COLOURS, errors, real, about),
            "winner": self.passage("winner", list(MODELS)[errors.argmin()], place, tau),
            "wins": self.passage("wins", study.wins(self.test), RETRAININGS),
        }

    @part
    def taus(self) -> Frame:
        study, names = pendulum.run(), list(_TESTS.values())
        taus = np.array([study.taus(test) for test in _TESTS])
        across, zoos = Axis("τ with the real return", -1, 1), range(1, RETRAININGS + 1)
        return {
            "taus": rows_chart("taus", ("Test set", "Zoo", "τ")),
            **strips_frame("taus", across, names, zoos, taus.round(3)),
            "taus.marks": data(x=taus.mean(axis=1), y=range(len(names))),
            "taus.rule": data(x=[0]),
        }

    def facts(self) -> Mapping[str, Any]:
        study = pendulum.run()
        rivals = {
            side: {
                "log": logged(study.logged[log], side, f"The angles in {side.upper()}’s log."),
                "error": study.errors["own"][0, _RIVALS[side]],
                "up": study.is_up[:, _RIVALS[side]].mean(),
            }
            for side, log in _LOGS.items()
        }
        return {"study": study, "design": pendulum, "rivals": rivals}
