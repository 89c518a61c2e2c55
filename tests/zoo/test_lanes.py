import operator
import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from tests.serving import ROOT
from zoo.lanes import loader, store


@pytest.mark.parametrize("width", [4, 8])
@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_on_lanes_is_numpys(width, operation):
    load = loader(width)

    @numba.njit
    def apply(values, results):
        left, right = load(values, (0, 1)), load(values, (1, 2))
        store(results, (0, 0), operation(left, right))
        store(results, (1, 0), operation(left, 3.0))
        store(results, (2, 0), operation(3.0, right))

    values, results = np.random.default_rng(0).normal(size=(2, 11)), np.zeros((3, width))
    apply(values, results)
    left, right = values[0, 1 : 1 + width], values[1, 2 : 2 + width]
    assert (results == [operation(left, right), operation(left, 3), operation(3, right)]).all()


def test_lanes_that_overrun_an_array_are_caught_when_bounds_are_checked():
    load = loader(4)
    copy = numba.njit(boundscheck=True)(lambda row, at: store(row, (0,), load(row, (at,))))
    copy(np.zeros(6), 2)
    with pytest.raises(IndexError):
        copy(np.zeros(6), 3)


@pytest.mark.slow
def test_no_kernel_of_the_model_leaves_its_arrays(tmp_path):
    every_misfit = """
from courtyard import record
from zoo import Recipe, ridge

log = record(1, 17, 3)
for units in range(1, 18):
    model = ridge.fit(Recipe(units, 3 * units - 2), 1)
    for count in (0, 1, 2, 3, 7, 8, 9, 17):
        model.predict(log.states[:count], log.nudges[:count])
        ridge.imagine_alike([model, model], log.states[:count], log.nudges[: 17 - count])
"""
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", every_misfit]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | checked, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
