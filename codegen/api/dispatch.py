"""Works out how a value of a union finds its arm: by its JSON kind, its tags and its keys."""

import typing
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import assert_never

from codegen.api.module import PythonApi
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
    union,
)

# The runtime's shortcuts for a simple union grow with the square of its arms.
_MOST_SIMPLE_ARMS = 10
Kind: typing.TypeAlias = typing.Literal["object", "array", "string", "number", "boolean", "null"]


@dataclass(frozen=True, slots=True)
class Arm:
    """One choice for a value. The keys that all object arms share are left out."""

    type: Type
    kind: Kind
    tags: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Plain:
    """Pydantic's own union is exact, and has few errors: scalars, or one type and `null`."""


@dataclass(frozen=True, slots=True)
class ByTag:
    """Classes that one required string sorts into groups. A group of several is a union."""

    key: str
    arms: tuple[Arm, ...]


@dataclass(frozen=True, slots=True)
class ByShape:
    """Any other union. A value's JSON kind and its keys narrow down the arms."""

    arms: tuple[Arm, ...]
    is_simple: bool
    """Whether an object arm can be tried, and given up, with no precautions."""
    by_name: tuple[tuple[str, str], ...] = ()
    """The Python names of the arms' keys, each with its key, where the two differ."""


Dispatch: typing.TypeAlias = Plain | ByTag | ByShape


def dispatch(api: PythonApi, written: Sequence[Type]) -> Dispatch:
    """Decide how to validate a union, given its arms as the schema writes them."""
    schema = api.schema
    flat = schema.arms(Union(tuple(written)))
    not_null = [arm for arm in written if schema.follow(arm) != NULL]
    if len(not_null) < 2 or Unknown() in flat:
        return Plain()
    by_kind: dict[Kind, list[Type]] = {}
    for arm in flat:
        by_kind.setdefault(kind_of(arm), []).append(arm)
    if "object" not in by_kind and "array" not in by_kind:
        return Plain()
    by_tag = _by_tag(api, by_kind.get("object", []))
    if by_tag is not None and len(by_kind) == 1:
        return by_tag
    arms: list[Arm] = []
    is_simple = False
    for kind, types in by_kind.items():
        if len(by_kind) > 1 and (alias := _alias_for(schema, written, types)):
            arms.append(Arm(alias, kind))
        elif kind == "object" and by_tag is None and len(types) > 1:
            arms += _object_arms(schema, types)
            is_simple = _are_simple(api, types)
        elif kind == "array":
            arms += [Arm(each, kind) for each in types]
        else:
            arms.append(Arm(union(types), kind))
    if len(arms) < 2:
        return Plain()
    return ByShape(tuple(arms), is_simple, _python_names(api, arms))


def _python_names(api: PythonApi, arms: Sequence[Arm]) -> tuple[tuple[str, str], ...]:
    found, keys = {}, set()
    for arm in arms:
        for key in (*arm.required, *arm.optional):
            keys.add(key)
            if isinstance(arm.type, Ref):
                found[api.class_of(arm.type.name).attributes[key].name] = key
    return tuple((name, key) for name, key in found.items() if name not in keys)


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


def _alias_for(schema: Schema, written: Sequence[Type], types: Sequence[Type]) -> Ref | None:
    """Find the written arm that stands for just these types, and can dispatch among them."""
    references = (arm for arm in written if isinstance(arm, Ref))
    return next((arm for arm in references if schema.arms(arm) == types), None)


def _object_arms(schema: Schema, objects: Sequence[Type]) -> list[Arm]:
    arms = []
    for type_ in objects:
        fields = schema.members(type_).fields
        required = tuple(member.name for member in fields if member.required)
        optional = tuple(member.name for member in fields if not member.required)
        arms.append(Arm(type_, "object", required=required, optional=optional))
    always_required = set.intersection(*(set(arm.required) for arm in arms))
    always_optional = set.intersection(*(set(arm.optional) for arm in arms))
    return [
        replace(
            arm,
            required=tuple(key for key in arm.required if key not in always_required),
            optional=tuple(key for key in arm.optional if key not in always_optional),
        )
        for arm in arms
    ]


def _are_simple(api: PythonApi, objects: Sequence[Type]) -> bool:
    """Tell whether no arm can warn, recurse, or drop a `null` below its own keys."""
    own = {arm.name for arm in objects if isinstance(arm, Ref)}
    declarations = api.schema.declarations
    nested = api.schema.reach(inner for name in own for inner in declarations[name].references())
    if len(own) < len(objects) or len(own) > _MOST_SIMPLE_ARMS or own & nested:
        return False
    for name in own | nested:
        home, home_name = api.home(name)
        if api.deprecation_of(name) or home_name in home.recursive_aliases:
            return False
        for attribute in api.class_of(name).attributes.values() if api.schema.object(name) else ():
            if attribute.deprecation or (name in nested and not attribute.field.required):
                return False
    return True


def _tag_values(api: PythonApi, arm: Type, key: str) -> tuple[str, ...]:
    """Return the strings that a class can hold under a key, if that key can be its tag.

    Pydantic reads an instance's tag by the wire name, so that must be its Python name too.
    """
    attribute = api.class_of(arm.name).attributes.get(key) if isinstance(arm, Ref) else None
    member = api.schema.members(arm).get(key)
    if attribute is None or member is None or not member.required or attribute.name != key:
        return ()
    types = api.schema.arms(member.type)
    values = [each.value for each in types if isinstance(each, Literal)]
    strings = tuple(value for value in values if isinstance(value, str))
    return strings if len(strings) == len(types) else ()


def _by_tag(api: PythonApi, objects: Sequence[Type]) -> ByTag | None:
    """Find the tag that sorts classes into the most groups, no two of which share a value."""
    first = api.schema.members(objects[0]).fields if objects else ()
    found = []
    for key in (member.name for member in first):
        groups: dict[tuple[str, ...], list[Type]] = {}
        for arm in objects:
            groups.setdefault(_tag_values(api, arm, key), []).append(arm)
        values = [value for tags in groups for value in tags]
        if len(groups) > 1 and () not in groups and len(set(values)) == len(values):
            arms = (Arm(union(types), "object", tags) for tags, types in groups.items())
            found.append(ByTag(key, tuple(arms)))
    return max(found, key=lambda each: len(each.arms), default=None)
