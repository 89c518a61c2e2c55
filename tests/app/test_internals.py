"""These fail when an upgrade of a library moves what app/site/internals.py reaches for."""

import asyncio
import signal

import panel as pn
from bokeh.util.token import generate_jwt_token
from panel.io.server import get_server
from tornado.httpserver import HTTPServer
from tornado.testing import bind_unused_port
from tornado.web import Application
from tornado.websocket import WebSocketHandler, websocket_connect

from app.site import internals


def test_a_servers_routes_and_a_documents_sockets_can_be_reached():
    documents = []

    async def reach():
        server = get_server(
            lambda: documents.append(pn.state.curdoc), port=0, address="127.0.0.1", location=False
        )
        assert isinstance(internals.application(server), Application)
        server.start()
        url = f"ws://127.0.0.1:{server.port}/ws"
        client = await websocket_connect(url, subprotocols=["bokeh", generate_jwt_token("id")])
        await client.read_message()
        (socket,) = internals.sockets(documents[0])
        assert isinstance(socket, WebSocketHandler)
        socket.close()
        assert internals.sockets(documents[0]) == []
        client.close()
        server.stop()

    interrupt = signal.getsignal(signal.SIGINT)  # which Panel takes over
    try:
        asyncio.run(reach())
    finally:
        signal.signal(signal.SIGINT, interrupt)


def test_a_message_can_go_uncompressed_between_compressed_ones():
    messages, sizes = ["a" * 9000, b"b" * 9000, "a" * 9000], []

    class Sender(WebSocketHandler):
        def get_compression_options(self):
            return {}

        def open(self):
            write = self.ws_connection.stream.write
            self.ws_connection.stream.write = lambda frame: sizes.append(len(frame)) or write(frame)
            self.write_message(messages[0])
            with internals.uncompressed(self):
                self.write_message(messages[1], binary=True)
            self.write_message(messages[2])

    async def receive():
        listener, port = bind_unused_port()
        server = HTTPServer(Application([("/", Sender)]))
        server.add_socket(listener)
        client = await websocket_connect(f"ws://127.0.0.1:{port}/", compression_options={})
        assert [await client.read_message() for _ in messages] == messages
        client.close()
        server.stop()

    asyncio.run(receive())
    assert [size > 9000 for size in sizes] == [False, True, False]
