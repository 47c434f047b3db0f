"""What `diff`, `impact` and `validate` tell a CI service. `github` and `sarif` write it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from codegen.text import path_from


class Level(Enum):
    """How much a diagnostic weighs. Only an error fails a run."""

    ERROR = auto()
    WARNING = auto()
    NOTE = auto()


@dataclass(frozen=True, slots=True)
class Rule:
    """A kind of diagnostic. Its id is permanent."""

    id: str
    description: str
    help: str
    """What to do about such a diagnostic, or where to learn more."""


@dataclass(frozen=True, slots=True)
class Place:
    """A file, or a stretch of one of its lines. Lines and columns count from 1, in characters."""

    file: Path
    line: int | None = None
    column: int | None = None
    end_column: int | None = None
    """The column after the last character. Without it, the stretch ends with the line."""

    @property
    def path(self) -> str:
        """The path from the root of the file's repository, or else from the working folder."""
        absolute = Path(os.path.abspath(self.file))
        roots = (folder for folder in absolute.parents if (folder / ".git").exists())
        return path_from(next(roots, Path.cwd()), absolute)


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One thing that needs attention."""

    rule: Rule
    severity: Level
    place: Place | None
    message: str
    title: str = ""
    """A heading to show in place of the rule's id."""
    identity: str = ""
    """What tells it from others of its rule in its file, even after lines have moved.

    The message serves if this is empty.
    """


@dataclass(frozen=True, slots=True)
class Gap:
    """Input that was not read, or not judged."""

    message: str
    place: Place | None = None


@dataclass(frozen=True, slots=True)
class Run:
    """The outcome of one command. GitHub shows few diagnostics, so the most useful come first."""

    summary: str
    diagnostics: Sequence[Diagnostic]
    gaps: Sequence[Gap] = ()
