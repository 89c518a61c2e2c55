"""Who is answered when. Work runs in threads, so that the event loop is always free.

Threads that all run at once spend their time handing the GIL around, so quick jobs take turns.
A job that outlasts its turn goes on in the background and holds up nobody.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakKeyDictionary

TURN_SECONDS = 0.06

# A thread starts only when all others are busy, so the bound is high: a whole class may be
# waiting for one slow study.
_workers = ThreadPoolExecutor(max_workers=256, thread_name_prefix="visit")
_queues: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[str, asyncio.Lock]] = WeakKeyDictionary()


async def in_turn(queue: str, job: Callable[[], str]) -> str:
    """Jobs wait only for earlier ones in the same queue."""
    loop = asyncio.get_running_loop()
    async with _queues.setdefault(loop, {}).setdefault(queue, asyncio.Lock()):
        running = loop.run_in_executor(_workers, job)
        await asyncio.wait([running], timeout=TURN_SECONDS)
    return await running
