"""Walks the parts of a JSON Schema that a peer sent, in any dialect."""

from collections.abc import Iterator
from typing import TypeAlias
from urllib.parse import unquote

from codegen.model.types import Json
from codegen.traffic.findings import Step
from codegen.traffic.members import JsonObject

_Part: TypeAlias = tuple[tuple[Step, ...], JsonObject]

_DEFINITIONS = {"$defs", "definitions"}
_DEPENDENT = {"dependentSchemas", "dependencies"}
_FOR_THE_VALUE = {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", *_DEPENDENT}
_FOR_ITEMS = {"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"}
_FOR_ANY_MEMBER = {"additionalProperties", "unevaluatedProperties", "propertyNames"}
_BY_NAME = {"properties", "patternProperties", *_DEPENDENT, *_DEFINITIONS}
_KEYWORDS = _FOR_THE_VALUE | _FOR_ITEMS | _FOR_ANY_MEMBER | _BY_NAME


def _children(schema: JsonObject) -> Iterator[_Part]:
    for keyword, held in schema.items():
        if keyword not in _KEYWORDS:
            continue
        if isinstance(held, list):
            yield from (
                ((keyword, i), each) for i, each in enumerate(held) if isinstance(each, dict)
            )
        elif isinstance(held, dict) and keyword in _BY_NAME:
            yield from (((keyword, k), each) for k, each in held.items() if isinstance(each, dict))
        elif isinstance(held, dict):
            yield (keyword,), held


def walk(schema: JsonObject, steps: tuple[Step, ...] = ()) -> Iterator[_Part]:
    """Yield a schema and all the schemas inside it, each with the steps that lead to it."""
    yield steps, schema
    for more, child in _children(schema):
        yield from walk(child, steps + more)


def fits_in_steps(root: JsonObject, value: Json, most: int) -> bool:
    """Tell whether so many steps are enough to try every branch of a schema on a value."""
    pending: list[tuple[Json, Json]] = [(root, value)]
    while pending and most >= 0:
        schema, value = pending.pop()
        if not isinstance(schema, dict):
            continue
        before = len(pending)
        for key in schema.keys() & {"$ref", "$dynamicRef", "$recursiveRef"}:
            if (target := _target(root, str(schema[key]))) is None:
                return False
            pending.append((target, value))
        for steps, child in _children(schema):
            keyword, name = steps[0], str(steps[-1])
            if keyword in _FOR_THE_VALUE:
                pending.append((child, value))
            elif isinstance(value, list) and keyword in _FOR_ITEMS:
                pending += ((child, item) for item in value)
            elif isinstance(value, dict) and keyword == "properties":
                pending += [(child, value[name])] if name in value else []
            elif isinstance(value, dict) and keyword not in _DEFINITIONS:
                pending += ((child, member) for member in value.values())
        most -= len(pending) - before
    return most >= 0


def _target(root: JsonObject, reference: str) -> Json:
    """Follow a reference that is a JSON pointer. Any other leads to None."""
    start, *names = unquote(reference).split("/")
    found: Json = root if start == "#" else None
    for name in names:
        if isinstance(found, list):
            found = {str(index): item for index, item in enumerate(found)}
        name = name.replace("~1", "/").replace("~0", "~")
        found = found.get(name) if isinstance(found, dict) else None
    return found
