"""A quick proof that a value fits a JSON Schema, for the keywords that most tools use.

`jsonschema` takes longer over a tool's result than all the other checks of a log together. So
this goes first, and `jsonschema` decides whenever the answer here is no. Any keyword that is not
known here gives that answer.
"""

import operator
import re
from collections.abc import Callable, Collection
from typing import Any, TypeAlias

from codegen.model.types import Json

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
_BOUNDS = {"minimum": operator.ge, "maximum": operator.le}
_LENGTHS = {
    "minLength": (str, operator.ge),
    "maxLength": (str, operator.le),
    "minItems": (list, operator.ge),
    "maxItems": (list, operator.le),
}
# These check nothing themselves, but change what the keywords near them mean.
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
        self._keywords = {*keywords, *_MODIFIERS} - {"format"}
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
                names = [argument] if isinstance(argument, str) else argument
                classes = {each for name in names for each in _CLASSES.get(name, ())}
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
            case "anyOf":
                arms = [self._compile(arm) for arm in argument]
                return lambda value: any(arm(value) for arm in arms)
            case "minimum" | "maximum":
                holds = _BOUNDS[key]
                return lambda value: not isinstance(value, (int, float)) or holds(value, argument)
            case "minLength" | "maxLength" | "minItems" | "maxItems":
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

    def _reference(self, reference: str) -> Proof:
        place = _DEFINITION.fullmatch(reference)
        if place is None:
            return _unsure
        if reference not in self._definitions:
            # A definition may refer to itself, so its proof is looked up only when it runs.
            self._definitions[reference] = _unsure
            self._definitions[reference] = self._compile(self._root[place[1]][place[2]])
        return lambda value: self._definitions[reference](value)


def _length(key: str, limit: int) -> Proof:
    kind, holds = _LENGTHS[key]

    def prove(value: Json) -> bool:
        if isinstance(value, (str, list)) and type(value) is kind:
            return bool(holds(len(value), limit))
        return True

    return prove
