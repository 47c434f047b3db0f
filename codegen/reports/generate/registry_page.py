"""The deprecation registry as a page, since a browser shows a Markdown file as raw text."""

from markdown_it import MarkdownIt

from codegen import templating


def render(markdown: str, index: str) -> str:
    """Return the page for the registry's Markdown. `index` is the address of the index."""
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    return templating.render("reports/registry.html", body=body, index=index)
