"""Tells the kinds of unions apart. At run time, `runtime.hints` picks a value's arm."""

import typing
from collections.abc import Sequence
from typing import assert_never

from codegen.model.schema import Schema
from codegen.model.types import (
    NULL,
    Array,
    Boolean,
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

Kind: typing.TypeAlias = typing.Literal["object", "array", "string", "number", "boolean", "null"]


def kind_of(arm: Type) -> Kind:
    """Return the kind of JSON value that a union's arm stands for."""
    match arm:
        case Ref() | Map():
            return "object"
        case Array() | Tuple():
            return "array"
        case String() | Literal(str()):
            return "string"
        case Boolean() | Literal(bool()):
            return "boolean"
        case Number() | Literal():
            return "number"
        case Null():
            return "null"
        case Union() | Unknown():
            raise ValueError(f"{arm} has no single kind")
        case _:
            assert_never(arm)


def has_choice(schema: Schema, written: Sequence[Type]) -> bool:
    """Tell whether a union has several arms besides `null`, and not only scalars."""
    arms = schema.arms(Union(tuple(written)))
    not_null = [arm for arm in written if schema.follow(arm) != NULL]
    if len(not_null) < 2 or Unknown() in arms:
        return False
    return any(kind_of(arm) in ("object", "array") for arm in arms)


def is_union_of_classes(schema: Schema, type_: Type) -> bool:
    """Tell whether a type is a choice among classes, and perhaps `null`."""
    if not isinstance(type_, Union) or not has_choice(schema, type_.arms):
        return False
    return all(isinstance(arm, Ref) or arm == NULL for arm in schema.arms(type_))


def is_tagged(schema: Schema, type_: Type) -> bool:
    """Tell whether the literals under one required key tell all classes of a union apart."""
    classes = [schema.members(arm) for arm in schema.arms(type_) if arm != NULL]
    for key in (field.name for field in classes[0].fields):
        fields = [field for each in classes if (field := each.get(key)) and field.required]
        tags = [arm for field in fields for arm in schema.arms(field.type)]
        are_distinct = len(set(tags)) == len(tags) and all(isinstance(t, Literal) for t in tags)
        if len(fields) == len(classes) and are_distinct:
            return True
    return False
