"""What a row of the atlas says of itself, and shows of its failure, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

from courtyard.arrays import Floats
from courtyard.world.goals import Goal

Role = Literal["context", "truth", "remedy", "model"]  # "model" is the one that fails


@dataclass(frozen=True)
class Knob:
    """The one thing that a learner can turn. The row's `scenes(value)` follow it."""

    label: str
    values: Sequence[float]
    default: float


@dataclass(frozen=True)
class Row:
    number: int
    failure: str
    passes: str  # the exam that the broken model passes
    caught_by: str
    knob: Knob


@dataclass(frozen=True)
class Marks:
    """One exam's values: the broken model's first, then whatever puts it in scale.

    A row's result has two, as the properties `passed` and `caught`.
    """

    measure: str
    unit: str  # "%" marks a share from 0 to 1
    values: Mapping[str, float]


@dataclass(frozen=True)
class Span:
    label: str
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Scene:
    """A picture of the yard or, with `axes`, a plot. Each layer is its meaning and its points."""

    title: str
    dots: Mapping[Role, tuple[str, ArrayLike]] = field(default_factory=dict)  # [..., xy]
    lines: Mapping[Role, tuple[str, ArrayLike]] = field(default_factory=dict)  # [..., point, xy]
    axes: tuple[Span, Span] | None = None
    goal: Goal | None = None
    curtain: tuple[float, float] | None = None
    pixels: Floats | None = None  # [row, column] from the top left, covering the yard
    ring: tuple[str, ArrayLike] | None = None  # a place on the pixels, pointed out but not covered
