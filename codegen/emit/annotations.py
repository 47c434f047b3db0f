"""Turns a type into the annotation that accepts exactly its values."""

from collections.abc import Sequence
from functools import partial
from typing import assert_never

from codegen.emit import hints
from codegen.emit.hints import Hint
from codegen.emit.namespace import Namespace
from codegen.emit.unions import union_hint
from codegen.model import patterns
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Index,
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
    parts,
    union,
)


def annotation(names: Namespace, type_: Type) -> Hint:
    """Return the annotation that accepts exactly the values of a type."""
    match type_:
        case Unknown():
            return names.helper("Any")
        case Null():
            return hints.name("None")
        case Boolean():
            return names.helper("StrictBool")
        case Literal(value):
            return hints.union(_literals(names, [value]))
        case Union(()):
            return names.wire("Never")
        case Union(arms):
            return union_hint(names, arms, partial(_arms, names))
        case Number():
            return _number(names, type_)
        case String():
            return _string(names, type_)
        case Array(item, least, most):
            return names.annotated(_list(names, item), *_lengths(names, least, most))
        case Tuple():
            return _tuple(names, type_)
        case Map(indexes):
            return _map(names, indexes)
        case Ref(name):
            return names.declaration(name)
        case _:
            assert_never(type_)


def key_rules(names: Namespace, indexes: Sequence[Index]) -> list[Hint]:
    """Return a rule for each index that is only for the keys which match a pattern."""
    return [
        hints.call(names.wire("Keys"), _regex(index.pattern), annotation(names, index.value))
        for index in indexes
        if index.pattern is not None
    ]


def _regex(pattern: str) -> Hint:
    return hints.value(patterns.to_python(pattern))


def _lengths(names: Namespace, least: int | None, most: int | None) -> list[Hint]:
    if least is None and most is None:
        return []
    return [hints.call(names.helper("Field"), min_length=least, max_length=most)]


def _number(names: Namespace, number: Number) -> Hint:
    if number == Number(number.integer):
        return names.wire("Integer" if number.integer else "Number")
    kinds = ["int"] if number.integer else ["int", "float"]
    bounds = hints.call(
        names.wire("Numeric"),
        ge=number.minimum,
        le=number.maximum,
        gt=number.exclusive_minimum,
        lt=number.exclusive_maximum,
    )
    return names.annotated(hints.union([names.builtin(kind) for kind in kinds]), bounds)


def _string(names: Namespace, string: String) -> Hint:
    lengths = _lengths(names, string.min_length, string.max_length)
    matches = [hints.call(names.wire("Pattern"), _regex(each)) for each in string.patterns]
    return names.annotated(names.builtin("str"), *lengths, *matches)


def _list(names: Namespace, item: Type) -> Hint:
    if "list" in names.hidden_builtins:
        return hints.subscript(names.builtin("list"), annotation(names, item))
    return hints.list_of(annotation(names, item))


def _has_tuple(type_: Type) -> bool:
    return isinstance(type_, Tuple) or any(map(_has_tuple, parts(type_)))


def _tuple(names: Namespace, type_: Tuple) -> Hint:
    """Type the items loosely for checkers, and exactly for validation."""
    items = [annotation(names, item) for item in type_.items]
    exact = hints.call(
        names.wire("Items"), *items, optional=type_.optional or None, rest=type_.rest
    )
    # Spelling nested tuples out a second time would double the text at each level.
    is_plain = bool(type_.items) and not any(map(_has_tuple, type_.items))
    return names.annotated(_list(names, union(type_.items) if is_plain else UNKNOWN), exact)


def _map(names: Namespace, indexes: Sequence[Index]) -> Hint:
    any_key = next((index.value for index in indexes if index.pattern is None), UNKNOWN)
    key, item = names.builtin("str"), annotation(names, any_key)
    if "dict" in names.hidden_builtins:
        hint = hints.subscript(names.builtin("dict"), key, item)
    else:
        hint = hints.dict_of(key, item)
    return names.annotated(hint, *key_rules(names, indexes))


def _literals(names: Namespace, values: Sequence[Scalar]) -> list[Hint]:
    """Return a hint for each kind of value. Pydantic alone would take `true` for `1`."""
    strings = [value for value in values if isinstance(value, str)]
    integers = [value for value in values if isinstance(value, int)]
    fractions = [hints.value(value) for value in values if isinstance(value, float)]
    found = []
    if strings:
        found.append(hints.literals(strings, names.helpers["Literal"]))
    if integers:
        listed = hints.literals(integers, names.helpers["Literal"])
        found.append(names.annotated(listed, hints.call(names.wire("Exactly"))))
    if fractions:
        exactly = hints.call(names.wire("Exactly"), *fractions)
        found.append(names.annotated(names.builtin("float"), exactly))
    return found


def _arms(names: Namespace, arms: Sequence[Type]) -> list[Hint]:
    """Return the hints of a union's arms, with the literals gathered in front."""
    found = _literals(names, [arm.value for arm in arms if isinstance(arm, Literal)])
    for arm in arms:
        if not isinstance(arm, Literal):
            # Python cannot join an alias of `None` and `None` with `|`.
            is_null = names.api.schema.follow(arm) == NULL
            found.append(annotation(names, NULL if is_null else arm))
    return found
