"""Starts the server, and stands between it and the client on standard input and output."""

import argparse
import asyncio
import contextlib
import sys

from .new_client import NewClientBridge
from .old_client import OldClientBridge
from .peer import HANDSHAKE_REVISIONS, Peer
from .wire import unified as mcp

LONGEST_LINE = 64 * 1024 * 1024
SECONDS_TO_EXIT = 1


def write_to_client(line: bytes) -> None:
    with contextlib.suppress(BrokenPipeError):
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()


async def run(server_revision: str, command: list[str]) -> int:
    """Relay messages until one side has gone. Return 0 if that was the client."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, limit=LONGEST_LINE
    )
    assert process.stdin and process.stdout
    from_client = asyncio.StreamReader(limit=LONGEST_LINE)
    protocol = asyncio.StreamReaderProtocol(from_client)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, sys.stdin)

    is_server_old = server_revision in HANDSHAKE_REVISIONS
    client_revision = mcp.LATEST_PROTOCOL_VERSION if is_server_old else HANDSHAKE_REVISIONS[-1]
    client = Peer("client", client_revision, write_to_client)
    server = Peer("server", server_revision, process.stdin.write)
    bridge = NewClientBridge(client, server) if is_server_old else OldClientBridge(client, server)
    readers = {
        asyncio.create_task(
            client.read(from_client, bridge.client_request, bridge.client_notification)
        ): client,
        asyncio.create_task(
            server.read(process.stdout, bridge.server_request, bridge.server_notification)
        ): server,
    }
    ended, _ = await asyncio.wait(readers, return_when=asyncio.FIRST_COMPLETED)
    gone = readers[ended.pop()]

    error = mcp.ProtocolError(mcp.INTERNAL_ERROR, f"The {gone.side} has closed the connection")
    await asyncio.gather(client.close(error), server.close(error))
    process.stdin.close()
    try:
        await asyncio.wait_for(process.wait(), SECONDS_TO_EXIT)
    except TimeoutError:
        process.kill()
        await process.wait()
    return 0 if gone is client else 1


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m gateway", description=__doc__)
    parser.add_argument(
        "revision", choices=mcp.REVISIONS, help="the release that the server speaks"
    )
    parser.add_argument("program", help="the program that starts the server")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="its arguments")
    given = parser.parse_args()
    try:
        sys.exit(asyncio.run(run(given.revision, [given.program, *given.arguments])))
    except OSError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
