"""Compares the types that two releases have at one place. Classes go by their merged names."""

from collections.abc import Iterator
from typing import NamedTuple

from codegen.model.schema import Object, Schema
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Literal,
    Map,
    Number,
    Ref,
    String,
    Tuple,
    Type,
    parts,
    references,
    union,
    with_parts,
)
from codegen.model.values import scalar_accepts

_ANY_JSON = (NULL, Boolean(), Number(), String(), Array(UNKNOWN), Map())


class Version(NamedTuple):
    """A type as one release has it."""

    schema: Schema
    type: Type


def leaves(schema: Schema, type_: Type) -> Iterator[tuple[Type, str | None]]:
    """Yield a type and all that nests in it, down to classes, each with the alias it is in."""
    pending: list[tuple[Type, str | None]] = [(type_, None)]
    seen = set()
    for each, alias in pending:
        if each in seen:
            continue
        seen.add(each)
        body = schema.declarations[each.name].body if isinstance(each, Ref) else None
        if isinstance(each, Ref) and body and not isinstance(body, Object):
            pending.append((body, each.name))
        else:
            yield each, alias
            pending += [(part, alias) for part in parts(each)]


def classes_at(schema: Schema, type_: Type) -> list[str]:
    """Return the classes that a value can be, or hold in lists and maps."""
    if isinstance(type_, String | Number | Boolean | Literal):
        return []
    return [each.name for each, _ in leaves(schema, type_) if isinstance(each, Ref)]


def literals_at(schema: Schema, type_: Type) -> dict[Literal, str | None]:
    """Return the literal values at a place, each with the alias that lists it, if one does."""
    return {each: alias for each, alias in leaves(schema, type_) if isinstance(each, Literal)}


def with_literal(type_: Type, old: Literal, new: Type) -> Type:
    """Replace a literal value that is written in a type itself."""
    if type_ == old:
        return new
    changed = with_parts(type_, [with_literal(part, old, new) for part in parts(type_)])
    return union([changed])


def map_values(arm: Map) -> Type:
    """Return the type of a map's values under the keys that no pattern matches."""
    return next((index.value for index in arm.indexes if index.pattern is None), UNKNOWN)


def takes_any_object(schema: Schema, type_: Type) -> bool:
    """Tell whether every JSON object is a value of a type, with no class to judge it."""
    arms = [arm for arm in schema.arms(type_) if not isinstance(arm, Ref)]
    return covers(Version(schema, union(arms)), Version(schema, Map()))


def takes_any_json(schema: Schema, type_: Type) -> bool:
    """Tell whether every JSON value is a value of a type, with no class to judge it."""
    arms = schema.arms(type_)
    if NULL not in arms:
        return UNKNOWN in arms
    is_wide = covers(Version(schema, type_), Version(schema, UNKNOWN))
    return is_wide and not classes_at(schema, type_)


def takes_null(schema: Schema, type_: Type) -> bool:
    """Tell whether `null` is a value of a type."""
    return any(arm in (NULL, UNKNOWN) for arm in schema.arms(type_))


def covers(wide: Version, narrow: Version, within: frozenset[object] = frozenset()) -> bool:
    """Tell whether one type takes every value of another, if it is all one which class it is."""
    if wide.type == narrow.type and next(references(wide.type), None) is None:
        return True
    pair = wide.type, narrow.type
    takers = wide.schema.arms(wide.type)
    if pair in within or UNKNOWN in takers:
        return True

    def inner(taker: Type, given: Type) -> bool:
        return covers(wide._replace(type=taker), narrow._replace(type=given), within | {pair})

    def takes(taker: Type, arm: Type) -> bool:
        match taker, arm:
            case Ref(), Ref():
                return True
            case Map(indexes), Ref():
                return all(inner(index.value, UNKNOWN) for index in indexes)
            case Ref(name), Map() if map_values(arm) == UNKNOWN:
                return not any(field.required for field in wide.schema.members(name).fields)
            case Map(indexes), Map():
                patterns = {index.pattern: index.value for index in arm.indexes}
                return all(
                    inner(i.value, patterns.get(i.pattern, map_values(arm))) for i in indexes
                )
            case Array(item, least, most), Array():
                is_long_enough = (arm.min_items or 0) >= (least or 0)
                is_short_enough = most is None or (arm.max_items or most + 1) <= most
                return is_long_enough and is_short_enough and inner(item, arm.item)
            case Tuple(), Tuple():
                return arm.within(taker, lambda given, wanted: inner(wanted, given))
            case _, Literal(value):
                return scalar_accepts(taker, value)
            case _:
                return taker == arm or (taker in (String(), Number()) and type(taker) is type(arm))

    arms = narrow.schema.arms(narrow.type)
    given = _ANY_JSON if UNKNOWN in arms else arms
    return all(any(takes(taker, arm) for taker in takers) for arm in given)
