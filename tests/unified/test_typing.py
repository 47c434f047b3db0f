"""Type checkers accept a handler on the unified models, with no casts."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests import support

HANDLER = """\
from typing_extensions import assert_type

from mcp_models import unified as mcp


def call_tool(params: mcp.CallToolRequestParams) -> mcp.CallToolResult:
    token = params.meta.progress_token if params.meta else None
    text = mcp.TextContent(text=f"{params.name} {token}")
    return mcp.CallToolResult(content=[text], structured_content=[1, 2], is_error=None)


def answer(line: bytes, session: str) -> bytes:
    try:
        request = mcp.parse_message(line, default_revision=session, sender="client")
        assert isinstance(request, mcp.CallToolRequest)
        revision = mcp.revision_of(request) or session
        return mcp.encode_response(request.id, call_tool(request.params), revision=revision)
    except mcp.ProtocolError as error:
        reply = mcp.build_response(error.request_id, error, revision=session)
        return reply.model_dump_json().encode()


def read(line: bytes, asked: mcp.CallToolRequest, revision: str) -> None:
    listed = mcp.parse_response("tools/list", line, revision=revision)
    if isinstance(listed, mcp.JSONRPCErrorResponse):
        assert_type(listed.error.message, str)
    else:
        assert_type(listed.result, mcp.ListToolsResult)
    called = mcp.parse_response(asked, line, revision=revision)
    if not isinstance(called, mcp.JSONRPCErrorResponse):
        assert_type(
            called.result, mcp.CallToolResult | mcp.InputRequiredResult | mcp.CreateTaskResult
        )
    assert_type(mcp.parse_params("tools/call", {}, revision=revision), mcp.CallToolRequestParams)
    paging = mcp.parse_params("tools/list", None, revision=revision)
    assert_type(paging, mcp.PaginatedRequestParams | None)
    assert_type(mcp.METHODS["ping"].senders_in(revision), frozenset[str])
    mcp.encode_message("ping", id=1, revision=revision, on_change=lambda change: change.lossy)
    mcp.encode_message("ping", id=1, revision=revision, on_change=len)  # wrong: no sized thing


called = mcp.parse_result("tools/call", b"", revision="2025-03-26")
assert_type(called, mcp.CallToolResult | mcp.InputRequiredResult)
assert_type(mcp.parse_result("tools/list", b"", revision="2026-07-28"), mcp.ListToolsResult)
assert_type(mcp.METHODS["ping"].revisions, tuple[str, ...])
assert_type(mcp.convert(called, to="2025-03-26").changes[0].lossy, bool)
mcp.CallToolResult(content=[], isError=True)  # wrong: a wire name
mcp.CallToolResult()  # wrong: a field is missing
mcp.parse_message(b"")  # wrong: no revision
"""


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_a_handler_needs_no_casts(tmp_path, checker):
    support.write(tmp_path / "handler.py", HANDLER)
    manual = (support.ROOT / "docs" / "unified.md").read_text("utf-8")
    (server,) = re.findall(r"(?s)```python file=small_server.py\n(.*?)```", manual)
    support.write(tmp_path / "small_server.py", server)
    generated = str(support.ROOT / "generated")
    environment = os.environ | {"MYPYPATH": generated, "PYTHONPATH": generated}
    options = ["--strict"] if checker == "mypy" else ["--pythonpath", sys.executable]
    files = ["handler.py", "small_server.py"]
    done = support.python("-m", checker, *options, *files, cwd=tmp_path, env=environment)
    errors = [line.strip().split(":") for line in done.out.splitlines() if " error: " in line]
    wrong = [at for at, line in enumerate(HANDLER.splitlines(), 1) if "# wrong" in line]
    found = {(Path(file).name, int(line)) for file, line, *_ in errors}
    assert found == {("handler.py", at) for at in wrong}, done.out
