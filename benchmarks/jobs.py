"""Whole jobs from bytes to bytes, against the calls that the official SDK makes for them."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import mcp_types as sdk
from mcp_types import methods as sdk_methods

from benchmarks import messages, official
from benchmarks.measure import Row, calls, faster, longer
from benchmarks.message_samples import CLIENT, NEWEST, TEXT, TOOLS, line_of, response_of

_PREVIOUS = "2025-11-25"
_FIRST_MESSAGE = (
    "from mcp_models import unified as m; "
    f"m.parse_message(sys.argv[2], default_revision={_PREVIOUS!r}, sender='client')"
)
_COLD = (
    """
from mcp_models import unified as m
m.parse_message(sys.argv[2], default_revision=m.REVISIONS[-1], sender="client")
for revision in m.REVISIONS:
    m.parse_message(b'{"jsonrpc":"2.0","id":1,"method":"tools/list"}', revision=m.REVISIONS[0])
    m.encode_response(1, m.ListToolsResult(tools=[]), revision=revision)
    m.encode_response(1, m.ProtocolError(-32602, "No."), revision=revision)
""",
    """
import mcp_types as t, mcp_types.methods as m
asked = t.jsonrpc_message_adapter.validate_json(sys.argv[2])
m.parse_client_request(asked.method, "2026-07-28", asked.params)
for revision in ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"):
    m.parse_client_request("tools/list", "2024-11-05", None)
    result = t.ListToolsResult(tools=[]).model_dump(by_alias=True, exclude_none=True)
    result = m.serialize_server_result("tools/list", revision, result)
    t.JSONRPCResponse(jsonrpc="2.0", id=1, result=result).model_dump_json()
    error = t.ErrorData(code=-32602, message="No.")
    t.JSONRPCError(jsonrpc="2.0", id=1, error=error).model_dump_json()
""",
)
"""What a stdio server does first, with the unified models and with the SDK."""


class Job(NamedTuple):
    """The same work, done with the unified models and with the SDK."""

    name: str
    ours: Callable[[], object]
    theirs: Callable[[], object]


def _serving(
    mcp: Any, name: str, line: bytes, revision: str, handlers: tuple[Callable[[], Any], ...]
) -> Job:
    our_handler, their_handler = handlers

    def ours() -> object:
        request = mcp.parse_message(line, default_revision=revision, sender="client")
        named = mcp.revision_of(request) or revision
        return mcp.encode_response(request.id, our_handler(), revision=named)

    def theirs() -> object:
        request = official.envelope(line)
        sdk_methods.parse_client_request(request.method, revision, request.params)
        result = their_handler()
        return official.sent(official.response(request.method, request.id, result, revision))

    return Job(f"Serve {name} on {revision}", ours, theirs)


def _servers(mcp: Any, revision: str) -> Iterator[Job]:
    our_tools = [mcp.Tool.model_validate(each) for each in TOOLS]
    their_tools = [sdk.Tool.model_validate(each) for each in TOOLS]
    calling = (
        lambda: mcp.CallToolResult(content=[mcp.TextContent(text=TEXT)], is_error=False),
        lambda: sdk.CallToolResult(content=[sdk.TextContent(text=TEXT)], is_error=False),
    )
    listing = (
        lambda: mcp.ListToolsResult(tools=our_tools),
        lambda: sdk.ListToolsResult(tools=their_tools),
    )
    yield _serving(mcp, "`tools/call`", line_of("tools/call", revision), revision, calling)
    yield _serving(mcp, "100 tools", line_of("tools/list", revision), revision, listing)


def _reading(mcp: Any, name: str, method: str, revision: str) -> Job:
    line = response_of(method, revision)

    def ours() -> object:
        return mcp.parse_response(method, line, revision=revision).result

    def theirs() -> object:
        return official.read_response(method, line, revision)

    return Job(f"Read the response with {name} on {revision}", ours, theirs)


def _asking(mcp: Any, revision: str) -> Job:
    stamp = {sdk.PROTOCOL_VERSION_META_KEY: revision, **CLIENT} if revision == NEWEST else None

    def ours() -> object:
        params = mcp.CallToolRequestParams(name="boil", arguments={"celsius": 80})
        return mcp.encode_message("tools/call", params, id=1, revision=revision, fill=CLIENT)

    def theirs() -> object:
        params = sdk.CallToolRequestParams(name="boil", arguments={"celsius": 80})
        return official.sent(official.call(sdk.CallToolRequest(params=params), 1, stamp))

    return Job(f"Construct and write a `tools/call` on {revision}", ours, theirs)


def _as_json(outcome: Any) -> object:
    return json.loads(outcome) if isinstance(outcome, bytes) else official.dumped(outcome)


def _says_the_same(ours: Any, theirs: Any) -> bool:
    """Compare two outcomes. In a result that it has read, the SDK adds its own defaults."""
    if isinstance(ours, bytes):
        return _as_json(ours) == _as_json(theirs)
    return bool(official.dumped(ours).items() <= official.dumped(theirs).items())


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Measure the import, and each job on the two newest releases."""
    yield messages.first_use_row("Unified: import and first message", rounds, _FIRST_MESSAGE)
    yield messages.first_use_row("Cold start, through an error on each release", rounds, *_COLD)
    mcp = messages.unified()
    for revision in (NEWEST, _PREVIOUS):
        reading = [
            _reading(mcp, "one block", "tools/call", revision),
            _reading(mcp, "100 tools", "tools/list", revision),
        ]
        for job in (*_servers(mcp, revision), *reading, _asking(mcp, revision)):
            if not _says_the_same(job.ours(), job.theirs()):
                raise SystemExit(f"{job.name}: the two outcomes differ, so their times say nothing")
            yield faster(job.name, *calls(rounds, job.ours, job.theirs))
    costs = calls(
        rounds,
        lambda: mcp.CallToolResult(content=[mcp.TextContent(text=TEXT)]),
        lambda: sdk.CallToolResult(content=[sdk.TextContent(text=TEXT)]),
    )
    yield longer("Construct a result with one block", *costs)
