"""Spend your launches: the classroom game. Nothing of the truth is sent before the commit."""

import re
import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np

from app.charts.common.axes import Axis
from app.charts.common.rows import rows_chart, rows_frame
from app.views import formats
from app.views.fields import Field
from app.views.frames import Frame, data
from app.views.glossary import MEANINGS
from app.views.page import Page, action, derived, part
from courtyard import checks
from courtyard.arrays import Ints
from courtyard.checks import InputError
from courtyard.stats.rates import wilson
from zoo import EXAMS
from zoo.lab import game

_LABELS = [f"Model {number}" for number in range(1, game.MODELS + 1)]
_MOST_GAMES = 100  # whose moves a tab keeps; a link can hold them all
EASY_TO_READ = "ACDEFHJKLMNPRTUVWXY34679"


class Code(Field):
    """An empty code asks for a new one."""

    def parse(self, text: str, page: Page) -> str:
        code = text.strip().upper()
        if not re.fullmatch(r"[A-Z0-9-]{0,24}", code):
            raise InputError(
                f"a game's code has up to 24 letters, digits and dashes, not {checks.quoted(text)}"
            )
        return self.settled(code, page)

    def settled(self, value: str, page: Page) -> str:
        return value or "".join(secrets.choice(EASY_TO_READ) for _ in range(5))


class Games(Field):
    """The player's moves in each game, by its code: "CODE MOVES;CODE MOVES"."""

    def parse(self, text: str, page: Page) -> dict[str, game.Moves]:
        games = (each.partition(" ") for each in text.split(";")[-_MOST_GAMES:] if each)
        return {code: game.Moves.parse(moves) for code, _, moves in games}

    def serialise(self, value: dict[str, game.Moves]) -> str:
        return ";".join(f"{code} {moves}" for code, moves in value.items())


class GamePage(Page):
    key, title, order, section = "game", "The game", 130, "Lab"
    description = f"Find the best of twelve unnamed models with only {game.BUDGET} real launches."
    needs_server = True

    code = Code("", "Game code", "one code, one game")
    moves = Games({}, "Moves", linked=False)

    @action
    def launch(self, argument: str) -> None:
        self._play("launch", argument)

    @action
    def choose(self, model: str) -> None:
        self._play("choose", model)

    @action
    def commit(self, model: str) -> None:
        self._play("commit", model)

    @part
    def table(self) -> Frame:
        dealt, spent, done = self._game, self._spent, self._moves.is_committed
        hits, exams = dealt.successes(spent), [exam for exam in EXAMS if exam.key in dealt.exams]
        rows = [
            {
                "label": label,
                "name": dealt.names[model] if done else None,
                "exams": [exam.show(dealt.exams[exam.key][model]) for exam in exams],
                "record": f"{hits[model]} of {spent[model]}",
                "truth": dealt.truth[model] if done else None,
            }
            for model, label in enumerate(_LABELS)
        ]
        left, choice = self._moves.launches_left, self._moves.choice
        return {
            "table": self.passage("table", exams, MEANINGS, rows, left, choice, self._moves.pick),
            "left": self.passage("left", left, len(rows), choice, done),
        }

    @part
    def intervals(self) -> Frame:
        spent, models = self._spent, np.arange(len(_LABELS))
        hits = self._game.successes(spent)
        low, high = wilson(hits, spent)
        truth = self._game.truth if self._moves.is_committed else np.empty(0)
        details = [
            _LABELS,
            [f"{k} of {n}" for k, n in zip(hits, spent, strict=True)],
            [
                f"{formats.percent(a)} to {formats.percent(b)}"
                for a, b in zip(low, high, strict=True)
            ],
        ]
        measured = 100 * hits / np.where(spent, spent, np.nan)
        across = Axis("real success (%)", 0, 100, margin=0.03)
        return {
            "intervals": rows_chart("intervals", ("Model", "Hits", "95 % interval")),
            **rows_frame("intervals", across, _LABELS, measured, models, details),
            "intervals.spans": data(low=100 * low, high=100 * high, y=models),
            "intervals.marks": data(x=100 * truth, y=models[: len(truth)]),
        }

    @part
    def reveal(self) -> Frame:
        if not self._moves.is_committed:
            return {"reveal": ""}
        dealt, regrets = self._game, game.practice().regrets
        rules = [
            {"name": name, "here": rule(dealt), "regrets": regret}
            for (name, rule), regret in zip(game.RULES.items(), regrets, strict=True)
        ]
        outcome = dealt.outcome(self._moves.pick, self._spent)
        return {"reveal": self.passage("reveal", outcome, dealt, dealt.best, rules, game)}

    def facts(self) -> Mapping[str, Any]:
        return {"budget": game.BUDGET, "fresh": game.FRESH_LAUNCHES, "k": game.K}

    @classmethod
    def prepare(cls) -> None:
        super().prepare()
        game.practice()

    @derived
    def _game(self) -> game.Game:
        return game.deal(self.code)

    @property
    def _moves(self) -> game.Moves:
        return self.moves.get(self.code, game.Moves())

    @property
    def _spent(self) -> Ints:
        return np.array(self._moves.spent)

    def _play(self, move: str, argument: str) -> None:
        others = [each for each in self.moves.items() if each[0] != self.code]
        latest = self.code, self._moves.after(move, argument)
        self.moves = dict([*others, latest][-_MOST_GAMES:])
