"""Every use of Bokeh's, Panel's and Tornado's private parts. Each has a test that watches it."""

import contextlib
from collections.abc import Iterator
from typing import Any

from tornado.websocket import WebSocketHandler


def application(server: Any) -> Any:
    """A server's routes. Its `extra_patterns` come after Bokeh's own, so cannot replace one."""
    return server._tornado


def sockets(document: Any) -> list[WebSocketHandler]:
    """A session's open websockets. Bokeh offers no way to tune one, or to close it."""
    connections = document.session_context.session._subscribed_connections
    return [each._socket for each in connections if each._socket.ws_connection]


@contextlib.contextmanager
def uncompressed(socket: Any) -> Iterator[None]:
    """The protocol lets any message go as it is, but Tornado compresses all of them or none."""
    protocol = socket.ws_connection
    compressor, protocol._compressor = protocol._compressor, None
    try:
        yield
    finally:
        protocol._compressor = compressor
