import dataclasses
import json
import math
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import zoo.studies
from app.views.paths import ASSETS
from zoo import figures
from zoo.experiments import median, once

PUBLISHED = json.loads((ASSETS / "figures.json").read_text())


@pytest.fixture(scope="module")
def computed():
    return figures.compute(figures.experiments())


@pytest.mark.parametrize("key", PUBLISHED)
def test_a_published_figure_is_reproduced(key, computed):
    assert abs(computed[key] - PUBLISHED[key]["value"]) <= PUBLISHED[key]["tolerance"] + 1e-9


def test_each_figure_comes_from_exactly_one_experiment():
    keys = [key for run in figures.experiments() for key in figures.compute([run])]
    assert sorted(key for key in keys if key in PUBLISHED) == sorted(PUBLISHED)


@pytest.mark.parametrize(
    ("computed", "matches"),
    [({"a": 1.5}, True), ({"a": 1.5 + 1e-8}, False), ({"a": math.nan}, False), ({}, False)],
)
def test_the_comparison_allows_only_rounding_beyond_the_tolerance(computed, matches):
    (row,) = figures.compare(computed, {"a": {"value": 1, "tolerance": 0.5}})
    assert row.matches is matches


def test_thirty_threads_share_one_run_and_cannot_change_it():
    @dataclasses.dataclass
    class Result:
        values: np.ndarray

    calls, together = [], threading.Barrier(30)

    @once
    def run():
        calls.append(1)
        time.sleep(0.05)
        return Result(np.zeros(3))

    with ThreadPoolExecutor(30) as pool:
        results = list(pool.map(lambda _: (together.wait(), run())[1], range(30)))
    assert len(calls) == 1
    assert all(result is results[0] for result in results)
    assert not results[0].values.flags.writeable


def test_a_new_module_is_a_new_study(tmp_path, monkeypatch):
    (tmp_path / "extra.py").write_text("def run(): ...")
    monkeypatch.setattr(zoo.studies, "__path__", [*zoo.studies.__path__, str(tmp_path)])
    found = figures.experiments()
    assert sys.modules.pop("zoo.studies.extra").run in found


def test_the_median_is_the_upper_middle_of_the_defined_values():
    nan = math.nan
    rows = [[4, 1, 3, 2], [nan, 3, 1, 2], [nan, 1, nan, 2], [nan] * 4]
    np.testing.assert_array_equal(median(rows), [3, 2, 2, nan])
