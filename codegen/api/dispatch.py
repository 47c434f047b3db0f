"""Works out how a value of a union finds its arm: by its JSON kind, its tags and its keys."""

import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import assert_never

from codegen.api.module import PythonApi
from codegen.model.schema import Object, Schema
from codegen.model.types import (
    NULL,
    Array,
    Boolean,
    Literal,
    Map,
    Null,
    Number,
    Ref,
    Scalar,
    String,
    Tuple,
    Type,
    Union,
    Unknown,
    union,
)

Kind: typing.TypeAlias = typing.Literal["object", "array", "string", "number", "boolean", "null"]


@dataclass(frozen=True, slots=True)
class Arm:
    """One choice for a value. The tags and keys that all object arms share are left out."""

    type: Type
    kind: Kind
    tags: Mapping[str, tuple[Scalar, ...]] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Plain:
    """Pydantic's own union is exact, and has few errors: scalars, or one type and `null`."""


@dataclass(frozen=True, slots=True)
class ByTag:
    """Classes that one required string tells apart, which Pydantic reads by itself."""

    key: str
    classes: tuple[Type, ...]


@dataclass(frozen=True, slots=True)
class ByArms:
    """Any other union. The runtime picks among these arms."""

    arms: tuple[Arm, ...]


Dispatch: typing.TypeAlias = Plain | ByTag | ByArms


def dispatch(api: PythonApi, written: Sequence[Type]) -> Dispatch:
    """Decide how to validate a union, given its arms as the schema writes them."""
    schema = api.schema
    flat = schema.arms(Union(tuple(written)))
    not_null = [arm for arm in written if schema.follow(arm) != NULL]
    if len(not_null) < 2 or Unknown() in flat:
        return Plain()
    by_kind: dict[Kind, list[Type]] = {}
    for arm in flat:
        by_kind.setdefault(_kind(arm), []).append(arm)
    if "object" not in by_kind and "array" not in by_kind:
        return Plain()
    tag = _string_tag(api, by_kind.get("object", []))
    if tag is not None and len(by_kind) == 1:
        return ByTag(tag, tuple(flat))
    arms: list[Arm] = []
    for kind, types in by_kind.items():
        if alias := _alias_for(schema, written, types):
            arms.append(Arm(alias, kind))
        elif kind == "object" and tag is None and len(types) > 1:
            arms += _object_arms(schema, types)
        elif kind == "array":
            arms += [Arm(each, kind) for each in types]
        else:
            arms.append(Arm(union(types), kind))
    return ByArms(tuple(arms)) if len(arms) > 1 else Plain()


def _kind(arm: Type) -> Kind:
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


def _alias_for(schema: Schema, written: Sequence[Type], types: Sequence[Type]) -> Ref | None:
    """Find the written arm that stands for just these types, and can dispatch among them."""
    references = (arm for arm in written if isinstance(arm, Ref))
    return next((arm for arm in references if schema.arms(arm) == types), None)


def _tags(schema: Schema, shape: Object) -> dict[str, tuple[Scalar, ...]]:
    """Return the values of each field that holds only literals, or `null`."""
    found = {}
    for member in shape.fields:
        arms = [arm for arm in schema.arms(member.type) if arm != NULL]
        values = tuple(arm.value for arm in arms if isinstance(arm, Literal))
        if values and len(values) == len(arms):
            found[member.name] = values
    return found


def _object_arms(schema: Schema, types: Sequence[Type]) -> list[Arm]:
    arms = []
    for type_ in types:
        shape = schema.shape(type_) or Object()
        required = tuple(member.name for member in shape.fields if member.required)
        optional = tuple(member.name for member in shape.fields if not member.required)
        arms.append(Arm(type_, "object", _tags(schema, shape), required, optional))
    same_tags = set.intersection(*(set(arm.tags.items()) for arm in arms))
    always_required = set.intersection(*(set(arm.required) for arm in arms))
    always_optional = set.intersection(*(set(arm.optional) for arm in arms))
    return [
        replace(
            arm,
            tags={key: each for key, each in arm.tags.items() if (key, each) not in same_tags},
            required=tuple(key for key in arm.required if key not in always_required),
            optional=tuple(key for key in arm.optional if key not in always_optional),
        )
        for arm in arms
    ]


def _string_tag(api: PythonApi, objects: Sequence[Type]) -> str | None:
    """Find a required string that tells classes apart.

    Pydantic looks for a tag under its Python name first, so that must be its wire name too.
    """
    classes = [api.class_of(arm.name) for arm in objects if isinstance(arm, Ref)]
    if len(classes) < 2 or len(classes) < len(objects):
        return None
    shapes = [api.schema.shape(arm) or Object() for arm in objects]
    for key in classes[0].attributes:
        attributes = [each.attributes.get(key) for each in classes]
        if not all(each and each.field.required and each.name == key for each in attributes):
            continue
        fields = filter(None, (shape.get(key) for shape in shapes))
        values = [arm for member in fields for arm in api.schema.arms(member.type) or [NULL]]
        are_strings = all(isinstance(v, Literal) and isinstance(v.value, str) for v in values)
        if are_strings and len(set(values)) == len(values):
            return key
    return None
