"""The lecturer and the students: what each may say to a class, and what each is sent.

A member's first message joins the class. From then on they are sent whatever has changed in their
`_state()`, as fast as they take it. With it come the server's "clock", and "heard": the "id" of
their last message that was dealt with. At last they are sent "over" with the reason, and may then
join again.

A student's move says when it was "tapped", by that clock. It is answered with "ballots", which the
browser keeps and gives back whenever it joins.
"""

import abc
import asyncio
import logging
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlsplit

from tornado.httputil import HTTPServerRequest
from tornado.ioloop import IOLoop

from app.site import addresses
from app.site.classes import codes, slides
from app.site.classes.hall import Hall, Meeting, why_no_classes
from app.site.classes.questions import is_texts
from app.site.protocol import sentence
from courtyard.checks import InputError

_log = logging.getLogger(__name__)
_TOKEN = re.compile(r"[0-9a-f]{32}")
_ADDRESS = re.compile(r"https?://[!-~]{1,500}")
_MOST_CHARACTERS = 1000  # of a student's message
_UNREADABLE = "the server could not read that. Reload the page"

Message = dict[str, Any]


class Member(abc.ABC):
    _pause = 0.02  # seconds between messages to the browser, in which changes are merged

    def __init__(
        self, hall: Hall, request: HTTPServerRequest, send: Callable[[Message], Awaitable[None]]
    ) -> None:
        self._hall, self._request, self._send = hall, request, send
        self._code = request.query_arguments.get("code", [b""])[0].decode(errors="replace")
        self.meeting: Meeting | None = None
        self._in_order = asyncio.Lock()
        self._heard: object = None
        self._sent: Message = {}
        self._once: Message = {}  # is no part of the state, and goes with the next message
        self._is_stale = self._is_writing = self._is_closed = False
        self._rendered: dict[str, tuple[object, str]] = {}

    async def receive(self, message: Message) -> None:
        async with self._in_order:
            try:
                if self.meeting:
                    await self._take(self.meeting, message)
                elif refusal := why_no_classes():
                    raise InputError(refusal)
                else:
                    await self._join(message)
            except InputError as problem:
                self._refuse(sentence(str(problem)))
            except Exception:
                _log.exception("Could not take a class's message")
                self._refuse("Something went wrong on the server.")
            self._heard = message.get("id")
            if self._is_closed:
                self._release()  # the browser went while it was joining
            self.refresh()

    def refresh(self) -> None:
        self._is_stale = True
        if not self._is_writing:
            self._is_writing = True
            IOLoop.current().spawn_callback(self._write)

    def dismiss(self, why: str) -> None:
        IOLoop.current().spawn_callback(self._send, self._once | {"over": why})
        self._release()

    def close(self) -> None:
        self._is_closed = True
        self._release()

    def _release(self) -> None:
        meeting, self.meeting = self.meeting, None
        self._sent, self._once, self._rendered = {}, {}, {}
        if meeting:
            self._leave(meeting)

    def _refuse(self, note: str) -> None:
        self._once["note"] = note
        if not self.meeting:
            self.dismiss("refused")

    async def _write(self) -> None:
        try:
            while self._is_stale and self.meeting:
                self._is_stale = False
                state = self._state(self.meeting) | {"heard": self._heard}
                news = {key: new for key, new in state.items() if self._sent.get(key, ...) != new}
                self._sent |= news
                message, self._once = news | self._once, {}
                if message:
                    await self._send(message | {"clock": time.time()})
                    await asyncio.sleep(self._pause)
        finally:
            self._is_writing = False

    def _cached(self, name: str, version: object, render: Callable[[], str]) -> str:
        if self._rendered.get(name, (...,))[0] != version:
            self._rendered[name] = version, render()
        return self._rendered[name][1]

    @abc.abstractmethod
    async def _join(self, message: Message) -> None:
        """Ignores what is no greeting: it was sent before the browser heard "over"."""

    @abc.abstractmethod
    async def _take(self, meeting: Meeting, message: Message) -> None: ...

    @abc.abstractmethod
    def _leave(self, meeting: Meeting) -> None: ...

    @abc.abstractmethod
    def _state(self, meeting: Meeting) -> Message: ...


