"""What `impact` reports."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

Severity: TypeAlias = Literal["breaking", "deprecated", "review"]
SEVERITIES: tuple[Severity, ...] = ("breaking", "deprecated", "review")
DEPRECATED_RULE = "deprecated"


@dataclass(frozen=True, slots=True)
class Cause:
    """Why lines need attention. `rule` and `path` name the change in the diff."""

    severity: Severity
    rule: str
    path: str
    message: str
    """What has changed, and what to do."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A line that needs attention. Lines and columns count from 1, in characters."""

    file: Path
    line: int
    column: int
    source: str
    cause: Cause


@dataclass(frozen=True, slots=True)
class Unread:
    """A file or a folder that could not be read."""

    file: Path
    reason: str


@dataclass(frozen=True, slots=True)
class Note:
    """Something to know about the whole project, with the line that shows it."""

    file: Path
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class Impact:
    """What moving from one revision to another means for some code."""

    old: str
    new: str
    findings: tuple[Finding, ...]
    """In the order of their files and lines."""
    files_read: int
    unread: tuple[Unread, ...]
    notes: tuple[Note, ...]

    def count(self, severity: Severity) -> int:
        """Return how many findings have a severity."""
        return len([each for each in self.findings if each.cause.severity == severity])
