"""Tools that cause notifications: progress, log messages and changed lists."""

from tiny_sdk import Context
from tiny_sdk.wire import unified as mcp

from .. import prompts, subscriptions
from . import content
from .registry import Outcome, list_tools, tool

LEVELS_THAT_INCLUDE_INFO = ("debug", "info")


@tool("test_tool_with_progress")
def progress(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Report progress three times."""
    for percent in (0, 50, 100):
        context.report_progress(percent, 100)
    return "The water has boiled."


@tool("test_logging_tool")
@tool("test_tool_with_logging")
def log(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Log three messages at the level `info`, if the client has asked for that level."""
    if context.meta.log_level in LEVELS_THAT_INCLUDE_INFO:
        for step in ("Filling.", "Heating.", "Pouring."):
            entry = mcp.LoggingMessageNotificationParams(level="info", data=step)
            context.notify("notifications/message", entry)
    return "The tea is poured."


@tool("test_trigger_tool_change")
def add_tool(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Add a tool to the list."""
    register = tool(f"added_{len(list_tools().tools)}")
    register(content.text)
    subscriptions.announce(subscriptions.TOOLS_CHANGED)
    return "There is one more tool."


@tool("test_trigger_prompt_change")
def add_prompt(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Add a prompt to the list."""
    prompts.add_prompt()
    return "There is one more prompt."
