"""Edits to the fields of an object, and to what comments say about them."""

from dataclasses import dataclass
from typing import TypeAlias

from codegen.align.positions import Move
from codegen.model.schema import Field


@dataclass(frozen=True, slots=True)
class FieldAdded:
    """A field is new."""

    field: Field
    negotiates_extensions: bool = False
    musts: tuple[str, ...] = ()
    """The hashes of the new MUST sentences in its comment."""


@dataclass(frozen=True, slots=True)
class _OfField:
    """What an edit says that needs only one side's field."""

    field: Field


class FieldRemoved(_OfField):
    """A field is gone, and its key means nothing now."""


@dataclass(frozen=True, slots=True)
class FieldRenamed:
    """A field has another key."""

    old: Field
    new: Field


@dataclass(frozen=True, slots=True)
class FieldsMoved:
    """Fields moved into a nested object, or out of one."""

    move: Move


class FieldNowRequired(_OfField):
    """An optional field is now required. `field` is the new side's."""


class FieldNowOptional(_OfField):
    """A required field is now optional. `field` is the new side's."""


class FieldLeftToIndex(_OfField):
    """A required field is no longer declared, and an index signature takes its key."""


@dataclass(frozen=True, slots=True)
class RequirementsChanged:
    """A comment lost or gained MUST, SHOULD or MAY sentences, which are given by their hashes."""

    gone: tuple[str, ...]
    fresh: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class DefaultChanged:
    """A `@default` has another value. Both are JSON text."""

    old: str
    new: str


FieldEdit: TypeAlias = (
    FieldAdded
    | FieldRemoved
    | FieldRenamed
    | FieldNowRequired
    | FieldNowOptional
    | FieldLeftToIndex
    | RequirementsChanged
    | DefaultChanged
)
"""The edits to one field or comment. `FieldsMoved` stands for several of them."""
