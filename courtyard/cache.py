"""The process's one cache of large results, bounded in bytes."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import cachetools

CAPACITY_BYTES = 128 * 2**20
_ENTRY_BYTES = 2048  # the key and the Python objects around the arrays

_Function = TypeVar("_Function", bound=Callable[..., Any])
_entries: cachetools.LRUCache[Any, Any] = cachetools.LRUCache(
    CAPACITY_BYTES, getsizeof=lambda value: value.nbytes + _ENTRY_BYTES
)
_guard = threading.Condition()


def cached(function: _Function) -> _Function:
    """Keep results, which must have `nbytes`, under their small, hashable, positional arguments.

    Threads that ask for the same result at once share one computation.
    """
    keep = cachetools.cached(_entries, key=lambda *key: (function, *key), condition=_guard)
    return cast(_Function, keep(function))


def cached_bytes() -> float:
    return _entries.currsize


def clear() -> None:
    with _guard:
        _entries.clear()
