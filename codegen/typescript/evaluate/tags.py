"""JSDoc tags that narrow a type: bounds, lengths, item counts and patterns."""

import re
from dataclasses import fields, replace
from typing import Any

from codegen.model import patterns
from codegen.model.types import UNKNOWN, Array, Literal, Number, String, Type, union
from codegen.model.values import scalar_accepts
from codegen.typescript.evaluate.origins import Place
from codegen.typescript.evaluate.store import BROKEN, Store
from codegen.typescript.source import At
from codegen.typescript.syntax import literals
from codegen.typescript.syntax.jsdoc import Comment

_BOUNDS = {
    "minimum": "minimum",
    "maximum": "maximum",
    "exclusiveMinimum": "exclusive_minimum",
    "exclusiveMaximum": "exclusive_maximum",
}
_LENGTHS = {"minLength": "min_length", "maxLength": "max_length"}
_COUNTS = {"minItems": "min_items", "maxItems": "max_items"}
_UNENFORCED = {
    "multipleOf",
    "uniqueItems",
    "minProperties",
    "maxProperties",
    "additionalProperties",
}
_TAGS = {*_BOUNDS, *_LENGTHS, *_COUNTS, *_UNENFORCED, "pattern", "format", "TJS-type", "asType"}


def tighten(a: Type, b: Type) -> Type:
    """Combine the limits of two types of one kind."""
    changes: dict[str, Any] = {}
    for field in fields(a):
        given = [v for v in (getattr(a, field.name), getattr(b, field.name)) if v is not None]
        if field.name == "patterns":
            changes["patterns"] = tuple(dict.fromkeys(given[0] + given[1]))
        elif given and field.name != "item":
            changes[field.name] = min(given) if "max" in field.name else max(given)
    return replace(a, **changes)


def _limit(name: str, text: str, at: At) -> Type | None:
    """Read one tag as the widest type that satisfies it."""
    word = (text.split() or [""])[0]
    if name in _BOUNDS or name in _LENGTHS or name in _COUNTS:
        if not re.fullmatch(
            r"[-+]?[0-9.][0-9.eE+_-]*" if name in _BOUNDS else r"[0-9]{1,15}", word
        ):
            wanted = "a number" if name in _BOUNDS else "a whole number of 0 or more"
            raise at.error(f"@{name} needs {wanted}, not {word[:40]!r}")
        limit: dict[str, Any] = {(_BOUNDS | _LENGTHS | _COUNTS)[name]: literals.number(word, at)}
        if name in _COUNTS:
            return Array(UNKNOWN, **limit)
        return Number(**limit) if name in _BOUNDS else String(**limit)
    if name == "pattern":
        pattern = text.partition("\n")[0].strip()
        try:
            patterns.compiled(pattern)
        except ValueError as error:
            raise at.error(f"@pattern {pattern[:60]!r} cannot be used in Python: {error}") from None
        return String(patterns=(pattern,))
    if re.fullmatch(r"integer|u?int(8|16|32|64)?", word):
        return Number(integer=True)
    return String(format=word) if name == "format" else None


def constrain(store: Store, type_: Type, comment: Comment, place: Place, at: At) -> Type:
    """Apply a comment's tags to each arm that they fit."""
    tags = [(name, text) for name, text in comment.tags if name in _TAGS]
    if not tags:
        return type_

    def compute() -> Type:
        before = arms = store.arms(type_)
        for name, text in tags:
            if name in _UNENFORCED:
                store.notice(at, f"@{name} on {place.path} is not enforced")
            elif (limit := _limit(name, text, at)) is not None:
                fitting = [arm for arm in arms if _fits(arm, limit)]
                if not fitting and limit != String() and BROKEN not in arms:
                    store.notice(at, f"@{name} does not apply to the type of {place.path}")
                narrowed = (_narrow(arm, limit) if _fits(arm, limit) else arm for arm in arms)
                arms = [arm for arm in narrowed if arm is not None]
        return type_ if repr(arms) == repr(before) else union(arms)

    return store.defer(place, at, compute)


def _fits(arm: Type, limit: Type) -> bool:
    if isinstance(arm, Literal) and not isinstance(limit, Array):
        return scalar_accepts(
            type(limit)() if isinstance(limit, Number | String) else limit, arm.value
        )
    return type(arm) is type(limit)


def _narrow(arm: Type, limit: Type) -> Type | None:
    if isinstance(arm, Literal):
        return arm if scalar_accepts(limit, arm.value) else None
    return tighten(arm, limit)
