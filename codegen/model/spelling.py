"""Writes types back in TypeScript's notation, for messages and reports."""

import json
import re
from typing import assert_never

from codegen.model.constraints import Constrained, bounds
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


def _with_constraints(text: str, type_: Constrained) -> str:
    shown = [constraint.wording.format(bound) for constraint, bound in bounds(type_).items()]
    if isinstance(type_, String):
        shown += [f"/{pattern}/" for pattern in type_.patterns]
    return f"{text} ({', '.join(shown)})" if shown else text


def _needs_parentheses(item: Type) -> bool:
    """Tell whether `[]` after an array's item would seem to belong to only a part of it."""
    match item:
        case Union(arms):
            return len(arms) > 1
        case String(patterns=patterns):
            return bool(patterns or bounds(item))
        case Number() | Array():
            return bool(bounds(item))
        case _:
            return False


def _tuple(schema: Schema, type_: Tuple) -> str:
    shown = []
    for position, item in enumerate(type_.items):
        if position == type_.rest:
            shown.append(f"...{spell(schema, Array(item))}")
        elif type_.is_optional(position):
            shown.append(f"{spell(schema, item)}?")
        else:
            shown.append(spell(schema, item))
    return f"[{', '.join(shown)}]"


def _union(schema: Schema, arms: tuple[Type, ...]) -> str:
    shown = [spell(schema, arm) for arm in arms[:_MOST_ARMS]]
    if len(arms) > _MOST_ARMS:
        shown.append(f"{len(arms) - _MOST_ARMS} more")
    return " | ".join(shown) or "never"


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
        case Number(integer):
            return _with_constraints("integer" if integer else "number", type_)
        case String():
            return _with_constraints("string", type_)
        case Array(item):
            inner = spell(schema, item)
            text = f"({inner})[]" if _needs_parentheses(item) else f"{inner}[]"
            return _with_constraints(text, type_)
        case Tuple():
            return _tuple(schema, type_)
        case Map(indexes):
            members = "; ".join(_index(schema, index) for index in indexes)
            return f"{{ {members} }}" if indexes else "object"
        case Union(arms):
            return _union(schema, arms)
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
