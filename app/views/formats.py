"""How numbers are written. Each is also a filter in the lesson's text."""

import functools
import math
import re
from collections.abc import Callable, Iterable

from courtyard.formatting import counted, listed, p_text, rounded

_SPACE = "\N{NO-BREAK SPACE}"
_TIME_UNITS = ((3600, "h"), (60, "min"), (1, "s"))
_MOST_DIGITS = 6
_MOST_AT_AN_END = 2

Beside = float | Iterable[float]


def digits_apart(values: Iterable[float], digits: int = 0) -> int:
    """The fewest decimals, from `digits` up, at which values that differ also read differently."""
    values = list(values)

    def distinct(decimals: int) -> int:
        return len({f"{value:z.{decimals}f}" for value in values})

    most = max(digits, _MOST_DIGITS)
    return next(more for more in range(digits, most + 1) if distinct(more) == distinct(most))


def number(value: float, digits: int = 0, beside: Beside = ()) -> str:
    """With more than `digits` decimals if it takes more to tell it from the values `beside` it."""
    if others := _scaled(beside):
        digits = digits_apart([value, *others], digits)
    return f"{value:z,.{digits}f}".replace("-", "−")


def percent(share: float, digits: int = 0, beside: Beside = ()) -> str:
    """It reads 0 % or 100 % only if it is."""
    return _percent(share, digits, *_scaled(beside, 100))


@functools.lru_cache(maxsize=1024)  # most shares are of a hundred launches
def _percent(share: float, digits: int, *others: float) -> str:
    values = [100 * share, *others]
    at_an_end = min(digits_apart([0, *values, 100]), _MOST_AT_AN_END)
    shown = number(values[0], digits := max(digits_apart(values, digits), at_an_end))
    if 0 < round(values[0], _MOST_DIGITS) < 100 and float(shown) in (0, 100):
        step = 10**-digits
        shown = f"<{number(step, digits)}" if share < 0.5 else f">{number(100 - step, digits)}"
    return f"{shown}{_SPACE}%"


def points(gap: float, digits: int = 0) -> str:
    """A difference between two shares. It reads 0 only if it is."""
    size = number(100 * gap, digits, beside=0)
    return f"{size}{_SPACE}{'point' if size == '1' else 'points'}"


def metres(length: float, digits: int = 2, beside: Beside = ()) -> str:
    return f"{number(length, digits, beside)}{_SPACE}m"


def tau(value: float | None, beside: Beside = ()) -> str:
    if value is None or math.isnan(value):
        return "undefined"
    shown = number(value, 2, beside)
    return f"+{shown}" if value > 0 and float(shown) else shown


def tau_label(value: float | None) -> str:
    return "no τ" if value is None else f"τ {tau(value)}"


def significant(value: float) -> str:
    return rounded(value).replace("-", "−")


def duration(seconds: float) -> str:
    size, unit = next(pair for pair in _TIME_UNITS if seconds >= 2 * pair[0] or pair[0] == 1)
    return f"{number(seconds / size, int(unit == 'h'))}{_SPACE}{unit}"


def unbroken(text: str) -> str:
    """Keep each number on one line with its percent sign, and K with its value."""
    return re.sub(r"(?<=\d) (?=%)|(?<=\bK) (?==)|(?<=\bK =) ", _SPACE, text)


def shortened(name: str, longest: int) -> str:
    """Cut from the middle, since long names often differ only at their end."""
    half = (longest - 1) // 2
    return name if len(name) <= longest else f"{name[:half]}…{name[-half:]}"


def p_value(p: float) -> str:
    return p_text(p).replace(" ", _SPACE)


def _scaled(beside: Beside, scale: float = 1) -> list[float]:
    return [scale * value for value in (beside if isinstance(beside, Iterable) else [beside])]


FILTERS: dict[str, Callable[..., str]] = {
    write.__name__: write
    for write in (
        number,
        percent,
        points,
        metres,
        tau,
        tau_label,
        significant,
        duration,
        p_value,
        counted,
        listed,
        unbroken,
    )
}
