"""The classes that one process holds, and who is connected to each."""

import asyncio
import itertools
import secrets
from collections import deque
from collections.abc import Mapping
from typing import Any, Protocol

from tornado.process import task_id

from app.site.classes.classroom import Classroom
from app.site.classes.codes import code_of
from app.site.classes.rounds import MOST_STUDENTS
from courtyard.checks import InputError

MOST_CLASSES = 50
IDLE_SECONDS = 2 * 3600  # without a step of the lecturer's
_LATE_BALLOT_SECONDS = 0.5  # for which late ballots gather, before all phones are sent the result
_NOT_THE_LECTURER = "only the browser that started this class can lead it"


def why_no_classes() -> str:
    if task_id() is None:
        return ""
    return (
        "This server cannot hold a class. It runs with --num-procs, and each of its processes "
        "would count only some of the votes. Start it without that option."
    )


class Listener(Protocol):
    def refresh(self) -> None: ...

    def dismiss(self, why: str) -> None: ...


class Meeting:
    """A class, and who is connected to it."""

    def __init__(self, room: Classroom) -> None:
        self.room = room
        self.lecturer: Listener | None = None
        self.students: dict[str, set[Listener]] = {}  # by voter, which a browser's tabs share
        self.expiry: asyncio.TimerHandle | None = None
        self._announced: object = None  # the room's version when all were last refreshed

    def admit(self, tab: Listener, voter: str) -> None:
        """A student who comes back has a place, although their dead socket may still be listed."""
        if voter not in self.students and len(self.students) >= MOST_STUDENTS:
            raise InputError(f"this class is full: it takes {MOST_STUDENTS:,} students")
        self.students.setdefault(voter, set()).add(tab)
        if self.room.current:
            self.room.current.await_ballot(voter)

    def release_student(self, tab: Listener, voter: str) -> None:
        self.students[voter].remove(tab)
        if not self.students[voter]:
            del self.students[voter]
        self.refresh_voter(voter)

    def adopt(self, room: Classroom) -> None:
        """Go on from the newer of our copy and this one, with the ballots of both."""
        if room.step > self.room.step:
            room.absorb(self.room, fresher=self.students)  # each sent theirs as they joined
            self.room = room
        else:
            self.room.absorb(room)

    def members(self) -> list[Listener]:
        return [*filter(None, [self.lecturer]), *itertools.chain(*self.students.values())]

    def refresh_all(self) -> None:
        self._announced = self.room.version
        if self.room.current:
            for voter in self.students:
                self.room.current.await_ballot(voter)
        for member in self.members():
            member.refresh()

    def refresh_voter(self, voter: str) -> None:
        """Their tabs and the projector. If a late ballot has changed a result, soon everyone."""
        for member in filter(None, [self.lecturer, *self.students.get(voter, ())]):
            member.refresh()
        if self._announced not in (None, self.room.version):
            self._announced = None
            asyncio.get_running_loop().call_later(_LATE_BALLOT_SECONDS, self.refresh_all)

    def counts(self) -> dict[str, int]:
        """Whoever has seen the vote is still in the room, since they may have tapped meanwhile."""
        now = self.room.current
        audience, finished = (now.audience(), now.finished()) if now else (set(), set())
        return {
            "present": len(audience.union(self.students)),
            "finished": len(finished),
            "away": len(audience.difference(finished, self.students)),
        }


class Hall:
    def __init__(self) -> None:
        self.name = secrets.token_hex(4)  # tells processes apart
        self.meetings: dict[str, Meeting] = {}
        self.ended: deque[str] = deque(maxlen=1000)  # codes, so that a late link can be told

    async def lead(
        self, code: str, secret: str, record: Mapping[str, Any], lecturer: Listener
    ) -> Meeting:
        """Let the holder of the secret lead, with the record that their browser has kept."""
        if code not in self.meetings and await asyncio.to_thread(code_of, secret) != code:
            raise InputError(_NOT_THE_LECTURER)
        self._check_secret(code, secret)
        room = await asyncio.to_thread(Classroom.restored, secret, record)
        self._check_secret(code, secret)  # another may have come meanwhile
        if code in self.meetings:
            self.meetings[code].adopt(room)
        else:
            self._make_space()
            self.meetings[code] = Meeting(room)
        meeting = self.meetings[code]
        if meeting.lecturer:
            meeting.lecturer.dismiss("replaced")
        meeting.lecturer = lecturer
        self.broadcast(code)
        return meeting

    def broadcast(self, code: str) -> None:
        """The lecturer has done something: tell everyone, and put off the expiry."""
        if not (meeting := self.meetings.get(code)):
            return
        if meeting.expiry:
            meeting.expiry.cancel()
        loop = asyncio.get_running_loop()
        meeting.expiry = loop.call_later(IDLE_SECONDS, self.dissolve, code, "idle")
        meeting.refresh_all()

    def dissolve(self, code: str, why: str) -> None:
        if meeting := self.meetings.pop(code, None):
            if why == "ended":
                self.ended.append(code)
            if meeting.expiry:
                meeting.expiry.cancel()
            for member in meeting.members():
                member.dismiss(why)

    def _check_secret(self, code: str, secret: str) -> None:
        """A running class takes only its own, and not another that has the same code."""
        meeting = self.meetings.get(code)
        if meeting and not secrets.compare_digest(meeting.room.secret, secret):
            raise InputError(_NOT_THE_LECTURER)

    def _make_space(self) -> None:
        """A class that nobody is in can go: its lecturer's browser can bring it back."""
        if len(self.meetings) < MOST_CLASSES:
            return
        empty = next((code for code, each in self.meetings.items() if not each.members()), None)
        if empty is None:
            raise InputError(f"this server already has {MOST_CLASSES} classes. Try again later")
        self.dissolve(empty, "idle")
