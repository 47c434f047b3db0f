"""Deprecation records, and warnings that point at the line that used the feature."""

import sys
import warnings
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema
from pydantic_core import core_schema as cs

from .internals import is_generated
from .settings import NO_WARN_IN, WARN_ON_VALIDATION, WarningBase

_T = TypeVar("_T")
_LIBRARIES = ("pydantic.", "abc.")
_SILENT_PACKAGES = tuple(f"{name}." for name in NO_WARN_IN)


@dataclass(frozen=True)
class Deprecation:
    """A feature that is on its way out. Dates are ISO strings, like revision names."""

    feature: str
    message: str
    since: str | None = None
    sep: str | None = None
    earliest_removal: str | None = None
    values: tuple[str | int | float | bool, ...] = ()
    """The deprecated values of the feature; empty when all of it is deprecated."""
    advice: str | None = None
    scheduled: bool = False
    """True while only the draft carries the tag."""
    url: str | None = None
    migration: str | None = None
    """What to use instead of one of MCP's features. `message` says it too."""


class MCPDeprecationWarning(WarningBase):
    """A deprecated feature was used. `deprecation` is its record."""

    def __init__(self, deprecation: Deprecation) -> None:
        super().__init__(deprecation)
        self.deprecation = deprecation

    def __str__(self) -> str:
        # `warnings.warn("text", MCPDeprecationWarning)` passes a string.
        return str(getattr(self.deprecation, "message", self.deprecation))


held_back: ContextVar[list[Deprecation] | None] = ContextVar("held", default=None)
"""While this holds a list, validation adds to it instead of warning."""
_validation_warns = ContextVar("validation_warns", default=WARN_ON_VALIDATION)


def warn(record: Deprecation) -> None:
    """Warn at the nearest caller outside this package and Pydantic, unless it is exempt."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None:
        module = frame.f_globals.get("__name__", "")
        if not is_generated(module) and not f"{module}.".startswith(_LIBRARIES):
            break
        frame, level = frame.f_back, level + 1
    if not f"{frame.f_globals.get('__name__')}.".startswith(_SILENT_PACKAGES):
        warnings.warn(MCPDeprecationWarning(record), stacklevel=level)


def notice(record: Deprecation) -> None:
    """Report a deprecated feature that validation has met."""
    if (held := held_back.get()) is not None:
        held.append(record)
    elif _validation_warns.get():
        warn(record)


def collect(validate: Callable[[Any], _T], value: Any) -> tuple[_T, list[Deprecation]]:
    """Validate a value, and return the features that it noticed instead of warning."""
    held: list[Deprecation] = []
    token = held_back.set(held)
    try:
        return validate(value), held
    finally:
        held_back.reset(token)


def release(result: _T, held: list[Deprecation]) -> _T:
    """Report once each feature that `collect` has held back."""
    for record in dict.fromkeys(held):
        notice(record)
    return result


def silently(function: Callable[..., _T], *arguments: Any) -> _T:
    """Call a function that validates or constructs, with no warning at all."""
    token = held_back.set([])
    try:
        return function(*arguments)
    finally:
        held_back.reset(token)


def with_warnings(
    function: Callable[..., _T], /, *arguments: Any, **keywords: Any
) -> _T:
    """Validate the user's own values, which warn whatever `warn-on-validation` says."""
    token = _validation_warns.set(True)
    try:
        return function(*arguments, **keywords)
    finally:
        _validation_warns.reset(token)


def _holds(value: object, deprecated: tuple[object, ...]) -> bool:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return any(_holds(item, deprecated) for item in items)
    return value in deprecated


@dataclass(frozen=True)
class Deprecated:
    """Warns when the field is given. `Field(deprecated=...)` warns when it is read."""

    record: Deprecation
    null: bool = False
    """Whether `null` is a value of the field, rather than a way to leave it out."""

    def applies_to(self, value: object) -> bool:
        """Tell whether a field with this value uses the feature."""
        if self.record.values:
            return _holds(value, self.record.values)
        return value is not None or self.null

    def _check(self, value: _T) -> _T:
        if self.applies_to(value):
            notice(self.record)
        return value

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return cs.no_info_after_validator_function(self._check, handler(source))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        if self.record.values:
            return {**handler(schema), "x-deprecated-values": list(self.record.values)}
        return {**handler(schema), "deprecated": True}


def deprecated_aliases(
    module: str, aliases: Mapping[str, tuple[object, Deprecation]]
) -> Callable[[str], object]:
    """Make a module's `__getattr__`, which warns as it hands out an alias or a constant."""

    def lookup(name: str) -> object:
        if name not in aliases:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        value, record = aliases[name]
        # `from package import name` asks twice, first from inside importlib.
        if sys._getframe(1).f_code.co_name != "_handle_fromlist":
            warn(record)
        return value

    return lookup
