"""The messages that are parsed and dumped."""

import json
from typing import NamedTuple

NEWEST = "2026-07-28"


class Sample(NamedTuple):
    """A result, or the params of a call."""

    name: str
    method: str
    value: dict[str, object]
    sender: str | None = None
    """Who sends the call. A result has none."""


TEXT = "The kettle boiled at 100 degrees."
_TEXT = {"type": "text", "text": TEXT}
_BLOCKS = [
    _TEXT,
    {**_TEXT, "annotations": {"audience": ["user"], "priority": 0.5}},
    {"type": "image", "data": "aGk=" * 64, "mimeType": "image/png"},
    {"type": "audio", "data": "aGk=" * 64, "mimeType": "audio/wav"},
    {"type": "resource_link", "uri": "file:///tea/green.md", "name": "green.md"},
    {"type": "resource", "resource": {"uri": "file:///tea/log.txt", "text": "boiled"}},
    _TEXT,
]
_TOOL = {
    "description": "Heats the water.",
    "inputSchema": {
        "type": "object",
        "properties": {"celsius": {"type": "number"}, "tea": {"type": "string"}},
        "required": ["celsius"],
    },
    "annotations": {"readOnlyHint": False},
}
_CONTENTS = [
    {"uri": "file:///tea/log.txt", "mimeType": "text/plain", "text": "The kettle boiled."},
    {"uri": "file:///tea/pot.png", "mimeType": "image/png", "blob": "aGk=" * 64},
] * 20
CLIENT = {
    "io.modelcontextprotocol/clientInfo": {"name": "bench", "version": "1"},
    "io.modelcontextprotocol/clientCapabilities": {},
}
_META = {"io.modelcontextprotocol/protocolVersion": NEWEST, **CLIENT}
_CALL: dict[str, object] = {"_meta": _META, "name": "boil", "arguments": {"celsius": 80}}
_SETTINGS = {"mimeTypes": ["text/html"], "limits": {"cups": 4, "strict": True}}


def _result(**keys: object) -> dict[str, object]:
    return {"resultType": "complete", **keys}


def _cacheable(**keys: object) -> dict[str, object]:
    return _result(**keys, ttlMs=60_000, cacheScope="public")


def _hundred(**keys: object) -> list[dict[str, object]]:
    return [{"name": f"item_{n}", **keys} for n in range(100)]


TOOLS = _hundred(**_TOOL)
REQUEST = Sample("a request", "tools/call", _CALL, sender="client")
COMMON = [
    Sample("a tool result of one block", "tools/call", _result(content=[_TEXT], isError=False)),
    Sample("a tool result of seven blocks", "tools/call", _result(content=_BLOCKS, isError=False)),
    Sample("a list of 100 tools", "tools/list", _cacheable(tools=TOOLS)),
    REQUEST,
]
"""These are also dumped."""
OTHERS = [
    Sample("`resources/read`, 40 contents", "resources/read", _cacheable(contents=_CONTENTS)),
    Sample(
        "a tool result of 40 embedded resources",
        "tools/call",
        _result(content=[{"type": "resource", "resource": each} for each in _CONTENTS]),
    ),
    Sample(
        "a tool result of 100 structured rows",
        "tools/call",
        _result(content=[], structuredContent={"rows": _hundred(celsius=80.5, full=True)}),
    ),
    Sample(
        "a list of 100 resources",
        "resources/list",
        _cacheable(resources=_hundred(uri="file:///tea/log.txt", size=18)),
    ),
    Sample(
        "a list of 100 resource templates",
        "resources/templates/list",
        _cacheable(resourceTemplates=_hundred(uriTemplate="file:///tea/{name}")),
    ),
    Sample(
        "a list of 100 prompts",
        "prompts/list",
        _cacheable(prompts=_hundred(arguments=[{"name": "tea", "required": True}])),
    ),
    Sample(
        "a prompt of seven messages",
        "prompts/get",
        _result(messages=[{"role": "user", "content": block} for block in _BLOCKS]),
    ),
    Sample(
        "a completion of 100 values",
        "completion/complete",
        _result(completion={"values": [f"tea {n}" for n in range(100)], "hasMore": False}),
    ),
    Sample(
        "`server/discover`, with an extension",
        "server/discover",
        _cacheable(
            supportedVersions=[NEWEST],
            capabilities={"tools": {}, "extensions": {"com.example/steam": _SETTINGS}},
        ),
    ),
    Sample(
        "a request that answers a form",
        "tools/call",
        {
            **_CALL,
            "inputResponses": {
                "tea": {"action": "accept", "content": {"cups": 2, "with": ["milk"], "hot": True}}
            },
        },
        sender="client",
    ),
    Sample(
        "a notification",
        "notifications/progress",
        {"progressToken": "boil", "progress": 40, "total": 100},
        sender="server",
    ),
]


def line_of(method: str, revision: str) -> bytes:
    """Return a request to call a tool or to list them, as a client of a revision sends it."""
    params = dict(_CALL) if method == "tools/call" else {"_meta": _META}
    if revision != NEWEST:
        del params["_meta"]
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()


def response_of(method: str, revision: str) -> bytes:
    """Return the response to such a request."""
    is_call = method == "tools/call"
    result: dict[str, object] = (
        {"content": [_TEXT], "isError": False} if is_call else {"tools": TOOLS}
    )
    if revision == NEWEST:
        result = _result(**result) if is_call else _cacheable(**result)
    return json.dumps({"jsonrpc": "2.0", "id": 1, "result": result}).encode()
