"""Assigns and deletes a model's fields."""

import copy
from typing import Any, cast

from pydantic import BaseModel, ValidationError

from .deprecation import with_warnings
from .internals import PatchedModel
from .layout import layout_of
from .python_values import check_given, for_second_try


def assign(model: Any, name: str, value: object) -> None:
    """Be a model's `__setattr__`. Pydantic's own takes several times as long for a field."""
    layout = model.__layout__ or layout_of(type(model))
    validate = layout.assigners.get(name) or layout.assigner(name)
    if validate is None:
        _assign_through_pydantic(model, name, value)
    elif value is None and name in layout.none_is_absent:
        model.__dict__[name] = layout.absent[name]
        model.__pydantic_fields_set__.discard(name)
    else:
        try:
            made = validate({name: value})[name]
        except ValidationError as error:
            made = validate(for_second_try({name: value}, error))[name]
        if name in layout.to_check:
            check_given(layout, name, value, made)
        model.__dict__[name] = made
        model.__pydantic_fields_set__.add(name)


def _assign_through_pydantic(model: PatchedModel, name: str, value: object) -> None:
    """Change a field in a copy first, so that nobody sees a refused value or half of a change."""
    layout = layout_of(type(model))
    if name not in layout.wire_names:
        layout.check_attribute(name, model.model_extra or ())
        super(PatchedModel, model).__setattr__(name, value)
        return
    draft = copy.copy(model)
    object.__setattr__(draft, "__pydantic_private__", model.__pydantic_private__)
    before, was_set = dict(vars(draft)), set(draft.model_fields_set)
    # Pydantic would merge each unknown key into the field that has it as its Python name.
    for key in before.keys() & (draft.model_extra or {}).keys():
        del cast(Any, draft.model_extra)[key]
    set_field = super(PatchedModel, draft).__setattr__
    for field, held in layout.by_python_name({name: value}).items():
        if held is None and field in layout.none_is_absent:
            delattr(draft, field)
            continue
        try:
            with_warnings(set_field, field, held)
        except ValidationError as error:
            with_warnings(set_field, field, for_second_try({field: held}, error)[field])
        check_given(layout, field, held, vars(draft)[field])
    for field, held in vars(draft).items():
        if field not in before or before[field] is not held:
            vars(model)[field] = held
    model.model_fields_set.difference_update(was_set - draft.model_fields_set)
    model.model_fields_set.update(draft.model_fields_set)


def unset(model: BaseModel, name: str) -> None:
    """Give a field its default again. Pydantic's `del` would leave it with no value."""
    info = type(model).model_fields[name]
    vars(model)[name] = info.get_default(call_default_factory=True)
    model.model_fields_set.discard(name)
