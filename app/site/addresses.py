"""Where others on the network can find this server."""

import socket
from ipaddress import ip_address

import psutil

LOOPBACK = "127.0.0.1"
THIS_MACHINE = ("localhost", LOOPBACK, "[::1]")


def reachable(port: int) -> list[str]:
    """This machine's IPv4 addresses at which this process listens on `port`, as they are now."""
    sockets = psutil.Process().net_connections("tcp4")
    bound = {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN and s.laddr.port == port}
    running = psutil.net_if_stats()
    return [
        found.address
        for name, addresses in psutil.net_if_addrs().items()
        if name not in running or running[name].isup
        for found in addresses
        if found.family == socket.AF_INET and bound & {"0.0.0.0", found.address}
        if not (ip_address(found.address).is_loopback or ip_address(found.address).is_link_local)
    ]
