"""The lesson's figures: computed from every experiment, and compared with the published ones."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from zoo.experiments import discover

_ROUNDING = 1e-9  # a few figures sit exactly on the edge of their tolerance


@dataclass(frozen=True)
class Comparison:
    key: str
    computed: float | None  # None if no experiment gives it
    published: float
    tolerance: float

    @property
    def matches(self) -> bool:
        if self.computed is None:
            return False
        return abs(self.computed - self.published) <= self.tolerance + _ROUNDING


def experiments() -> list[Callable[[], Any]]:
    """The `run` of every study and every row of the atlas."""
    packages = ("zoo.studies", "zoo.atlas")
    return [module.run for package in packages for module in discover(package).values()]


def compute(runs: Iterable[Callable[[], Any]]) -> dict[str, float]:
    published = (result.figures() for run in runs if hasattr(result := run(), "figures"))
    return {key: float(value) for figures in published for key, value in figures.items()}


def compare(
    computed: Mapping[str, float], published: Mapping[str, Mapping[str, float]]
) -> list[Comparison]:
    """One comparison for each published figure, which has a "value" and a "tolerance"."""
    return [
        Comparison(key, computed.get(key), figure["value"], figure["tolerance"])
        for key, figure in published.items()
    ]
