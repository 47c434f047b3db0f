"""The conformance server starts and answers. `make conformance` is its full test."""

import asyncio
import http.client
import json
import subprocess
import sys
from urllib.parse import urlsplit

import mcp
import pytest

from tests import support

HEADERS = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call"}


@pytest.fixture(scope="module")
def url(sdk_environment):
    command = [sys.executable, "-m", "conformance", "--serve"]
    with subprocess.Popen(
        command, cwd=support.ROOT, env=sdk_environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip()
            assert address, "the server did not start"
            yield address
        finally:
            server.terminate()


@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_one_handler_asks_the_user_twice_in_either_release(url, mode, revision):
    async def fill_in(context, params):
        (field,) = params.requested_schema["properties"]
        return mcp.types.ElicitResult(action="accept", content={field: f"my {field}"})

    async def talk():
        client = mcp.Client(url, mode=mode, elicitation_callback=fill_in)
        async with asyncio.timeout(120), client:
            result = await client.call_tool("test_input_required_result_multi_round")
            return client.protocol_version, result.content[0].text

    spoken, text = asyncio.run(talk())
    assert spoken == revision
    assert "my name" in text and "my color" in text


@pytest.mark.parametrize(
    ("tool", "headers", "status", "code"),
    [
        ("test_simple_text", {}, 200, None),
        ("test_simple_text", {"Mcp-Name": "=?base64?dGVzdF9zaW1wbGVfdGV4dA==?="}, 200, None),
        ("test_simple_text", {"Mcp-Name": "another"}, 400, -32020),
        ("test_simple_text", {"MCP-Protocol-Version": "2025-11-25"}, 400, -32020),
        ("test_missing_capability", {}, 400, -32021),
        ("test_simple_text", {"Origin": "https://example.com"}, 403, None),
        ("test_simple_text", {"Mcp-Session-Id": "never-issued"}, 404, None),
    ],
)
def test_http_statuses(url, tool, headers, status, code):
    params = {"name": tool, "_meta": support.META}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.netloc, timeout=120)
    connection.request("POST", address.path, body, HEADERS | {"Mcp-Name": tool} | headers)
    with connection.getresponse() as response:
        reply = json.loads(response.read() or "{}")
    assert (response.status, reply.get("error", {}).get("code")) == (status, code)


@pytest.mark.parametrize("failing", ["2025-11-25", "2026-07-28", "tasks-lifecycle", "neither"])
def test_the_run_fails_if_any_part_of_the_suite_fails(sdk_environment, tmp_path, failing):
    suite = tmp_path / "suite.js"
    suite.write_text(f"process.exit(process.argv.includes('{failing}') ? 1 : 0)")
    script = f"import conformance.__main__ as run; run.SUITE = {str(suite)!r}; exit(run.main())"
    done = support.python("-c", script, cwd=support.ROOT, env=sdk_environment)
    failed = [line for line in done.out.splitlines() if line.endswith("FAILED")]
    expected = (0, []) if failing == "neither" else (1, [f"{failing}: FAILED"])
    assert (done.code, failed) == expected, done.err
