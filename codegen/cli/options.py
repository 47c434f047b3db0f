"""The options that several commands share, and how they join the configuration."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from codegen import config
from codegen.cli import console
from codegen.errors import InputError
from codegen.pipeline.loading import Loader
from codegen.protocol.extensions import Entry, identifier_fault

SOURCE_HELP = (
    "A .ts file, a folder, a checkout, GITREF:PATH, a generated package or a revision name."
)

Config = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="FILE",
        help="Read [tool.mcp-typegen] from FILE, not from the nearest pyproject.toml.",
    ),
]
Spec = Annotated[
    Path | None,
    typer.Option(
        "--spec",
        metavar="DIR",
        envvar="MCP_SPEC",
        help="A specification checkout to look revision names up in.",
    ),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="PATH", help="Leave out a type, or Type.field. Repeatable."),
]
Extensions = Annotated[
    list[str] | None,
    typer.Option(
        "--extension",
        metavar="ID[=PATH]",
        help="Add an extension; a pinned one needs no PATH. Repeatable.",
    ),
]


def checked_identifier(identifier: str) -> str:
    """Refuse a malformed extension identifier."""
    if fault := identifier_fault(identifier):
        raise InputError(fault)
    return identifier


def loader(
    file: Path | None, exclude: list[str] | None, extensions: list[str] | None = None, **flags: Any
) -> Loader:
    """Read the configuration, and let the flags that were given win."""
    settings = config.load(file)
    entries = {entry.identifier: entry for entry in settings.extensions}
    for given in extensions or ():
        identifier, _, source = given.partition("=")
        entry = entries.get(identifier) or Entry(checked_identifier(identifier))
        # A path on the command line is from here, and one in the configuration from its folder.
        if source and settings.folder != Path() and os.path.exists(source):
            source = os.path.abspath(source)
        entries[identifier] = replace(entry, source=source or entry.source)
    changes = {key: value for key, value in flags.items() if value is not None}
    excluded = (*settings.exclude, *(exclude or ()))
    return Loader(
        replace(settings, exclude=excluded, extensions=tuple(entries.values()), **changes),
        console.say,
    )
