"""The one shape of every study and atlas row: a module whose `run()` returns its result.

A result that reproduces published figures has a method `figures()`, which returns `Figures`.
"""

import importlib
import pkgutil
import threading
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import TypeVar

import cachetools
import numpy as np
from numpy.typing import ArrayLike

from courtyard.arrays import Floats, frozen
from courtyard.pacing import paced

Figures = Mapping[str, float]  # by published key, in the unit that the key ends with
_Result = TypeVar("_Result")


def once(run: Callable[[], _Result]) -> Callable[[], _Result]:
    """Run at most once per process, however many threads ask, and share the result read-only.

    It is kept for good, so it should be small.
    """

    @cachetools.cached({}, condition=threading.Condition())
    def shared() -> _Result:
        with paced(None):  # many may be waiting for it, so no one visitor holds it up or stops it
            result = run()
        for value in vars(result).values():
            if isinstance(value, np.ndarray):
                frozen(value)
        return result

    return shared


def discover(package: str) -> dict[str, ModuleType]:
    """The modules of a package that define `run`, by name."""
    names = [
        found.name for found in pkgutil.iter_modules(importlib.import_module(package).__path__)
    ]
    modules = {name: importlib.import_module(f"{package}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "run")}


def median(values: ArrayLike) -> Floats:
    """The lesson's median, along the last axis: of two middle values the upper, leaving out NaN."""
    ordered = np.sort(np.asarray(values, dtype=float))  # NaN sorts last
    middle = np.sum(~np.isnan(ordered), axis=-1, keepdims=True) // 2
    return np.take_along_axis(ordered, middle, axis=-1)[..., 0][()]
