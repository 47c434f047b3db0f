"""Keeps a dump under Python names readable by `model_validate`, with the same meaning."""

from copy import copy
from typing import Any, cast

from pydantic_core import CoreSchema
from pydantic_core import core_schema as cs

from ..base import Model
from ..dicts import Keyed
from ..layout import layout_of

_OPTIONS = (
    "mode",
    "include",
    "exclude",
    "context",
    "exclude_unset",
    "exclude_defaults",
    "exclude_none",
    "exclude_computed_fields",
    "round_trip",
)


def _dump_wire_keys(model: Any, dump: Any, info: cs.SerializationInfo[Any]) -> Any:
    if info.by_alias or not isinstance(model, Model):
        return dump(model)
    options = {name: getattr(info, name) for name in _OPTIONS}
    return model.__pydantic_serializer__.to_python(model, by_alias=True, **options)


def with_wire_keys(schema: Any) -> CoreSchema:
    """Make a class dump its wire keys whatever `by_alias` says, as `_meta` has to."""
    serializer = cs.wrap_serializer_function_ser_schema(_dump_wire_keys, info_arg=True)
    return cast(CoreSchema, {"serialization": serializer, **schema})


def without_lookalikes(value: Any) -> Any:
    """Leave out each unknown key that is spelt like a field's Python name, at any depth.

    A peer can send `is_error` beside `isError`, and Pydantic would dump it over the field.
    Only the objects on the way to such a key are copied.
    """
    if isinstance(value, Model):
        return value if isinstance(value, Keyed) else _model_without_lookalikes(value)
    if not isinstance(value, (list, dict)):
        return value
    copied = value
    for key, held in enumerate(value) if isinstance(value, list) else value.items():
        if (cleaned := without_lookalikes(held)) is not held:
            copied = copy(value) if copied is value else copied
            copied[key] = cleaned
    return copied


def _model_without_lookalikes(model: Model) -> Model:
    layout, copied = model.__layout__ or layout_of(type(model)), model
    if (unknown := model.__pydantic_extra__) and unknown.keys() & layout.renamed:
        copied = copy(model)
        for name in unknown.keys() & layout.renamed:
            del cast(Any, copied.model_extra)[name]
    for name in layout.holding_models:
        held = model.__dict__.get(name)
        if held is not None and (cleaned := without_lookalikes(held)) is not held:
            copied = copy(model) if copied is model else copied
            vars(copied)[name] = cleaned
    return copied
