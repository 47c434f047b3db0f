"""A server on the official SDK, written for 2025-11-25. docs/upgrading.md moves it on."""

from mcp import MCPError
from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("tea")
MINUTES = {"green": 2, "black": 4}


@server.tool()
async def brew(tea: str, ctx: Context) -> str:
    await ctx.session.send_ping()
    await ctx.info(f"Brewing {tea} tea")
    return f"Ready in {MINUTES[tea]} minutes"


@server.resource("tea://{tea}")
def recipe(tea: str) -> str:
    if tea not in MINUTES:
        raise MCPError(-32002, "Resource not found")
    return f"Steep for {MINUTES[tea]} minutes"


if __name__ == "__main__":
    server.run()
