"""A live class on one server process: python -m benchmarks.lecture [STUDENTS]

Each student does all that a browser with an empty cache does but paint: fetches the page and its
scripts, holds a visit and a class socket, and asks for every view that the lecturer goes to.
"""

import asyncio
import gc
import json
import random
import secrets
import sys
import time
from collections import Counter

import psutil
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from app.site.menu import PAGES
from benchmarks.visitor import Visitor, unpacked
from tests.serving import Server

VOTING_SECONDS = 5
STUDENT_FILES = "student.js", "line.js", "stage.js", "class.css"


class Member:
    """One end of a class's socket. `state` is all that the server has said."""

    def __init__(self, url, code):
        assert url.startswith("http://localhost:"), "benchmarks load only their own servers"
        self.url, self.code, self.state, self._said = url, code, {}, 0

    @classmethod
    async def lecturer(cls, url):
        made = json.loads(
            (await AsyncHTTPClient().fetch(f"{url}class", method="POST", body="")).body
        )
        return await cls(url, made["code"]).lead(made["secret"])

    async def lead(self, secret, record=None):
        self.secret = secret
        await self.connect("lead")
        await self.send(secret=secret, address=self.url, host=0)
        return await self.say(record=record or {})

    async def join(self, token=None, **remembered):
        self.token = token or secrets.token_hex(16)
        await self.connect("join")
        return await self.say(token=self.token, **remembered)

    async def connect(self, role):
        address = f"ws{self.url[4:]}class/{role}?code={self.code}"
        self.socket = await websocket_connect(address, compression_options={})
        self.socket.protocol.set_nodelay(True)

    async def send(self, **message):
        self._said += 1
        await self.socket.write_message(json.dumps(message))

    async def say(self, **message):
        """Send, and wait until the server has heard."""
        self.state.pop("note", None)
        await self.send(**message)
        return await self.until(lambda state: state.get("heard") == self._said)

    async def move(self, move):
        return await self.say(vote=self.state["vote"], move=move)

    async def until(self, holds):
        while not holds(self.state) and "over" not in self.state:
            text = await asyncio.wait_for(self.socket.read_message(), 60)
            self.state |= json.loads(text or '{"over": "closed"}')
        return self


async def arrive(url, code):
    visitor, student = Visitor(url), Member(url, code)
    await visitor.arrive()
    for name in STUDENT_FILES:
        await AsyncHTTPClient().fetch(f"{url}class/{name}", request_timeout=120)
    student.visitor, student.page = visitor, "zoo"
    return await student.join()


async def timed(label, *work):
    start = time.perf_counter()
    results = await asyncio.gather(*work)
    print(f"{label:58}{time.perf_counter() - start:7.2f} s")
    return results


async def step(label, lecturer, students, page, **changes):
    """Timed from when the lecturer's own screen has the view, to when the last student has it.

    One core stands in for all the phones, so their answers are read only after the clock stops.
    """
    opening, lecturer.page = {"open": True} if page != lecturer.page else {}, page
    state = (await lecturer.visitor.ask(page, set=changes, **opening))["state"]
    fields = {name: state[name] for name, field in PAGES[page].fields().items() if field.linked}
    view = {"page": page, "fields": fields, "place": 0, "guess": False, "revealed": False}

    async def follow(student):
        await student.until(lambda state: state["view"] == view)
        await student.visitor.request(page, set=fields, **opening)
        return await student.visitor.raw_answer()

    _, *answers = await timed(label, lecturer.say(**view), *map(follow, students))
    for answer in map(unpacked, set(answers)):
        assert (
            answer["state"] == state and answer["frame"].items() <= lecturer.visitor.shown.items()
        )


async def slide(label, lecturer, students, **message):
    async def see(student):
        before = student.state["slide"]
        await student.until(lambda state: state["slide"] != before)

    await timed(label, lecturer.say(**message), *map(see, students))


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
    AsyncHTTPClient(max_clients=512)
    lecturer = await Member.lecturer(url)
    lecturer.visitor, lecturer.page = Visitor(url), "zoo"
    await lecturer.visitor.arrive()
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

    _, *rows = (await lecturer.say(save=True)).state["table"]
    assert [row[4] for row in rows[:4]] == list(Counter(n % 4 for n in range(count)).values())
    assert sum(row[4] for row in rows[4:]) == count
    print("Each vote and each pick was counted once.")


async def measure(server, count):
    process, peak = psutil.Process(server.process.pid), 0
    running = asyncio.ensure_future(lecture(server.url, count))
    while not running.done():
        peak = max(peak, process.memory_info().rss)
        await asyncio.wait([running], timeout=0.1)
    running.result()
    print(f"{'the server’s peak memory':58}{peak / 1e6:7.0f} MB")


if __name__ == "__main__":
    gc.disable()  # a collection here would stop all 300 stand-ins at once, for up to half a second
    with Server(prepare=True) as running:
        asyncio.run(measure(running.warmed(), int(sys.argv[1]) if sys.argv[1:] else 300))
