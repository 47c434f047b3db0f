"""Keeps a Python process from reaching any host but its own.

Some of the SDK's tests name outside addresses. While they run, every process of their environment
calls `install` as it starts, so the servers that they spawn are covered too.
"""

import errno
import ipaddress
import sys
from typing import Any

_WITH_SOCKET_AND_ADDRESS = ("socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto")
_WITH_HOST = ("socket.getaddrinfo", "socket.gethostbyaddr", "socket.gethostbyname")


def _is_loopback(host: str | bytes) -> bool:
    name = host.decode("ascii", "replace") if isinstance(host, bytes) else host
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def check(event: str, arguments: tuple[Any, ...]) -> None:
    """Raise `OSError` for an audit event that is about to use or look up another host."""
    if event in _WITH_HOST:
        host = arguments[0]
    elif event == "socket.getnameinfo":
        host = arguments[0][0]
    elif event in _WITH_SOCKET_AND_ADDRESS and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host is not None and not _is_loopback(host):
        raise OSError(errno.ENETUNREACH, f"the trial allows only loopback, not {host!r}")


def install() -> None:
    """Check every use of a socket for the rest of this process."""
    sys.addaudithook(check)
