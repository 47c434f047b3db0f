"""Where two types meet, and what was found to correspond there."""

from dataclasses import dataclass
from typing import TypeAlias

from codegen.model.schema import Field
from codegen.model.types import Type


@dataclass(frozen=True, slots=True)
class Pair:
    """An old type and a new one that are compared once, wherever they meet."""

    old: Type
    new: Type
    path: str
    is_root: bool = False
    """Whether a walk starts here. Any other pair is two objects or two aliases."""
    method: str | None = None
    """Set where the pair is a method's whole result, which no declaration names."""


@dataclass(frozen=True, slots=True)
class Step:
    """A way into two containers: a key of two objects, or an index of two arrays."""

    old: Type
    new: Type
    key: str | int


@dataclass(frozen=True, slots=True)
class Position:
    """A place inside a pair. `path` is the wire path at which an edit to it would be made."""

    pair: Pair
    path: str
    steps: tuple[Step, ...] = ()
    old_field: Field | None = None
    new_field: Field | None = None

    def into(self, step: Step, path: str | None = None) -> "Position":
        """Return a position further inside the same field."""
        steps = (*self.steps, step)
        return Position(self.pair, path or self.path, steps, self.old_field, self.new_field)


@dataclass(frozen=True, slots=True)
class Move:
    """Fields that moved into a nested object, or out of one."""

    fields: tuple[tuple[Field, Field], ...]
    """Each field as it was, and as it is."""
    old_route: tuple[Field, ...]
    """The fields that led from the outer object to them. Empty if they were its own."""
    new_route: tuple[Field, ...]


@dataclass(frozen=True, slots=True)
class FieldMatch:
    """Which field of an object is which field of another."""

    at: Position
    old: Type
    new: Type
    fields: tuple[Position, ...]
    """One position for each field. It lacks `new_field` or `old_field` if the field went or came."""
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True, slots=True)
class ArmMatch:
    """Which arm of a type is which arm of another. A type that is no union has one arm."""

    at: Position
    old: Type
    new: Type
    old_arms: tuple[Type, ...]
    new_arms: tuple[Type, ...]
    paired: tuple[tuple[Type, Type], ...]
    """The objects and arrays that continue each other. What they hold is matched in turn."""
    old_unpaired: tuple[Type, ...]
    """Scalars, and containers that nothing continues. The other side may still allow them."""
    new_unpaired: tuple[Type, ...]
    retagged: tuple[tuple[Type, Type], ...] = ()
    """Unpaired objects that differ in nothing but their names and the value of their tag."""


Match: TypeAlias = FieldMatch | ArmMatch
