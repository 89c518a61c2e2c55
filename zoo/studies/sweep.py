"""What the studies of many zoos share: both preset goals, and every budget of the lesson."""

import functools

import numpy as np

from courtyard.world.goals import PRESETS
from courtyard.world.task import LESSON_K, USUAL_K, Launches, candidate_block
from zoo.entrants import Entrant
from zoo.planner import Plan, Planner
from zoo.recipe_files import LESSON

K = USUAL_K
BUDGETS = np.arange(1, LESSON_K + 1)
GOALS, MODELS = list(PRESETS), list(LESSON)


def plans(entrant: Entrant, launches: Launches, k: int = LESSON_K) -> list[Plan]:
    """A plan for each of `GOALS`, from one imagination, which stays out of the shared cache."""

    @functools.cache
    def imagination(block: int) -> np.ndarray:
        return entrant.model.imagine(launches.states(), candidate_block(block))

    return [Planner(goal, k, launches).plan(imagination) for goal in PRESETS.values()]
