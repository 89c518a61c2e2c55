"""The line between a browser and its visit: requests in, answers out, over Panel's websocket."""

import json
from concurrent.futures import Future, ThreadPoolExecutor

import panel as pn
from bokeh.core.properties import String
from bokeh.model import DataModel

from app import shell
from app.visit import Visit
from zoo import Zoo

# Answers are worked out off the event loop. Threads start only when all others are busy, so the
# bound is high: a class that waits on one slow study must not hold up anyone else.
_workers = ThreadPoolExecutor(max_workers=256, thread_name_prefix="visit")


class Line(DataModel):
    """The only Bokeh model that a visit costs the server."""

    request = String("")
    answer = String("")


def connect(given: Zoo | None = None) -> None:
    """Give the document that is being opened a visit of its own."""
    document, line, visit = pn.state.curdoc, Line(), Visit(given)
    assert document is not None
    working = False

    def receive(attribute: str, old: str, request: str) -> None:
        nonlocal working
        if not working:  # a browser waits for each answer, and merges what happens meanwhile
            working = True
            _workers.submit(visit.answer, json.loads(request)).add_done_callback(schedule)

    def schedule(done: Future[str]) -> None:
        def send() -> None:
            nonlocal working
            working = False
            line.answer = done.result()

        if document.session_context is not None:  # the visitor may have left
            document.add_next_tick_callback(send)

    line.on_change("request", receive)
    document.add_root(line)
    document.config.reconnect_session = False  # the page reconnects itself, with a new visit
    document.template = shell.served()
