"""Edits to the Python API: to the names that code can import, and to their classes.

A type is given by its name in the schema. An attribute has both its Python `name` and its wire `key`.
"""

from dataclasses import dataclass
from typing import TypeAlias

from codegen.model.schema import Constant


@dataclass(frozen=True, slots=True)
class TypeAdded:
    """A class or an alias is new."""

    name: str


@dataclass(frozen=True, slots=True)
class TypeRemoved:
    """A class or an alias is gone."""

    name: str


@dataclass(frozen=True, slots=True)
class TypeRenamed:
    """A type has another name."""

    old: str
    new: str
    is_taken: bool
    """Whether the old name now stands for something else."""


@dataclass(frozen=True, slots=True)
class TypeKindChanged:
    """A class became a plain type, or a dict became a class."""

    name: str
    is_now_class: bool


@dataclass(frozen=True, slots=True)
class BasesRemoved:
    """A class is no longer a subclass of some of its ancestors."""

    owner: str
    bases: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AttributeRemoved:
    """A class lost an attribute, and so its constructor lost a keyword."""

    owner: str
    name: str
    key: str


@dataclass(frozen=True, slots=True)
class AttributeRenamed:
    """A field keeps its key, but has another Python name."""

    owner: str
    name: str
    key: str
    new_name: str
    is_taken: bool
    """Whether another field now has the old name."""


@dataclass(frozen=True, slots=True)
class KeywordNowRequired:
    """A constructor needs a keyword that it did not have, or that could be left out."""

    owner: str
    name: str
    key: str


@dataclass(frozen=True, slots=True)
class FunctionsRemoved:
    """The functions that parse and build messages are gone, and the aliases of their results."""

    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ConstantAdded:
    """A constant is new."""

    constant: Constant


@dataclass(frozen=True, slots=True)
class ConstantRemoved:
    """A constant is gone."""

    constant: Constant


@dataclass(frozen=True, slots=True)
class ConstantChanged:
    """A constant has another value."""

    old: Constant
    new: Constant


AttributeEdit: TypeAlias = AttributeRemoved | AttributeRenamed | KeywordNowRequired
PythonEdit: TypeAlias = (
    TypeAdded
    | TypeRemoved
    | TypeRenamed
    | TypeKindChanged
    | BasesRemoved
    | AttributeEdit
    | FunctionsRemoved
    | ConstantAdded
    | ConstantRemoved
    | ConstantChanged
)
