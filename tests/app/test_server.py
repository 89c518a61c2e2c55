"""A real server, and visitors who do not behave."""

import asyncio
import base64
import gzip
import json
import os
import re
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import WebSocketClosedError, websocket_connect

from app.site.protocol import MOST_MESSAGE_BYTES
from benchmarks.visitor import Visitor, largest_recipes
from tests.serving import Server, wait_until, with_windows_select

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server():
    with Server("--origins", "https://course.example/notes") as running:
        yield running


async def arrived(server, page="zoo"):
    visitor = Visitor(server.url)
    await visitor.arrive(page)
    return visitor


async def start_long_work(server, number):
    visitor = await arrived(server, "build")
    file = {"name": "zoo.toml", "content": base64.b64encode(largest_recipes(number)).decode()}
    await visitor.say(json.dumps({"page": "build", "act": ["upload", file]}))
    return visitor


def handshake(server, **headers):
    async def connect():
        request = HTTPRequest(f"ws{server.url[4:].rstrip('/')}/ws", headers=headers)
        socket = await websocket_connect(request, compression_options={})
        socket.close()
        return socket.headers

    return asyncio.run(connect())


def test_by_default_only_this_machine_and_the_named_origins_get_in(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}
    handshake(server, Origin="https://course.example")
    handshake(server, Origin="http://localhost:9000", Host="localhost:9000")  # a remapped port
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:9000"},
        {"Origin": "http://class.test", "Host": "class.test"},
        {"Host": "class.test"},
    ):
        with pytest.raises(HTTPClientError, match="403"):
            handshake(server, **headers)


def test_large_answers_are_gzipped_and_the_socket_is_not_compressed(server):
    assert "Sec-WebSocket-Extensions" not in handshake(server)

    async def first_answer():
        visitor = Visitor(server.url)
        await visitor.connect()
        await visitor.say('{"page": "glossary", "open": true}')
        return await visitor.read()

    assert "body" in json.loads(gzip.decompress(asyncio.run(first_answer())))


def test_a_bad_message_from_one_browser_breaks_no_other_visit(server):
    async def visitors():
        rude, other = await arrived(server), await arrived(server)
        for bad in "not JSON", "[]", '{"class": {}}':
            await rude.say(bad)
            assert (await rude.answer())["refused"]
        with pytest.raises((ConnectionResetError, WebSocketClosedError)):
            await rude.say("x" * (MOST_MESSAGE_BYTES + 1))
            await rude.answer()
        assert (await other.ask(set={"k": "20"}))["state"]["k"] == "20"

    asyncio.run(visitors())
    assert "Traceback" not in server.output


def test_under_windows_limit_on_sockets_a_tab_too_many_is_refused_and_nothing_hangs():
    async def student(url):
        visitor = Visitor(url)
        await asyncio.gather(*(visitor.fetch("health") for _ in range(3)))
        return visitor, await visitor.connect()

    async def crowd(url):
        arrivals = await asyncio.gather(*(student(url) for _ in range(120)))
        admitted = [visitor for visitor, greeting in arrivals if "process" in greeting]
        assert [greeting for _, greeting in arrivals].count({"full": len(admitted)}) == 82
        assert "body" in await admitted[0].ask("glossary", open=True)
        admitted[1].leave()
        async with asyncio.timeout(30):
            while "full" in (await student(url))[1]:
                pass

    with with_windows_select(sockets=100) as server:
        asyncio.run(crowd(server.url))
        assert "Traceback" not in server.output


def test_long_work_shows_its_place_and_stops_when_asked_or_left(server):
    process = psutil.Process(server.process.pid)

    async def visitors():
        light = await arrived(server)
        first, second = [await start_long_work(server, number) for number in range(2)]
        answer = asyncio.ensure_future(second.answer())
        async with asyncio.timeout(60):
            while not second.places:
                await light.ask(set={"k": "20"})
                await asyncio.sleep(0.05)
        await second.say('{"stop": true}')
        assert (await answer).items() >= {"notes": ["Stopped."]}.items()
        assert second.places[0] == 1
        first.leave()
        await asyncio.to_thread(wait_until, lambda: process.cpu_percent(0.5) < 5, 5)

    asyncio.run(visitors())


@pytest.mark.skipif(os.name == "nt", reason="A test cannot press Ctrl+C there.")
def test_ctrl_c_ends_a_busy_server_quietly(server):
    """It is the last test here, since it ends the server that they share."""

    async def interrupt(server):
        visitor = await start_long_work(server, 0)
        await visitor.say("{}")
        assert await visitor.receive() == {}  # so the work has begun
        server.process.send_signal(signal.SIGINT)
        with pytest.raises(ConnectionResetError):
            await visitor.answer()

    asyncio.run(interrupt(server))
    assert server.process.wait(5) == 0
    assert "Traceback" not in server.output


def test_a_port_in_use_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [sys.executable, "-m", "app.cli", "serve", "--port", str(taken.getsockname()[1])]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 2
    assert re.fullmatch(
        r"courtyard: port \d+ is in use: choose another with --port\n", result.stderr
    )
