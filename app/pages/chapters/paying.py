"""Paying less: stop early, race, share the launches, and let a judge help."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from app.charts.chapters.evidence import boundary_frame, crowd_frame, path_frame
from app.charts.chapters.lanes import lanes_frame
from app.charts.common.axes import Axis
from app.charts.common.rows import rows_chart, rows_frame
from app.views import formats
from app.views.fields import Choice, IntegerField, Switch, Tabs
from app.views.frames import Frame, data
from app.views.guesses import NumberGuess
from app.views.page import Page, part
from courtyard.arrays import Bools
from courtyard.stats.price import launches_to_tell
from courtyard.stats.race import race
from courtyard.stats.rates import wilson
from courtyard.stats.stopping import Rule, evidence, limit_to_tell, stopping_rule
from courtyard.world.task import BENCHMARK
from zoo import LESSON
from zoo.studies import savings
from zoo.studies.savings import PLANNED, STUDIED, USUAL_Z, peeking

_RIVAL = "cautious"  # the gap to it is the one that the stopping rule is planned for
_EXACT = "exact"
_CONTESTS = 40  # in a picture
_STRIP = 100  # launches in the picture of pairing
_RUNS = 400  # measurements behind what is said of a judge
_MODELS = {name: name for name in LESSON}
_LOOKS = {PLANNED: "only at the end", 50: "every 50", 10: "every 10", 1: "every launch"}
_SIDES = "A looks better", "B looks better"


@functools.cache
def _false_alarms(every: int) -> float:
    rate = savings.run().rate(STUDIED)
    return sum(peeking(every).prospects(rate, rate)[:2])


class PayingPage(Page):
    key, title, order, section = "paying", "Paying less", 75, "Side trips"
    minutes = 8
    description = "Real trials are costly. Which shortcuts are safe, and which one is a trap?"

    played = IntegerField(0, "Launches played", (0, PLANNED), range(PLANNED + 1))
    stopped = Switch(False, "Stopped")
    looks = Tabs("10", "Look at the test", {str(every): label for every, label in _LOOKS.items()})
    rival = Tabs(
        _RIVAL, f"Play {STUDIED} against", {STUDIED: "itself", _RIVAL: _RIVAL, "big": "big"}
    )
    rounds = IntegerField(PLANNED, "Rounds played", (0, PLANNED), range(0, PLANNED + 1, 5))
    one = Choice(_RIVAL, "One model", _MODELS)
    other = Choice(STUDIED, "The other", _MODELS)
    judge = Choice("big-cautious", "The judge", _MODELS | {_EXACT: "the exact model"})
    real = Tabs("50", "Real launches", {count: count for count in ("20", "50", "100", "200")})

    peeks = NumberGuess(
        f"Two equally good models play up to {PLANNED} launches each. After every ten you run a "
        "test that allows 5 % false alarms, and you stop if it reports a gap. How often do you "
        "end up naming a winner?",
        (5, 10, 25, 60),
        lambda: 100 * _false_alarms(10),
        "%",
        evidence="peek",
    )

    @part
    def contest_chart(self) -> Frame:
        return boundary_frame("contest", peeking(1), _SIDES)

    @part
    def contest(self) -> Frame:
        hits, played = _tempting_contest(), self.played
        path = evidence(*hits)
        crossing = int(peeking(1).stops(path))
        tempted = played > 0 and abs(path[played - 1]) >= USUAL_Z
        pause = crossing if played < crossing else PLANNED  # no button skips the temptation
        view = {
            "played": played,
            "left": PLANNED - played,
            "hits": hits[:, :played].sum(axis=1).tolist(),
            "recent": hits[:, max(played - 12, 0) : played].tolist(),
            "tempted": tempted,
            "crossing": crossing if played >= crossing else None,
            "over": played == PLANNED or (tempted and self.stopped),
            "steps": {step: min(played + step, pause) for step in (1, 10, 50)},
        }
        return {
            **path_frame("contest", path[:played]),
            "contest-score": self.passage("score", view),
            "contest-moves": self.passage("moves", view),
            "on-contest": self.passage("on_contest", view, STUDIED),
        }

    @part
    def peek(self) -> Frame:
        every = int(self.looks)
        paths = savings.run().paths(STUDIED, _CONTESTS, PLANNED)
        stops = peeking(every).stops(paths)
        return {
            **boundary_frame("peek", peeking(1), _SIDES),
            **crowd_frame("peek", paths, stops),
            "on-peek": self.passage(
                "on_peek", PLANNED // every, _false_alarms(every), (stops > 0).sum(), _CONTESTS
            ),
        }

    @part
    def safe(self) -> Frame:
        study, rule, rival = savings.run(), _safe_rule(), self.rival
        paths = study.paths(rival, _CONTESTS, rule.limit)
        rates = study.rate(rival), study.rate(STUDIED)
        sides = ("A", "B") if rival == STUDIED else (rival, STUDIED)
        above, below = (f"stop: {side} is better" for side in sides)
        return {
            **boundary_frame("safe", rule, (above, below)),
            **crowd_frame("safe", paths, rule.stops(paths)),
            "on-safe": self.passage(
                "on_safe", rival, STUDIED, rates, rule.prospects(*rates), _fixed_price()
            ),
        }

    @part
    def racing(self) -> Frame:
        names, hits = _typical_race()
        standing = race(hits[: self.rounds])
        still_in = [names[model] for model in standing.still_in]
        played, even = int(standing.rounds_run.sum()), len(names) * standing.rounds
        return {
            **lanes_frame("race", names, standing, PLANNED),
            "on-race": self.passage("on_race", standing.rounds, still_in, played, even),
        }

    @part
    def pairing(self) -> Frame:
        study, names = savings.run(), (self.one, self.other)
        a, b = (study.hits[name] for name in names)
        # One number to a launch: 3 where both hit, 2 and 1 where one does, and 0 where neither.
        kinds = 2 * a[:_STRIP] + b[:_STRIP]
        return {
            "pairs": self.passage("pairs", names, np.bincount(kinds, minlength=4).tolist()),
            "on-pairs": self.passage(
                "on_pairs", names, (a.mean(), b.mean()), *study.prices(*names)
            ),
        }

    @part
    def judged(self) -> Frame:
        study, real = savings.run(), int(self.real)
        truth, verdicts = study.rate(STUDIED), _verdicts(self.judge)
        hits, helped = study.assisted(verdicts, real, _RUNS)
        alone, judged_rate = wilson(hits.sum(axis=1), real), verdicts.mean()
        shown = np.argsort(abs(hits.mean(axis=1) - truth), kind="stable")[_RUNS // 2]  # usual luck
        rows = {
            "real launches": (hits[shown].mean(), alone[0][shown], alone[1][shown]),
            "the judge": (judged_rate, *wilson(verdicts.sum(), len(verdicts))),
            "both together": (helped.rate[shown], helped.low[shown], helped.high[shown]),
        }
        rate, low, high = 100 * np.array(list(rows.values())).T
        details = [list(rows), *([formats.number(x, 1) for x in xs] for xs in (rate, low, high))]
        across, y = Axis(f"success of {STUDIED} (%)", 0, max(60, high.max())), np.arange(len(rows))
        view = {
            "judge": None if self.judge == _EXACT else self.judge,
            "real": real,
            "worth": helped.worth.mean(),
            "hit_if": [study.hits[STUDIED][among].mean() for among in (verdicts, ~verdicts)],
            "widths": (np.mean(alone[1] - alone[0]), np.mean(helped.high - helped.low)),
            "covers": np.mean((helped.low <= truth) & (truth <= helped.high)),
            "runs": _RUNS,
        }
        return {
            "judged": rows_chart("judged", ("From", "Estimate (%)", "Low (%)", "High (%)")),
            **rows_frame("judged", across, list(rows), rate, y, details),
            "judged.spans": data(low=low, high=high, y=y),
            "judged.rule": data(x=[100 * truth]),
            "on-judged": self.passage("on_judged", view),
        }

    def facts(self) -> Mapping[str, Any]:
        study, rule = savings.run(), _safe_rule()
        return {
            "planned": PLANNED,
            "contests": _CONTESTS,
            "judged": len(study.hits[STUDIED]),
            "rates": _planned_rates(),
            "usual_count": BENCHMARK.count,
            "fixed": _fixed_price(),
            "limit": rule.limit,
            "early": _planned_mean(),
            "paired": study.prices(_RIVAL, STUDIED)[1],
        }


@functools.cache
def _tempting_contest() -> Bools:
    """Hits [side, launch] of one model against itself: the first contest in which the usual test
    reports a gap early on, and has taken it back by the end."""
    contests = savings.run().contests(STUDIED, 400, PLANNED)
    paths = evidence(*contests)
    stops = peeking(1).stops(paths)
    return contests[:, np.argmax((stops > 25) & (stops < 50) & (abs(paths[:, -1]) < 0.7))]


@functools.cache
def _typical_race() -> tuple[list[str], Bools]:
    """The models from the best to the worst, and their hits [round, model]."""
    study = savings.run()
    names = list(study.hits)
    order = np.argsort([-study.rate(name) for name in names], kind="stable")
    return [names[model] for model in order], study.typical_race()[:, order]


def _planned_rates() -> tuple[float, float]:
    return savings.run().rate(_RIVAL), savings.run().rate(STUDIED)


def _fixed_price() -> int | None:
    return launches_to_tell(*_planned_rates())


@functools.cache
def _safe_rule() -> Rule:
    return stopping_rule(limit_to_tell(*_planned_rates()) or PLANNED)


@functools.cache
def _planned_mean() -> float:
    return _safe_rule().prospects(*_planned_rates()).mean_pairs


def _verdicts(judge: str) -> Bools:
    study = savings.run()
    return study.hits[STUDIED] if judge == _EXACT else study.verdicts[judge]
