"""Results: the one form that every shape of table is brought to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from courtyard.arrays import Floats


@dataclass(frozen=True, eq=False)
class Measure:
    """One column, with the values as the user gave them. NaN marks an empty cell."""

    name: str
    values: Floats
    lower_is_better: bool = False
    is_rate: bool = False
    bounds: tuple[float, float] = (-np.inf, np.inf)  # what it can be, as far as the table shows

    @property
    def merit(self) -> Floats:
        """The values, turned so that higher is better."""
        return -self.values if self.lower_is_better else self.values


@dataclass(frozen=True, eq=False)
class Sample:
    """One model's trials or runs: a rising code for each, and its outcome as it was given."""

    codes: np.ndarray
    outcomes: Floats
    simulated: Floats | None = None  # for the same trials
    simulated_only: Floats | None = None


@dataclass(frozen=True, eq=False)
class Results:
    """One group's real outcomes. Arrays run over `names`, in an order that forgets the rows'.

    With steps a group is one run, and its "models" are its checkpoints, the last one last.
    """

    group: str | None
    names: tuple[str, ...]
    codes: np.ndarray  # a number for each name, the same in every group
    parts: Mapping[str, np.ndarray]  # the same for each column, if several make up a name
    real: Measure
    trials: Floats  # or runs; NaN where they are not known
    is_count: bool  # whether an outcome is a count of successes out of its trials
    samples: tuple[Sample, ...] | None  # only with a row for each trial or run
    unit: str = "trial"
    run: str | None = None  # with steps: whose checkpoints these are, whatever the task
    lost: Mapping[str, int] = field(default_factory=dict)  # runs or trials with no outcome


def without_float_noise(values: Floats) -> Floats:
    """0.6 and 0.6000000000000001 become one value, so that they tie."""
    distinct, codes = np.unique(values, return_inverse=True)
    with np.errstate(invalid="ignore"):
        close = np.diff(distinct) <= 1e-13 * np.minimum(abs(distinct[1:]), abs(distinct[:-1]))
    first = np.maximum.accumulate(np.arange(len(distinct)) * ~np.append(False, close))
    return distinct[first][codes]
