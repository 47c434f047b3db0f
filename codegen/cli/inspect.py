"""The command that looks into the revisions' history: `deprecations`."""

from typing import Any

import click

from codegen.cli import options
from codegen.pipeline import inspection


@click.command(epilog=options.epilog("deprecations", "deprecations 2026-07-28 --format json"))
@click.argument("source", required=False)
@options.report_format("text", "markdown", "json")
@options.common
def deprecations(source: str | None, format: str, **flags: Any) -> None:
    """List what is on its way out and when, and what was removed.

    Without a SOURCE, this reads the configured sources, or else the pinned revisions, and the
    configured extensions.
    """
    from codegen.reports import registry

    found = registry.collect(*inspection.history(options.loader(**flags), source))
    render = {"text": registry.as_text, "markdown": registry.as_markdown, "json": registry.as_json}
    print(render[format](found), end="")
