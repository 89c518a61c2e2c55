"""A tab's one websocket, which carries its visit and its class. Every message is JSON.

    from the browser        from the server
                            {"process": its name} at first, or {"full": the limit} and no more
    {}                      {}, so that the browser can tell a dead connection from a quiet one
    a `protocol.Request`    {"place": n} while it is queued, and then `Visit.answer`
    {"stop": true}          that answer, at once
    {"class": ...}          {"class": ...}, as `classes.members` describes

A browser has one request under way at most. Large messages from the server are gzipped, because
Safari is reported to fail with the websocket's own compression.
"""

import asyncio
import contextlib
import functools
import gzip
import json
from typing import Any

from tornado.ioloop import IOLoop
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from app.site import heap
from app.site.classes.members import Lecturer, Member
from app.site.gate import Gated, Site
from app.site.menu import PAGES
from app.site.protocol import MOST_MESSAGE_BYTES, parsed
from app.site.scheduler import Job
from app.site.visit import Visit

_LARGE_CHARACTERS = 1400  # one packet
_CLASS_PAUSE_SECONDS = 0.02  # after each message to a class, so that nobody can flood the rest
_PROOF_SECONDS = 10  # in which a tab that took a lecturer's place must begin to lead


class Connection(Gated, WebSocketHandler):
    max_message_size = MOST_MESSAGE_BYTES
    ping_interval = ping_timeout = 25  # frees what a vanished browser held

    def initialize(self, site: Site, role: type[Member] | None = None) -> None:
        super().initialize(site)
        self._visit = Visit(site.given)
        self._job: Job | None = None
        self._member = role(site.hall, self.request, self._send_class) if role else None

    async def prepare(self) -> None:
        await super().prepare()
        if not self.site.origins.allow(self.request):
            raise HTTPError(403, "this origin is not allowed")

    def check_origin(self, origin: str) -> bool:
        return True  # `prepare` checks it, since Tornado skips this when there is no Origin header

    async def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        capacity = self.site.capacity
        if not capacity.admit(self, is_lecturer=isinstance(self._member, Lecturer)):
            await self._send(json.dumps({"full": capacity.most_tabs}))
            return self.close()
        if capacity.is_overfull:
            IOLoop.current().call_later(_PROOF_SECONDS, self._close_unless_in_class)
        await self._send(json.dumps({"process": self.site.hall.name}))

    async def on_message(self, text: str | bytes) -> None:
        if text == "{}":
            return await self._send("{}")
        match parsed(text):
            case {"class": dict(message)} if self._member:
                IOLoop.current().spawn_callback(self._member.receive, message)  # it may be slow
                await asyncio.sleep(_CLASS_PAUSE_SECONDS)
            case {"stop": True}:
                if self._job:
                    self._job.stop()
            case request if not self._job:
                await self._answer(request)

    def on_close(self) -> None:
        self.site.capacity.release(self)
        if self._member:
            self._member.close()
        if self._job:
            self._job.stop()  # and `_run` closes the visit
        else:
            self._close_visit()

    async def _answer(self, request: dict[str, Any]) -> None:
        if answer := self._visit.answer_at_once(request):
            return await self._send(_compressed_public(answer))
        loop = IOLoop.current()
        self._job = Job(
            lambda: _compressed(self._visit.answer(request)),
            on_place=lambda place: loop.add_callback(self._send, json.dumps({"place": place})),
            long=self._visit.has_large_file,
        )
        loop.spawn_callback(self._run, self._job, low_priority=not _is_a_move(request))

    async def _run(self, job: Job, low_priority: bool) -> None:
        try:
            answer = await job.run(low_priority)
        finally:
            self._job = None
        if not self.ws_connection:
            self._close_visit()
        await self._send(answer)
        if job.was_long:
            heap.give_back()

    def _close_unless_in_class(self) -> None:
        if not (self._member and self._member.meeting):
            self.close()

    def _close_visit(self) -> None:
        self._visit.close()
        heap.give_back_soon()

    async def _send_class(self, message: dict[str, Any]) -> None:
        await self._send(_compressed(json.dumps({"class": message})))

    async def _send(self, message: str | bytes) -> None:
        with contextlib.suppress(WebSocketClosedError):
            await self.write_message(message, binary=isinstance(message, bytes))


def _compressed(text: str) -> str | bytes:
    return gzip.compress(text.encode(), 4) if len(text) > _LARGE_CHARACTERS else text


# When a class turns a page, everyone is sent the same. Nothing private may go through this cache.
_compressed_public = functools.lru_cache(maxsize=32)(_compressed)


def _is_a_move(request: dict[str, Any]) -> bool:
    """Whether it only changes fields of a page that can be exported, and so is likely quick."""
    page = PAGES.get(str(request.get("page")))
    return page is not None and not page.needs_server and "open" not in request
