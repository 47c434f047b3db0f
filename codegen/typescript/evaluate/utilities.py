"""The compiler's utility types, such as `Partial`, `Omit` and `Exclude`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from codegen.model.schema import Object
from codegen.model.types import (
    NEVER,
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Literal,
    Map,
    Number,
    String,
    Tuple,
    Type,
)
from codegen.typescript.evaluate.assignability import cases, outcomes
from codegen.typescript.evaluate.compiler_types import union
from codegen.typescript.evaluate.operators import Operators, own_keys
from codegen.typescript.evaluate.store import UNDEFINED, Result, Store

_CASINGS: dict[str, Callable[[str], str]] = {
    "Uppercase": str.upper,
    "Lowercase": str.lower,
    "Capitalize": lambda text: text[:1].upper() + text[1:],
    "Uncapitalize": lambda text: text[:1].lower() + text[1:],
}
ARGUMENT_COUNTS = {
    **dict.fromkeys(("Partial", "Required", "Readonly", "NonNullable", "NoInfer", *_CASINGS), 1),
    **dict.fromkeys(("Pick", "Omit", "Record", "Exclude", "Extract"), 2),
}


def apply(operators: Operators, name: str, subject: Type, other: Type = NEVER) -> Result:
    """Work out `name<subject>` or `name<subject, other>`."""
    store = operators.store
    match name:
        case "Record":
            return operators.mapped(store.flatten(subject), lambda _: other)
        case "Partial" | "Required":
            return operators.each_arm(subject, partial(_set_optional, optional=name == "Partial"))
        case "Readonly" | "NoInfer":
            return subject
        case "NonNullable" if cases(store, subject) == [UNKNOWN]:
            return union([String(), Number(), Boolean(), Array(UNKNOWN), Map()])
        case "NonNullable":
            return store.without(subject, NULL, UNDEFINED)
        case "Exclude" | "Extract":
            return union(_select(store, cases(store, subject), other, extending=name == "Extract"))
    if not_data := store.first_not_data(store.flatten(subject) + store.flatten(other)):
        return not_data
    if name in _CASINGS:
        return _change_case(operators, name, subject)
    if name == "Pick":
        return _pick(operators, operators.common_members(subject), store.flatten(other))
    return _omit(operators, subject, other)


def _select(store: Store, arms: Sequence[Type], target: Type, *, extending: bool) -> list[Type]:
    """Keep the arms that extend a target, or those that do not."""
    return [arm for arm in arms if extending in outcomes(store, arm, target)]


def _change_case(operators: Operators, name: str, subject: Type) -> Type:
    changed = []
    for arm in operators.store.flatten(subject):
        if not isinstance(arm, Literal) or not isinstance(arm.value, str):
            raise operators.at.error(f"{name} of anything but string literals is not supported")
        changed.append(Literal(_CASINGS[name](arm.value)))
    return union(changed)


def _set_optional(operators: Operators, arm: Type, *, optional: bool) -> Result:
    if isinstance(arm, Array) and optional:
        return replace(arm, item=union([arm.item, UNDEFINED]))
    if isinstance(arm, Tuple):
        if arm.rest not in (None, len(arm.items) - 1):
            raise operators.at.error("cannot change what is optional in a tuple with an inner rest")
        return replace(arm, optional=arm.shortest + arm.optional if optional else 0)
    shape = operators.store.shape(arm)
    return arm if shape is None else _pick(operators, shape, own_keys(shape), optional)


def _pick(
    operators: Operators, shape: Object, keys: Sequence[Type], optional: bool | None = None
) -> Result:
    declared: dict[Type, Type] = {Literal(field.name): field.type for field in shape.fields}

    def value(key: Type) -> Type:
        return declared.get(key) or operators.member_type(shape, key)

    return operators.mapped(keys, value, shape, optional)


def _omit(operators: Operators, subject: Type, dropped: Type) -> Result:
    store, shape = operators.store, operators.common_members(subject)
    keys = store.flatten(operators.keyof(subject))
    if shape.fields and String() in keys:
        message = "Omit of a type with a string index keeps only the index, as in TypeScript"
        store.notice(operators.at, message)
    return _pick(operators, shape, _select(store, keys, dropped, extending=False))
