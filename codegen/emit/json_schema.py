"""Writes the model as JSON Schema 2020-12."""

import json
from typing import Any, assert_never
from urllib.parse import quote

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


def _indexes(indexes: tuple[Index, ...]) -> _Node:
    rest = next((_type(i.value) for i in indexes if i.pattern is None and i.value != UNKNOWN), None)
    # A key that matches a pattern is no "additional" one, yet the string index binds it too.
    patterned = {
        i.pattern: {"allOf": [_type(i.value), rest]} if rest else _type(i.value)
        for i in indexes
        if i.pattern is not None
    }
    return _node(patternProperties=patterned or None, additionalProperties=rest)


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
        case Number(integer, low, high, above, below):
            kind = "integer" if integer else "number"
            return _node(
                type=kind, minimum=low, maximum=high, exclusiveMinimum=above, exclusiveMaximum=below
            )
        case String(least, most, patterns, format):
            more = [{"pattern": pattern} for pattern in patterns[1:]] or None
            first = patterns[0] if patterns else None
            return _node(
                type="string",
                minLength=least,
                maxLength=most,
                pattern=first,
                allOf=more,
                format=format,
            )
        case Array(item, least, most):
            return _node(type="array", items=_type(item), minItems=least, maxItems=most)
        case Tuple(items, _, rest):
            # JSON Schema cannot count from the end, so what follows a rest item joins it.
            tail = False if rest is None else _type(union(items[rest:]))
            prefix = [_type(item) for item in items[:rest]] or None
            return _node(type="array", prefixItems=prefix, items=tail, minItems=type_.shortest)
        case Map(indexes):
            return {"type": "object", **_indexes(indexes)}
        case Union(arms):
            values = [arm.value for arm in arms if isinstance(arm, Literal)]
            options = [{"enum": values}] if values else []
            options += [_type(arm) for arm in arms if not isinstance(arm, Literal)]
            return (
                options[0] if len(options) == 1 else {"anyOf": options} if options else {"not": {}}
            )
        case Ref(name):
            return {"$ref": "#/$defs/" + quote(name, safe=":$")}
        case _:
            assert_never(type_)


def _notes(doc: Doc, record: Deprecation | None) -> _Node:
    notes = _node(description=doc.prose.text or None)
    if doc.default is not None:
        notes["default"] = json.loads(doc.default)
    values = record.values if record else doc.deprecated.values if doc.deprecated else None
    if values is not None:
        notes |= {"x-deprecated-values": list(values)} if values else {"deprecated": True}
    return notes


def document(schema: Schema, records: Records) -> str:
    """Return a document with each declaration under `$defs`."""
    marks = {record.subject: record for record in records.values()}

    def definition(declaration: Declaration) -> _Node:
        name, body = declaration.name, declaration.body
        notes = _notes(declaration.doc, marks.get(Subject(name)))
        if not isinstance(body, Object):
            return notes | _type(body)
        properties = {
            field.name: _notes(field.doc, marks.get(Subject(name, field.name))) | _type(field.type)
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
