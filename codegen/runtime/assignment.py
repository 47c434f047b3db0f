"""Assigns and deletes a model's fields."""

import copy
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any, cast

from pydantic import BaseModel, ValidationError

from .layout import Layout
from .python_values import can_try_as_json, check_given, json_for


def assign_alone(model: Any, layout: Layout, name: str, value: object) -> None:
    """Validate and store a value, for a field on which no validator of the user's depends."""
    if value is None and name in layout.none_is_absent:
        model.__dict__[name] = layout.absent[name]
        model.__pydantic_fields_set__.discard(name)
        return
    made = value
    if layout.validates_assignment:
        validate = layout.field_validator(name)
        try:
            made = validate({name: value})[name]
        except ValidationError:
            if not can_try_as_json(value):
                raise
            made = validate({name: json_for(value)})[name]
        if name in layout.to_check:
            check_given(layout, name, value, made)
    model.__dict__[name] = made
    model.__pydantic_fields_set__.add(name)


@contextmanager
def draft_of(model: BaseModel) -> Generator[BaseModel, None, None]:
    """Yield a copy to assign to, then take over its changes. No thread sees half of one.

    Pydantic would merge each unknown key into the field that has it as its Python name.
    """
    draft = copy.copy(model)
    object.__setattr__(draft, "__pydantic_private__", model.__pydantic_private__)
    before, was_set = dict(vars(draft)), set(draft.model_fields_set)
    for name in before.keys() & (draft.model_extra or {}).keys():
        del cast(Any, draft.model_extra)[name]
    yield draft
    for name, value in vars(draft).items():
        if name not in before or before[name] is not value:
            vars(model)[name] = value
    model.model_fields_set.difference_update(was_set - draft.model_fields_set)
    model.model_fields_set.update(draft.model_fields_set)


def unset(model: BaseModel, name: str) -> None:
    """Give a field its default again. Pydantic's `del` would leave it with no value."""
    info = type(model).model_fields[name]
    vars(model)[name] = info.get_default(call_default_factory=True)
    model.model_fields_set.discard(name)
