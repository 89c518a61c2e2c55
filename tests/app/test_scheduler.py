import asyncio
import threading
import time

import pytest

from app.site import scheduler
from app.site.scheduler import Job
from courtyard.pacing import Stopped, checkpoint
from tests.serving import wait_until


@pytest.fixture(autouse=True)
def idle_scheduler():
    """An earlier test may have left a page's work running."""
    wait_until(lambda: not scheduler._heavy)


class Long:
    """A long job that goes round its checkpoints until it is let go."""

    def __init__(self):
        self.places, self.rounds, self.done = [], 0, threading.Event()
        self.job = Job(self._work, self.places.append, long=True)
        self.answer = asyncio.ensure_future(self.job.run(low_priority=True))

    def _work(self):
        try:
            while not self.done.wait(0.002):
                checkpoint()
                self.rounds += 1
        except Stopped as why:
            return str(why)
        return "done"


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


def test_a_slow_job_holds_up_nobody():
    others_done = threading.Event()

    async def visitors():
        slow = asyncio.ensure_future(Job(lambda: others_done.wait(60) and "slow").run())
        await asyncio.sleep(0)
        quick = await asyncio.gather(*(Job(lambda n=n: str(n)).run() for n in range(3)))
        others_done.set()
        return quick, await slow

    assert asyncio.run(visitors()) == (["0", "1", "2"], "slow")


def test_a_move_waits_for_one_low_priority_job_at_most(monkeypatch):
    monkeypatch.setattr(scheduler, "TURN_SECONDS", 60)
    order = []

    async def visitors():
        arrivals = [Job(lambda: order.append("arrival")).run(low_priority=True) for _ in range(3)]
        await asyncio.gather(*arrivals, Job(lambda: order.append("move")).run())

    asyncio.run(visitors())
    assert order == ["arrival", "move", "arrival", "arrival"]


def test_long_jobs_run_one_at_a_time_in_a_bounded_queue_that_tells_their_place(monkeypatch):
    monkeypatch.setattr(scheduler, "MOST_LONG_JOBS", 3)
    monkeypatch.setattr(scheduler, "_SILENT_SECONDS", 60)

    async def visitors():
        jobs = []
        for _ in range(3):
            jobs.append(Long())
            await until(lambda: jobs[-1].rounds or jobs[-1].places)
        first, second, third = jobs
        assert "busy" in await Long().answer
        assert (second.rounds, third.rounds) == (0, 0)
        second.job.stop()
        assert await second.answer == "stopped"
        await until(lambda: third.places == [2, 1])
        first.done.set()
        await until(lambda: third.rounds)
        third.job.stop()
        assert [await job.answer for job in jobs] == ["done", "stopped", "stopped"]
        assert [job.places for job in jobs] == [[], [1, 0], [2, 1, 0]]

    asyncio.run(visitors())


def test_a_long_job_gives_way_to_one_that_has_had_less():
    def middling():
        end = time.thread_time() + 1.5 * scheduler.TURN_SECONDS
        while time.thread_time() < end:
            checkpoint()
        return "middling"

    async def visitors():
        long = Long()
        await until(lambda: long.rounds)
        assert await asyncio.wait_for(Job(middling).run(), 30) == "middling"
        await until(lambda: long.places == [1, 0])
        long.done.set()
        await long.answer

    asyncio.run(visitors())


def test_a_heavy_job_that_is_not_yet_long_gives_way_to_a_newer_one(monkeypatch):
    spent, places, done = threading.local(), [], threading.Event()
    monkeypatch.setattr(scheduler.time, "thread_time", lambda: getattr(spent, "seconds", 0))
    monkeypatch.setattr(scheduler, "_SILENT_SECONDS", 60)

    def having_used(seconds, is_over):
        spent.seconds = seconds
        checkpoint()
        while not is_over():
            checkpoint()
        spent.seconds = 0

    async def visitors():
        older = Job(lambda: having_used(0.5, lambda: done.wait(0.002)), places.append)
        running = asyncio.ensure_future(older.run())
        await until(lambda: older in scheduler._heavy)
        try:
            await asyncio.wait_for(Job(lambda: having_used(0.1, lambda: True)).run(), 10)
        finally:
            done.set()
        await running

    asyncio.run(visitors())
    assert places == [1, 0]


def test_a_job_that_waits_on_one_behind_it_lets_that_one_go_on(monkeypatch):
    monkeypatch.setattr(scheduler, "_SILENT_SECONDS", 0.1)
    result = threading.Event()

    async def visitors():
        needs = Job(lambda: checkpoint() or result.wait(30), long=True)
        makes = Job(lambda: checkpoint() or result.set(), long=True)
        return await asyncio.gather(needs.run(), makes.run())

    assert asyncio.run(visitors()) == [True, None]


def test_a_jobs_error_reaches_its_caller():
    with pytest.raises(ZeroDivisionError):
        asyncio.run(Job(lambda: 1 / 0).run())
