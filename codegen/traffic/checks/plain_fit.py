"""A quick proof that a value fits a JSON Schema, for the keywords that most tools use.

`jsonschema` takes longer over a tool's result than all the other checks of a log together. So
this goes first, and `jsonschema` decides whenever the answer here is no. Any keyword that is not
known here gives that answer.
"""

import operator
import re
from collections.abc import Callable, Collection
from typing import Any, TypeAlias, TypeGuard

from codegen.model.types import Json
from codegen.traffic.checks.strings import has_format, matches

Proof: TypeAlias = Callable[[Json], bool]
_Schema: TypeAlias = dict[str, Any]

_CLASSES: dict[str, list[type]] = {
    "null": [type(None)],
    "boolean": [bool],
    "integer": [int],
    "number": [int, float],
    "string": [str],
    "array": [list],
    "object": [dict],
}
_BOUNDS = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}
_LENGTHS = {
    "minLength": (str, operator.ge),
    "maxLength": (str, operator.le),
    "minItems": (list, operator.ge),
    "maxItems": (list, operator.le),
}
# These change what the keywords near them mean. The last two do so in draft 4, as flags.
_MODIFIERS = ("$id", "id", "$schema", "exclusiveMinimum", "exclusiveMaximum")
_DEFINITION = re.compile(r"#/(\$defs|definitions)/([\w.-]+)")


def _unsure(value: Json) -> bool:
    return False


def _all_of(proofs: list[Proof]) -> Proof:
    def prove(value: Json) -> bool:
        for proof in proofs:
            if not proof(value):
                return False
        return True

    return proofs[0] if len(proofs) == 1 else prove


class PlainFit:
    """Compiles a valid schema. `keywords` are those that check something in its dialect."""

    def __init__(self, root: _Schema, keywords: Collection[str]) -> None:
        self._root = root
        self._keywords = {*keywords, *_MODIFIERS}
        self._definitions: dict[str, Proof] = {}
        self.proves = self._compile(root)

    def _compile(self, schema: object) -> Proof:
        if not isinstance(schema, dict):
            return lambda value: schema is True
        return _all_of([self._keyword(schema, key) for key in schema if key in self._keywords])

    def _keyword(self, schema: _Schema, key: str) -> Proof:
        argument = schema[key]
        match key:
            case "type":
                classes = _classes(argument)
                return lambda value: type(value) in classes
            case "const" | "enum":
                choices = argument if key == "enum" else [argument]
                return lambda value: isinstance(value, str) and value in choices
            case "required":
                required = frozenset(argument)
                return lambda value: not isinstance(value, dict) or value.keys() >= required
            case "properties":
                return self._members(argument, True)
            case "additionalProperties":
                return self._members(dict.fromkeys(schema.get("properties", ()), True), argument)
            case "items":
                item = self._compile(argument)
                return lambda value: not isinstance(value, list) or all(map(item, value))
            case "prefixItems":
                return self._positions(argument)
            case "uniqueItems":
                return _has_distinct_strings
            case "propertyNames":
                name = self._compile(argument)
                return lambda value: not isinstance(value, dict) or all(map(name, value))
            case "pattern":
                return lambda value: not isinstance(value, str) or matches(argument, value)
            case "format":
                return lambda value: not isinstance(value, str) or has_format(argument, value)
            case "allOf":
                return _all_of([self._compile(part) for part in argument])
            case "oneOf":
                return self._one_of(argument)
            case "anyOf":
                arms = [self._compile(arm) for arm in argument]
                return lambda value: any(arm(value) for arm in arms)
            case _ if key in _BOUNDS and not isinstance(argument, bool):
                holds = _BOUNDS[key]
                return lambda value: not isinstance(value, (int, float)) or holds(value, argument)
            case _ if key in _LENGTHS:
                return _length(key, argument)
            case "$ref":
                return self._reference(argument)
            case _:
                return _unsure

    def _members(self, declared: _Schema, others: object) -> Proof:
        proofs = {key: self._compile(schema) for key, schema in declared.items()}
        prove_other = self._compile(others)

        def prove(value: Json) -> bool:
            for key, held in value.items() if isinstance(value, dict) else ():
                if not proofs.get(key, prove_other)(held):
                    return False
            return True

        return prove

    def _positions(self, schemas: list[object]) -> Proof:
        proofs = [self._compile(schema) for schema in schemas]

        def prove(value: Json) -> bool:
            items = value if isinstance(value, list) else []
            return all(proof(item) for proof, item in zip(proofs, items, strict=False))

        return prove

    def _one_of(self, schemas: list[object]) -> Proof:
        arms = [(self._compile(schema), self._misfit(schema)) for schema in schemas]

        def prove(value: Json) -> bool:
            possible = [fits for fits, misfits in arms if not misfits(value)]
            return len(possible) == 1 and possible[0](value)

        return prove

    def _misfit(self, schema: object) -> Proof:
        """Make the opposite proof, from what usually tells arms apart: the type, or a tag."""
        if isinstance(schema, dict) and schema.keys() == {"$ref"}:
            schema = self._definition(schema["$ref"])
        if not _is_read_as_written(schema):
            return _unsure
        classes = _classes(schema.get("type", list(_CLASSES)))
        if int in classes:
            classes.add(float)  # 1.0 is an integer too.
        tags = {
            key: member["const"]
            for key, member in schema.get("properties", {}).items()
            if "const" in self._keywords and _is_read_as_written(member) and "const" in member
        }

        def prove(value: Json) -> bool:
            members = value if isinstance(value, dict) else {}
            has_other_tag = any(members.get(key, tag) != tag for key, tag in tags.items())
            return has_other_tag or type(value) not in classes

        return prove

    def _definition(self, reference: str) -> object:
        place = _DEFINITION.fullmatch(reference)
        return self._root[place[1]][place[2]] if place else None

    def _reference(self, reference: str) -> Proof:
        if reference not in self._definitions:
            # A definition may refer to itself, so its proof is looked up only when it runs.
            self._definitions[reference] = _unsure
            self._definitions[reference] = self._compile(self._definition(reference))
        return lambda value: self._definitions[reference](value)


def _is_read_as_written(schema: object) -> TypeGuard[_Schema]:
    """Older dialects ignore what stands beside a `$ref`, and `$schema` changes the dialect."""
    return isinstance(schema, dict) and "$ref" not in schema and "$schema" not in schema


def _classes(type_: str | list[str]) -> set[type]:
    names = [type_] if isinstance(type_, str) else type_
    return {each for name in names for each in _CLASSES.get(name, ())}


def _has_distinct_strings(value: Json) -> bool:
    if not isinstance(value, list):
        return True
    return len({item for item in value if isinstance(item, str)}) == len(value)


def _length(key: str, limit: int) -> Proof:
    kind, holds = _LENGTHS[key]

    def prove(value: Json) -> bool:
        if isinstance(value, (str, list)) and type(value) is kind:
            return bool(holds(len(value), limit))
        return True

    return prove
