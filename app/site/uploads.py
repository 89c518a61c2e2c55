"""Files on their way in, and the memory that all visitors' uploads and downloads share."""

import io
import threading
from dataclasses import dataclass, field

from courtyard.checks import InputError
from courtyard.results.tables import SERVER

GROWTH = 7  # a table, once read and sorted, holds up to this many times its file's size
FREE_BYTES = 700_000  # so little is never refused, so large files cannot crowd out a class
LARGE_BYTES = 750_000  # a file larger than this takes a while to read

_lock = threading.Lock()


@dataclass(eq=False)
class Budget:
    bytes: int
    refusal: str
    reservations: set["Reservation"] = field(default_factory=set)

    @property
    def reserved(self) -> int:
        return sum(reservation.bytes for reservation in self.reservations.copy())


UPLOADS = Budget(
    520_000_000,
    "The server’s memory for uploads is full. Try again when others have finished, or run "
    "Courtyard on your own machine.",
)
# Apart from the uploads', so that whoever was given an answer can also save it.
DOWNLOADS = Budget(
    250_000_000, "The server is busy with others’ large downloads. Try again in a minute."
)


class Reservation:
    """Memory reserved from a budget, until it is released."""

    def __init__(self, budget: Budget, wanted_bytes: int) -> None:
        self._budget, self.bytes = budget, wanted_bytes if wanted_bytes > FREE_BYTES else 0
        with _lock:
            if budget.reserved + self.bytes > budget.bytes:
                raise InputError(budget.refusal)
            budget.reservations.add(self)

    def release(self) -> None:
        # No lock: the garbage collector may call this in a thread that holds it.
        self._budget.reservations.discard(self)


class ChunkedUpload:
    """A file that comes in chunks. Its memory is reserved first, so a refusal costs nothing."""

    def __init__(self, file_bytes: int) -> None:
        SERVER.check_file(file_bytes)
        if file_bytes < 0:
            raise InputError("a file cannot have fewer than 0 bytes")
        self.bytes, self.reservation = file_bytes, Reservation(UPLOADS, GROWTH * file_bytes)
        self._content = io.BytesIO()

    def add(self, chunk: bytes) -> None:
        if self._content.tell() + len(chunk) > self.bytes:
            raise InputError("the file is longer than was announced")
        self._content.write(chunk)

    def whole(self) -> bytes:
        if self._content.tell() < self.bytes:
            raise InputError("part of the file did not arrive. Please choose it again")
        return self._content.getvalue()
