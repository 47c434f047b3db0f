"""What a conversion gives back: the value and its changes, or an error."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ..errors import ProtocolError, Steps, Violation, clip, json_path

INTERNAL_ERROR = -32603

Action: TypeAlias = Literal["filled", "dropped", "rewritten"]
Place: TypeAlias = tuple[Any, ...]
"""Where a value is: the place of what holds it, and its key or index there.

The place of the whole value is `()`. Pairs are cheap to make, and most are never read.
"""
Note: TypeAlias = tuple[Place, Action, bool, str]
"""A change as a writer records it: its place, its action, whether it is lossy, and why."""


def steps_to(place: Place) -> Steps:
    """Return the keys and indexes that lead to a place."""
    steps: list[str | int] = []
    while place:
        place, step = place
        steps.append(step)
    return tuple(reversed(steps))


@dataclass(frozen=True)
class ConversionChange:
    """One difference between a value and its conversion."""

    path: str
    """Where it is in the value that was given, such as `$.content[0]`."""
    action: Action
    lossy: bool
    """Whether the peer learns less than the sender said."""
    reason: str


def changes_of(notes: Sequence[Note]) -> tuple[ConversionChange, ...]:
    """Return the changes that a writer has recorded."""
    return tuple(
        ConversionChange(json_path(steps_to(at)), action, lossy, reason)
        for at, action, lossy, reason in notes
    )


@dataclass(frozen=True)
class Converted:
    """A value that has been converted for one release."""

    value: Any
    """An instance of that release's own class."""
    changes: tuple[ConversionChange, ...]


class ConversionError(ProtocolError):
    """A value cannot be sent to a release. To the peer, that is an internal error."""

    is_invalid = False
    """Whether the value is wrong in every release."""

    def __init__(self, path: str, reason: str, revisions: Sequence[str]) -> None:
        message = f"Cannot convert {path}: {clip(reason, 600)}."
        if revisions:
            message += f" It can be sent to {', '.join(revisions)}."
        super().__init__(INTERNAL_ERROR, message)
        self.args = (path, reason, revisions)
        self.violations = (Violation(path, reason),)
        self.path = path
        self.reason = reason
        self.revisions = tuple(revisions)
        """The releases that can express what is at `path`, oldest first."""


class Refusal(Exception):
    """Stops a writer. The public functions turn it into a `ConversionError`."""

    def __init__(self, at: Place, reason: str, is_invalid: bool = False) -> None:
        self.at, self.reason = at, reason
        self.is_invalid = is_invalid
        """Whether the value is wrong in every release, so that no other is worth trying."""
