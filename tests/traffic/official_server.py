"""A server of the official SDK that uses most of the protocol, on standard input and output."""

import warnings
from typing import Annotated

from mcp import types
from mcp.server.mcpserver import (
    Audio,
    Context,
    Elicit,
    Icon,
    Image,
    ListRoots,
    MCPServer,
    Resolve,
    Sample,
)
from pydantic import BaseModel, Field

warnings.simplefilter("ignore")
server = MCPServer(
    "official",
    instructions="Ask for tea.",
    website_url="https://example.com",
    icons=[Icon(src="https://example.com/pot.png")],
    log_level="CRITICAL",
)


class Cup(BaseModel):
    tea: str = Field(pattern=r"^\w+$")
    sugar: int | None = None
    refills: list["Cup"] = []


class Order(BaseModel):
    tea: str = "green"


@server.tool(title="Pour", annotations=types.ToolAnnotations(read_only_hint=True))
def pour(tea: str) -> Cup:
    return Cup(tea=tea, refills=[Cup(tea=tea)])


@server.tool()
def count() -> list[int]:
    return [1, 2]


@server.tool()
def spill() -> Cup:
    raise ValueError("Spilt.")


@server.tool()
def photograph():
    return Image(data=b"\x89PNG\xff", format="png")


@server.tool()
def whistle():
    return Audio(data=b"RIFF", format="wav")


@server.tool()
async def steep(ctx: Context) -> str:
    for minute in range(3):
        await ctx.report_progress(minute, 3, "Steeping")
    await ctx.info("Steeped.")
    await ctx.notify_tools_changed()
    return "ready"


def ask_order():
    return Elicit("Which tea?", Order)


def ask_model():
    content = types.TextContent(text="Name a tea.")
    return Sample([types.SamplingMessage(role="user", content=content)], max_tokens=9)


def ask_roots():
    return ListRoots()


@server.tool()
def take_order(order: Annotated[Order, Resolve(ask_order)]) -> str:
    return order.tea


@server.tool()
def suggest(
    answer: Annotated[types.CreateMessageResult, Resolve(ask_model)],
    roots: Annotated[types.ListRootsResult, Resolve(ask_roots)],
) -> str:
    return f"{answer.content.text} in {len(roots.roots)} cupboard"


@server.resource("note://one")
def note() -> str:
    return "noted"


@server.resource("photo://{name}", mime_type="image/png")
def photo(name: str) -> bytes:
    return name.encode()


@server.prompt()
def recommend(mood: str) -> str:
    return f"Recommend a tea for a {mood} day."


@server.completion()
async def complete(reference, argument, context):
    return types.Completion(values=["rainy"])


server.run()
