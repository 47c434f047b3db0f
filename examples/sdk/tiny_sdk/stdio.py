"""The transport: one message to a line, on standard input and output."""

import sys

from .session import Server, Session


def serve_stdio(server: Server) -> None:
    """Answer one request after another, until the client closes the input."""
    session = Session(server)
    for line in sys.stdin.buffer:
        if line.isspace():
            continue
        reply = session.receive(line, _write_line)
        if reply is not None:
            _write_line(reply)


def _write_line(message: bytes) -> None:
    sys.stdout.buffer.write(message + b"\n")
    sys.stdout.buffer.flush()
