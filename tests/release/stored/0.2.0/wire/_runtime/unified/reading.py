"""Turns a model of one release, which that release's rules have accepted, into a unified one."""

import contextlib
from typing import Any, cast

from pydantic import ValidationError

from ..base import Model, entries, wire_names
from ..decoding import validator
from ..internals import generated_class
from .plans import only_class
from .release import Release
from .rules import Json


def to_unified(release: Release, exact: Any, data: Json | None = None) -> Any:
    """Return the unified model for a release's own. `data` is its JSON, if that is at hand.

    An extension's models have no unified class, and are returned as they are.
    """
    model = release.unified_classes.get(type(exact))
    if model is None and isinstance(exact, Model):
        model = release.unified_classes.get(generated_class(type(exact)))
    if model is None:
        return exact
    if data is None and "result" in vars(exact):
        # A response that was built knows its result's class, which its JSON would not tell.
        return _piece_by_piece(release, exact)
    try:
        return validator(model)(exact.model_dump() if data is None else data)
    except ValidationError:
        return _piece_by_piece(release, exact)


def _piece_by_piece(release: Release, value: Any) -> Any:
    """Convert from the leaves up, so that one misfit costs one more validation of its object.

    A release accepts anything under a key that it does not declare. Another release may
    declare that key with a type which the value does not have.
    """
    if isinstance(value, list):
        return [_piece_by_piece(release, item) for item in value]
    if isinstance(value, dict):
        return {k: _piece_by_piece(release, v) for k, v in cast(Json, value).items()}
    if isinstance(value, Model):
        model = release.unified_classes.get(generated_class(type(value)))
        data = _piece_by_piece(release, entries(value))
        return data if model is None else _leniently(model, data)
    return value


def _leniently(model: type[Model], data: Json) -> Model:
    """Validate an object. A value that does not fit its field stays as an unknown key."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        misfits = {str(each["loc"][0]) for each in error.errors() if each["loc"]}
    fitting = {key: held for key, held in data.items() if key not in misfits}
    for name, key in wire_names(model).items():
        inner = only_class(model.model_fields[name]) if key in misfits else None
        if inner is not None and isinstance(data.get(key), dict):
            with contextlib.suppress(ValidationError):
                fitting[key] = _leniently(inner, data[key])
    made = model.model_validate(fitting)
    unknown = cast(Json, made.model_extra)
    unknown.update({key: held for key, held in data.items() if key not in fitting})
    return made
