"""Were outcomes sorted before they were listed?"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln


def log_chance_sorted(*series: ArrayLike) -> float:
    """The logarithm of the chance that shuffling each series sorts them all in a given direction.
    It is infinite unless they are so sorted."""
    steps = np.concatenate([np.diff(own) for own in series])
    if (steps > 0).any() and (steps < 0).any():
        return np.inf
    ties = [np.unique(own, return_counts=True)[1] for own in series]
    return float(sum(gammaln(own + 1).sum() - gammaln(own.sum() + 1) for own in ties))
