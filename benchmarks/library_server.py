"""A small library's server, on the official SDK. The benchmark records a session with it."""

from typing import Literal

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp_types import Completion, Icon, ToolAnnotations
from pydantic import BaseModel, Field

server = MCPServer("library", instructions="Finds and lends books.")
_READS_ONLY = ToolAnnotations(read_only_hint=True)


class Book(BaseModel):
    """A book in the catalogue."""

    title: str
    year: int
    subjects: list[str] = Field(description="What it is about.")


def _book(number: int) -> Book:
    return Book(title=f"A history of tea, part {number}", year=1900 + number, subjects=["tea"])


@server.tool(annotations=_READS_ONLY, icons=[Icon(src="https://example.com/search.png")])
def search(words: str, limit: int = 5, order: Literal["title", "year"] = "title") -> list[Book]:
    """Find books by the words in their titles."""
    return [_book(number) for number in range(limit)]


@server.tool(title="Look up a book", annotations=_READS_ONLY)
def look_up(number: int) -> Book:
    """Return one book."""
    return _book(number)


@server.tool()
def lend(number: int, days: int | None = None) -> str:
    """Lend a book."""
    if number < 0:
        raise ValueError("There is no such book.")
    return f"Book {number} is yours for {days or 14} days."


@server.tool()
async def reshelve(shelves: int, context: Context) -> str:
    """Put the books back, shelf by shelf."""
    for shelf in range(shelves):
        await context.report_progress(shelf + 1, shelves, f"Shelf {shelf + 1}")
    return "Done."


@server.resource("library://hours", mime_type="text/plain")
def hours() -> str:
    """When the library is open."""
    return "From nine to five."


@server.resource("library://covers/{number}", mime_type="image/png")
def cover(number: str) -> bytes:
    """A book's cover."""
    return bytes(range(256)) * 4


@server.prompt()
def recommend(subject: str, tone: str = "friendly") -> str:
    """Ask for something to read."""
    return f"Recommend a book about {subject}, in a {tone} tone."


@server.completion()  # type: ignore[no-untyped-call, untyped-decorator]
async def complete(reference: object, argument: object, context: object) -> Completion:
    """Offer some subjects."""
    return Completion(values=["tea", "teak", "teams"])


server.run()
