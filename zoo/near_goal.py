"""Near-goal error: a model's error where its planner will ask. It is not in the original lesson.

Its relatives change how a model is trained: the value-aware loss of Farahmand, Barreto and
Nikovski (2017), and the re-weighting in Lambert, Amos, Yadan and Calandra (2020).
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from courtyard import checks
from courtyard.arrays import Floats, Ints
from courtyard.checks import InputError
from zoo.entrants import intervention_set
from zoo.exams import Exam, Sitting

KEY, SHARE = "near_goal", 0.2


def nearest(predicted: Floats, goals: Floats, share: float) -> Ints:
    """For each goal [..., xy], this share of the trials: those that are predicted [trial, xy] to
    end nearest to it, the nearest first. Ties keep the log's order, and one trial always stays."""
    across, up = np.moveaxis(predicted - goals[..., None, :], -1, 0)
    return np.argsort(across**2 + up**2, kind="stable")[..., : kept(share, len(predicted))]


def kept(share: float, trials: int) -> int:
    return max(round(share * trials), 1)


def near_goal_error(share: float = SHARE) -> Exam:
    """An exam: the median error on the shared trials that a model expects to end nearest the goal.

    Args:
        share: How many of the 300 shared trials it keeps. A tenth to a third works well.

    Returns:
        The exam, with the key "near_goal", for `Zoo.with_exam`.

    Example:
        >>> import courtyard
        >>> card = courtyard.train().with_exam(courtyard.near_goal_error()).grade()
        >>> round(card["big"]["near_goal"], 2), round(card.taus["near_goal"], 2)
        (0.51, 0.68)
    """
    if (share := checks.number("the share", share, 0, 1)) == 0:
        raise InputError("the share must be above 0 and at most 1")
    about = "How far off the model is on the shared trials that it expects to end nearest the goal."
    mark = functools.partial(_median_error, share)
    return _NearGoalError(KEY, "near-goal error", about, "m", "lower", True, mark)


class _NearGoalError(Exam):
    def __reduce__(self) -> tuple[Callable[..., Exam], Any]:  # type: ignore[override]
        """It has no name in a module to be pickled by."""
        return near_goal_error, self.function.args  # type: ignore[attr-defined]


def _median_error(share: float, sitting: Sitting) -> float:
    predicted, real = sitting.entrant.shared_endings, intervention_set().endings
    near = nearest(predicted, np.array([sitting.goal.x, sitting.goal.y]), share)
    return float(np.median(np.hypot(*(predicted[near] - real[near]).T)))
