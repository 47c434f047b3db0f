"""Edits to the values that a type allows."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from codegen.model.types import Scalar, Type

Container: TypeAlias = Literal["array", "map"]


@dataclass(frozen=True, slots=True)
class _Retyped:
    """What every edit to a type says. Edits of different subclasses are never equal."""

    old: Type
    """The whole type at that place, as the old side writes it."""
    new: Type
    inside: tuple[Container, ...]
    """The arrays and maps between the field or alias and the type, outermost first."""
    lost: tuple[Type, ...] = ()
    """The flattened arms that the edit takes away. A value is a `Literal`."""
    gained: tuple[Type, ...] = ()


@dataclass(frozen=True, slots=True)
class RenamedArm:
    """An object that was renamed together with the value of its tag."""

    old: str
    new: str
    tag: str
    old_value: Scalar
    new_value: Scalar


class ValueAdded(_Retyped):
    """A closed set of literals has new ones."""


class ValueRemoved(_Retyped):
    """Some literals are no longer allowed."""


class KnownValueAdded(_Retyped):
    """An open type lists values that it already allowed."""


class KnownValueRemoved(_Retyped):
    """An open type no longer lists some values, but still allows them."""


class ArmAdded(_Retyped):
    """A union has new arms, which the old side refuses."""


class ArmRemoved(_Retyped):
    """A union lost arms, which the new side refuses."""


class VariantAdded(_Retyped):
    """A union has new arms, whose values the old side takes for another arm."""


class VariantRemoved(_Retyped):
    """A union lost arms, whose values still pass as another arm."""


class ConstraintLoosened(_Retyped):
    """A bound, a length, an item count or a pattern allows more."""


class ConstraintTightened(_Retyped):
    """A bound, a length, an item count or a pattern allows less."""


class TypeWidened(_Retyped):
    """A type now allows any value, or any value of a kind."""


class TypeNarrowed(_Retyped):
    """A type that allowed any value, or any value of a kind, now allows only some."""


@dataclass(frozen=True, slots=True)
class TypeChanged(_Retyped):
    """A type both lost and gained values."""

    renamed: tuple[RenamedArm, ...] = ()
    """The lost arms that came back among the gained ones."""


class PatternChanged(_Retyped):
    """A pattern was rewritten, and no string is known that tells the two apart."""


TypeEdit: TypeAlias = (
    ValueAdded
    | ValueRemoved
    | KnownValueAdded
    | KnownValueRemoved
    | ArmAdded
    | ArmRemoved
    | VariantAdded
    | VariantRemoved
    | ConstraintLoosened
    | ConstraintTightened
    | TypeWidened
    | TypeNarrowed
    | TypeChanged
    | PatternChanged
)
