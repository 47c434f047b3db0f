"""The messages that are parsed and dumped, with how much faster each parse should be."""

from typing import NamedTuple

REVISION = "2026-07-28"


class Sample(NamedTuple):
    """A result, or the params of a call."""

    name: str
    method: str
    value: dict[str, object]
    target: float = 1
    sender: str | None = None
    """Who sends the call. A result has none."""


_TEXT = {"type": "text", "text": "The kettle boiled at 100 degrees."}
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
_TITLED = [{"const": "green", "title": "Green"}, {"const": "black", "title": "Black"}]
_FIELDS = [
    {"type": "string", "title": "Name", "minLength": 1},
    {"type": "string", "format": "email"},
    {"type": "integer", "minimum": 0, "maximum": 100},
    {"type": "boolean", "default": False},
    {"type": "string", "enum": ["green", "black"]},
    {"type": "string", "oneOf": _TITLED},
    {"type": "array", "items": {"type": "string", "enum": ["milk", "sugar"]}},
    {"type": "array", "items": {"anyOf": _TITLED}},
] * 5
_META = {
    "io.modelcontextprotocol/protocolVersion": REVISION,
    "io.modelcontextprotocol/clientInfo": {"name": "bench", "version": "1"},
    "io.modelcontextprotocol/clientCapabilities": {},
}
_CALL: dict[str, object] = {"_meta": _META, "name": "boil", "arguments": {"celsius": 80}}
_SETTINGS = {"mimeTypes": ["text/html"], "limits": {"cups": 4, "strict": True}}


def _result(**keys: object) -> dict[str, object]:
    return {"resultType": "complete", **keys}


def _cacheable(**keys: object) -> dict[str, object]:
    return _result(**keys, ttlMs=60_000, cacheScope="public")


def _hundred(**keys: object) -> list[dict[str, object]]:
    return [{"name": f"item_{n}", **keys} for n in range(100)]


REQUEST = Sample("a request", "tools/call", _CALL, sender="client")
COMMON = [
    Sample("a tool result of one block", "tools/call", _result(content=[_TEXT], isError=False), 3),
    Sample(
        "a tool result of seven blocks", "tools/call", _result(content=_BLOCKS, isError=False), 3
    ),
    Sample("a list of 100 tools", "tools/list", _cacheable(tools=_hundred(**_TOOL))),
    REQUEST,
]
"""These are also dumped, and parsed with the released models."""
OTHERS = [
    Sample("`resources/read`, 40 contents", "resources/read", _cacheable(contents=_CONTENTS), 1.5),
    Sample(
        "a tool result of 40 embedded resources",
        "tools/call",
        _result(content=[{"type": "resource", "resource": each} for each in _CONTENTS]),
        3,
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
            supportedVersions=[REVISION],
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
_SCHEMA = {"type": "object", "properties": {f"field_{n}": each for n, each in enumerate(_FIELDS)}}
_ASK = {"method": "elicitation/create", "params": {"message": "Tea?", "requestedSchema": _SCHEMA}}
FORM = Sample(
    "an elicitation form of 40 fields",
    "tools/call",
    {"resultType": "input_required", "inputRequests": {"tea": _ASK}},
    3,
)
"""`mcp_types` leaves a form's fields untyped, so the released models are the only peer."""
