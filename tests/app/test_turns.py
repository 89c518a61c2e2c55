import asyncio
import threading

from app.turns import in_turn


def test_a_slow_job_holds_up_nobody_in_its_queue():
    others_done = threading.Event()

    async def visitors():
        slow = asyncio.ensure_future(in_turn("q", lambda: others_done.wait(60) and "slow"))
        await asyncio.sleep(0)
        quick = await asyncio.gather(*(in_turn("q", lambda n=n: str(n)) for n in range(3)))
        others_done.set()
        return quick, await slow

    assert asyncio.run(visitors()) == (["0", "1", "2"], "slow")