class Student(Member):
    async def _join(self, message: Message) -> None:
        if not _TOKEN.fullmatch(token := str(message.get("token"))):
            return
        if not (meeting := self._hall.meetings.get(self._code)):
            return self.dismiss("ended" if self._code in self._hall.ended else "absent")
        self._voter = codes.voter_of(token)
        meeting.admit(self, self._voter)
        self.meeting = meeting
        if is_texts(ballots := message.get("ballots")):
            meeting.room.recall(self._voter, ballots)
        meeting.refresh_voter(self._voter)

    async def _take(self, meeting: Meeting, message: Message) -> None:
        if "token" in message:
            return  # a second greeting, sent while the first was on its way
        match message if len(str(message)) <= _MOST_CHARACTERS else None:
            case {"vote": str(vote), "move": str(move), "tapped": float() | int() as tapped}:
                ballot = meeting.room.act(self._voter, vote, move, tapped)
                self._once.setdefault("ballots", {})[vote] = ballot
            case {"leave": True}:
                if meeting.room.current:
                    meeting.room.current.excuse(self._voter)
                self._release()
            case _:
                raise InputError(_UNREADABLE)
        meeting.refresh_voter(self._voter)

    def _leave(self, meeting: Meeting) -> None:
        meeting.release_student(self, self._voter)

    def _state(self, meeting: Meeting) -> Message:
        room = meeting.room
        version = room.version, room.current and room.current.votes[-1].get(self._voter)
        return {
            "slide": self._cached("slide", version, lambda: slides.in_hand(room, self._voter)),
            "vote": room.open_vote,
            "view": room.view,
            "calls": room.calls,
            "led": bool(meeting.lecturer),
        }


class Lecturer(Member):
    _pause = 0.08
    _saved: object = None  # the table that was last downloaded

    async def _join(self, message: Message) -> None:
        match message:
            case {"secret": str(secret), "address": str(address), "record": dict(record)}:
                if not (_TOKEN.fullmatch(secret) and _ADDRESS.fullmatch(address)):
                    raise InputError(_UNREADABLE)
                self._address = address
                self._invitation = await asyncio.to_thread(self._invite, message.get("host"))
                self.meeting = await self._hall.lead(self._code, secret, record, self)

    async def _take(self, meeting: Meeting, message: Message) -> None:
        room = meeting.room
        match message:
            case {"ask": str(key)} if not message.get("anew") and (n := room.find(key)) is not None:
                room.return_to(n)
            case {"ask": str(key)}:
                prepared = await asyncio.to_thread(room.prepare, key)
                if meeting.lecturer is self:
                    room.put(prepared)
            case {"return": int(index)}:
                room.return_to(index)
            case {"stage": str(stage)}:
                room.advance(stage)
            case {"up": bool(is_up)}:
                room.put_on_screens(is_up)
            case {"view": dict(view)}:
                room.show(view)
            case {"call": True}:
                room.calls += 1
            case {"host": host}:
                self._invitation = await asyncio.to_thread(self._invite, host)
            case {"save": True}:
                self._once["table"] = self._saved = await asyncio.to_thread(room.table)
            case {"dissolve": "ended"}:
                table = await asyncio.to_thread(room.table)
                if table != self._saved and any(any(each.votes) for each in room.rounds):
                    self._once["table"] = table  # or the room's work would end with the class
                self._hall.dissolve(self._code, "ended")
            case {"dissolve": "moved"}:
                self._hall.dissolve(self._code, "moved")
            case _:
                raise InputError(_UNREADABLE)
        self._hall.broadcast(self._code)

    def _leave(self, meeting: Meeting) -> None:
        meeting.lecturer = None
        meeting.refresh_all()

    def _state(self, meeting: Meeting) -> Message:
        room = meeting.room
        return {
            "invitation": self._invitation,
            "questions": self._cached("questions", room.version, lambda: slides.questions(room)),
            "slide": self._cached("slide", room.version, lambda: slides.projected(room)),
            **meeting.counts(),
            **{f"record.{key}": value for key, value in room.record().items()},
        }

    def _invite(self, host: object) -> str:
        """To a phone, "localhost" is the phone: give it this machine's address number `host`."""
        try:
            parts = urlsplit(address := self._address)
            name, port = parts.hostname, parts.port or 80
        except ValueError:
            raise InputError(_UNREADABLE) from None
        is_local = name in ("0.0.0.0", *(own.strip("[]") for own in addresses.THIS_MACHINE))
        is_direct = self._request.remote_ip in ("127.0.0.1", "::1")  # not so in a container
        hosts = addresses.reachable(port) if is_local and is_direct else []
        if hosts:
            chosen = hosts[host % len(hosts) if isinstance(host, int) else 0]
            address = parts._replace(netloc=f"{chosen}:{port}").geturl()
        return slides.invitation(self._code, address, is_local and not hosts, len(hosts) > 1)
