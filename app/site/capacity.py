"""How many sockets a process can hold, and what happens to those beyond.

Windows' `select` takes 512 sockets, and one more stops the event loop for good. Elsewhere the limit
is on open files.
"""

import asyncio
import selectors
import sys
from typing import Any
from weakref import WeakSet

from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPHeaders
from tornado.iostream import IOStream
from tornado.web import OutputTransform

from app.site import internals

_SELECT_SOCKETS = 512
_OPEN_FILES = 10_240  # the most that macOS grants
_SPARE = 12  # for the listening sockets and the event loop's own
_FOR_PAGES = 40  # never given to tabs, so that a page can always come and say why it is refused
_FOR_LECTURERS = 10  # or a waiting student would take the place of one whose socket has dropped


class Capacity:
    """A tab past the limit is refused. A request for a page or a script waits its turn."""

    def __init__(self, http: HTTPServer) -> None:
        self._most_streams = _most_sockets() - _SPARE
        self.most_tabs = self._most_streams - _FOR_PAGES - _FOR_LECTURERS
        self._tabs: set[object] = set()
        self._streams: WeakSet[IOStream] = WeakSet()
        self._queue = asyncio.Lock()
        internals.delay_streams(http, self._wait_for_room)
        if self._most_streams < _OPEN_FILES - _SPARE:
            # Or each browser would keep up to six idle connections beside its websocket.
            application: Any = http.request_callback
            application.add_transform(_CloseAfterResponse)
            internals.close_idle_streams(http, 3)

    @property
    def is_overfull(self) -> bool:
        return len(self._tabs) > self.most_tabs

    def admit(self, tab: object, is_lecturer: bool) -> bool:
        if len(self._tabs) < self.most_tabs + (_FOR_LECTURERS if is_lecturer else 0):
            self._tabs.add(tab)
        return tab in self._tabs

    def release(self, tab: object) -> None:
        self._tabs.discard(tab)

    async def _wait_for_room(self, stream: IOStream) -> None:
        """The event loop does not watch a stream until it is served."""
        async with self._queue:
            while self._is_full():
                await asyncio.sleep(0.02)
            self._streams.add(stream)

    def _is_full(self) -> bool:
        if len(self._streams) >= self._most_streams:
            self._streams = WeakSet(stream for stream in self._streams if not stream.closed())
        return len(self._streams) >= self._most_streams


class _CloseAfterResponse(OutputTransform):
    """Tornado's own `no_keep_alive` would spoil a websocket's handshake."""

    def transform_first_chunk(
        self, status_code: int, headers: HTTPHeaders, chunk: bytes, finishing: bool
    ) -> tuple[int, HTTPHeaders, bytes]:
        headers.setdefault("Connection", "close")
        return status_code, headers, chunk


def raise_file_limit() -> None:
    """A shell's usual limit is 256 or 1,024 open files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _most_sockets() -> int:
    if sys.platform == "win32" or issubclass(selectors.DefaultSelector, selectors.SelectSelector):
        return _SELECT_SOCKETS
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return _OPEN_FILES if soft == resource.RLIM_INFINITY else soft
