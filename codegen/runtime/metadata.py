"""Reads and writes the keys that an extension has in the `_meta` of the core's models.

A core model holds them as plain JSON, so a peer's malformed value fails nothing until it is read.
"""

from typing import Any, TypeVar, cast

from pydantic_core import from_json, to_json

from .base import Model, entries, refuse_python_names, wire_names
from .decoding import check_json, validate
from .errors import INVALID_PARAMS
from .methods import Extension
from .settings import META_KEY

_Holder = TypeVar("_Holder", bound=Model)


def _key_and_type(
    extension: Extension, model: Model, key: str | None
) -> tuple[str, Any]:
    """Find what an extension says of a model's class. An heir's type wins over its base's."""
    types = {
        name: type_
        for base in reversed(type(model).__mro__)
        for (holder, name), type_ in extension.meta.items()
        if holder is base and key in (None, name)
    }
    if len(types) == 1:
        return types.popitem()
    given = f"{type(model).__module__}.{type(model).__name__}"
    if types:
        raise TypeError(f"{given} has several keys; choose one of {[*types]} with key=")
    known = ", ".join(f"{name!r} of {each.__name__}" for each, name in extension.meta)
    raise TypeError(
        f"{extension.identifier} for {extension.revision} has no such key "
        f"in the {META_KEY} of {given}; it has {known}"
    )


def _meta(model: Model) -> dict[str, Any]:
    held = entries(model).get(META_KEY)
    return entries(held) if isinstance(held, Model) else cast(Any, held or {})


def meta_of(extension: Extension, model: Model, key: str | None = None) -> Any:
    """Return the typed value of the extension's key, or None if the key is absent."""
    key, type_ = _key_and_type(extension, model, key)
    meta = _meta(model)
    for flat, (outer, inner) in extension.flat_keys.items():
        held = meta.get(key, {})
        is_given = outer == key and flat in meta and isinstance(held, dict)
        if is_given and inner in wire_names(type_).values():
            meta = {**meta, key: {inner: meta[flat], **held}}
    if key not in meta:
        return None
    return validate(type_, meta[key], INVALID_PARAMS, (META_KEY, key))


def with_meta(
    extension: Extension, model: _Holder, value: object, key: str | None = None
) -> _Holder:
    """Return a copy of a model that has the value under the extension's key."""
    key, type_ = _key_and_type(extension, model, key)
    checked = validate(type_, value, INVALID_PARAMS, (META_KEY, key))
    refuse_python_names(value, checked)
    check_json(checked)
    as_json = from_json(to_json(checked))
    return model.with_extra({META_KEY: {**_meta(model), key: as_json}})
