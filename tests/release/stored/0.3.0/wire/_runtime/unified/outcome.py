"""What a conversion gives back: the value and its changes, or an error."""

from collections.abc import Mapping, Sequence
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
        message = f"Cannot convert {path}: {clip(reason, 600)}."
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
    cause: BaseException | None = None


class Journal:
    """One conversion to the release `target`, and what it has found so far."""

    def __init__(self, target: str, fill: Mapping[str, object]) -> None:
        self.target = target
        self.fill = fill
        self.obstacles: list[Obstacle] = []
        self.is_doubtful = False
        """Whether the JSON holds something that no constructor has checked for the target."""
        self.classes: dict[Steps, str] = {}
        """The class that the whole value is written as, and those of the objects right in it."""
        self._remarks: dict[Steps, str] = {}
        # Most changes are never looked at, so their paths are spelt only on request.
        self._notes: list[tuple[Steps, Action, str, bool]] = []

    def note(self, at: Steps, action: Action, reason: str, lossy: bool = False) -> None:
        """Record a change."""
        self._notes.append((at, action, reason, lossy))

    def doubt(self, at: Steps, remark: str | None = None) -> None:
        """Have the target's own class judge the outcome. A refusal at `at` gets the remark."""
        self.is_doubtful = True
        if remark is not None:
            self._remarks[at] = remark

    def refuse(
        self, at: Steps, reason: str, cause: BaseException | None = None
    ) -> None:
        """Record that the target cannot say what is at a place."""
        remarks = [text for steps, text in self._remarks.items() if _is_in(at, steps)]
        self.obstacles.append(Obstacle(at, "; ".join([reason, *remarks]), cause))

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

    def is_exact_under(self, key: str) -> bool:
        """Tell whether nothing under a key of the whole value is lost or refused."""
        return all(steps[:1] != (key,) for steps in self._lost())

    def _lost(self) -> list[Steps]:
        lost = [steps for steps, _, _, lossy in self._notes if lossy]
        return lost + [obstacle.at for obstacle in self.obstacles]

    def says(self, at: Steps) -> bool:
        """Tell whether the target says what is at a place, without loss."""
        return not any(_is_in(at, steps) for steps in self._lost())


def _is_in(inner: Steps, outer: Steps) -> bool:
    return inner[: len(outer)] == outer
