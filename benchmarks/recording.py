"""Records a whole session between the official client and `library_server.py`, over stdio."""

import asyncio
import contextlib
import json
import sys
import warnings
from pathlib import Path
from typing import NamedTuple

import mcp
import mcp_types

_SERVER = Path(__file__).with_name("library_server.py")
_WITH_COPIES = 'tee "$1" | "$2" "$3" 2>/dev/null | tee "$4"'


class Line(NamedTuple):
    """One recorded message."""

    data: bytes
    sender: str
    method: str
    """For a response, this is the method of its request."""
    is_response: bool


async def _on_progress(progress: float, total: float | None, message: str | None) -> None:
    """With a callback, the client sends a progress token."""


async def _talk(client: mcp.Client) -> None:
    await client.list_tools()
    await client.list_resources()
    await client.list_resource_templates()
    await client.list_prompts()
    prompt = mcp_types.PromptReference(name="recommend")
    for turn in range(3):
        await client.call_tool("search", {"words": "tea", "limit": 2 + 4 * turn})
        await client.call_tool("look_up", {"number": turn})
        await client.call_tool("lend", {"number": turn - 1, "days": 7})
        await client.call_tool("reshelve", {"shelves": 3}, progress_callback=_on_progress)
        await client.read_resource(f"library://covers/{turn}" if turn else "library://hours")
        await client.complete(prompt, {"name": "subject", "value": "te"})
        await client.get_prompt("recommend", {"subject": "tea"})
        with contextlib.suppress(mcp.MCPError):
            await client.read_resource("library://nowhere")
        if client.protocol_version < "2026":
            await client.send_ping()


def record(folder: Path, *, with_handshake: bool) -> tuple[str, list[Line]]:
    """Return the revision that was agreed, and the messages of both sides."""
    files = {side: folder / f"{side}.jsonl" for side in ("client", "server")}
    arguments = [files["client"], sys.executable, _SERVER, files["server"]]
    server = mcp.StdioServerParameters(
        command="sh", args=["-c", _WITH_COPIES, "sh", *map(str, arguments)]
    )

    async def run() -> str:
        async with mcp.Client(server, mode="legacy" if with_handshake else "auto") as client:
            await _talk(client)
            return client.protocol_version

    with warnings.catch_warnings(action="ignore"):
        revision = asyncio.run(run())
    lines, asked = [], {}
    for side, file in files.items():
        for data in file.read_bytes().splitlines():
            message = json.loads(data)
            if "method" in message:
                asked[message.get("id")] = message["method"]
            lines.append(Line(data, side, asked[message.get("id")], "method" not in message))
    return revision, lines
