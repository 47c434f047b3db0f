"""Reads a plain hint, such as `list[A | B]`, and adds what validating JSON with it needs.

A list or a map stops at its first bad item, and a union picks one arm. The models print plain
hints, and their base class applies these rules to each field.
"""

import inspect
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ForwardRef,
    Literal,
    Union,
    cast,
    get_args,
    get_origin,
)

from pydantic import BaseModel, GetCoreSchemaHandler
from pydantic_core import CoreSchema

from .containers import FailFast
from .internals import AnnotatedUnion
from .recursion import hint_behind
from .unions import PYTHON_TYPES, Arm, ByShape, ByTag

_UNIONS = (Union, UnionType)
_KINDS = {each: kind for kind, types in PYTHON_TYPES.items() for each in types}


class LikeAField:
    """Adds the rules to a field. It also makes an alias validate on its own as a field does."""

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return handler(_with_rules(source))

    @staticmethod
    def is_needed_for(hint: Any) -> bool:
        """Tell whether a hint may have a list, a map or a choice. Each mark slows the import."""
        arms = get_args(hint) if get_origin(hint) in _UNIONS else [hint]
        first, *others = [arm for arm in arms if arm is not NoneType] or [None]
        is_quoted = isinstance(first, (str, ForwardRef))
        return bool(others) or is_quoted or get_origin(first) not in (None, Literal)

    @classmethod
    def add_to_fields(cls, model: type) -> None:
        """Mark the fields that a class declares. Pydantic must not have collected them yet."""
        if hints := inspect.get_annotations(model):
            for name, hint in hints.items():
                if not name.startswith("_") and cls.is_needed_for(hint):
                    # With a shared mark, `typing` would answer `B | A` with a cached `A | B`.
                    hints[name] = Annotated[hint, cls()]
            model.__annotations__ = hints


def union_of_classes(union: Any) -> Any:
    """Return `Annotated[union, LikeAField()]` in a form for which `isinstance` works."""
    return AnnotatedUnion(union, (LikeAField(),))


def _is_model(hint: Any) -> bool:
    return isinstance(hint, type(BaseModel))


def _union(arms: list[Any]) -> Any:
    return cast(Any, Union)[tuple(arms)]


def _with_rules(hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        inner, *metadata = arguments
        if any(
            isinstance(m, LikeAField | FailFast | ByTag | ByShape) for m in metadata
        ):
            return hint
        return cast(Any, Annotated)[(_with_rules(inner), *metadata)]
    if origin in (list, dict) and arguments[-1] is not Any:
        with_items = cast(Any, origin)[(*arguments[:-1], _with_rules(arguments[-1]))]
        return Annotated[with_items, FailFast()]
    if origin not in _UNIONS:
        return hint
    written = [arm for arm in arguments if arm is not NoneType]
    arms = _flattened(hint) if len(written) > 1 else list(arguments)
    choice = _choice_among([_with_rules(arm) for arm in arms if arm is not NoneType])
    return _union([choice, None]) if NoneType in _python_types(hint) else choice


def _flattened(hint: Any) -> list[Any]:
    """Return the arms of a union, and of the aliases among them that are not recursive."""
    if get_origin(hint) is Annotated:
        inner, *metadata = get_args(hint)
        if all(isinstance(each, LikeAField) for each in metadata):
            hint = inner
    if get_origin(hint) in _UNIONS:
        return [arm for each in get_args(hint) for arm in _flattened(each)]
    return [hint]


def _python_types(hint: Any) -> list[Any]:
    """Return the types of the JSON values that a hint accepts."""
    hint = hint_behind(hint)
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _python_types(arguments[0])
    if origin is Literal:
        return [type(value) for value in arguments]
    if origin in _UNIONS:
        return [each for arm in arguments for each in _python_types(arm)]
    return [dict if _is_model(hint) else origin or hint]


def _choice_among(hints: list[Any]) -> Any:
    """Return the hint that sends a value to the one arm that is meant for it."""
    if len(hints) == 1:
        return hints[0]
    by_kind: dict[str, list[Any]] = {}
    for hint in hints:
        for kind in dict.fromkeys(map(_KINDS.get, _python_types(hint))):
            if kind is not None:
                by_kind.setdefault(kind, []).append(hint)
    # Among scalars, Pydantic's own union is exact and has few errors.
    if Any in hints or by_kind.keys().isdisjoint(["object", "array"]):
        return _union(hints)
    arms: list[Arm] = []
    for kind, of_kind in by_kind.items():
        if kind == "object" and (by_tag := _by_tag(of_kind)):
            tagged = Annotated[Any, by_tag]
            if len(by_kind) == 1:
                return tagged
            arms.append(Arm(tagged, kind))
        elif kind in ("object", "array"):
            arms += [Arm(hint, kind) for hint in of_kind]
        else:
            arms.append(Arm(_union(of_kind), kind))
    return Annotated[Any, ByShape(arms)] if len(arms) > 1 else arms[0].hint


def _tag_values(model: Any, key: str) -> tuple[str, ...]:
    """Return the strings that a class can hold under a key, if that key can be its tag.

    Pydantic reads an instance's tag by the wire name, so that must be its Python name too.
    """
    info = model.model_fields.get(key)
    if info is None or not info.is_required() or info.alias not in (None, key):
        return ()
    arms = _flattened(info.annotation)
    values = tuple(value for arm in arms for value in get_args(arm))
    are_literals = all(get_origin(arm) is Literal for arm in arms)
    return values if are_literals and all(type(v) is str for v in values) else ()


def _by_tag(objects: list[Any]) -> ByTag | None:
    """Find the tag that sorts classes into the most groups, no two of which share a value."""
    found = []
    for key in objects[0].model_fields if all(map(_is_model, objects)) else ():
        groups: dict[tuple[str, ...], list[Any]] = {}
        for model in objects:
            groups.setdefault(_tag_values(model, key), []).append(model)
        values = [value for tags in groups for value in tags]
        if len(groups) > 1 and () not in groups and len(set(values)) == len(values):
            found.append((key, groups))
    if not found:
        return None
    key, groups = max(found, key=lambda each: len(each[1]))
    return ByTag(key, {tags: _choice_among(group) for tags, group in groups.items()})
