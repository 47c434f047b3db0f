"""Finds the keys that lead from a message to a field, as its author would write them."""

import re
from collections.abc import Collection, Iterator

from codegen.model.schema import Schema
from codegen.model.types import Array, Map, Ref, Type

Keys = tuple[str, ...]
"""The keys from a message down to a value. `[]` stands for each item, and `*` for each key."""


def _inner(schema: Schema, arm: Type) -> Iterator[tuple[str, Type]]:
    if isinstance(arm, Array):
        yield "[]", arm.item
    elif isinstance(arm, Map):
        yield from (("*", index.value) for index in arm.indexes)
    elif shape := schema.shape(arm):
        yield from ((field.name, field.type) for field in shape.fields)


def shortest(schema: Schema, start: Type, holders: Collection[str]) -> Keys | None:
    """Return the fewest keys that lead from a type to one of some objects, if any do."""
    pending: list[tuple[Keys, Type]] = [((), start)]
    seen: set[Type] = set()
    for keys, type_ in pending:
        for arm in schema.arms(type_):
            if isinstance(arm, Ref) and arm.name in holders:
                return keys
            if arm not in seen:
                seen.add(arm)
                pending += [((*keys, key), inner) for key, inner in _inner(schema, arm)]
    return None


def is_plain(key: str) -> bool:
    """Tell whether a key can follow a dot and still be told from its neighbours."""
    return re.fullmatch(r"[\w$]+", key) is not None


def written(keys: Keys) -> str:
    """Write keys as a path, such as `params.tools[].name`."""
    return "".join(key if key == "[]" else f".{key}" for key in keys).removeprefix(".")
