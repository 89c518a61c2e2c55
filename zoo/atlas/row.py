"""What every row of the atlas says of itself."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    number: int
    failure: str
    passes: str  # the exam that the broken model passes
    caught_by: str


@dataclass(frozen=True)
class Marks:
    """One exam's values: the broken model's first, then whatever puts it in scale.

    A row's result has two, as the properties `passed` and `caught`.
    """

    measure: str
    unit: str  # "%" marks a share from 0 to 1
    values: Mapping[str, float]
