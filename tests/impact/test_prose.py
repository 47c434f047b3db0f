"""Rules that stand only in the specification's prose: subscriptions and error codes."""

import pytest

from tests.impact.marked import check, mcp

pytestmark = pytest.mark.usefixtures("here")


def test_code_that_sends_a_notification_which_now_needs_a_subscription():
    findings = check("""
        from mcp import ServerSession

        async def changed(session: ServerSession, unknown):
            await session.send_resource_updated("a:b")  # review notifications/resources/updated
            await session.send_tool_list_changed()  # review notifications/tools/list_changed
            await unknown.send_prompt_list_changed()  # review notifications/prompts/list_changed
            await session.send_progress_notification("t", 1)
    """)
    assert "`toolsListChanged` in `subscriptions/listen`" in findings[1].cause.message
    assert "`notify_tools_changed()`" in findings[1].cause.message


def test_code_that_waits_for_one():
    tools = "review notifications/tools/list_changed"
    check(f"""
        from fastmcp.client.messages import MessageHandler
        from mcp import types

        def on_message(message):
            isinstance(message, types.ToolListChangedNotification)  # {tools}
            type(message).__name__ == "ToolListChangedNotification"  # {tools}
            message.method == "notifications/tools/list_changed"  # {tools}
            isinstance(message, types.ProgressNotification)
            print("ToolListChangedNotification")

        class Handler(MessageHandler):
            async def on_tool_list_changed(self, message): ...  # {tools}
    """)


def test_a_retired_code_breaks_its_senders():
    findings = check("""
        from mcp import ErrorData, MCPError

        NOT_FOUND: int = -32002  # review -32002

        ErrorData(code=-32002, message="")  # breaking -32002
        MCPError(-32002, "")  # breaking -32002
        MCPError(NOT_FOUND, "")  # breaking -32002
        {"code": NOT_FOUND, "message": ""}  # breaking -32002
        MCPError(-32050, "")  # breaking -32050
        MCPError(-32602, ""), MCPError(-32001, ""), MCPError(-32022, ""), MCPError(-2, "")

        def is_missing(error):
            return error.code in (-32602, -32002)  # review -32002
    """)
    assert findings[1].cause.message.endswith("Send -32602.")


def test_another_protocol_may_use_the_same_code():
    check('reply = {"jsonrpc": "2.0", "error": {"code": -32002, "message": "Not initialized"}}')


@pytest.mark.parametrize("pair", [("2025-06-18", "2025-11-25"), ("2026-07-28", "2026-07-28")])
def test_only_a_rule_that_is_new_counts(pair):
    code = "import mcp\nmcp.MCPError(-32002, '')\nmcp.types.ToolListChangedNotification"
    check(code, mcp(*pair))


@pytest.mark.parametrize("module", ["mcp.types", "mcp_types"])
def test_any_name_from_the_types_of_the_sdk_proves_the_protocol(module):
    check(f"""
        from {module} import ErrorData

        def missing():
            return ErrorData(code=-32002, message="")  # breaking -32002
    """)


def test_the_sse_transport_is_deprecated():
    findings = check("""
        import mcp.server.sse
        from fastmcp import FastMCP
        from fastmcp.client import SSETransport  # deprecated HTTP+SSE
        from mcp.client.sse import sse_client as connect  # deprecated HTTP+SSE
        from mcp.client.streamable_http import streamable_http_client
        from mcp.server.mcpserver import MCPServer

        OLD = "sse"
        server, other = MCPServer("tea"), FastMCP("tea")

        class Mine(MCPServer): ...

        connect("url")  # deprecated HTTP+SSE
        mcp.server.sse.SseServerTransport("/messages")  # deprecated HTTP+SSE
        server.run(transport="sse")  # deprecated HTTP+SSE
        server.run("sse")  # deprecated HTTP+SSE
        server.sse_app()  # deprecated HTTP+SSE
        Mine().run("sse")  # deprecated HTTP+SSE
        other.http_app(transport=OLD)  # deprecated HTTP+SSE
        server.run(transport="streamable-http"), server.run(), streamable_http_client("url")

        def serve(unknown):
            unknown.run(transport="sse")  # review HTTP+SSE
    """)
    assert findings[0].cause.message.endswith("Instead, use the Streamable HTTP transport.")


def test_other_uses_of_server_sent_events_are_not_the_transport():
    check("""
        import mcp
        from events import sse_client

        class Feed:
            def run(self, transport): ...

        sse_client("url"), Feed().run(transport="sse"), print("sse")
    """)
    check("from mcp.client.sse import sse_client", mcp("2024-11-05", "2024-11-05"))
