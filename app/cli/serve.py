"""`courtyard serve`, and what a container needs beside it: `compile` and `health`."""

import os
import signal
import sys
import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

from app.cli import Commands


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="open the dashboard")
    parser.add_argument(
        "--room", action="store_true", help="let others on this network in, and print the address"
    )
    _add_address(parser)
    parser.add_argument(
        "--origins",
        default=os.environ.get("COURTYARD_ORIGINS", ""),
        help="further addresses that browsers use, with commas (default: $COURTYARD_ORIGINS)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=serve)

    parser = commands.add_parser("compile", help="compile the kernels now, for a quicker start")
    parser.set_defaults(run=compile_now)

    parser = commands.add_parser("health", help="exit with 0 if the server on this machine answers")
    _add_address(parser)
    parser.set_defaults(run=check_health)


def serve(arguments: Namespace) -> None:
    from app.site import addresses, server

    origins = [_host(origin) for origin in arguments.origins.replace(",", " ").split()]
    address, prefix = "0.0.0.0" if arguments.room else addresses.LOOPBACK, arguments.prefix
    listening = server.start(arguments.port, address, origins, prefix)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: os._exit(0))  # nothing is kept, so nothing need be finished

    hosts = "localhost", *addresses.reachable(listening.port)
    here, *shared = (f"http://{host}:{listening.port}{prefix}/" for host in hosts)
    print(f"Courtyard is at {here}  (Ctrl+C stops it)")
    for url in shared:
        print(f"Share with the room: {url}")
    sys.stdout.flush()
    if sys.stdout.isatty() and not arguments.no_browser:
        webbrowser.open(here)  # the browser keeps a class by address, and only this one lasts
    listening.start()
    listening.io_loop.start()


def compile_now(arguments: Namespace) -> None:
    from app.site import server

    server.compile_with_message()


def check_health(arguments: Namespace) -> int:
    url = f"http://127.0.0.1:{arguments.port}{arguments.prefix}/health"
    try:
        print(build_opener(ProxyHandler({})).open(url, timeout=5).read().decode(), end="")
    except OSError as problem:
        print(f"No answer from {url}: {problem}", file=sys.stderr)
        return 1
    return 0


def _add_address(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=_port,
        default=os.environ.get("COURTYARD_PORT") or "5006",
        help="default: $COURTYARD_PORT or 5006",
    )
    parser.add_argument(
        "--prefix",
        type=lambda text: f"/{text.strip('/')}".rstrip("/"),
        default=os.environ.get("COURTYARD_PREFIX", ""),
        help="the URL path to serve under (default: $COURTYARD_PREFIX)",
    )


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError(f"a port is a whole number from 0 to 65535, not {text!r}")
    return int(text)


def _host(origin: str) -> str:
    """Origins are compared by host and port, and people paste whole addresses."""
    return urlsplit(origin if "//" in origin else f"//{origin}").netloc
