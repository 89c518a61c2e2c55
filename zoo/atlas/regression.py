"""The small regressions that the atlas's models are made of."""

import numpy as np

from courtyard.arrays import Floats


def ridge(features: Floats, targets: Floats, penalty: float = 1e-3) -> Floats:
    """Weights [feature, ...] for features [n, feature] and targets [n, ...]."""
    gram = features.T @ features + penalty * np.eye(features.shape[1])
    return np.asarray(np.linalg.solve(gram, features.T @ targets), dtype=float)


def with_constant(*columns: Floats) -> Floats:
    """A column of ones, then the given columns [..., any]."""
    return np.concatenate([np.ones((*columns[0].shape[:-1], 1)), *columns], axis=-1)


def root_mean_square(errors: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))
