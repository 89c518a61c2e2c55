"""The process's one cache of large results, bounded in bytes."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import cachetools

CAPACITY_BYTES = 128 * 2**20  # about twenty-three zoos at K = 128, or three at K = 1,024
_ENTRY_BYTES = 2048  # the key and the Python objects around the arrays

_Function = TypeVar("_Function", bound=Callable[..., Any])
_entries: cachetools.LRUCache[Any, Any] = cachetools.LRUCache(
    CAPACITY_BYTES, getsizeof=lambda value: value.nbytes + _ENTRY_BYTES
)
_guard = threading.Condition()
_scratch: ContextVar[dict[Any, Any] | None] = ContextVar("scratch", default=None)


def cached(function: _Function) -> _Function:
    """Keep results, which must have `nbytes`, under their small, hashable, positional arguments.

    Threads that ask for the same result at once share one computation.
    """
    shared = cachetools.cached(_entries, key=lambda *key: (function, *key), condition=_guard)(
        function
    )

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        if (own := _scratch.get()) is None:
            return shared(*arguments)
        if (key := (function, *arguments)) not in own:
            own[key] = function(*arguments)
        return own[key]

    return cast(_Function, call)


@contextlib.contextmanager
def scratch() -> Iterator[None]:
    """Keep this thread's results only until the block ends, for work that nobody will repeat."""
    token = _scratch.set({})
    try:
        yield
    finally:
        _scratch.reset(token)


def cached_bytes() -> float:
    return _entries.currsize


def clear() -> None:
    with _guard:
        _entries.clear()
