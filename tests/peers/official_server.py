"""A server of the official SDK, on standard input and output."""

from mcp.server import MCPServer

server = MCPServer("official")


@server.tool()
def shout(text: str) -> str:
    """Repeat a text in capitals."""
    return text.upper()


@server.resource("note://one")
def note() -> str:
    """A note."""
    return "noted"


server.run()
