"""Writes the model as JSON Schema 2020-12."""

import json
from typing import Any, assert_never
from urllib.parse import quote

from codegen.model.constraints import Constrained, bounds
from codegen.model.schema import Declaration, Doc, Object, Schema
from codegen.model.types import (
    UNKNOWN,
    Array,
    Boolean,
    Index,
    Literal,
    Map,
    Null,
    Number,
    Ref,
    String,
    Tuple,
    Type,
    Union,
    Unknown,
    union,
)
from codegen.protocol.lifecycle import Deprecation, Records, Subject

_Node = dict[str, Any]


def _node(**keywords: object) -> _Node:
    return {key: value for key, value in keywords.items() if value is not None}


def _bounds(type_: Constrained) -> _Node:
    return {constraint.keyword: bound for constraint, bound in bounds(type_).items()}


def _indexes(indexes: tuple[Index, ...]) -> _Node:
    every_key = None
    for index in indexes:
        if index.pattern is None and index.value != UNKNOWN:
            every_key = _type(index.value)
    patterned = {}
    for index in indexes:
        if index.pattern is not None:
            # A key that matches a pattern is no "additional" one, yet the string index binds it.
            own = _type(index.value)
            patterned[index.pattern] = {"allOf": [own, every_key]} if every_key else own
    return _node(patternProperties=patterned or None, additionalProperties=every_key)


def _string(type_: String) -> _Node:
    node = {"type": "string", **_bounds(type_)}
    if type_.patterns:
        node["pattern"] = type_.patterns[0]
    further = [{"pattern": pattern} for pattern in type_.patterns[1:]]
    return node | _node(allOf=further or None, format=type_.format)


def _union(arms: tuple[Type, ...]) -> _Node:
    if not arms:
        return {"not": {}}
    values = [arm.value for arm in arms if isinstance(arm, Literal)]
    options: list[_Node] = [{"enum": values}] if values else []
    options += [_type(arm) for arm in arms if not isinstance(arm, Literal)]
    return options[0] if len(options) == 1 else {"anyOf": options}


def _type(type_: Type) -> _Node:
    match type_:
        case Unknown():
            return {}
        case Null():
            return {"type": "null"}
        case Boolean():
            return {"type": "boolean"}
        case Literal(value):
            return {"const": value}
        case Number(integer):
            return {"type": "integer" if integer else "number", **_bounds(type_)}
        case String():
            return _string(type_)
        case Array(item):
            return {"type": "array", "items": _type(item), **_bounds(type_)}
        case Tuple(items, _, rest):
            # JSON Schema cannot count from the end, so what follows a rest item joins it.
            tail = False if rest is None else _type(union(items[rest:]))
            prefix = [_type(item) for item in items[:rest]] or None
            return _node(type="array", prefixItems=prefix, items=tail, minItems=type_.shortest)
        case Map(indexes):
            return {"type": "object", **_indexes(indexes)}
        case Union(arms):
            return _union(arms)
        case Ref(name):
            return {"$ref": "#/$defs/" + quote(name, safe=":$")}
        case _:
            assert_never(type_)


def _notes(doc: Doc, record: Deprecation | None) -> _Node:
    notes = _node(description=doc.prose.text or None)
    if doc.default is not None:
        notes["default"] = json.loads(doc.default)
    if deprecation := record or doc.deprecated:
        if deprecation.values:
            notes["x-deprecated-values"] = list(deprecation.values)
        else:
            notes["deprecated"] = True
    return notes


def document(schema: Schema, records: Records) -> str:
    """Return a document with each declaration under `$defs`."""
    by_subject = {record.subject: record for record in records.values()}

    def definition(declaration: Declaration) -> _Node:
        name, body = declaration.name, declaration.body
        notes = _notes(declaration.doc, by_subject.get(Subject(name)))
        if not isinstance(body, Object):
            return notes | _type(body)
        properties = {
            field.name: _notes(field.doc, by_subject.get(Subject(name, field.name)))
            | _type(field.type)
            for field in body.fields
        }
        required = [field.name for field in body.fields if field.required] or None
        return (
            notes
            | _node(type="object", properties=properties, required=required)
            | _indexes(body.indexes)
        )

    whole = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": schema.name,
        "$defs": {
            name: definition(schema.declarations[name]) for name in sorted(schema.declarations)
        },
    }
    return json.dumps(whole, indent=2) + "\n"
