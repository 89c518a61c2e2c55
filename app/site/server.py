"""Starting Panel's server."""

import contextlib
import errno
import functools
import gc
import os
import sys
import threading
from collections.abc import Sequence
from typing import Any

import jinja2
import panel as pn
from bokeh.settings import settings
from panel.io.server import Server, get_server
from tornado.web import GZipContentEncoding

from app.site import capacity, first_response, heap, internals, routes, view_cache
from app.site.addresses import LOOPBACK
from app.site.gate import Origins
from app.site.menu import HOME, PAGES
from app.site.visit import Visit
from app.views.page import Page
from courtyard import cache
from courtyard.checks import InputError
from courtyard.kernels import compile_kernels, limit_threads
from courtyard.world.task import LESSON_K
from zoo import Zoo

_BARE_TEMPLATE = jinja2.Template("{{ html }}")  # none of Panel's own markup or scripts
_EXTERNAL_SESSIONS = (
    "Courtyard cannot run with --session-ids external-signed. Its socket is no Bokeh session, so "
    "the ids would keep nobody out. Use --basic-auth, --oauth-provider or --auth-module."
)


def compile_with_message() -> None:
    print("Compiling the kernels (slow only the first time) ...", flush=True)
    compile_kernels()
    print("Kernels ready.", flush=True)


@functools.cache
def warm_up() -> None:
    """Do, before anyone waits on it, the work that every visit needs."""
    compile_with_message()
    limit_threads()
    capacity.raise_file_limit()
    heap.share_between_threads()
    sys.setswitchinterval(0.0005)  # or each kernel call waits 5 ms behind any long Python job
    _prepare_opening(PAGES[HOME])
    routes.compressed_bokeh()
    gc.freeze()  # Panel collects garbage after each visit; spare it all that is loaded by now
    if not os.environ.get("COURTYARD_LAZY"):
        chapters = [page for page in PAGES.values() if page.key != HOME]
        threading.Thread(target=_prepare_chapters, args=(chapters,), daemon=True).start()


def _prepare_opening(page: type[Page]) -> None:
    """Leave the page, as a bare link opens it, in the view cache."""
    page.prepare()
    with contextlib.closing(Visit()) as visit:
        visit.answer({"page": page.key, "open": True})


def _prepare_chapters(chapters: Sequence[type[Page]]) -> None:
    """Run the studies in the background. A visitor who gets to one first shares the same run."""
    home = PAGES[HOME]()
    for k in range(1, LESSON_K + 1):  # the slider that a class reaches for first
        home.read({"k": str(k)})
        view_cache.view(home)
    for chapter in chapters:
        with cache.scratch():
            _prepare_opening(chapter)
    gc.freeze()
    heap.give_back()
    print("Chapters ready.", flush=True)


def start(
    port: int,
    address: str = LOOPBACK,
    origins: Sequence[str] = (),
    prefix: str = "",
    given: Zoo | None = None,
) -> Server:
    """Bind a server, ready to run on this thread's event loop.

    The page may be opened under any of `origins`, as localhost and, unless `address` is the
    loopback, under any name that leads straight here.
    """
    if given is None:
        warm_up()
    else:
        compile_with_message()  # the process is a user's script or notebook, and not ours to tune
    try:
        server = get_server(
            serve_page,  # type: ignore[arg-type]  # it fills the document itself
            port=port,
            address=address,
            prefix=prefix,
            location=False,
            compress_response=True,
        )
    except OSError as problem:
        if problem.errno == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use: choose another with --port") from None
        raise
    allowed = Origins(origins, allows_any_name=address != LOOPBACK)
    routes.mount(internals.http_server(server), "", allowed, given)
    return server


def serve_page() -> None:
    """Fill the document that Panel is about to send. The page then opens its own `Connection`."""
    document = pn.state.curdoc
    request = document and document.session_context and document.session_context.request
    if document and hasattr(request, "query"):  # --warm, --dev and --liveness have no visitor
        html = first_response.html(request, root_path=internals.root_path())
        document.template, document.template_variables["html"] = _BARE_TEMPLATE, html


def attach(context: Any) -> None:
    """Complete the server that `panel serve` has made for this application context.

    The page stays Panel's to send, since its error pages and its admin panel act on that session.
    With --reuse-sessions every link would get one visitor's page, so it is sent with no session.
    """
    http = internals.http_server_of(context)
    application: Any = http.request_callback
    if not application.generate_session_ids:
        sys.exit(_EXTERNAL_SESSIONS)
    named = settings.allowed_ws_origin() or application.websocket_origins
    origins = Origins(list(named), allows_any_name=False)
    warm_up()
    application.add_transform(GZipContentEncoding)  # the page is a quarter of its size
    application.add_transform(routes.KeepQuery)
    routes.mount(http, context.url.rstrip("/"), origins, with_page=bool(pn.config.reuse_sessions))
