"""The shapes that a JSON value can be required to have."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

Scalar: TypeAlias = str | int | float | bool
Json: TypeAlias = "Scalar | list[Json] | dict[str, Json] | None"


@dataclass(frozen=True, slots=True)
class Unknown:
    """Any JSON value."""


@dataclass(frozen=True, slots=True)
class Null:
    """JSON's `null`."""


@dataclass(frozen=True, slots=True)
class Boolean:
    """`true` or `false`."""


@dataclass(frozen=True, slots=True)
class Number:
    """A number within bounds."""

    integer: bool = False
    minimum: int | float | None = None
    maximum: int | float | None = None
    exclusive_minimum: int | float | None = None
    exclusive_maximum: int | float | None = None


@dataclass(frozen=True, slots=True)
class String:
    """A string. Every pattern, in JavaScript's syntax, must find a match in it."""

    min_length: int | None = None
    max_length: int | None = None
    patterns: tuple[str, ...] = ()
    format: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True, eq=False)
class Literal:
    """One value. `true` and `1` differ here, as they do in JSON."""

    value: Scalar

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Literal)
            and self.value == other.value
            and isinstance(self.value, bool) == isinstance(other.value, bool)
        )

    def __hash__(self) -> int:
        return hash(self.value)


@dataclass(frozen=True, slots=True)
class Array:
    """An array of one item type."""

    item: "Type"
    min_items: int | None = None
    max_items: int | None = None


@dataclass(frozen=True, slots=True)
class Tuple:
    """An array with a type per position.

    The item at index `rest` repeats any number of times. Of the others, the last
    `optional` may be missing.
    """

    items: tuple["Type", ...]
    optional: int = 0
    rest: int | None = None

    @property
    def shortest(self) -> int:
        """The least number of items."""
        fixed = len(self.items) if self.rest is None else len(self.items) - 1
        return fixed - self.optional

    def is_optional(self, position: int) -> bool:
        """Tell whether the item at a position is one that was written with `?`."""
        return self.shortest <= position < self.shortest + self.optional

    def positions(self, length: int) -> tuple["Type", ...] | None:
        """Return the type of each item of an array of this length, if it may have it."""
        if length < self.shortest or (self.rest is None and length > len(self.items)):
            return None
        if self.rest is None or (self.optional and length <= self.rest):
            return self.items[:length]
        repeated = (self.items[self.rest],) * (length - len(self.items) + 1)
        return self.items[: self.rest] + repeated + self.items[self.rest + 1 :]

    def within(self, other: "Tuple", item_within: Callable[["Type", "Type"], bool]) -> bool:
        """Tell whether the other tuple allows each length of this one, item by item."""
        for length in range(len(self.items) + len(other.items) + 2):
            have, want = self.positions(length), other.positions(length)
            if have is not None and (want is None or not all(map(item_within, have, want))):
                return False
        return True


@dataclass(frozen=True, slots=True)
class Index:
    """The type of the values under undeclared keys: all, or those matching a pattern."""

    value: "Type"
    pattern: str | None = None


@dataclass(frozen=True, slots=True)
class Map:
    """An object that declares no field. Without indexes, any JSON object."""

    indexes: tuple[Index, ...] = ()


@dataclass(frozen=True, slots=True)
class Union:
    """A value of any of the arms. With no arms, no value at all."""

    arms: tuple["Type", ...]


@dataclass(frozen=True, slots=True)
class Ref:
    """A declaration, by name. Objects with fields are always declarations."""

    name: str


Type: TypeAlias = (
    Unknown | Null | Boolean | Number | String | Literal | Array | Tuple | Map | Union | Ref
)

UNKNOWN = Unknown()
NULL = Null()
NEVER = Union(())


def union(types: Iterable[Type]) -> Type:
    """Join types, without repeats or directly nested unions."""
    arms: dict[Type, None] = {}
    for type_ in types:
        arms.update(dict.fromkeys(type_.arms if isinstance(type_, Union) else [type_]))
    if UNKNOWN in arms:
        return UNKNOWN
    return next(iter(arms)) if len(arms) == 1 else Union(tuple(arms))


def parts(type_: Type) -> tuple[Type, ...]:
    """Return the types directly inside a type."""
    match type_:
        case Array(item):
            return (item,)
        case Tuple(items) | Union(items):
            return items
        case Map(indexes):
            return tuple(index.value for index in indexes)
        case _:
            return ()


def with_parts(type_: Type, inner: Sequence[Type]) -> Type:
    """Return the type with other types directly inside it."""
    match type_:
        case Array():
            return replace(type_, item=inner[0])
        case Tuple():
            return replace(type_, items=tuple(inner))
        case Union():
            return Union(tuple(inner))
        case Map(indexes):
            return Map(tuple(Index(v, i.pattern) for i, v in zip(indexes, inner, strict=True)))
        case _:
            return type_


def rename(type_: Type, target: Callable[[str], Type]) -> Type:
    """Replace each reference in a type."""
    if isinstance(type_, Ref):
        return target(type_.name)
    return with_parts(type_, [rename(part, target) for part in parts(type_)])


def references(type_: Type) -> Iterator[str]:
    """Yield the names that a type mentions, without following them."""
    if isinstance(type_, Ref):
        yield type_.name
        return
    for part in parts(type_):
        yield from references(part)
