"""A visitor without a browser: the same requests, over a real websocket session."""

import itertools
import json
import re

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect


class Visitor:
    def __init__(self, url):
        assert url.startswith("http://localhost:"), "benchmarks load only their own servers"
        self._url, self._numbers = url, itertools.count()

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
        text = json.dumps({"page": page, "id": next(self._numbers), **request})
        change = {"kind": "ModelChanged", "model": {"id": self._line}, "attr": "request"}
        await self._send("PATCH-DOC", {"events": [change | {"new": text}]})
        while True:
            for event in (await self._receive("PATCH-DOC"))["events"]:
                if event.get("attr") == "answer":
                    answer = json.loads(event["new"])
                    assert not answer["notes"], answer["notes"]
                    return answer

    def leave(self):
        self._socket.close()

    async def _send(self, kind, content):
        for part in ({"msgid": str(next(self._numbers)), "msgtype": kind}, {}, content):
            await self._socket.write_message(json.dumps(part))

    async def _receive(self, kind):
        while True:
            header, _, content = [json.loads(await self._socket.read_message()) for _ in range(3)]
            assert header["msgtype"] != "ERROR", content
            if header["msgtype"] == kind:
                return content
