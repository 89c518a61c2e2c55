"""A live class on one server process: python -m benchmarks.lecture [STUDENTS] [panel | select]

Each student does all that a browser with an empty cache does but paint: fetches the page and its
scripts, holds a socket, pings on it, and asks for every view that the lecturer goes to. "panel"
holds the class under `panel serve app`, with any options that follow, and "select" with Windows'
limit of 512 sockets.
"""

import asyncio
import gc
import random
import sys
import time
from collections import Counter

import psutil

from app.site.capacity import raise_file_limit
from app.site.menu import PAGES
from app.views.paths import ASSETS
from benchmarks.visitor import Member
from tests.serving import Server, panel_serve, with_windows_select

VOTING_SECONDS = 5
PING_SECONDS = 3
STUDENT_FILES = [file.name for file in (ASSETS / "class").iterdir() if file.stem != "lecturer"]


async def arrive(url, code):
    student = Member(url, code)
    await student.load(f"?class={code}")
    for name in STUDENT_FILES:
        await student.fetch(f"class/{name}")
    await student.join()
    await student.ask("zoo", open=True)
    student.pinging = asyncio.ensure_future(ping(student))
    return student


async def ping(student):
    await asyncio.sleep(random.uniform(0, PING_SECONDS))
    while True:
        await student.say("{}")
        await asyncio.sleep(PING_SECONDS)


async def timed(label, *work):
    start = time.perf_counter()
    results = await asyncio.gather(*work)
    print(f"{label:58}{time.perf_counter() - start:7.2f} s")
    return results


async def step(label, lecturer, students, page, **changes):
    """Timed from when the lecturer's own screen has the view, to when the last student has it."""
    opening, lecturer.page = {"open": True} if page != lecturer.page else {}, page
    state = (await lecturer.ask(page, set=changes, **opening))["state"]
    fields = {name: state[name] for name, field in PAGES[page].fields().items() if field.linked}
    view = {"page": page, "fields": fields}

    async def follow(student):
        await student.until(lambda state: state["view"] == view)
        return await student.ask(page, set=fields, **opening)

    _, *answers = await timed(label, lecturer.tell(view=view), *map(follow, students))
    for answer in {id(answer): answer for answer in answers}.values():
        assert answer["state"] == state and answer["frame"].items() <= lecturer.shown.items()


async def slide(label, lecturer, students, **message):
    async def see(student):
        before = student.state["slide"]
        await student.until(lambda state: state["slide"] != before)

    await timed(label, lecturer.tell(**message), *map(see, students))


async def finish(label, lecturer, students, moves_of):
    """All act within a few seconds. The nth last move must show as n on the projector."""
    sent, shown = [], []

    async def act(number, student):
        *first, last = moves_of(number)
        chance = random.Random(number)
        for move in first:
            await asyncio.sleep(chance.uniform(0, VOTING_SECONDS / (len(first) + 1)))
            await student.move(move)
        await asyncio.sleep(chance.uniform(0, VOTING_SECONDS / (len(first) + 1)))
        sent.append(time.perf_counter())
        await student.move(last)

    async def watch():
        while len(shown) < len(students):
            await lecturer.until(lambda state: state["finished"] > len(shown))
            shown.extend([time.perf_counter()] * (lecturer.state["finished"] - len(shown)))

    await asyncio.gather(watch(), *(act(*each) for each in enumerate(students)))
    behind = max(seen - made for made, seen in zip(sent, shown, strict=True))
    print(f"{label:58}{behind:7.2f} s")


async def lecture(url, count):
    lecturer = await Member.lecturer(url)
    lecturer.page = "zoo"
    await lecturer.ask("zoo", open=True)
    students = await timed(
        f"{count} join at once", *(arrive(url, lecturer.code) for _ in range(count))
    )
    await lecturer.until(lambda state: state["present"] == count)

    await step("a move of K reaches all", lecturer, students, "zoo", k="20")
    await step("a new zoo reaches all", lecturer, students, "zoo", zoo="77")
    for page in [page for page in PAGES if page != "zoo"] + ["zoo"]:
        await step(f"the page {page} reaches all", lecturer, students, page)
    await slide("a question reaches all", lecturer, students, ask="price.cost")
    await finish(
        "all vote in 5 s: the projector is at most behind",
        lecturer,
        students,
        lambda n: [f"pick {n % 4}"],
    )
    await asyncio.gather(*(one.move(f"pick {n % 4}") for n, one in enumerate(students)))  # twice
    await slide("the split reaches all", lecturer, students, stage="shown")
    await slide("the game is dealt, and reaches all", lecturer, students, ask="game")
    moves = "launch all 5", "launch 1 20", "choose 1", "commit 1"
    await finish(
        "all play in 5 s: the projector is at most behind", lecturer, students, lambda _: moves
    )
    await slide("the picks reach all", lecturer, students, stage="picks")

    _, *rows = (await lecturer.tell(save=True)).state["table"]
    assert [row[4] for row in rows[:4]] == list(Counter(n % 4 for n in range(count)).values())
    assert sum(row[4] for row in rows[4:]) == count
    print("Each vote and each pick was counted once.")


async def measure(server, count):
    process, peak = psutil.Process(server.process.pid), 0
    before = sum(process.cpu_times()[:2])
    running = asyncio.ensure_future(lecture(server.url, count))
    while not running.done():
        peak = max(peak, process.memory_info().rss)
        await asyncio.wait([running], timeout=0.1)
    running.result()
    print(f"{'the server’s peak memory':58}{peak / 1e6:7.0f} MB")
    print(f"{'the server’s CPU in all':58}{sum(process.cpu_times()[:2]) - before:7.1f} s")


if __name__ == "__main__":
    gc.disable()  # a collection here would stop all the stand-ins at once, for up to half a second
    raise_file_limit()
    count, command = int(sys.argv[1]) if sys.argv[1:] else 300, "".join(sys.argv[2:3])
    start = {"panel": panel_serve, "select": with_windows_select}.get(command, Server)
    with start(*sys.argv[3:], prepare=True) as running:
        asyncio.run(measure(running.warmed(), count))
