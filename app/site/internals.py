"""Every use of a private API of Panel's and Tornado's servers.

tests/app/test_panel_serve.py and test_server.py fail if any of it changes.
"""

import functools
import gc
from collections.abc import Awaitable, Callable
from typing import Any

import panel as pn
from panel.io.server import _authorize_app_request
from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.web import RequestHandler


def http_server(server: Any) -> HTTPServer:
    """Panel's `extra_patterns` come after Bokeh's own routes, and so cannot replace one."""
    return server._http


def http_server_of(context: Any) -> HTTPServer:
    """`panel serve` gives its hooks a context, which does not lead to the server."""
    return next(
        each for each in _servers() if context in each.request_callback.applications.values()
    )


@functools.cache  # once the heap is frozen, the collector no longer lists them
def _servers() -> list[Any]:
    return [each for each in gc.get_objects() if type(each) is HTTPServer]


def is_authorized(handler: RequestHandler) -> bool:
    """The check of `authorize_callback` on Panel's own socket. A copy of it could drift."""
    return _authorize_app_request(handler, "")


def root_path() -> str:
    """The option --root-path. Within a session, `pn.state.base_url` no longer has it."""
    return pn.state._base_url


def delay_streams(http: HTTPServer, wait: Callable[[IOStream], Awaitable[None]]) -> None:
    """Serve each new connection only after `wait`. Tornado has no limit on connections."""
    serve = http.handle_stream

    async def serve_later(stream: IOStream, address: Any) -> None:
        await wait(stream)
        serve(stream, address)

    http.handle_stream = serve_later  # type: ignore[method-assign, assignment]


def close_idle_streams(http: HTTPServer, seconds: float) -> None:
    """Tornado takes this only as an argument of the server, which Panel has already made."""
    http.conn_params.header_timeout = seconds
