"""Decides whether a JSON value has a type, from the model alone."""

from typing import assert_never

from codegen.model import patterns
from codegen.model.constraints import Bound, Constrained, Constraint, bounds
from codegen.model.schema import Object, Schema
from codegen.model.types import (
    Array,
    Boolean,
    Index,
    Json,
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


def _meets(constraint: Constraint, bound: Bound, measure: Bound) -> bool:
    match constraint:
        case Constraint.MINIMUM | Constraint.MIN_LENGTH | Constraint.MIN_ITEMS:
            return measure >= bound
        case Constraint.MAXIMUM | Constraint.MAX_LENGTH | Constraint.MAX_ITEMS:
            return measure <= bound
        case Constraint.EXCLUSIVE_MINIMUM:
            return measure > bound
        case Constraint.EXCLUSIVE_MAXIMUM:
            return measure < bound
        case _:
            assert_never(constraint)


def within_bounds(type_: Constrained, measure: Bound) -> bool:
    """Tell whether a number, or the length of a string or an array, meets a type's constraints."""
    return all(_meets(constraint, bound, measure) for constraint, bound in bounds(type_).items())


def scalar_accepts(type_: Type, value: Json) -> bool:
    """Tell whether a scalar type, which needs no schema, holds the value."""
    match type_:
        case Null():
            return value is None
        case Boolean():
            return isinstance(value, bool)
        case Literal():
            return isinstance(value, str | int | float) and Literal(value) == type_
        case Number(integer):
            return (
                isinstance(value, int | float)
                and not isinstance(value, bool)
                and (not integer or value == int(value))
                and within_bounds(type_, value)
            )
        case String(patterns=regexes):
            return (
                isinstance(value, str)
                and within_bounds(type_, len(value))
                and all(patterns.compiled(regex).search(value) for regex in regexes)
            )
        case _:
            return False


def indexed(indexes: tuple[Index, ...], key: str) -> list[Type]:
    """Return the types that the value under an undeclared key must all have."""
    return [
        index.value
        for index in indexes
        if index.pattern is None or patterns.compiled(index.pattern).search(key)
    ]


def accepts(schema: Schema, type_: Type, value: Json, *, lenient: bool = False) -> bool:
    """Check a value. `lenient` reads `null` in an optional field as absent, as models do."""

    def fits_object(shape: Object, value: dict[str, Json]) -> bool:
        undeclared = dict(value)
        for field in shape.fields:
            if field.name not in value:
                if field.required:
                    return False
                continue
            held = undeclared.pop(field.name)
            excused = lenient and held is None and not field.required
            if not excused and not fits(field.type, held):
                return False
        return all(
            fits(wanted, held)
            for key, held in undeclared.items()
            for wanted in indexed(shape.indexes, key)
        )

    def fits(type_: Type, value: Json) -> bool:
        type_ = schema.follow(type_)
        match type_:
            case Unknown():
                return True
            case Null() | Boolean() | Literal() | Number() | String():
                return scalar_accepts(type_, value)
            case Union(arms):
                return any(fits(arm, value) for arm in arms)
            case Array(item):
                return (
                    isinstance(value, list)
                    and within_bounds(type_, len(value))
                    and all(fits(item, held) for held in value)
                )
            case Tuple():
                if not isinstance(value, list):
                    return False
                wanted = type_.positions(len(value))
                return wanted is not None and all(map(fits, wanted, value))
            case Map() | Ref():
                shape = schema.members(type_)
                return isinstance(value, dict) and fits_object(shape, value)
            case _:
                assert_never(type_)

    return fits(type_, value)


def tags(schema: Schema, shape: Object) -> dict[str, frozenset[Literal]]:
    """Return the fields of an object that only hold literals, with those literals."""
    found = {}
    for field in shape.fields:
        arms = schema.arms(field.type)
        literals = frozenset(arm for arm in arms if isinstance(arm, Literal))
        if literals and len(literals) == len(arms):
            found[field.name] = literals
    return found
