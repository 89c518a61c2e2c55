"""A visitor, and a member of a class, without a browser: the same messages on a real socket."""

import asyncio
import functools
import gzip
import json
import re
import secrets
import time
from urllib.parse import urljoin

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

from zoo.recipe_files import MAX_RECIPES
from zoo.recipes import LIMITS


def largest_recipes(number):
    """A file of as many of the largest recipes as are allowed, unlike any other number's."""
    size = f"units = {LIMITS['units'][1]}\ntrials = {LIMITS['trials'][1]}"
    lucks = range(number * MAX_RECIPES, (number + 1) * MAX_RECIPES)
    recipes = (f'[[recipe]]\nname = "m{luck}"\nluck = {luck}\n{size}\n' for luck in lucks)
    return f"version = 1\n{''.join(recipes)}".encode()


@functools.lru_cache(maxsize=8)  # one core stands in for all the phones
def decoded(message):
    return json.loads(message if isinstance(message, str) else gzip.decompress(message))


class Visitor:
    def __init__(self, url, cookie=""):
        assert url.startswith("http://localhost:"), "benchmarks load only their own servers"
        self.url, self._base = url, f"{url.rstrip('/')}/"
        self._cookie, self.shown = cookie, {}
        self.places = []  # in the queue for heavy work, as the server told them

    async def arrive(self, page="zoo", **fields):
        """Fetch all that a browser with an empty cache would, connect, and open a page."""
        await self.load()
        await self.connect()
        return await self.ask(page, open=True, set=fields)

    async def load(self, query=""):
        shell = await self.fetch(self.url + query)
        self._cookie = self._cookie or shell.headers.get("Set-Cookie", "").partition(";")[0]
        script = re.search(r'id="bokeh" src="(.*?)"', shell.body.decode())[1]
        await self.fetch(urljoin(self.url, script), decompress_response=False)

    async def fetch(self, path, **options):
        patience = {"connect_timeout": 300, "request_timeout": 300}
        client = AsyncHTTPClient(max_clients=512)
        headers = {"Accept-Encoding": "gzip", "Cookie": self._cookie}
        return await client.fetch(urljoin(self._base, path), headers=headers, **patience, **options)

    async def connect(self, path="ws"):
        """Returns the server's greeting."""
        headers = {"Cookie": self._cookie, "Origin": "/".join(self.url.split("/")[:3])}
        address = f"ws{self._base[4:]}{path}"
        self._socket = await websocket_connect(
            HTTPRequest(address, headers=headers, connect_timeout=300, request_timeout=300)
        )
        self._socket.protocol.set_nodelay(True)  # as browsers do
        return decoded(await self.read())

    async def ask(self, page="zoo", **request):
        answer = await self.attempt(page, **request)
        assert not answer["notes"], answer["notes"]
        return answer

    async def attempt(self, page="zoo", **request):
        await self.say(json.dumps({"page": page, **request}))
        return await self.answer()

    async def say(self, text):
        await self._socket.write_message(text)

    async def answer(self):
        while "frame" not in (message := await self.receive()):
            pass
        self.shown |= message["frame"]
        return message

    async def receive(self):
        message = decoded(await self.read())
        if "place" in message:
            self.places.append(message["place"])
        return message

    async def read(self):
        if (message := await asyncio.wait_for(self._socket.read_message(), 300)) is None:
            raise ConnectionResetError("the server hung up")
        return message

    def leave(self):
        self._socket.close()


class Member(Visitor):
    """A visitor in a class, who keeps what assets/class does. `state` is all that it has heard."""

    def __init__(self, url, code, cookie=""):
        super().__init__(url, cookie)
        self.code, self.token, self.state = code, secrets.token_hex(16), {}
        self._last_id, self._ballots, self._unsent = 0, {}, []

    @classmethod
    async def lecturer(cls, url, cookie=""):
        response = await Visitor(url, cookie).fetch("class/new", method="POST", body="")
        new = json.loads(response.body)
        return await cls(url, new["code"], cookie).lead(new["secret"])

    @property
    def record(self):
        entries = (entry for entry in self.state.items() if entry[0].startswith("record."))
        return {name.removeprefix("record."): value for name, value in entries}

    async def lead(self, secret, record=None):
        self.secret, self.state = secret, dict(await self.connect(f"class/lead?code={self.code}"))
        return await self.tell(secret=secret, address=self.url, record=record or {})

    async def join(self):
        self.state = dict(await self.connect(f"class/join?code={self.code}"))
        if "full" not in self.state:
            await self.tell(token=self.token, ballots=self._ballots)
        return await self._send_unsent() if "heard" in self.state else self

    def tap(self, move):
        """In the vote that was last on the screen. It is sent on the next `move` or `join`."""
        self._unsent.append(
            {"vote": self._vote, "move": move, "tapped": time.time() + self._offset}
        )

    async def move(self, move):
        self.tap(move)
        return await self._send_unsent()

    async def tell(self, **message):
        """Send, and wait until the class has heard."""
        self.state.pop("note", None)
        self._last_id += 1
        await self.say(json.dumps({"class": message | {"id": self._last_id}}))
        return await self.until(lambda state: state.get("heard") == self._last_id)

    async def until(self, holds):
        while not holds(self.state) and "over" not in self.state:
            await self.receive()
        return self

    async def receive(self):
        message = await super().receive()
        self.state |= (news := message.get("class", {}))
        self._ballots |= news.get("ballots", {})
        if "vote" in news:
            self._vote = news["vote"]
        if "clock" in news:
            self._offset = news["clock"] - time.time()
        return message

    async def _send_unsent(self):
        while self._unsent:
            await self.tell(**self._unsent.pop(0))
        return self
