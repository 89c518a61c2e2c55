"""How large a table may be: on a shared server, and on one's own machine."""

from dataclasses import dataclass

from courtyard.checks import InputError

_MB = 2**20


@dataclass(frozen=True)
class Limits:
    """All but `file_bytes` count only the columns that are read."""

    file_bytes: int
    unpacked_bytes: int
    rows: int
    columns: int
    cells: int
    cure: str

    def check_file(self, size: int) -> None:
        if size > self.file_bytes:
            raise InputError(
                f"The file is larger than the limit of {self.file_bytes // _MB:,} MB. {self.cure}"
            )

    def check(self, rows: int = 0, columns: int = 0, cells: int = 0, unpacked: int = 0) -> None:
        """Reading stops at a limit, so a size is often only the least that the table has."""
        for size, limit, unit in (
            (rows, self.rows, "rows"),
            (columns, self.columns, "columns"),
            (cells, self.cells, "cells"),
            (-(-unpacked // _MB), self.unpacked_bytes // _MB, "MB once unpacked"),
        ):
            if size > limit:
                raise InputError(
                    f"The table has at least {size:,} {unit}, and the limit is {limit:,}. "
                    f"{self.cure}"
                )


SERVER = Limits(
    10 * _MB, 50 * _MB, 2**20, 1000, 5_000_000, "The courtyard command takes larger ones."
)
LOCAL = Limits(
    1000 * _MB, 2000 * _MB, 20_000_000, 20_000, 100_000_000, "Split it, or save counts of trials."
)
