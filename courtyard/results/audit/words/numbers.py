"""Numbers for a table, with the same decimals all the way down a column."""

import math
from collections.abc import Callable, Iterable

BLANK = "–"

Format = Callable[[float | None], str]


def amounts(values: Iterable[float | None], is_rate: bool) -> Format:
    """A format that suits all of `values`. Rates are in percent, or in points."""
    scale = 100 if is_rate else 1
    sizes = [size for value in values if 0 < (size := abs(scale * (value or 0))) < math.inf]
    largest, smallest = max(sizes, default=1), min(sizes, default=1)
    style = ".2e"
    if 1e-4 <= largest < 1e12:
        decimals = max(0, 2 - math.floor(math.log10(largest)))  # three digits of the largest
        if is_rate:
            decimals = 1 if largest >= 1 else decimals - 1
            # A rate reads 0 or 100 only if it is.
            smallest = min([smallest, *(abs(100 - size) for size in sizes if abs(100 - size) > 0)])
        if smallest > 1e-9 * largest:
            decimals = min(max(decimals, -math.floor(math.log10(2 * smallest))), decimals + 3)
        style = f"z,.{decimals}f"

    def written(value: float | None) -> str:
        return BLANK if value is None or math.isnan(value) else format(scale * value, style)

    return written


def p_values(values: Iterable[float | None]) -> Format:
    """With a digit more where rounding could hide a p-value's side of 0.05."""
    decimals = 4 if any(0.049 < (value or 0) < 0.051 for value in values) else 3

    def written(value: float | None) -> str:
        if value is None:
            return BLANK
        return (
            f"< {10**-decimals:.{decimals}f}" if value < 10**-decimals else f"{value:.{decimals}f}"
        )

    return written


def tau(value: float | None) -> str:
    return BLANK if value is None else f"{value:z.2f}"


def span(low: str, high: str) -> str:
    return BLANK if BLANK in (low, high) else f"{low} to {high}"
