"""The options that several commands share, and how they join the configuration."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click

from codegen.cli import console
from codegen.config import load
from codegen.errors import InputError
from codegen.pipeline.loading import Loader
from codegen.protocol.extensions import Entry, identifier_fault

_Command = TypeVar("_Command", bound=Callable[..., Any])

SOURCE_HELP = (
    "A SOURCE is a .ts file, a folder that holds schema.ts, a checkout, GITREF:PATH, a generated "
    "package or a revision name. NAME=SOURCE names it."
)
OLD_AND_NEW_HELP = f"OLD and NEW are SOURCEs. {SOURCE_HELP}"
PATH = click.Path(path_type=Path, readable=False)

_CONFIG = click.option(
    "--config",
    type=PATH,
    metavar="FILE",
    help="Read [tool.mcp-typegen] from FILE, not from the nearest pyproject.toml.",
)
_SPEC = click.option(
    "--spec",
    type=PATH,
    metavar="DIR",
    envvar="MCP_SPEC",
    help="A specification checkout to look revision names up in. [env: MCP_SPEC]",
)
_EXCLUDE = click.option(
    "--exclude", multiple=True, metavar="PATH", help="Leave out a type, or Type.field. Repeatable."
)
extension = click.option(
    "--extension",
    multiple=True,
    metavar="ID[=PATH]",
    help="Add an extension; a pinned one needs no PATH. Repeatable.",
)


def epilog(*examples: str, sources: str = SOURCE_HELP) -> str:
    """Return the end of a command's help: some examples of its arguments, and what a SOURCE is."""
    # Click does not rewrap a paragraph that starts with a backspace.
    lines = ["\b", "Examples:", *(f"  mcp-typegen {each}" for each in examples)]
    return "\n".join(lines) + f"\n\n{sources}"


def report_format(*choices: str) -> Callable[[_Command], _Command]:
    """Offer `--format`, with the first choice as its default."""
    return click.option(
        "--format", type=click.Choice(choices), default=choices[0], help="How to report."
    )


def common(command: _Command) -> _Command:
    """Offer the options of every command that reads a schema. `loader` takes them."""
    return _EXCLUDE(_SPEC(_CONFIG(command)))


def checked_identifier(identifier: str) -> str:
    """Refuse a malformed extension identifier."""
    if fault := identifier_fault(identifier):
        raise InputError(fault)
    return identifier


def loader(
    config: Path | None, exclude: Sequence[str], extension: Sequence[str] = (), **flags: Any
) -> Loader:
    """Read the configuration, and let the flags that were given win."""
    settings = load(config)
    for warning in settings.warnings:
        console.say(f"warning: {warning}")
    entries = {entry.identifier: entry for entry in settings.extensions}
    for given in extension:
        identifier, _, source = given.partition("=")
        entry = entries.get(identifier) or Entry(checked_identifier(identifier))
        # A path on the command line is from here, and one in the configuration from its folder.
        if source and settings.folder != Path() and os.path.exists(source):
            source = os.path.abspath(source)
        entries[identifier] = replace(entry, source=source or entry.source)
    changes = {key: value for key, value in flags.items() if value is not None}
    if "docs" in changes:
        changes["is_docs_given"] = True
    excluded = (*settings.exclude, *exclude)
    return Loader(
        replace(settings, exclude=excluded, extensions=tuple(entries.values()), **changes),
        console.say,
        [given.partition("=")[0] for given in extension],
    )
