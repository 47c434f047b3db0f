"""The table of tools, which the `tool` decorator fills."""

from collections.abc import Callable
from typing import NamedTuple

from tiny_sdk import Context, ProtocolError
from tiny_sdk.wire import unified as mcp

Outcome = str | mcp.Result
"""What a tool returns. A string stands for a result that holds only that text."""
ToolFunction = Callable[[mcp.CallToolRequestParams, Context], Outcome]


class Entry(NamedTuple):
    definition: mcp.Tool
    function: ToolFunction


_TOOLS: dict[str, Entry] = {}


def tool(name: str, *argument_names: str) -> Callable[[ToolFunction], ToolFunction]:
    """Offer a function as a tool that requires these strings. Its docstring describes it."""

    def register(function: ToolFunction) -> ToolFunction:
        properties = {each: {"type": "string"} for each in argument_names}
        schema = mcp.ToolInputSchema(properties=properties, required=list(argument_names))
        definition = mcp.Tool(name=name, description=function.__doc__, input_schema=schema)
        _TOOLS[name] = Entry(definition, function)
        return function

    return register


def string_argument(params: mcp.CallToolRequestParams, name: str) -> str:
    value = (params.arguments or {}).get(name)
    if not isinstance(value, str):
        raise ProtocolError(mcp.INVALID_PARAMS, f"The argument {name} must be a string")
    return value


def text_result(text: str, *, is_error: bool | None = None) -> mcp.CallToolResult:
    return mcp.CallToolResult(content=[mcp.TextContent(text=text)], is_error=is_error)


def list_tools() -> mcp.ListToolsResult:
    return mcp.ListToolsResult(tools=[entry.definition for entry in list(_TOOLS.values())])


def call_tool(params: mcp.CallToolRequestParams, context: Context) -> mcp.Result:
    if params.name not in _TOOLS:
        raise ProtocolError(mcp.INVALID_PARAMS, "Unknown tool", {"name": params.name})
    outcome = _TOOLS[params.name].function(params, context)
    return text_result(outcome) if isinstance(outcome, str) else outcome
