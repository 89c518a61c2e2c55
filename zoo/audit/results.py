"""The results table: the one form that every shape of input is brought to."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from zoo.stats.common import Floats


@dataclass(frozen=True, eq=False)
class Measure:
    """One column, with the values as the user gave them. NaN marks an empty cell."""

    name: str
    values: Floats
    lower_is_better: bool = False
    is_rate: bool = False

    @property
    def merit(self) -> Floats:
        """The values, turned so that higher is better."""
        return -self.values if self.lower_is_better else self.values


@dataclass(frozen=True, eq=False)
class Log:
    """One model's trials: a distinct code for each, and whether it succeeded."""

    trial: np.ndarray
    success: np.ndarray


@dataclass(frozen=True, eq=False)
class Results:
    """One group's models. Arrays run over `names`, which are sorted so that row order is lost."""

    group: str | None
    names: tuple[str, ...]
    real: Measure
    proxies: Mapping[str, Measure]
    successes: Floats  # NaN where the trials are not known
    trials: Floats
    logs: tuple[Log, ...] | None = None  # only with one row per trial
