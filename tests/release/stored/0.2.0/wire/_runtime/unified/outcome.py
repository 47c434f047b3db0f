"""What a conversion gives back: the value and its changes, or an error."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from ..errors import ProtocolError, Steps, Violation, clip, json_path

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
        message = f"Cannot convert {path}: {clip(reason, 300)}."
        if revisions:
            message += f" {', '.join(revisions)} can say it."
        super().__init__(INTERNAL_ERROR, message)
        self.args = (path, reason, revisions)
        self.violations = (Violation(path, reason),)
        self.path = path
        self.reason = reason
        self.revisions = tuple(revisions)
        """The releases that can say what is at `path`, oldest first."""


class Obstacle(NamedTuple):
    """A place in a value that the target cannot say."""

    at: Steps
    reason: str


class Journal:
    """What one conversion to the release `target` has found so far."""

    __slots__ = ("_notes", "obstacles", "target")

    def __init__(self, target: str) -> None:
        self.target = target
        self.obstacles: list[Obstacle] = []
        # Most changes are never looked at, so their paths are spelt only on request.
        self._notes: list[tuple[Steps, Action, str, bool]] = []

    def note(self, at: Steps, action: Action, reason: str, lossy: bool) -> None:
        """Record a change."""
        self._notes.append((at, action, reason, lossy))

    def refuse(self, at: Steps, reason: str) -> None:
        """Record that the target cannot say what is at a place."""
        self.obstacles.append(Obstacle(at, reason))

    def changes(self) -> tuple[ConversionChange, ...]:
        """Return the changes, in the order in which they were made."""
        return tuple(
            ConversionChange(json_path(at), action, lossy, reason)
            for at, action, reason, lossy in self._notes
        )

    def refuse_losses(self) -> None:
        """Turn each lossy change into an obstacle."""
        for at, _, reason, lossy in self._notes:
            if lossy:
                self.refuse(at, f"{reason}, and strict=True allows no loss")

    def says(self, at: Steps) -> bool:
        """Tell whether the target says what is at a place, without loss."""
        lost = [steps for steps, _, _, lossy in self._notes if lossy]
        lost += [obstacle.at for obstacle in self.obstacles]
        return not any(at[: len(steps)] == steps for steps in lost)
