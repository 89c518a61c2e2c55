"""A visitor without a browser: the same requests, over a real websocket session."""

import gzip
import itertools
import json
import re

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


def unpacked(answer):
    return json.loads(answer if isinstance(answer, str) else gzip.decompress(answer))


class Visitor:
    def __init__(self, url):
        assert url.startswith("http://localhost:"), "benchmarks load only their own servers"
        self._url, self._numbers = url, itertools.count()
        self.shown = {}
        self.places = []  # in the queue for heavy work, as the server told them

    async def arrive(self, page="zoo", **fields):
        """Fetch all that a browser with an empty cache would, connect, and open a page."""
        client = AsyncHTTPClient(max_clients=512)
        shell = await client.fetch(self._url, request_timeout=120)
        html, cookie = shell.body.decode(), shell.headers.get("Set-Cookie", "").partition(";")[0]
        headers = {"Cookie": cookie, "Origin": "/".join(self._url.split("/")[:3])}
        await client.fetch(
            self._url + re.search(r'<script defer src="(.*?)"', html)[1],
            headers={"Accept-Encoding": "gzip"},
            decompress_response=False,
            request_timeout=120,
        )
        self._socket = await websocket_connect(
            HTTPRequest(f"ws{self._url[4:]}ws", headers=headers, request_timeout=120),
            subprotocols=["bokeh", re.search(r'name="session" content="(.*?)"', html)[1]],
            compression_options={},
        )
        self._socket.protocol.set_nodelay(True)  # as browsers do
        await self._receive("ACK")
        await self._send("PULL-DOC-REQ", {})
        self._line = (await self._receive("PULL-DOC-REPLY"))["doc"]["roots"][0]["id"]
        return await self.ask(page, open=True, set=fields)

    async def ask(self, page="zoo", **request):
        answer = await self.attempt(page, **request)
        assert not answer["notes"], answer["notes"]
        return answer

    async def attempt(self, page="zoo", **request):
        await self.request(page, **request)
        return await self.answer()

    async def request(self, page, **request):
        await self.say(json.dumps({"page": page, "id": next(self._numbers), **request}))

    async def say(self, value, attribute="request"):
        change = {"kind": "ModelChanged", "model": {"id": self._line}, "attr": attribute}
        await self._send("PATCH-DOC", {"events": [change | {"new": value}]})

    async def answer(self):
        answer = unpacked(await self.raw_answer())
        self.shown |= answer["frame"]
        return answer

    async def raw_answer(self):
        while True:
            for event in (await self._receive("PATCH-DOC"))["events"]:
                if event.get("attr") == "place":
                    self.places.append(event["new"])
                if event.get("attr") == "answer":
                    _, answer = event["new"]
                    return answer if isinstance(answer, str) else self._buffers[0]

    def leave(self):
        self._socket.close()

    async def _send(self, kind, content):
        for part in ({"msgid": str(next(self._numbers)), "msgtype": kind}, {}, content):
            await self._socket.write_message(json.dumps(part))

    async def _receive(self, kind):
        while True:
            header, _, content = [json.loads(await self._read()) for _ in range(3)]
            pieces = [await self._read() for _ in range(2 * header.get("num_buffers", 0))]
            self._buffers = pieces[1::2]  # each comes after a header of its own
            assert header["msgtype"] != "ERROR", content
            if header["msgtype"] == kind:
                return content

    async def _read(self):
        if (text := await self._socket.read_message()) is None:
            raise ConnectionResetError("the server hung up")
        return text
