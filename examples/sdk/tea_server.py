"""A server on tiny_sdk. Its handlers use the newest features, and never ask who is listening.

Run `make generate` once, and then give `python tea_server.py` to any MCP client as its command.
"""

import base64
import io
import wave
from pathlib import Path

from tiny_sdk import Context, Job, ProtocolError, Server, TaskRequest, TaskStore, serve_stdio
from tiny_sdk.wire import unified as mcp
from tiny_sdk.wire.unified.extensions import tasks, ui

RECIPES = {
    "assam": "Steep for 4 minutes at 100 °C.",
    "sencha": "Steep for 1 minute at 75 °C.",
}
STEEPING_SECONDS = {"assam": 240, "sencha": 60}
BOILING_SECONDS = 1
TIMER_URI = "ui://tea/timer"
TASKS = TaskStore()

ONE_TEA = mcp.ToolInputSchema(
    properties={"tea": {"type": "string", "enum": list(RECIPES)}}, required=["tea"]
)
TOOLS = [
    mcp.Tool(
        name="list_teas",
        title="List the teas",
        description="Name the teas that can be brewed.",
        input_schema=mcp.ToolInputSchema(),
        output_schema=mcp.ToolOutputSchema(type="array").with_extra({"items": {"type": "string"}}),
        annotations=mcp.ToolAnnotations(read_only_hint=True),
    ),
    mcp.Tool(
        name="brew",
        title="Brew a tea",
        description="Brew a tea, whistle, and link to the recipe.",
        input_schema=ONE_TEA,
    ),
    mcp.Tool(name="boil", description="Boil water, as a task.", input_schema=mcp.ToolInputSchema()),
    # A host that has MCP Apps shows this resource beside the tool's result.
    ui.with_meta(
        mcp.Tool(name="timer", description="Count down while a tea steeps.", input_schema=ONE_TEA),
        ui.McpUiToolMeta(resource_uri=TIMER_URI),
    ),
]

TIMER_VIEW = ui.with_meta(
    mcp.TextResourceContents(
        uri=TIMER_URI,
        mime_type="text/html;profile=mcp-app",
        text=Path(__file__).with_name("timer.html").read_text("utf-8"),
    ),
    ui.McpUiResourceMeta(prefers_border=True),
)

SERVING_PROMPT = mcp.Prompt(
    name="serving",
    title="What to serve",
    description="Ask what goes well with a tea.",
    arguments=[mcp.PromptArgument(name="tea", required=True)],
)


def recipe_uri(tea: str) -> str:
    return f"tea://recipes/{tea}"


def recipe_link(tea: str) -> mcp.ResourceLink:
    return mcp.ResourceLink(name=tea, uri=recipe_uri(tea), mime_type="text/plain")


