"""Turns a type into the annotation that accepts exactly its values."""

from collections.abc import Sequence
from typing import assert_never

from codegen.api.dispatch import has_choice
from codegen.emit import hints
from codegen.emit.hints import Hint
from codegen.emit.namespace import Namespace
from codegen.model import patterns
from codegen.model.constraints import Bound, Constrained, Constraint, bounds
from codegen.model.schema import Schema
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
            return _side_by_side(names, arms)
        case Number():
            return _number(names, type_)
        case String():
            return _string(names, type_)
        case Array(item):
            return names.annotated(_list(names, item), *_lengths(names, type_))
        case Tuple():
            return _tuple(names, type_)
        case Map(indexes):
            return _map(names, indexes)
        case Ref(name):
            return names.declaration(name)
        case _:
            assert_never(type_)


def standalone(names: Namespace, type_: Type) -> Hint:
    """Return the annotation for a place that is no field of a model, such as an alias."""
    hint = annotation(names, type_)
    if _needs_field_rules(names.api.schema, type_):
        return names.annotated(hint, hints.call(names.wire("LikeAField")))
    return hint


def _needs_field_rules(schema: Schema, type_: Type) -> bool:
    """Tell whether a type spells out a list, a map or a choice that `runtime.hints` acts on."""
    match type_:
        case Array(item):
            return item != UNKNOWN
        case Map(indexes):
            return any(index.value != UNKNOWN for index in indexes if index.pattern is None)
        case Union(arms):
            return has_choice(schema, arms) or any(_needs_field_rules(schema, a) for a in arms)
    return False


def key_rules(names: Namespace, indexes: Sequence[Index]) -> list[Hint]:
    """Return a rule for each index that is only for the keys which match a pattern."""
    keys = names.member("patterns", "Keys")
    return [
        hints.call(keys, _regex(index.pattern), annotation(names, index.value))
        for index in indexes
        if index.pattern is not None
    ]


def _regex(pattern: str) -> Hint:
    return hints.value(patterns.to_python(pattern))


def _keyword(constraint: Constraint) -> str:
    """Return the argument of `Numeric` or `Field` that enforces a constraint."""
    match constraint:
        case Constraint.MINIMUM:
            return "ge"
        case Constraint.MAXIMUM:
            return "le"
        case Constraint.EXCLUSIVE_MINIMUM:
            return "gt"
        case Constraint.EXCLUSIVE_MAXIMUM:
            return "lt"
        case Constraint.MIN_LENGTH | Constraint.MIN_ITEMS:
            return "min_length"
        case Constraint.MAX_LENGTH | Constraint.MAX_ITEMS:
            return "max_length"
        case _:
            assert_never(constraint)


def _limits(type_: Constrained) -> dict[str, Bound]:
    return {_keyword(constraint): bound for constraint, bound in bounds(type_).items()}


def _lengths(names: Namespace, type_: String | Array) -> list[Hint]:
    limits = _limits(type_)
    return [hints.call(names.helper("Field"), **limits)] if limits else []


def _number(names: Namespace, number: Number) -> Hint:
    limits = _limits(number)
    if not limits:
        return names.wire("Integer" if number.integer else "Number")
    if names.for_checkers:
        return names.builtin("int" if number.integer else "float")
    kinds = ["int"] if number.integer else ["int", "float"]
    numeric = hints.call(names.wire("Numeric"), **limits)
    return names.annotated(hints.union([names.builtin(kind) for kind in kinds]), numeric)


def _string(names: Namespace, string: String) -> Hint:
    pattern = names.member("patterns", "Pattern")
    matches = [hints.call(pattern, _regex(each)) for each in string.patterns]
    return names.annotated(names.builtin("str"), *_lengths(names, string), *matches)


def _list(names: Namespace, item: Type) -> Hint:
    if "list" in names.hidden_builtins:
        return hints.subscript(names.builtin("list"), annotation(names, item))
    return hints.list_of(annotation(names, item))


def _has_tuple(type_: Type) -> bool:
    return isinstance(type_, Tuple) or any(map(_has_tuple, parts(type_)))


def _tuple(names: Namespace, type_: Tuple) -> Hint:
    """Type the items loosely for checkers, and exactly for validation."""
    # Spelling nested tuples out a second time would double the text at each level.
    is_plain = bool(type_.items) and not any(map(_has_tuple, type_.items))
    loose = _list(names.only_for_checkers(), union(type_.items) if is_plain else UNKNOWN)
    items = [standalone(names, item) for item in type_.items]
    exact = hints.call(
        names.member("tuples", "Items"), *items, optional=type_.optional or None, rest=type_.rest
    )
    return names.annotated(loose, exact)


def dict_of(names: Namespace, item: Hint) -> Hint:
    """Return the bare annotation of an object whose keys all hold one type."""
    key = names.builtin("str")
    if "dict" in names.hidden_builtins:
        return hints.subscript(names.builtin("dict"), key, item)
    return hints.dict_of(key, item)


def _map(names: Namespace, indexes: Sequence[Index]) -> Hint:
    value = next((index.value for index in indexes if index.pattern is None), UNKNOWN)
    return names.annotated(dict_of(names, annotation(names, value)), *key_rules(names, indexes))


def _literals(names: Namespace, values: Sequence[Scalar]) -> list[Hint]:
    """Return a hint for each kind of value. Pydantic alone would take `true` for `1`."""
    strings = [value for value in values if isinstance(value, str)]
    integers = [value for value in values if isinstance(value, int)]
    fractions = [hints.value(value) for value in values if isinstance(value, float)]
    found = []
    if names.for_checkers and strings and integers:
        # Linters want one `Literal` in a union.
        found.append(hints.literals([*strings, *integers], names.helpers["Literal"]))
        strings, integers = [], []
    if strings:
        found.append(hints.literals(strings, names.helpers["Literal"]))
    if integers:
        listed = hints.literals(integers, names.helpers["Literal"])
        found.append(names.annotated(listed, hints.call(names.wire("Exactly"))))
    if fractions:
        exactly = hints.call(names.wire("Exactly"), *fractions)
        found.append(names.annotated(names.builtin("float"), exactly))
    return found


def _side_by_side(names: Namespace, arms: Sequence[Type]) -> Hint:
    """Return a plain union of some arms, with the literals gathered in front."""
    found = _literals(names, [arm.value for arm in arms if isinstance(arm, Literal)])
    for arm in arms:
        if not isinstance(arm, Literal):
            # Python cannot join an alias of `None` and `None` with `|`.
            is_null = names.api.schema.follow(arm) == NULL
            found.append(annotation(names, NULL if is_null else arm))
    return hints.union(found)
