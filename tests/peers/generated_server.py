"""A server for one revision, built on the generated models alone."""

import sys

import mcp_models

revision = sys.argv[1]
m = mcp_models.revision(revision)
STATELESS = "server/discover" in m.METHODS
DONE = {"result_type": "complete"} if STATELESS else {}
CACHED = {**DONE, "ttl_ms": 0, "cache_scope": "private"} if STATELESS else {}


def answer(request):
    capabilities = m.ServerCapabilities(
        tools=m.ServerCapabilitiesTools(), resources=m.ServerCapabilitiesResources()
    )
    match request.method:
        case "server/discover":
            return m.DiscoverResult(
                supported_versions=[revision], capabilities=capabilities, **CACHED
            )
        case "initialize":
            info = m.Implementation(name="generated", version="1")
            return m.InitializeResult(
                protocol_version=revision, capabilities=capabilities, server_info=info
            )
        case "tools/list":
            return m.ListToolsResult(
                tools=[m.Tool(name="shout", input_schema=m.ToolInputSchema())], **CACHED
            )
        case "tools/call":
            return m.CallToolResult(
                content=[m.TextContent(text=request.params.arguments["text"].upper())], **DONE
            )
        case "resources/read":
            return m.ReadResourceResult(
                contents=[m.TextResourceContents(uri=request.params.uri, text="noted")], **CACHED
            )
    return mcp_models.ProtocolError(-32601, "not served")


for line in sys.stdin.buffer:
    try:
        message = m.parse_message(line, sender="client")
        response = isinstance(message, m.JSONRPCRequest) and m.build_response(
            message.id, answer(message)
        )
    except mcp_models.ProtocolError as error:
        response = m.build_response(error.request_id, error)
    if response:
        print(response.model_dump_json(), flush=True)
