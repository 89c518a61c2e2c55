import numpy as np
import pytest

from zoo.least_squares import NormalEquations


@pytest.mark.parametrize("size", [*range(1, 18), 38])  # every way that tiles can fail to fit
@pytest.mark.parametrize("trials", [1, 16, 301])
def test_batches_of_any_shape_match_numpy(size, trials):
    rng = np.random.default_rng([size, trials])
    features, targets = rng.normal(size=(size, trials)), rng.normal(size=(trials, 1 + size % 3))
    weights = np.array([np.zeros(trials), np.ones(trials), *rng.poisson(1, (2, trials))])
    weights[:, 1::2] = 1.5 * rng.poisson(1, (4, trials // 2))  # every set of members ties
    penalties = rng.uniform(0.01, 1, size)

    equations = NormalEquations(penalties, targets.shape[1])
    for batch in (slice(0, 24), slice(24, None)):
        equations.add(features.T[batch].copy(), targets[batch], weights[:, batch])

    weighted = features * weights[:, None]
    expected = np.linalg.solve(weighted @ features.T + np.diag(penalties), weighted @ targets)
    np.testing.assert_allclose(equations.solve(), expected.mT, atol=1e-10)
