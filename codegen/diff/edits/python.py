"""Edits to the names that code can import."""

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


@dataclass(frozen=True, slots=True)
class TypeKindChanged:
    """A class became a plain type, or a dict became a class."""

    name: str
    is_now_class: bool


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


PythonEdit: TypeAlias = (
    TypeAdded
    | TypeRemoved
    | TypeRenamed
    | TypeKindChanged
    | ConstantAdded
    | ConstantRemoved
    | ConstantChanged
)
