"""Writes types back in TypeScript's notation, for messages and reports."""

import json
import re
from typing import assert_never

from codegen.model.schema import Field, Object, Schema
from codegen.model.types import (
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
)

_MOST_ARMS = 12


def _limited(text: str, *limits: tuple[str, object]) -> str:
    shown = [form.format(value) for form, value in limits if value is not None]
    return f"{text} ({', '.join(shown)})" if shown else text


def _index(schema: Schema, index: Index) -> str:
    key = "string" if index.pattern is None else f"/{index.pattern}/"
    return f"[key: {key}]: {spell(schema, index.value)}"


def _field(schema: Schema, field: Field) -> str:
    plain = re.fullmatch(r"[A-Za-z_$][\w$]*", field.name)
    name = field.name if plain else json.dumps(field.name, ensure_ascii=False)
    return f"{name}{'' if field.required else '?'}: {spell(schema, field.type)}"


def spell(schema: Schema, type_: Type) -> str:
    """Write a type on one line."""
    match type_:
        case Unknown() | Null() | Boolean():
            return type(type_).__name__.lower()
        case Literal(value):
            return json.dumps(value, ensure_ascii=False)
        case Number(integer, low, high, above, below):
            bounds = (">= {}", low), ("> {}", above), ("<= {}", high), ("< {}", below)
            return _limited("integer" if integer else "number", *bounds)
        case String(least, most, patterns):
            matches = [("/{}/", pattern) for pattern in patterns]
            return _limited("string", ("length >= {}", least), ("length <= {}", most), *matches)
        case Array(item, least, most):
            inner = spell(schema, item)
            text = f"({inner})[]" if " " in inner and inner[0] not in "{[" else f"{inner}[]"
            return _limited(text, ("at least {} items", least), ("at most {} items", most))
        case Tuple(items, _, rest):
            shown = [
                f"...{spell(schema, Array(item))}"
                if at == rest
                else spell(schema, item) + "?" * (type_.optional > 0 and at >= type_.shortest)
                for at, item in enumerate(items)
            ]
            return f"[{', '.join(shown)}]"
        case Map(indexes):
            return f"{{ {'; '.join(_index(schema, i) for i in indexes)} }}" if indexes else "object"
        case Union(arms):
            more = [f"{len(arms) - _MOST_ARMS} more"] if len(arms) > _MOST_ARMS else []
            return (
                " | ".join([*(spell(schema, arm) for arm in arms[:_MOST_ARMS]), *more]) or "never"
            )
        case Ref(name):
            return schema.declarations[name].written_name
        case _:
            assert_never(type_)


def outline(schema: Schema, name: str) -> list[str]:
    """Write a declaration's resolved shape, a member to a line."""
    body = schema.declarations[name].body
    name = schema.declarations[name].written_name
    if isinstance(body, Object):
        members = [_field(schema, field) for field in body.fields]
        members += [_index(schema, index) for index in body.indexes]
        return [f"{name} {{", *(f"  {member}" for member in members), "}"]
    if isinstance(body, Union) and body.arms:
        return [f"{name} =", *(f"  | {spell(schema, arm)}" for arm in body.arms)]
    return [f"{name} = {spell(schema, body)}"]
