"""Two challenges for a learner's own recipe, each at a fixed zoo, goal and budget."""

from collections.abc import Callable
from dataclasses import dataclass

from zoo.recipes import Recipe
from zoo.scorecard import Scorecard
from zoo.zoo import OPENING_ZOO, train

ENTRY = "yours"
TARGET = 0.8
_THRIFTY = Recipe(units=384, trials=1000, reach=2)  # its world time is all that an entry may spend


@dataclass(frozen=True)
class Challenge:
    is_met: Callable[[Scorecard], bool]  # by the model named ENTRY
    solution: Recipe
    k: int
    zoo: int = OPENING_ZOO
    goal: str = "series"

    def grade(self, recipe: Recipe) -> Scorecard:
        """The lesson's twelve, and `recipe` beside them as ENTRY."""
        return train(self.zoo).with_recipe(ENTRY, recipe).grade(self.k, self.goal)


def _tops_the_exam_and_decides_worst(card: Scorecard) -> bool:
    return card.winners("held_out") == [ENTRY] and bool(card.real[-1] < card.real[:-1].min())


def _hits_the_target_cheaply(card: Scorecard) -> bool:
    recipe = card.sittings[ENTRY].entrant.recipe
    affordable = recipe is not None and recipe.world_seconds <= _THRIFTY.world_seconds
    return affordable and card[ENTRY]["real"] >= TARGET


CHALLENGES = {
    "fool": Challenge(_tops_the_exam_and_decides_worst, Recipe(reach=0), k=64),
    "thrift": Challenge(_hits_the_target_cheaply, _THRIFTY, k=128),
}
