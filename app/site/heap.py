"""Requests to the allocators, without which a server keeps memory that it has freed."""

import asyncio
import ctypes
import platform
from weakref import WeakSet

import pyarrow as pa

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8
_pending: WeakSet[asyncio.AbstractEventLoop] = WeakSet()


def share_between_threads() -> None:
    """Use one heap for all threads. Each thread's own would stay as large as it has ever been."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def give_back_soon() -> None:
    """Once for all who leave within a few seconds, as a class does."""
    loop = asyncio.get_running_loop()
    if loop not in _pending:
        _pending.add(loop)
        loop.call_later(5, _pending.discard, loop)
        loop.call_later(5, give_back)


def give_back() -> None:
    pa.default_memory_pool().release_unused()  # tables have an allocator of their own
    if _glibc:
        _glibc.malloc_trim(0)
