"""What an expression can stand for."""

import enum
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from codegen.impact.sdk import SdkClass
from codegen.impact.source.scopes import Scope


class Library(enum.Enum):
    """Where the code takes the protocol's types from."""

    OLD_PACKAGE = enum.auto()
    """A generated sub-package that the code still has to leave."""
    NEW_PACKAGE = enum.auto()
    """The generated sub-package of the new revision."""
    SDK = enum.auto()
    """Types that span revisions: they keep what was removed, and fill in what was added."""
    UNIFIED = enum.auto()
    """The generated types that span revisions. They also follow the entries of `conversions`."""
    NONE = enum.auto()
    """Plain dicts and strings."""


@dataclass(frozen=True, slots=True)
class Unrelated:
    """Something that has nothing to do with the protocol."""


@dataclass(frozen=True, slots=True)
class Constant:
    """A string or a negative whole number, with the scope that spells it."""

    value: str | int
    home: Scope = field(compare=False)


@dataclass(frozen=True, slots=True)
class ProjectModule:
    """A file or a folder of the user's."""

    location: Path


@dataclass(frozen=True, slots=True)
class External:
    """Something that is imported from outside the project, by its dotted name."""

    name: str


@dataclass(frozen=True, slots=True)
class GeneratedRoot:
    """The root of a generated package."""

    folder: Path


@dataclass(frozen=True, slots=True)
class TypeModule:
    """A module that exports the protocol's types."""

    library: Library


@dataclass(frozen=True, slots=True)
class ProtocolName:
    """A type or a constant, by its name in the schema. An SDK's own name has a field's path."""

    path: str
    library: Library


@dataclass(frozen=True, slots=True)
class ProtocolFunction:
    """A function of a generated package, such as `build_message`."""

    name: str
    library: Library


@dataclass(frozen=True, slots=True)
class Model:
    """An instance of one of the protocol's objects."""

    declaration: str
    library: Library


@dataclass(frozen=True, slots=True)
class SdkType:
    """A class of an SDK."""

    entry: SdkClass


@dataclass(frozen=True, slots=True)
class SdkObject:
    """An instance of an SDK's class."""

    entry: SdkClass
    argument: "Values" = ()


@dataclass(frozen=True, slots=True)
class Helper:
    """A member of an SDK's object."""

    entry: SdkClass
    name: str


@dataclass(frozen=True, slots=True)
class Definition:
    """A class or a function of the user's."""

    body: Scope


@dataclass(frozen=True, slots=True)
class Instance:
    """An instance of a class of the user's, with the class's first type argument."""

    body: Scope
    argument: "Values" = ()


@dataclass(frozen=True, slots=True)
class TypeVariable:
    """A `TypeVar`, or a value that is annotated with one."""


@dataclass(frozen=True, slots=True)
class Alias:
    """A type expression such as `A | B`, by the instances that it allows."""

    instances: "Values"


@dataclass(frozen=True, slots=True)
class Returning:
    """Something whose call has a known result."""

    result: "Values"


@dataclass(frozen=True, slots=True)
class Container:
    """A list, a dict, a generator or the like, by the values in it."""

    items: "Values"
    is_mapping: bool = False


@dataclass(frozen=True, slots=True)
class Row:
    """A tuple, by the values in each place."""

    places: tuple["Values", ...]


Value: TypeAlias = (
    Unrelated
    | Constant
    | ProjectModule
    | External
    | GeneratedRoot
    | TypeModule
    | ProtocolName
    | ProtocolFunction
    | Model
    | SdkType
    | SdkObject
    | Helper
    | Definition
    | Instance
    | TypeVariable
    | Alias
    | Returning
    | Container
    | Row
)
Values: TypeAlias = tuple[Value, ...]

UNRELATED: Values = (Unrelated(),)


def joined(groups: Iterable[Iterable[Value]]) -> Values:
    """Return the values of all the groups, each once."""
    return tuple(dict.fromkeys(value for group in groups for value in group))
