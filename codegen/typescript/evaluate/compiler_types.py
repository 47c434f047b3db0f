"""The types that only the compiler tells apart from others: `any` and `{}`.

On the wire, `any` is `unknown` and `{}` is `object`. But operators answer differently for them, so
they stay distinct until they are lowered.
"""

from collections.abc import Iterable

from codegen.model import types
from codegen.model.types import UNKNOWN, Map, Type, Union, Unknown, parts, with_parts


class AnyType(Unknown):
    """`any`, which extends every type. `unknown` extends none but itself."""


class EmptyObject(Map):
    """`{}`, which even a string or a number extends. `object` takes no primitives."""


ANY = AnyType()
EMPTY_OBJECT = EmptyObject()


def union(arms: Iterable[Type]) -> Type:
    """Join types as the compiler does: `any` swallows every other arm, `unknown` included."""
    listed = list(arms)
    return ANY if ANY in listed else types.union(listed)


def has_unknown(arms: Iterable[Type]) -> bool:
    """Tell whether `unknown` or `any` is among some arms."""
    return any(isinstance(arm, Unknown) for arm in arms)


def on_the_wire(type_: Type) -> Type:
    """Replace `any` and `{}` with what they mean for a JSON value."""
    if type_ == ANY:
        return UNKNOWN
    if type_ == EMPTY_OBJECT:
        return Map()
    inner = [on_the_wire(part) for part in parts(type_)]
    return types.union(inner) if isinstance(type_, Union) else with_parts(type_, inner)
