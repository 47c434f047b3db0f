"""`validate` on a long log, against a script on the official SDK."""

import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row, faster, memory, processes

_TOOL = Path(sys.executable).with_name("mcp-typegen")
_PEER = Path(__file__).with_name("traffic_peer.py")
_LINES = 1_000_000
_REVISION = "2026-07-28"

_META = {
    "io.modelcontextprotocol/protocolVersion": _REVISION,
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    "io.modelcontextprotocol/clientInfo": {"name": "editor", "version": "1"},
}
_CACHED = {"ttlMs": 0, "cacheScope": "private"}
_SCHEMA = {
    "type": "object",
    "properties": {"tea": {"type": "string"}, "cups": {"type": "integer"}},
    "required": ["tea"],
}
_TOOLS = [
    {"name": f"tool{n}", "description": "Brews.", "inputSchema": _SCHEMA, "outputSchema": _SCHEMA}
    for n in range(10)
]


def _exchange(number: int) -> Iterator[dict[str, object]]:
    """Yield a request and its answer. Most are tool calls, whose output has a schema to fit."""
    order = {"tea": "green", "cups": number}
    params: dict[str, object]
    result: dict[str, object]
    if number % 100 == 0:
        method, params, result = "tools/list", {}, {"tools": _TOOLS, **_CACHED}
    elif number % 5 == 0:
        contents = [{"uri": f"note://{number}", "text": "Steep for three minutes."}]
        method, params = "resources/read", {"uri": f"note://{number}"}
        result = {"contents": contents, **_CACHED}
    else:
        method, params = "tools/call", {"name": f"tool{number % 10}", "arguments": order}
        content = [{"type": "text", "text": json.dumps(order)}]
        result = {"content": content, "structuredContent": order}
    yield {"jsonrpc": "2.0", "id": number, "method": method, "params": {"_meta": _META, **params}}
    yield {"jsonrpc": "2.0", "id": number, "result": {"resultType": "complete", **result}}


def _write(log: Path, lines: int) -> Path:
    messages = itertools.chain.from_iterable(map(_exchange, range(lines // 2)))
    with log.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(message) + "\n" for message in messages)
    return log


def rows(rounds: int, folder: Path, lines: int = _LINES) -> Iterator[Row]:
    """Measure one turn of each side, whatever `rounds` says, because a turn takes a minute."""
    log, warm_up = _write(folder / "traffic.jsonl", lines), _write(folder / "short.jsonl", 10)
    costs = []
    for command in ([_TOOL, "validate"], [sys.executable, _PEER]):
        processes([*command, _REVISION, warm_up])
        costs.append(processes([*command, _REVISION, log]))
    log.unlink()
    ours, other = costs
    work = f"`validate` of {lines:,} lines against the SDK's parsers with `jsonschema`"
    yield faster(f"{work}, time", ours, other)
    yield memory(f"{work}, memory", ours, other)
