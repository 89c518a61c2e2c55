"""Spend your launches: the classroom game. Nothing of the truth is sent before the commit."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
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
from zoo import EXAMS, LESSON
from zoo.lab import game

_LABELS = [f"Model {number}" for number in range(1, len(LESSON) + 1)]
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


@dataclass(frozen=True)
class Moves:
    code: str = ""
    choice: int = -1  # none yet; it can be changed until it is committed to
    pick: int = -1
    spent: tuple[int, ...] = (0,) * len(_LABELS)


class MovesField(Field):
    """The player's own moves, which the browser keeps. A game with none is an empty text."""

    def parse(self, text: str, page: Page) -> Moves:
        if not text:
            return self.settled(Moves(), page)
        code, *numbers = text.split(" ")
        if len(numbers) != 2 + len(_LABELS):
            raise InputError("these are not the moves of a game")
        choice, pick = (
            checks.whole_number("a model", checks.parsed(n), -1, len(_LABELS) - 1)
            for n in numbers[:2]
        )
        spent = [
            checks.whole_number("launches", checks.parsed(n), 0, game.BUDGET) for n in numbers[2:]
        ]
        checks.whole_number("the launches in all", sum(spent), 0, game.BUDGET)
        return self.settled(Moves(code, choice, pick, tuple(spent)), page)

    def serialise(self, value: Moves) -> str:
        if value == Moves(value.code):
            return ""
        return " ".join(map(str, (value.code, value.choice, value.pick, *value.spent)))

    def settled(self, value: Moves, page: Any) -> Moves:
        return value if value.code == page.code else Moves(page.code)


class GamePage(Page):
    key, title, order, section = "game", "The game", 130, "Lab"
    description = f"Find the best of twelve unnamed models with only {game.BUDGET} real launches."
    needs_server = True

    code = Code("", "Game code", "one code, one game")
    moves = MovesField(Moves(), "Moves", linked=False)

    @action
    def launch(self, argument: str) -> None:
        """The argument is a model's number, or "all", and then how many launches each gets."""
        self._check_open()
        who, _, wanted = argument.partition(" ")
        models = list(range(len(_LABELS))) if who == "all" else [self._model(who)]
        count = checks.whole_number("launches", checks.parsed(wanted), 1, game.BUDGET)
        spent = self._spent
        if not (each := min(count, (game.BUDGET - spent.sum()) // len(models))):
            raise InputError("too few launches are left for that")
        spent[models] += each
        self.moves = replace(self.moves, spent=tuple(spent.tolist()))

    @action
    def choose(self, model: str) -> None:
        self._check_open()
        self.moves = replace(self.moves, choice=self._model(model))

    @action
    def commit(self, model: str) -> None:
        self._check_open()
        self.moves = replace(self.moves, pick=self._model(model))

    @part
    def table(self) -> Frame:
        dealt, spent, done = self._game, self._spent, self.moves.pick >= 0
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
        left, choice = game.BUDGET - int(spent.sum()), self.moves.choice
        return {
            "table": self.passage("table", exams, MEANINGS, rows, left, choice, self.moves.pick),
            "left": self.passage("left", left, len(rows), choice, done),
        }

    @part
    def intervals(self) -> Frame:
        spent, models = self._spent, np.arange(len(_LABELS))
        hits = self._game.successes(spent)
        low, high = wilson(hits, spent)
        truth = self._game.truth if self.moves.pick >= 0 else np.empty(0)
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
        if self.moves.pick < 0:
            return {"reveal": ""}
        dealt, regrets = self._game, game.practice().regrets
        rules = [
            {"name": name, "here": rule(dealt), "regrets": regret}
            for (name, rule), regret in zip(game.RULES.items(), regrets, strict=True)
        ]
        outcome = dealt.outcome(self.moves.pick, self._spent)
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
    def _spent(self) -> Ints:
        return np.array(self.moves.spent)

    def _check_open(self) -> None:
        if self.moves.pick >= 0:
            raise InputError("you have already committed to a model")

    def _model(self, number: str) -> int:
        return checks.whole_number("the model", checks.parsed(number), 1, len(_LABELS)) - 1
