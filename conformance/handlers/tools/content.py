"""Tools that return each kind of content."""

from tiny_sdk import Context
from tiny_sdk.wire import unified as mcp

from .. import resources
from ..media import PIXEL, SILENCE
from .registry import Outcome, tool

NOTE = mcp.EmbeddedResource(resource=resources.read("test://static-text"))


@tool("test_simple_text")
def text(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Return a text."""
    return "The kettle is on."


@tool("test_image_content")
def image(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Return a picture."""
    return mcp.CallToolResult(content=[PIXEL])


@tool("test_audio_content")
def audio(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Return a sound."""
    return mcp.CallToolResult(content=[SILENCE])


@tool("test_embedded_resource")
def resource(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Return the contents of a resource."""
    return mcp.CallToolResult(content=[NOTE])


@tool("test_multiple_content_types")
def mixture(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Return a text, a picture and a resource."""
    return mcp.CallToolResult(content=[mcp.TextContent(text="Two things follow."), PIXEL, NOTE])


@tool("test_error_handling")
def failure(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Report that the tool failed."""
    return mcp.CallToolResult(content=[mcp.TextContent(text="The kettle is dry.")], is_error=True)
