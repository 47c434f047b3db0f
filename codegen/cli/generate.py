"""The commands that write: `generate` and `fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from codegen.cli import console, options
from codegen.config import Docs
from codegen.errors import InputError, printable
from codegen.pipeline import generate as pipeline
from codegen.pipeline import swap
from codegen.sources import pins


def generate(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help=f"{options.SOURCE_HELP} NAME=SOURCE names it.",
            show_default=False,
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The package to write.")] = None,
    check: Annotated[
        bool,
        typer.Option(
            "--check", help="Write nothing; show what differs, and exit 1 if anything does."
        ),
    ] = False,
    docs: Annotated[Docs | None, typer.Option(help="What docstrings hold. [default: full]")] = None,
    extension: options.Extensions = None,
    reports: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Also write diffs, the deprecation registry and an index."
        ),
    ] = None,
    forward_deprecations: Annotated[
        bool | None,
        typer.Option(
            help="Mark in older revisions what later releases deprecate. [default: on]",
            show_default=False,
        ),
    ] = None,
    exclude: options.Exclude = None,
    spec: options.Spec = None,
    config: options.Config = None,
) -> None:
    """Write a package of Pydantic models, with a sub-package for each revision."""
    loader = options.loader(
        config,
        exclude,
        extension,
        docs=docs,
        reports=reports,
        spec=spec,
        forward_deprecations=forward_deprecations,
    )
    configured = loader.settings.out
    folder = out or configured
    if folder is None:
        raise InputError("nowhere to write: give --out DIR, or set 'out' in [tool.mcp-typegen]")
    own_folder = configured is not None and configured.resolve() == folder.resolve()
    with console.progress() as progress:
        run = pipeline.select(loader, sources or (), own_folder=own_folder)
        report_to = loader.settings.reports if own_folder else reports
        updates = pipeline.plan(loader, run, folder, report_to, check=check, progress=progress)
    if check:
        for line in (line for update in updates for line in update.differences()):
            print(printable(line))
    else:
        swap.apply({update.folder: update.changes for update in updates})
        for warning in (warning for update in updates for warning in update.warnings):
            console.say(f"warning: {warning}")
    for update in updates:
        print(printable(update.summary(done=not check)))
    if check and any(update.changes for update in updates):
        raise typer.Exit(1)


def fetch(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...",
            help="Revisions or extensions. [default: all that are pinned]",
            show_default=False,
        ),
    ] = None,
    ref: Annotated[
        str | None,
        typer.Option(metavar="COMMIT", help="Take the revisions from another upstream commit."),
    ] = None,
    base_url: Annotated[
        str, typer.Option(metavar="URL", help="A mirror that serves URL/OWNER/REPO/COMMIT/PATH.")
    ] = pins.BASE_URL,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.01, help="The time allowed for each file.")
    ] = 30,
) -> None:
    """Download the pinned schemas into the user's cache, checking their SHA-256."""
    from codegen.pipeline.fetching import fill_cache

    print("\n".join(fill_cache(names or (), ref, base_url, timeout)))
