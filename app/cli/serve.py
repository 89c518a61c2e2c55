"""`courtyard serve`: the dashboard."""

import os
import socket
import sys
import webbrowser
from argparse import Namespace
from urllib.parse import urlsplit

from app.cli import Commands


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="open the dashboard")
    setting = os.environ.get
    parser.add_argument(
        "--room", action="store_true", help="let others on this network in, and print the address"
    )
    parser.add_argument(
        "--port", default=setting("COURTYARD_PORT", "5006"), help="default: $COURTYARD_PORT or 5006"
    )
    parser.add_argument(
        "--prefix",
        default=setting("COURTYARD_PREFIX", ""),
        help="the URL path to serve under (default: $COURTYARD_PREFIX)",
    )
    parser.add_argument(
        "--origins",
        default=setting("COURTYARD_ORIGINS", ""),
        help="further addresses that browsers use, with commas (default: $COURTYARD_ORIGINS)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from app import server
    from courtyard import checks

    port = checks.whole_number("the port", checks.parsed(arguments.port), 0, 65535)
    prefix = f"/{arguments.prefix.strip('/')}".rstrip("/")
    origins = [_host(origin) for origin in arguments.origins.replace(",", " ").split()]
    hosts = _own_addresses() if arguments.room else []
    names = [socket.gethostname(), f"{socket.gethostname()}.local"] if arguments.room else []
    address = "0.0.0.0" if arguments.room else server.LOOPBACK
    listening = server.start(port, address, [*hosts, *names], origins, prefix)

    here, *shared = (f"http://{host}:{listening.port}{prefix}/" for host in ("localhost", *hosts))
    print(f"Courtyard is at {here}  (Ctrl+C stops it)")
    for url in shared:
        print(f"Share with the room: {url}")
    sys.stdout.flush()
    if sys.stdout.isatty() and not arguments.no_browser:
        webbrowser.open(shared[0] if shared else here)
    listening.run_until_shutdown()


def _host(origin: str) -> str:
    """Bokeh compares host and port, and people paste whole addresses."""
    return urlsplit(origin if "//" in origin else f"//{origin}").netloc


def _own_addresses() -> list[str]:
    import psutil

    running = psutil.net_if_stats()
    return [
        found.address
        for name, addresses in psutil.net_if_addrs().items()
        for found in addresses
        if found.family == socket.AF_INET
        and not found.address.startswith("127.")
        and (name not in running or running[name].isup)
    ]
