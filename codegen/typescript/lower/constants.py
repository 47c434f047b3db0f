"""Turns the type of a constant back into its value."""

from codegen.model.types import Json, Literal, Null, Tuple, Type
from codegen.typescript import limits
from codegen.typescript.evaluate.store import Store


class NoSingleValueError(Exception):
    """A type has several values, or none that JSON can hold, or one that is too large."""


def only_value(store: Store, type_: Type) -> Json:
    """Return the one value that a type has."""
    parts_left = limits.INSTANCES

    def value_of(type_: Type, depth: int) -> Json:
        nonlocal parts_left
        parts_left -= 1
        arms = store.flatten(type_)
        if len(arms) != 1 or parts_left < 0 or depth > limits.NESTING:
            raise NoSingleValueError
        match arms[0]:
            case Literal(value):
                return value
            case Null():
                return None
            case Tuple(items, optional=0, rest=None):
                return [value_of(item, depth + 1) for item in items]
        shape = store.shape(arms[0])
        if shape is None or not shape.fields or not all(f.required for f in shape.fields):
            raise NoSingleValueError
        return {field.name: value_of(field.type, depth + 1) for field in shape.fields}

    return value_of(type_, 0)
