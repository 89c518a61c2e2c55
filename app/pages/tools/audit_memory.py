"""The memory that an answer holds, and that saving it takes. A small file can need much of both.

The bytes for each item were measured with tracemalloc, and rounded up.
"""

import weakref

from app.site.uploads import DOWNLOADS, UPLOADS, Reservation
from courtyard.checks import InputError
from courtyard.results.audit import Size
from courtyard.results.tables import SERVER


def answer_bytes(size: Size) -> int:
    """Of the answer, the work behind it and the page that shows it."""
    return (
        200_000
        + size.groups * (10_000 + 4000 * size.proxies + 20 * size.name_length)
        + size.models * (400 + 60 * size.proxies + 4 * size.name_length)
        + size.rates * 1100
        + size.pairs * 750
    )


def download_bytes(size: Size) -> int:
    """At the peak of making and sending the largest download."""
    name = 6 * size.name_length
    return (
        size.groups * (15_000 + size.proxies * (20_000 + 40 * name))
        + size.models * (250 + name + size.proxies * (350 + name))
        + size.rates * 1100
        + size.pairs * (2000 + 2 * name)
    )


class AnswerMemory:
    """Memory for one answer, which is reserved for as long as this lives."""

    def __init__(self, size: Size) -> None:
        if (times := download_bytes(size) / DOWNLOADS.bytes) > 1:
            raise InputError(
                f"The answer would be {times + 0.05:,.1f} times as large as this page can hold. "
                f"Keep fewer tasks, models or proxies, or shorten their names. {SERVER.cure}"
            )
        weakref.finalize(self, Reservation(UPLOADS, answer_bytes(size)).release)
