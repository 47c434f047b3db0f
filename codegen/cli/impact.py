"""The command that reads a user's code: `impact`."""

import sys
from pathlib import Path
from typing import Any

import click

from codegen.cli import console, options

_FAILING = {"breaking": ("breaking",), "deprecated": ("breaking", "deprecated"), "none": ()}


@click.command(
    short_help="Find the lines of code that a revision breaks.",
    epilog=options.epilog("impact 2025-11-25 2026-07-28 src/", sources=options.OLD_AND_NEW_HELP),
)
@click.argument("old")
@click.argument("new")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=options.PATH)
@options.report_format("text", "json", "github", "sarif")
@click.option(
    "--fail-on",
    type=click.Choice(list(_FAILING)),
    default="breaking",
    show_default=True,
    help="The mildest finding that means exit 1.",
)
@click.option(
    "--skip",
    metavar="GLOB",
    multiple=True,
    help="Leave out the files and folders whose path ends like this. May be repeated.",
)
@options.common
def impact(
    old: str,
    new: str,
    paths: tuple[Path, ...],
    format: str,
    fail_on: str,
    skip: tuple[str, ...],
    **flags: Any,
) -> None:
    """Show the lines of Python under each PATH that moving from OLD to NEW breaks or deprecates.

    The files are read, and never imported or run. A line with the comment
    `# mcp-typegen: ignore` is not reported. The exit code is 2 if a file could not be read.
    """
    from codegen.pipeline.impact import checker
    from codegen.reports.diagnostics import github, sarif
    from codegen.reports.impact import as_diagnostics, as_json, summary, text

    if not all(Path(pattern).parts for pattern in skip):
        raise click.BadParameter("the pattern names no file or folder", param_hint="--skip")
    ready = checker(options.loader(**flags), old, new)
    with console.progress() as show:
        found = ready.check(paths, skip, show)
    for unread in found.unread:
        console.say(f"error: {summary.not_read(unread)}")
    if format == "text":
        console.styled(text.render(found))
    elif format == "json":
        print(as_json.render(found), end="")
    else:
        renderer = github if format == "github" else sarif
        print(renderer.render(as_diagnostics.as_run(found)), end="")
    if found.unread:
        sys.exit(2)
    if any(finding.cause.severity in _FAILING[fail_on] for finding in found.findings):
        sys.exit(1)
