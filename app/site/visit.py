"""One visitor's pages, and what their browser already shows."""

import base64
import json
import logging
from dataclasses import replace
from typing import Any

import segno

from app.pages.zoo_state import ZooState
from app.site import view_cache
from app.site.menu import PAGES
from app.site.protocol import Request, sentence
from app.site.uploads import LARGE_BYTES, ChunkedUpload, Reservation
from app.views.frames import Download
from app.views.page import Page, Upload
from courtyard.checks import InputError, one_of
from courtyard.pacing import Stopped, checkpoint
from zoo import Zoo

_log = logging.getLogger(__name__)
_FAULT = "Something went wrong on the server, so this view may be out of date."


class Visit:
    def __init__(self, given: Zoo | None = None) -> None:
        self._given = given
        self._pages: dict[str, Page] = {}
        self._reservations: dict[Page, dict[str, Reservation]] = {}  # by page, and then by action
        self._incoming: ChunkedUpload | None = None
        self._shown: dict[str, str] = {}

    @property
    def has_large_file(self) -> bool:
        """Whether the next request is likely to be long, because it has such a file to read."""
        return self._incoming is not None and self._incoming.bytes > LARGE_BYTES

    def answer(self, message: dict[str, Any]) -> str:
        """Answer a `Request`, in JSON. It never raises. The answer holds:

        notes     sentences for the visitor
        body      the page's HTML, if it was opened
        state     the text of every field
        frame     the contents that have changed
        download  or qr, if one was asked for
        refused   true if the request, or its action, was not carried out
        stale     true if what is shown may not match the fields
        """
        answer: dict[str, Any] = {"notes": []}
        frame: dict[str, str] = {}
        try:
            request = Request.of(message)
            if request.announce is not None:
                self._drop_incoming()
                self._incoming = ChunkedUpload(request.announce)
            elif request.chunk is not None:
                self._add(request.chunk)
            else:
                frame = self._serve(request, answer)
        except (InputError, Stopped) as problem:
            self._drop_incoming()
            answer["notes"].append(str(problem))
            answer["refused"] = True
        except Exception:
            _log.exception("Could not answer a request")
            answer["notes"].append(_FAULT)
            answer["stale"] = True
        return _serialised(answer, frame)

    def answer_at_once(self, message: dict[str, Any]) -> str | None:
        """The same answer, if the request only goes to a view that someone has seen already,
        or only brings part of a file."""
        if "announce" in message or "chunk" in message:
            return self.answer(message)
        if self._incoming:
            return None
        try:
            request = Request.of(message)
            page = self._page(request.page)
        except InputError:
            return None
        if request.act or request.qr is not None:
            return None
        view = view_cache.known(page, _wanted(page, request))
        if not view:
            return None
        answer: dict[str, Any] = {"notes": view.notes, "state": view.state}
        if request.open:
            if (body := view_cache.known_body(page)) is None:
                return None
            answer["body"] = body
            self._shown.clear()
        page.restore({name: new for name, new in view.values.items() if new != getattr(page, name)})
        return _serialised(answer, self._changes(view))

    def close(self) -> None:
        """Let go of plans and uploads now. The cycles that hold them may not be collected soon."""
        for page in self._pages.values():
            page.close()
            self._release(page)
        self._drop_incoming()
        self._pages.clear()
        self._shown.clear()

    def _serve(self, request: Request, answer: dict[str, Any]) -> dict[str, str]:
        """Fill in the answer, and return its frame. Work that is stopped leaves no trace."""
        page = self._page(request.page)
        request, reservation = self._with_whole_file(request)
        action = request.act[0] if request.act else ""
        before = page.snapshot()
        try:
            checkpoint()
            if request.open:
                page.reset()
                self._shown.clear()
                answer["body"] = view_cache.body(page)
            answer["notes"] += page.read(request.set)
            try:
                answer |= _act(page, request)
            except InputError as problem:
                answer["notes"].append(str(problem))
                answer["refused"] = True
            answer["state"] = page.state()
            view = view_cache.view(page)
            if request.open and not answer["notes"] and not request.act:
                _remember_opening(page, _wanted(page, request), view)
        except Stopped:
            page.restore(before)
            answer |= {"stale": True} if request.open else {"state": page.state()}
            raise
        finally:
            self._update_reservations(page, action, reservation, before)
        answer["notes"] += view.notes
        return self._changes(view)

    def _with_whole_file(self, request: Request) -> tuple[Request, Reservation | None]:
        """A chunked upload ends with the next request, whether or not that takes the file."""
        action, file = request.act or ("", "")
        if not isinstance(file, Upload):
            self._drop_incoming()
            return request, None
        incoming = self._incoming = self._incoming or ChunkedUpload(len(file.content))
        incoming.add(file.content)
        whole = replace(file, content=incoming.whole())
        self._incoming = None
        return replace(request, act=(action, whole)), incoming.reservation

    def _add(self, chunk: bytes) -> None:
        if not self._incoming:
            raise InputError("a chunk came of a file that was not announced")
        self._incoming.add(chunk)

    def _drop_incoming(self) -> None:
        if self._incoming:
            self._incoming.reservation.release()
        self._incoming = None

    def _changes(self, view: view_cache.View) -> dict[str, str]:
        changed = {key: new for key, new in view.frame.items() if self._shown.get(key) != new}
        self._shown |= changed
        return changed

    def _page(self, key: str) -> Page:
        if key not in self._pages:
            self._pages[key] = page = PAGES[one_of("the page", key, PAGES)]()
            if isinstance(page, ZooState):
                page.given = self._given
        return self._pages[key]

    def _update_reservations(
        self, page: Page, action: str, new: Reservation | None, before: dict[str, Any]
    ) -> None:
        """A file that the page took replaces the one that its action took before. All are released
        when the page holds nothing private."""
        if not new and page not in self._reservations:
            return
        private = page.private_state()
        if new and any(now is not before[name] for name, now in private.items()):
            by_action = self._reservations.setdefault(page, {})
            if action in by_action:
                by_action[action].release()
            by_action[action] = new
        elif new:  # the page refused the file
            new.release()
        if not private:
            self._release(page)

    def _release(self, page: Page) -> None:
        for reservation in self._reservations.pop(page, {}).values():
            reservation.release()


