"""A server of the official SDK, for the far side of the gateway. It speaks every release."""

import asyncio
import os
import warnings
from typing import Annotated

from mcp import types
from mcp.server.mcpserver import Context, Elicit, ListRoots, MCPServer, Resolve, Sample
from pydantic import BaseModel

warnings.simplefilter("ignore")
server = MCPServer("official", instructions="Ask for tea.", log_level="CRITICAL")
waiting, cancelled = asyncio.Event(), asyncio.Event()


class Order(BaseModel):
    tea: str


def ask_order(guest: str):
    return Elicit(guest, Order)


def ask_model():
    content = types.TextContent(text="Name a tea.")
    return Sample([types.SamplingMessage(role="user", content=content)], max_tokens=9)


def ask_roots():
    return ListRoots()


@server.tool()
def take_order(guest: str, order: Annotated[Order, Resolve(ask_order)]) -> str:
    return f"{guest}: {order.tea}"


@server.tool()
def suggest(
    guest: str,
    answer: Annotated[types.CreateMessageResult, Resolve(ask_model)],
    roots: Annotated[types.ListRootsResult, Resolve(ask_roots)],
) -> str:
    return f"{guest}: {answer.content.text} from {roots.roots[0].uri}"


@server.tool()
async def steep(ctx: Context) -> str:
    for minute in range(3):
        await ctx.report_progress(minute, 3)
    await ctx.info("Steeped.")
    await ctx.error("Spilt.")
    return "ready"


@server.tool()
async def change(ctx: Context) -> str:
    if ctx.protocol_version < "2026-07-28":
        await ctx.session.send_tool_list_changed()
    else:
        await ctx.notify_tools_changed()
        await ctx.notify_resource_updated("note://one")
    return "changed"


@server.tool()
async def wait_for_ever() -> str:
    waiting.set()
    try:
        await asyncio.Future()
    finally:
        cancelled.set()


@server.tool()
async def until(event: str) -> str:
    await {"waiting": waiting, "cancelled": cancelled}[event].wait()
    return event


@server.tool()
def crash() -> str:
    os._exit(3)


@server.resource("note://one")
def note() -> str:
    return "noted"


server.run()
