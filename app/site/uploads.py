"""Files on their way in, and the memory that all visitors' uploads share."""

import io
import threading

from courtyard.checks import InputError
from courtyard.results.tables import SERVER

BUDGET_BYTES = 520_000_000
GROWTH = 7  # a table, once audited, holds up to this many times its file's size
FREE_BYTES = 100_000  # a file this small is never refused, so large ones cannot crowd out a class
LARGE_BYTES = 750_000  # a file larger than this takes a while to read

_reservations: set["Reservation"] = set()
_lock = threading.Lock()


class Reservation:
    """Memory reserved for one file, until it is released."""

    def __init__(self, file_bytes: int) -> None:
        self.bytes = GROWTH * file_bytes if file_bytes > FREE_BYTES else 0
        with _lock:
            reserved = sum(reservation.bytes for reservation in _reservations.copy())
            if reserved + self.bytes > BUDGET_BYTES:
                raise InputError(
                    "the server’s memory for uploads is full. Try again when others have finished, "
                    "or run Courtyard on your own machine"
                )
            _reservations.add(self)

    def release(self) -> None:
        # No lock: the garbage collector may call this in a thread that holds it.
        _reservations.discard(self)


class ChunkedUpload:
    """A file that comes in chunks. Its memory is reserved first, so a refusal costs nothing."""

    def __init__(self, file_bytes: int) -> None:
        SERVER.check_file(file_bytes)
        if file_bytes < 0:
            raise InputError("a file cannot have fewer than 0 bytes")
        self.bytes, self.reservation = file_bytes, Reservation(file_bytes)
        self._content = io.BytesIO()

    def add(self, chunk: bytes) -> None:
        if self._content.tell() + len(chunk) > self.bytes:
            raise InputError("the file is longer than was announced")
        self._content.write(chunk)

    def whole(self) -> bytes:
        if self._content.tell() < self.bytes:
            raise InputError("part of the file did not arrive. Please choose it again")
        return self._content.getvalue()
