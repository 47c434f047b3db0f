"""What a maintainer has said about a key that releases spell differently.

A unified class has each key as the newest release has it. Going to an earlier release undoes
the changes since then, newest first, and coming from one applies them in order.
"""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json, to_json

from ..decoding import check_json
from ..errors import ProtocolError
from .outcome import ConversionError

PACKAGE = __name__.rsplit(".", 3)[0]


@dataclass(frozen=True)
class Function:
    """A user's function, which is imported at first use. Leading dots start at the package."""

    path: str

    def __call__(self, value: Any) -> Any:
        module, _, name = self.path.replace(":", ".").rpartition(".")
        module = module if module.strip(".") else f"{module}."
        try:
            return getattr(importlib.import_module(module, PACKAGE), name)(value)
        except Exception as error:
            reason = f"{self} raised {type(error).__name__}: {error}"
            raise ConversionError("$", reason, []) from error

    def __str__(self) -> str:
        return f"the function {self.path!r}"


def json_of(value: object) -> Any:
    """Return a copy of a value as plain JSON. Raises `ConversionError` if it is none."""
    try:
        check_json(value)
    except ProtocolError as error:
        raise ConversionError(*error.violations[0], []) from None
    return from_json(to_json(value, by_alias=True))


def apply(function: Function | None, value: Any) -> Any:
    """Give a function a JSON value, and return the JSON of what it makes."""
    if function is None:
        return value
    made = function(json_of(value))
    try:
        return json_of(made)
    except ConversionError as error:
        reason = f"{function} returned no JSON: {error.reason}"
        raise ConversionError("$", reason, []) from None


def _mapped(value: Any, values: Mapping[Any, Any]) -> Any:
    if isinstance(value, list):
        return [_mapped(item, values) for item in value]
    if isinstance(value, dict):
        return {key: _mapped(held, values) for key, held in value.items()}
    return values.get(value, value) if type(value) in (str, int, float) else value


@dataclass(frozen=True)
class Change:
    """What the release `since` did to a key."""

    since: str
    was: str | None = None
    """The key's name until then, if this renamed it."""
    values: Mapping[Any, Any] = field(default_factory=dict[Any, Any])
    """The literal values that it renamed, each with its new spelling."""
    misfits_of: str | None = None
    """The release before, if the type changed. `up` and `down` see a value that does not fit."""
    up: Function | None = None
    down: Function | None = None

    def forward(self, value: Any) -> Any:
        """Return a value as it is from this change on."""
        return _mapped(value, self.values) if self.values else apply(self.up, value)

    def backward(self, value: Any) -> Any:
        """Return a value as it was before this change."""
        if self.values:
            return _mapped(value, {new: old for old, new in self.values.items()})
        return apply(self.down, value)


def name_in(release: str, key: str, changes: Sequence[Change]) -> str:
    """Return what a release calls a key."""
    later = (each.was for each in changes if each.was and each.since > release)
    return next(later, key)


def since_name(name: str, changes: Sequence[Change]) -> Sequence[Change]:
    """Return the changes that lie between one of a key's earlier names and its newest."""
    for position, change in enumerate(changes):
        if change.was == name:
            return changes[position:]
    return ()


def up(changes: Sequence[Change], value: Any) -> Any:
    """Return a value from before some changes as a unified class holds it."""
    for change in changes:
        if change.misfits_of is None:
            value = change.forward(value)
    return value


def down(changes: Sequence[Change], value: Any) -> Any:
    """Return what a unified class holds as it was before some changes."""
    for change in reversed(changes):
        if change.misfits_of is None:
            value = change.backward(value)
    return value


def refit(change: Change, value: Any, to: str, fits: Callable[[str, Any], bool]) -> Any:
    """Take a value across a change of type, if only the side away from `to` takes it."""
    assert change.misfits_of is not None
    if change.since <= to:
        source, goal, convert = change.misfits_of, change.since, change.forward
    else:
        source, goal, convert = change.since, change.misfits_of, change.backward
    return convert(value) if fits(source, value) and not fits(goal, value) else value
