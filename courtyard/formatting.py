"""Numbers and lists as messages and sentences write them."""

import re
from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 5) -> str:
    """Names as "a, b and c", with those past `most` only counted."""
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else re.sub('(?<=[^aeiou])y$', 'ie', noun) + 's'}"


def rounded(value: float) -> str:
    """Three significant digits, and no exponent at everyday sizes."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"


def percent(rate: float) -> str:
    """A rate in percent, which reads 100 % only if it is."""
    text = rounded(100 * rate)
    return f"{text if text != '100' or rate >= 1 else f'{100 * rate:.10g}'} %"


def amount(gap: float, is_rate: bool) -> str:
    """A gap in the outcome: in points for a rate, and otherwise in the outcome's own units."""
    if not is_rate:
        return rounded(gap)
    points = rounded(100 * gap)
    return f"{points} point{'' if points == '1' else 's'}"


def p_number(p_value: float) -> str:
    """A p-value, with an extra digit where rounding could hide its side of 0.05."""
    if p_value < 0.001:
        return "< 0.001"
    return f"{p_value:.{4 if 0.049 < p_value < 0.051 else 3}f}"


def p_text(p_value: float) -> str:
    return f"p {'' if p_value < 0.001 else '= '}{p_number(p_value)}"


def level(value: float, is_rate: bool) -> str:
    """An outcome: in percent for a rate, and otherwise in its own units."""
    return percent(value) if is_rate else rounded(value)


def two_places(tau: float) -> str:
    return f"{tau:z.2f}"
