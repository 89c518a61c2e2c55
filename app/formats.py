"""How numbers are written. Each is also a filter in the lesson's text."""

import math
from collections.abc import Callable

_SPACE = "\N{NO-BREAK SPACE}"


def number(value: float, digits: int = 0) -> str:
    return f"{value:z,.{digits}f}".replace("-", "−")


def percent(share: float, digits: int = 0) -> str:
    return f"{number(100 * share, digits)}{_SPACE}%"


def points(gap: float, digits: int = 0) -> str:
    """A difference between two shares."""
    size = number(100 * gap, digits)
    return f"{size}{_SPACE}{'point' if size == '1' else 'points'}"


def metres(length: float, digits: int = 2) -> str:
    return f"{number(length, digits)}{_SPACE}m"


def tau(value: float | None) -> str:
    if value is None or math.isnan(value):
        return "undefined"
    return f"{value:+z.2f}".replace("-", "−").replace("+0.00", "0.00")


def p_value(p: float) -> str:
    return f"p{_SPACE}<{_SPACE}0.001" if p < 0.001 else f"p{_SPACE}={_SPACE}{p:.2g}"


FILTERS: dict[str, Callable[..., str]] = {
    write.__name__: write for write in (number, percent, points, metres, tau, p_value)
}