def _wanted(page: Page, request: Request) -> dict[str, str]:
    return (page.default_state() if request.open else page.state()) | request.set


def _remember_opening(page: Page, wanted: dict[str, str], view: view_cache.View) -> None:
    """Cache the view under the fields as they were asked for too. Those that no link names get
    their values as the page opens, and always the same ones."""
    linked = (name for name, field in page.fields().items() if field.linked)
    if wanted.keys() == view.state.keys() and all(wanted[n] == view.state[n] for n in linked):
        view_cache.remember(page, wanted, view)


def _act(page: Page, request: Request) -> dict[str, Any]:
    if request.qr is not None:
        return {"qr": _qr_code(request.qr)}
    result = page.act(*request.act) if request.act else None
    if not isinstance(result, Download):
        return {}
    return {"download": {"name": result.name, "content": base64.b64encode(result.content).decode()}}


def _serialised(answer: dict[str, Any], frame: dict[str, str]) -> str:
    answer["notes"] = list(dict.fromkeys(map(sentence, answer["notes"])))
    members = ",".join(f"{json.dumps(target)}:{value}" for target, value in frame.items())
    return f'{json.dumps(answer)[:-1]},"frame":{{{members}}}}}'  # its values are JSON already


def _qr_code(link: str) -> str:
    try:
        return segno.make_qr(link, error="l").svg_data_uri(border=3, light="white", omitsize=True)
    except (segno.DataOverflowError, UnicodeError):
        raise InputError("this link is too long for a QR code") from None