def whistle() -> mcp.AudioContent:
    """Return a tenth of a second of a 2 kHz tone."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setnchannels(1)
        sound.setsampwidth(1)
        sound.setframerate(8000)
        sound.writeframes(bytes([128, 192, 128, 64]) * 200)
    return mcp.AudioContent(data=base64.b64encode(file.getvalue()).decode(), mime_type="audio/wav")


def list_teas() -> mcp.CallToolResult:
    # Older releases get the list wrapped in an object, and the oldest get only the text.
    teas = list(RECIPES)
    text = mcp.TextContent(text=", ".join(teas))
    return mcp.CallToolResult(content=[text], structured_content=teas)


def brew(tea: str, context: Context) -> mcp.CallToolResult:
    context.report_progress(1, 2, "The water is hot.")
    # A release that lacks audio or links gets a text in place of each.
    text = mcp.TextContent(text=f"Your {tea} is ready.")
    return mcp.CallToolResult(content=[text, whistle(), recipe_link(tea)])


def boil(job: Job) -> mcp.CallToolResult:
    job.sleep(BOILING_SECONDS)
    return mcp.CallToolResult(content=[mcp.TextContent(text="The water has boiled."), whistle()])


def timer(tea: str) -> mcp.CallToolResult:
    # The view reads the structured content. The text is for a host that shows no views.
    setting = {"tea": tea, "seconds": STEEPING_SECONDS[tea]}
    text = mcp.TextContent(text=RECIPES[tea])
    return mcp.CallToolResult(content=[text], structured_content=setting)


def call_tool(params: mcp.CallToolRequestParams, context: Context) -> mcp.Result:
    tea = str((params.arguments or {}).get("tea"))
    match params.name:
        case "list_teas":
            return list_teas()
        case "boil":
            return TASKS.run(boil, context)
        case "brew" | "timer" if tea not in RECIPES:
            advice = mcp.TextContent(text=f"Choose a tea from: {', '.join(RECIPES)}.")
            return mcp.CallToolResult(content=[advice], is_error=True)
        case "brew":
            return brew(tea, context)
        case "timer":
            return timer(tea)
    raise ProtocolError(mcp.INVALID_PARAMS, "Unknown tool", {"name": params.name})


def list_resources() -> mcp.ListResourcesResult:
    recipes = [mcp.Resource(name=tea, uri=recipe_uri(tea)) for tea in RECIPES]
    # Only the releases that have cache hints get them.
    return mcp.ListResourcesResult(resources=recipes, ttl_ms=60_000, cache_scope="public")


def read_resource(params: mcp.ReadResourceRequestParams) -> mcp.ReadResourceResult:
    if params.uri == TIMER_URI:
        return mcp.ReadResourceResult(contents=[TIMER_VIEW])
    for tea, recipe in RECIPES.items():
        if params.uri == recipe_uri(tea):
            text = mcp.TextResourceContents(uri=params.uri, mime_type="text/plain", text=recipe)
            return mcp.ReadResourceResult(contents=[text])
    raise ProtocolError(mcp.INVALID_PARAMS, "Unknown resource", {"uri": params.uri})


def get_prompt(params: mcp.GetPromptRequestParams) -> mcp.GetPromptResult:
    if params.name != SERVING_PROMPT.name:
        raise ProtocolError(mcp.INVALID_PARAMS, "Unknown prompt", {"name": params.name})
    tea = (params.arguments or {}).get("tea")
    if tea is None or tea not in RECIPES:
        raise ProtocolError(mcp.INVALID_PARAMS, f"Choose a tea from: {', '.join(RECIPES)}.")
    question = mcp.TextContent(text=f"What should I serve with {tea}?")
    return mcp.GetPromptResult(
        messages=[
            mcp.PromptMessage(role="user", content=question),
            mcp.PromptMessage(role="user", content=recipe_link(tea)),
        ]
    )


def handle(request: mcp.JSONRPCRequest, context: Context) -> mcp.Result:
    if isinstance(request, TaskRequest):
        return TASKS.handle(request, context)
    match request:
        case mcp.ListToolsRequest():
            return mcp.ListToolsResult(tools=TOOLS)
        case mcp.CallToolRequest():
            return call_tool(request.params, context)
        case mcp.ListResourcesRequest():
            return list_resources()
        case mcp.ListResourceTemplatesRequest():
            return mcp.ListResourceTemplatesResult(resource_templates=[])
        case mcp.ReadResourceRequest():
            return read_resource(request.params)
        case mcp.ListPromptsRequest():
            return mcp.ListPromptsResult(prompts=[SERVING_PROMPT])
        case mcp.GetPromptRequest():
            return get_prompt(request.params)
    raise ProtocolError(mcp.METHOD_NOT_FOUND, f"This server does not answer {request.method}")


SERVER = Server(
    info=mcp.Implementation(name="tea", title="Tea server", version="1.0"),
    capabilities=mcp.ServerCapabilities(
        tools=mcp.ServerCapabilitiesTools(),
        resources=mcp.ServerCapabilitiesResources(),
        prompts=mcp.ServerCapabilitiesPrompts(),
        extensions={tasks.EXTENSION.identifier: {}, ui.EXTENSION.identifier: {}},
    ),
    handle=handle,
)

if __name__ == "__main__":
    serve_stdio(SERVER)
