"""Checks of strings, numbers and the other values that hold nothing."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias, assert_never

from codegen.model import patterns
from codegen.model.types import Boolean, Json, Literal, Null, Number, String
from codegen.traffic.findings import Remarks, Rule, show

Check: TypeAlias = Callable[[Json], Remarks]
"""Returns what there is to say about a value, which is nothing when all is well."""

ScalarType: TypeAlias = Null | Boolean | Number | String | Literal


def anything(value: Json) -> Remarks:
    """Accept any value."""
    return ()


def mismatch(expected: str, value: Json, rule: Rule = Rule.SCHEMA) -> Remarks:
    """Report a value that is not what was expected."""
    return [rule.violation(f"expected {expected}", detail=f", found {show(value)}")]


def kinds(type_: ScalarType) -> Sequence[type]:
    """Return the Python classes that the JSON values of a type can have."""
    match type_:
        case Null():
            return [type(None)]
        case Boolean() | Literal(bool()):
            return [bool]
        case String() | Literal(str()):
            return [str]
        case _:
            return [int, float]


def describe(type_: ScalarType) -> str:
    """Say what a type expects."""
    match type_:
        case Null():
            return "null"
        case Boolean():
            return "a boolean"
        case Literal(value):
            return show(value)
        case Number(integer, low, high, above, below):
            bounds = {">=": low, ">": above, "<=": high, "<": below}
            limits = [f"{sign} {bound}" for sign, bound in bounds.items() if bound is not None]
            return f"{'an integer' if integer else 'a number'} {' and '.join(limits)}".rstrip()
        case String(least, most, regexes):
            limits = [f"matches /{regex}/" for regex in regexes]
            if least is not None:
                limits.append(f"has at least {least} characters")
            if most is not None:
                limits.append(f"has at most {most} characters")
            return f"a string that {' and '.join(limits)}" if limits else "a string"
        case _:
            assert_never(type_)


def compile_scalar(type_: ScalarType) -> Check:
    """Make the check of a scalar type."""
    expected, classes, holds = describe(type_), kinds(type_), _condition(type_)

    def check_kind(value: Json) -> Remarks:
        return () if type(value) in classes else mismatch(expected, value)

    def check_condition(value: Json) -> Remarks:
        is_right = type(value) in classes and holds is not None and holds(value)
        return () if is_right else mismatch(expected, value)

    return check_kind if holds is None else check_condition


def _condition(type_: ScalarType) -> Callable[[Json], bool] | None:
    """Return what a value of the right kind must also satisfy, if anything."""
    if isinstance(type_, Literal):
        return lambda value: value == type_.value
    if isinstance(type_, Number):
        return lambda value: isinstance(value, (int, float)) and _number_fits(type_, value)
    if isinstance(type_, String) and type_ != String():
        return lambda value: isinstance(value, str) and _string_fits(type_, value)
    return None


def _number_fits(type_: Number, value: float) -> bool:
    if isinstance(value, float):
        if not math.isfinite(value) or (type_.integer and not value.is_integer()):
            return False
    return not (
        (type_.minimum is not None and value < type_.minimum)
        or (type_.maximum is not None and value > type_.maximum)
        or (type_.exclusive_minimum is not None and value <= type_.exclusive_minimum)
        or (type_.exclusive_maximum is not None and value >= type_.exclusive_maximum)
    )


def _string_fits(type_: String, value: str) -> bool:
    if len(value) < (type_.min_length or 0):
        return False
    if type_.max_length is not None and len(value) > type_.max_length:
        return False
    return all(patterns.compiled(regex).search(value) for regex in type_.patterns)
