"""Wraps a JSON Schema, so that it describes `{"result": value}` in place of the value."""

from typing import Any, cast
from urllib.parse import unquote

WRAPPER_KEY = "result"

_REFERENCES = ("$ref", "$dynamicRef")
# These keywords hold data, in which a "$ref" is no reference.
_DATA = ("const", "default", "enum", "examples")
# These keywords map names to schemas, and a name may look like a keyword.
_SCHEMAS_BY_NAME = (
    "$defs",
    "definitions",
    "dependencies",
    "dependentSchemas",
    "patternProperties",
    "properties",
)


def wrap_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """Return a schema of `"type": "object"` for the values of another, once wrapped.

    A value that is an object is never wrapped, because a result does not say which
    tool it is from. So if the schema allows objects, the wrapper allows them bare.
    """
    allows_objects = _may_be_object(schema, schema, set())
    home = "#/anyOf/0" if allows_objects else "#"
    new_root = f"{home}/properties/{WRAPPER_KEY}"
    inner = _with_moved_references(schema, new_root)
    wrapper: dict[str, Any] = {"type": "object"}
    if "$schema" in inner:
        wrapper["$schema"] = inner.pop("$schema")
    wrapped = {"properties": {WRAPPER_KEY: inner}, "required": [WRAPPER_KEY]}
    if allows_objects:
        return {**wrapper, "anyOf": [wrapped, {"$ref": new_root}]}
    return {**wrapper, **wrapped}


def _with_moved_references(node: Any, new_root: str) -> Any:
    """Copy a schema, and make each pointer into it start from its new place."""
    if isinstance(node, list):
        items = cast("list[object]", node)
        return [_with_moved_references(item, new_root) for item in items]
    if not isinstance(node, dict):
        return node
    schema = dict(cast("dict[str, Any]", node))
    identifier = schema.get("$id")
    if isinstance(identifier, str) and not identifier.startswith("#"):
        # Pointers below an `$id` start from there, wherever that schema stands.
        return schema
    for keyword, held in schema.items():
        if keyword in _REFERENCES and _is_pointer(held):
            schema[keyword] = new_root + held.removeprefix("#")
        elif keyword in _SCHEMAS_BY_NAME and isinstance(held, dict):
            schema[keyword] = {
                name: _with_moved_references(inner, new_root)
                for name, inner in cast("dict[str, object]", held).items()
            }
        elif keyword not in _DATA:
            schema[keyword] = _with_moved_references(held, new_root)
    if schema.get("$recursiveRef") == "#":
        # That keyword can only name the root, so a plain reference has to take its place.
        del schema["$recursiveRef"]
        schema["allOf"] = [*schema.get("allOf", []), {"$ref": new_root}]
    return schema


def _is_pointer(reference: object) -> bool:
    return reference == "#" or (isinstance(reference, str) and reference[:2] == "#/")


def _pointed_at(root: object, pointer: str) -> object:
    """Follow a pointer through objects. `True`, which allows anything, if it fails."""
    found = root
    for step in unquote(pointer).split("/")[1:]:
        if not isinstance(found, dict):
            return True
        key = step.replace("~1", "/").replace("~0", "~")
        found = cast("dict[str, object]", found).get(key, True)
    return found


def _may_be_object(node: object, root: object, followed: set[str]) -> bool:
    """Tell whether a schema may allow an object. In doubt, the answer is yes."""
    if not isinstance(node, dict):
        return node is not False
    schema = cast("dict[str, Any]", node)

    def listed(keyword: str, otherwise: object) -> list[object]:
        held = schema.get(keyword, otherwise)
        return cast("list[object]", held) if isinstance(held, list) else [held]

    def answers(keyword: str) -> list[bool]:
        return [_may_be_object(part, root, followed) for part in listed(keyword, True)]

    if "object" not in listed("type", "object"):
        return False
    if not any(isinstance(value, dict) for value in listed("enum", {})):
        return False
    if not isinstance(schema.get("const", {}), dict):
        return False
    reference = schema.get("$ref", "")
    if _is_pointer(reference) and reference not in followed:
        followed.add(reference)
        if not _may_be_object(_pointed_at(root, reference), root, followed):
            return False
    return any(answers("anyOf")) and any(answers("oneOf")) and all(answers("allOf"))
