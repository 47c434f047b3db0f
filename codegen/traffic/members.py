"""Reads members of a message that may have any shape, since it may be a broken one."""

from typing import TypeAlias

from codegen.model.types import Json

JsonObject: TypeAlias = dict[str, Json]
Identifier: TypeAlias = str | int | float


def object_at(value: Json, key: str) -> JsonObject:
    """Return the object under a key, or an empty one if there is none."""
    held = value.get(key) if isinstance(value, dict) else None
    return held if isinstance(held, dict) else {}


def text_at(value: JsonObject, key: str) -> str | None:
    """Return the string under a key, if there is one."""
    held = value.get(key)
    return held if isinstance(held, str) else None


def identifier_at(value: JsonObject, key: str) -> Identifier | None:
    """Return the string or number under a key, which is what ids and tokens are."""
    held = value.get(key)
    if isinstance(held, (str, int, float)) and not isinstance(held, bool):
        return held
    return None


def with_other_type(identifier: Identifier) -> Identifier:
    """Return `"7"` for `7`, and `7` for `"7"`. Peers often echo an id with the wrong type."""
    if not isinstance(identifier, str):
        return str(identifier)
    is_number = identifier.isdecimal() and len(identifier) < 20
    return int(identifier) if is_number else identifier
