"""Who is answered when. Each job has a thread, so that the event loop is always free.

Threads that all run at once spend their time handing the GIL around, so jobs take turns. One that
outlasts its turn is heavy, and goes on in the background. Heavy jobs run one at a time: they wait
for each other at their checkpoints (`courtyard.pacing`), and those that have had least go first.
"""

import asyncio
import bisect
import contextlib
import itertools
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from weakref import WeakKeyDictionary

from courtyard.pacing import Stopped, paced

TURN_SECONDS = 0.05
TIERS = (0.3, 1.0)  # seconds of CPU after which a heavy job gives way; past the last it is long
MOST_LONG_JOBS = 10
# A job that passes no checkpoint for this long may be waiting for a result that a job behind it has
# begun, so it no longer holds up the queue.
_SILENT_SECONDS = 3.0
_BUSY = "the server is busy with others’ long work, so this was not done. Try again in a minute"

_locks: WeakKeyDictionary[asyncio.AbstractEventLoop, list[asyncio.Lock]] = WeakKeyDictionary()
_heavy: set["Job"] = set()
_condition = threading.Condition()  # guards `_heavy`, and its members' tier and `_resumed`
_arrivals = itertools.count()
_tasks: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
_idle_threads = threading.Semaphore(0)


class Job:
    """One request's work. `on_place` is told, from the job's thread, how many jobs are ahead of it.

    A job that is known to be `long` joins the queue at its first checkpoint.
    """

    def __init__(
        self,
        work: Callable[[], str | bytes],
        on_place: Callable[[int], None] = lambda place: None,
        long: bool = False,
    ) -> None:
        self._work, self._on_place = work, on_place
        self._handicap = TIERS[-1] if long else 0.0  # seconds of CPU that it is charged at once
        self._number, self._tier, self._place = next(_arrivals), 0, 0
        self._resumed: float | None = None  # when it left its last checkpoint; None while it waits
        self._stopped = False

    async def run(self, low_priority: bool = False) -> str | bytes:
        """Jobs of low priority join the queue one at a time, so a class that arrives or uploads at
        once does not stand ahead of the sliders of those already here."""
        loop, result = asyncio.get_running_loop(), Future[str | bytes]()
        if loop not in _locks:
            _locks[loop] = [asyncio.Lock(), asyncio.Lock()]
        admission, turn = _locks[loop]
        async with admission if low_priority else contextlib.nullcontext(), turn:
            _in_a_thread(lambda: self._run(result))
            running = asyncio.wrap_future(result)
            await asyncio.wait([running], timeout=TURN_SECONDS)
        return await running

    @property
    def was_long(self) -> bool:
        return bool(self._handicap) or self._tier == len(TIERS)

    def stop(self) -> None:
        """Have the work's next checkpoint raise `Stopped`."""
        with _condition:
            self._stopped = True
            _condition.notify_all()

    def _run(self, result: Future[str | bytes]) -> None:
        self._started = time.thread_time() - self._handicap
        try:
            with paced(self._checkpoint):
                result.set_result(self._work())
        except Exception as problem:
            result.set_exception(problem)
        finally:
            if self in _heavy:
                with _condition:
                    _heavy.remove(self)
                    _condition.notify_all()

    def _checkpoint(self) -> None:
        spent = time.thread_time() - self._started
        if spent > TURN_SECONDS:
            with _condition:
                self._join(bisect.bisect(TIERS, spent))
                self._wait()
        if self._stopped:
            raise Stopped("stopped")

    def _join(self, tier: int) -> None:
        becomes_long = self._tier < tier == len(TIERS)
        if becomes_long and sum(job._tier == tier for job in _heavy) >= MOST_LONG_JOBS:
            raise Stopped(_BUSY)
        self._tier, self._resumed = tier, None
        _heavy.add(self)

    def _wait(self) -> None:
        if self._ahead():
            _condition.notify_all()  # it may have been the one running
        while (place := self._ahead()) and not self._stopped:
            self._tell(place)
            _condition.wait(_SILENT_SECONDS / 4)
        self._tell(0)
        self._resumed = time.monotonic()

    def _ahead(self) -> int:
        now, rank = time.monotonic(), (self._tier, self._number)
        return sum(
            (job._tier, job._number) < rank
            if job._resumed is None
            else now - job._resumed < _SILENT_SECONDS
            for job in _heavy
        )

    def _tell(self, place: int) -> None:
        if place != self._place:
            self._place = place
            self._on_place(place)


def _in_a_thread(task: Callable[[], None]) -> None:
    """As ThreadPoolExecutor does, except that Python does not wait for these threads at exit."""
    _tasks.put(task)
    if not _idle_threads.acquire(blocking=False):
        threading.Thread(target=_take_tasks, name="visit", daemon=True).start()


def _take_tasks() -> None:
    while True:
        _tasks.get()()
        _idle_threads.release()
