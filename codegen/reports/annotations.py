"""Writes GitHub Actions annotations, for any command that has findings at lines of files."""

import os
from pathlib import Path, PurePath
from typing import Literal, TypeAlias

from codegen.errors import printable

Level: TypeAlias = Literal["error", "warning", "notice"]

SHOWN_PER_LEVEL = 10
"""GitHub shows this many annotations of each level for a step. The rest are only in its log."""


def _escape_message(text: str) -> str:
    # The runner also reads the older `##[command]` form, anywhere in a line.
    return printable(text).replace("%", "%25").replace("##[", "## [")


def _escape_property(text: str) -> str:
    return _escape_message(text).replace(":", "%3A").replace(",", "%2C")


def annotation(level: Level, message: str, **properties: str | int | None) -> str:
    """Write one annotation, with such properties as `file`, `line`, `col` and `title`.

    A property that is `None` is left out. No text can end the line or start another command.
    """
    listed = ",".join(
        f"{name}={_escape_property(str(value))}"
        for name, value in properties.items()
        if value is not None
    )
    command = f"{level} {listed}" if listed else level
    return f"::{command}::{_escape_message(message)}"


def repository_path(file: Path) -> str:
    """Return a file's path from the root of its repository, which is how GitHub finds it.

    Outside a repository, the path is from the working folder.
    """
    absolute = Path(os.path.abspath(file))
    roots = (folder for folder in absolute.parents if (folder / ".git").exists())
    return PurePath(os.path.relpath(absolute, next(roots, Path.cwd()))).as_posix()
