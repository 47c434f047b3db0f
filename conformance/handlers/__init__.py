"""The server that the scenarios expect: a request goes in, and a unified result comes out."""

from tiny_sdk import Context, ProtocolError, Server, TaskRequest
from tiny_sdk.wire import unified as mcp
from tiny_sdk.wire.unified.extensions import tasks

from . import prompts, resources, subscriptions, tools


def handle(request: mcp.JSONRPCRequest, context: Context) -> mcp.Result:
    if isinstance(request, TaskRequest):
        return tools.jobs.TASKS.handle(request, context)
    match request:
        case mcp.ListToolsRequest():
            return tools.list_tools()
        case mcp.CallToolRequest():
            return tools.call_tool(request.params, context)
        case mcp.ListPromptsRequest():
            return prompts.list_prompts()
        case mcp.GetPromptRequest():
            return prompts.get_prompt(request.params)
        case mcp.CompleteRequest():
            return prompts.complete(request.params)
        case mcp.ListResourcesRequest():
            return resources.list_resources()
        case mcp.ListResourceTemplatesRequest():
            return resources.list_templates()
        case mcp.ReadResourceRequest():
            return mcp.ReadResourceResult(contents=[resources.read(request.params.uri)])
        case mcp.SubscribeRequest() | mcp.UnsubscribeRequest():
            # No resource ever changes, so it is enough to check that this one exists.
            resources.read(request.params.uri)
            return mcp.Result()
        case mcp.SubscriptionsListenRequest():
            return subscriptions.listen(request, context)
    raise ProtocolError(mcp.METHOD_NOT_FOUND, f"This server does not answer {request.method}")


SERVER = Server(
    info=mcp.Implementation(name="mcp-typegen-conformance", version="1.0"),
    capabilities=mcp.ServerCapabilities(
        tools=mcp.ServerCapabilitiesTools(list_changed=True),
        prompts=mcp.ServerCapabilitiesPrompts(list_changed=True),
        resources=mcp.ServerCapabilitiesResources(subscribe=True),
        completions={},
        logging={},
        extensions={tasks.EXTENSION.identifier: {}},
    ),
    handle=handle,
)
