"""What a conversion gives back: the value and its changes, or an error."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from ..errors import ProtocolError, Steps, Violation, clip

INTERNAL_ERROR = -32603

Action: TypeAlias = Literal["filled", "dropped", "rewritten"]


@dataclass(frozen=True)
class ConversionChange:
    """One difference between a value and its conversion."""

    path: str
    """Where it is in the value that was given, such as `$.content[0]`."""
    action: Action
    lossy: bool
    """Whether the peer learns less than the sender said."""
    reason: str


@dataclass(frozen=True)
class Converted:
    """A value as one release says it."""

    value: Any
    """An instance of that release's own class."""
    changes: tuple[ConversionChange, ...]


class ConversionError(ProtocolError):
    """A release cannot say a value. To the peer, that is an internal error."""

    def __init__(self, path: str, reason: str, revisions: Sequence[str]) -> None:
        able = ", ".join(revisions) or "No release"
        message = f"Cannot convert {path}: {clip(reason, 300)}. {able} can say it."
        super().__init__(INTERNAL_ERROR, message)
        self.args = (path, reason, revisions)
        self.violations = (Violation(path, reason),)
        self.path = path
        self.reason = reason
        self.revisions = tuple(revisions)
        """The releases that can say what is at `path`, oldest first."""


class Edit(NamedTuple):
    """A change, before its path is spelt. Most are never looked at."""

    at: Steps
    action: Action
    lossy: bool
    reason: str


class Obstacle(NamedTuple):
    """A place in a value that the target cannot say."""

    at: Steps
    reason: str


class Journal:
    """What one conversion to the release `target` has found so far."""

    def __init__(self, target: str) -> None:
        self.target = target
        self.edits: list[Edit] = []
        self.obstacles: list[Obstacle] = []

    def note(self, at: Steps, action: Action, reason: str, *, lossy: bool) -> None:
        """Record a change."""
        self.edits.append(Edit(at, action, lossy, reason))

    def refuse(self, at: Steps, reason: str) -> None:
        """Record that the target cannot say what is at a place."""
        self.obstacles.append(Obstacle(at, reason))

    def refuse_losses(self) -> None:
        """Turn each lossy change into an obstacle."""
        for edit in self.edits:
            if edit.lossy:
                self.refuse(edit.at, f"{edit.reason}, and strict=True allows no loss")

    def says(self, at: Steps) -> bool:
        """Tell whether the target says what is at a place, without loss."""
        lost = [edit.at for edit in self.edits if edit.lossy]
        lost += [obstacle.at for obstacle in self.obstacles]
        return not any(at[: len(steps)] == steps for steps in lost)
