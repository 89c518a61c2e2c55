"""Checks on values that come from users. Each failure is one line that gives the valid range."""

import re
import reprlib
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

LARGEST_COUNT = 10**15  # every count up to here is exact as a float
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = 40
_THOUSANDS = re.compile(r"\s*[1-9]\d{0,2}(,\d{3})+\s*")


class InputError(ValueError):
    """A user's mistake. Its message is shown to them as advice; any other error is a bug."""


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(value)}"
        )
    return int(value)


def seed(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, such as 2, not {quoted(value)}")
    return int(value)


def number(name: str, value: object, low: float, high: float, unit: str = "") -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value < low or not value <= high:
        span = f"{low:g} to {high:g} {unit}".rstrip()
        raise InputError(f"{name} must be a number from {span}, not {quoted(value)}")
    return float(value)


def rates(**values: object) -> None:
    for name, value in values.items():
        number(name, value, 0, 1)


def levels(**values: object) -> None:
    """Levels are probabilities that no finite sample can push to 0 or 1."""
    for name, value in values.items():
        if not isinstance(value, Real) or value <= 1e-300 or not value < 1:
            raise InputError(f"{name} must be a number above 0 and below 1, not {quoted(value)}")


def counts(**values: object) -> None:
    """Formulas take a count as a float too, such as 1e6."""
    for name, value in values.items():
        count = int(value) if isinstance(value, float) and value.is_integer() else value
        whole_number(name, count, 1, LARGEST_COUNT)


def one_of(name: str, value: str, options: Collection[str]) -> str:
    if value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}, not {quoted(value)}")
    return value


def parsed(text: str) -> Any:
    """The number that `text` stands for, or else the text, for a check above to refuse."""
    for kind in (int, float):
        try:
            value = kind(ungrouped(text))
        except ValueError:
            continue
        return int(value) if abs(value) < 2**53 and value == int(value) else value  # 1e2 is whole
    return text


def parsed_decimal(text: str) -> Any:
    """As `parsed`, but a comma that does not group thousands is a decimal comma."""
    return parsed(ungrouped(text).replace(",", "."))


def ungrouped(text: str) -> str:
    """Without the commas that group thousands, as in "1,000". Any other comma stays."""
    return text.replace(",", "") if _THOUSANDS.fullmatch(text) else text


def quoted(value: object) -> str:
    """`value` as a message shows it: short, and on one line."""
    is_plain = isinstance(value, Real) and not isinstance(value, int)  # NumPy's repr names its type
    return str(value) if is_plain else _BRIEF.repr(value)
