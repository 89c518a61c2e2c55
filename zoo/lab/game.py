"""Spend your launches: choose among twelve unnamed models, with few real launches to share."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from courtyard import checks
from courtyard.arrays import Bools, Floats, Ints, frozen
from courtyard.cache import cached, scratch
from courtyard.checks import InputError
from courtyard.world.goals import SERIES_GOAL
from courtyard.world.streams import Stream
from courtyard.world.task import Launches
from zoo.experiments import once
from zoo.recipe_files import LESSON
from zoo.zoo import train

MODELS = len(LESSON)
BUDGET = 200  # real launches, for all the models together
FRESH_LAUNCHES = 1000
K = 64
SHORTLIST = 4
PRACTICE_GAMES = 50


@dataclass(frozen=True)
class Moves:
    """What a player has done. Models count from 0 here, and from 1 in a move's argument."""

    choice: int = -1  # none yet; it can be changed until it is committed to
    pick: int = -1
    spent: tuple[int, ...] = (0,) * MODELS

    @classmethod
    def parse(cls, text: str) -> "Moves":
        numbers = list(map(checks.parsed, text.split(" ")))
        if len(numbers) != 2 + MODELS:
            raise InputError("these are not the moves of a game")
        choice, pick = (checks.whole_number("a model", n, -1, MODELS - 1) for n in numbers[:2])
        spent = tuple(checks.whole_number("launches", n, 0, BUDGET) for n in numbers[2:])
        checks.whole_number("the launches in all", sum(spent), 0, BUDGET)
        return cls(choice, pick, spent)

    def __str__(self) -> str:
        return " ".join(map(str, (self.choice, self.pick, *self.spent)))

    @property
    def is_committed(self) -> bool:
        return self.pick >= 0

    @property
    def launches_left(self) -> int:
        return BUDGET - sum(self.spent)

    def after(self, move: str, argument: str) -> "Moves":
        """A move is "launch MODEL COUNT", "launch all COUNT", "choose MODEL", "commit MODEL"."""
        if move == "commit" and self.pick in (-1, _model(argument)):  # a double tap is no mistake
            return replace(self, pick=_model(argument))
        if self.is_committed:
            raise InputError("you have already committed to a model")
        if move == "choose":
            return replace(self, choice=_model(argument))
        if move != "launch":
            raise InputError("that is no move in the game")
        who, _, wanted = argument.partition(" ")
        models = range(MODELS) if who == "all" else [_model(who)]
        count = checks.whole_number("launches", checks.parsed(wanted), 1, BUDGET)
        if not (each := min(count, self.launches_left // len(models))):
            raise InputError("too few launches are left for that")
        spent = (n + each if model in models else n for model, n in enumerate(self.spent))
        return replace(self, spent=tuple(spent))


def _model(number: str) -> int:
    return checks.whole_number("the model", checks.parsed(number), 1, MODELS) - 1


@dataclass(frozen=True)
class Outcome:
    """How one choice turned out. `measured` is None if the pick was never launched."""

    pick: int
    measured: float | None
    true: float
    regret: float

    @property
    def flattery(self) -> float | None:
        return None if self.measured is None else self.measured - self.true


@dataclass(frozen=True, eq=False)
class Game:
    """Arrays run over the models, shuffled. Only `exams` and `successes` are for the player."""

    exams: dict[str, Floats]
    hits: Bools  # [model, launch]: every model's nth launch is the same one
    names: list[str]
    truth: Floats  # success on the launches that follow the player's
    fresh: Bools  # [model, launch]: the hits on those

    @property
    def nbytes(self) -> int:
        return self.hits.nbytes + self.fresh.nbytes + self.truth.nbytes * (1 + len(self.exams))

    @property
    def best(self) -> list[str]:
        """The models with the highest real success: more than one if they tie."""
        return [self.names[model] for model in np.flatnonzero(self.truth == self.truth.max())]

    def with_luck(self, player: str) -> "Game":
        """The same models and truth, with launches of the player's own.

        They are drawn with replacement from the fresh ones, so each hits with the true chance.
        """
        [seed, *_] = _seeds(f"courtyard luck {player}")
        drawn = Stream(seed).uniform(BUDGET) * self.fresh.shape[1]
        return replace(self, hits=self.fresh[:, drawn.astype(int)])

    def successes(self, spent: Ints) -> Ints:
        """Each model's hits on its first `spent` launches."""
        return (self.hits & (np.arange(BUDGET) < spent[:, None])).sum(axis=1)

    def outcome(self, pick: int, spent: Ints) -> Outcome:
        measured = float(self.successes(spent)[pick] / spent[pick]) if spent[pick] else None
        true = float(self.truth[pick])
        return Outcome(pick, measured, true, float(self.truth.max()) - true)


@cached
@scratch()
def deal(code: str, /) -> Game:
    """The game of a code. A hash stands between the two, so the code does not give the zoo away."""
    seed, launch_seed, order_seed, *_ = _seeds(f"courtyard game {code}")
    models = train(seed)
    card = models.grade(K, SERIES_GOAL)
    order = Stream(order_seed).uniform(len(card.names)).argsort()
    names = [card.names[model] for model in order]
    launches = Launches(launch_seed, BUDGET + FRESH_LAUNCHES)
    hits = np.array([models[name].plan(SERIES_GOAL, K, launches).hits[-1] for name in names])
    return Game(
        {key: frozen(values[order]) for key, values in card.values.items()},
        frozen(hits[:, :BUDGET].copy()),
        names,
        frozen(hits[:, BUDGET:].mean(axis=1)),
        frozen(hits[:, BUDGET:].copy()),
    )


def _seeds(text: str) -> list[int]:
    return np.frombuffer(hashlib.sha256(text.encode()).digest(), "<u4").tolist()


def lowest_error(game: Game) -> Outcome:
    """Trust the lowest held-out error, and launch nothing."""
    return game.outcome(int(game.exams["held_out"].argmin()), np.zeros(len(game.names), int))


def even_split(game: Game) -> Outcome:
    """Share the launches evenly, and take the most hits."""
    spent = np.full(len(game.names), BUDGET // len(game.names))
    return game.outcome(int(game.successes(spent).argmax()), spent)


def shortlist_and_halve(game: Game) -> Outcome:
    """Shortlist by intervention error, then drop the worse half after each round of launches."""
    left, spent = game.exams["intervention"].argsort()[:SHORTLIST], np.zeros(len(game.names), int)
    rounds = SHORTLIST.bit_length() - 1
    for _ in range(rounds):
        spent[left] += BUDGET // rounds // len(left)
        left = left[np.argsort(-game.successes(spent)[left], kind="stable")[: len(left) // 2]]
    return game.outcome(int(left[0]), spent)


RULES: dict[str, Callable[[Game], Outcome]] = {
    "lowest held-out error": lowest_error,
    "an even split": even_split,
    "shortlist, then halve": shortlist_and_halve,
}


@dataclass(frozen=True, eq=False)
class Practice:
    regrets: Floats  # [rule, game]


@once
def practice() -> Practice:
    """How each of `RULES` does over many games. No player's code has a space, so none is these."""
    games = [deal(f"practice {number}") for number in range(PRACTICE_GAMES)]
    return Practice(np.array([[rule(game).regret for game in games] for rule in RULES.values()]))
