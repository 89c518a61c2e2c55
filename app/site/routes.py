"""What the site needs of Panel's server beside its page, under either command that starts one."""

import asyncio
import functools
import gzip
import re
import secrets
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPHeaders, HTTPServerRequest
from tornado.web import OutputTransform, RequestHandler, StaticFileHandler

from app.site import first_response, internals, shell
from app.site.capacity import Capacity
from app.site.classes import codes, slides
from app.site.classes.hall import Hall, why_no_classes
from app.site.classes.members import Lecturer, Student
from app.site.connection import Connection
from app.site.gate import Gated, GatedPage, Origins, Site
from app.views.paths import ASSETS
from zoo import Zoo


def mount(
    http: HTTPServer, path: str, origins: Origins, given: Zoo | None = None, with_page: bool = True
) -> None:
    """Add the routes of the page at `path`, ahead of Panel's own.

    `with_page` sends the page itself too, without a session of Panel's, which costs 20 ms.
    """
    application: Any = http.request_callback
    settings = application.settings  # with --index, one server has the page at two paths
    settings["capacity"] = settings.get("capacity") or Capacity(http)
    site = Site(application.prefix + (path or "/"), origins, settings["capacity"], Hall(), given)
    page = re.escape(application.prefix + path)
    beside_page = f"(?:{re.escape(application.prefix)}|{page})"  # it may be opened with a slash
    public = [
        (rf"{beside_page}/static/js/bokeh\.min\.js", _BokehScript),
        (f"{beside_page}/app/static/(.*)", StaticFileHandler, {"path": shell.PREVIEWS.parent}),
        (rf"{page}/class/(\w+\.(?:js|css))", _ClassFiles, {"path": ASSETS / "class"}),
        # A proxy routes `class?code=` as it does that class's sockets, so a browser can check it.
        (f"{page}/(?:health|class)", _Health, {"process": site.hall.name}),
    ]
    gated: list[tuple[str, type[Gated], dict[str, Any]]] = [
        (f"{page}/admission", _Admission, {}),
        (f"{page}/ws", Connection, {}),
        (f"{page}/(?i:join)/?", _Join, {}),
        (f"{page}/class/new", _NewClass, {}),
        (f"{page}/class/lead", Connection, {"role": Lecturer}),
        (f"{page}/class/join", Connection, {"role": Student}),
    ]
    if with_page:
        gated.append((f"{page}/?" if path else f"{page}/", _Page, {}))
    with_site = [(pattern, handler, {"site": site, **more}) for pattern, handler, more in gated]
    application.add_handlers(".*", [*public, *with_site])


class KeepQuery(OutputTransform):
    """Panel redirects its root to its only app, as "./app", and would drop a link's fields."""

    def __init__(self, request: HTTPServerRequest) -> None:
        self._request = request

    def transform_first_chunk(
        self, status_code: int, headers: HTTPHeaders, chunk: bytes, finishing: bool
    ) -> tuple[int, HTTPHeaders, bytes]:
        if headers.get("Location") == "./app" and self._request.query:
            headers["Location"] += f"?{self._request.query}"
        return status_code, headers, chunk


@functools.cache
def compressed_bokeh() -> bytes:
    return gzip.compress(shell.bokeh_script().encode())


@functools.lru_cache(maxsize=32)
def _compressed_page(html: str) -> bytes:
    """A class asks for one link a thousand times, and compressing is most of what that costs."""
    return gzip.compress(html.encode(), 6, mtime=0)


class _Precompressed(RequestHandler):
    def negotiate_gzip(self) -> bool:
        """Whether the browser takes gzip. If so, the response is marked as gzipped."""
        accepts = "gzip" in self.request.headers.get("Accept-Encoding", "")
        if accepts:
            self.set_header("Content-Encoding", "gzip")
        return accepts


class _Page(GatedPage, _Precompressed):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-cache")
        html = first_response.html(self.request, self.site.given is None, internals.root_path())
        self.write(_compressed_page(html) if self.negotiate_gzip() else html)


class _BokehScript(_Precompressed):
    """Compressed once. Left to Tornado, it would stop the event loop for 50 ms on each visit."""

    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript")
        self.set_header("Cache-Control", "public, max-age=31536000")  # its URL holds the version
        self.write(compressed_bokeh() if self.negotiate_gzip() else shell.bokeh_script())


class _Health(RequestHandler):
    def initialize(self, process: str) -> None:
        self._process = process

    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write(f"ok {self._process}\n")


class _Admission(Gated):
    """A browser is not told why its websocket was refused, so it asks here."""

    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write({"whyNoClasses": why_no_classes()})


class _NewClass(Gated):
    def check_xsrf_cookie(self) -> None:
        """A forged request changes nothing: a class begins only when its lecturer connects."""

    async def post(self) -> None:
        secret = secrets.token_hex(16)
        self.write({"secret": secret, "code": await asyncio.to_thread(codes.code_of, secret)})


class _Join(GatedPage):
    """A box for a class's code, and nothing of the lesson."""

    def get(self) -> None:
        self.write(slides.join_page(self.relative(self.site.home), why_no_classes()))


class _ClassFiles(StaticFileHandler):
    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")

    def get_content_type(self) -> str:  # Windows' registry may call a script plain text
        return "text/css" if self.request.path.endswith(".css") else "text/javascript"
