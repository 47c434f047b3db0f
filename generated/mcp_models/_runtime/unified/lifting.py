"""Turns a model of one release, which that release's rules have accepted, into a unified one."""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from pydantic import ValidationError

from ..base import Model, entries
from ..decoding import validator
from ..layout import layout_of
from ..results import classes_in
from .catalogue import Catalogue
from .earlier import FROM_A_PEER
from .release import Release


def lift(model: type[Model], data: dict[str, Any]) -> Any:
    """Validate a peer's JSON as a unified class."""
    return validator(model)(data, context=FROM_A_PEER)


def lifter(type_: Any, catalogue: Catalogue) -> Callable[[Any], Any]:
    """Return a function that does what `lift` does, for a class or a union."""
    validate = partial(validator(type_), strict=True)
    return partial(validate, context=FROM_A_PEER) if catalogue.history else validate


def to_unified(release: Release, exact: Model) -> Any:
    """Return the unified model for a release's own."""
    name = release.unified_name(type(exact))
    model = release.catalogue.model(name) if name else None
    # A response that was built knows its result's class, which its JSON would not tell.
    if model and not release.catalogue.history and "result" not in vars(exact):
        with contextlib.suppress(ValidationError):
            return lift(model, exact.model_dump(by_alias=True))
    return _piece_by_piece(release, exact)


def _piece_by_piece(release: Release, value: Any) -> Any:
    """Convert from the leaves up, so that one misfit costs one more validation of its object.

    A release accepts anything under a key that it does not declare. Another release may
    declare that key with a type which the value does not have.
    """
    if isinstance(value, list):
        return [_piece_by_piece(release, item) for item in value]
    if isinstance(value, dict):
        items = cast("dict[str, Any]", value).items()
        return {key: _piece_by_piece(release, held) for key, held in items}
    if not isinstance(value, Model):
        return value
    name = release.unified_name(type(value))
    data = _piece_by_piece(release, entries(value))
    model = release.catalogue.model(name) if name else None
    if model is None:
        return data
    if release.catalogue.history:
        release.catalogue.history.read(data, name, release)
    return _leniently(model, data)


def _leniently(model: type[Model], data: dict[str, Any]) -> Any:
    """Validate an object. A value that does not fit its field stays as an unknown key."""
    try:
        return lift(model, data)
    except ValidationError as error:
        misfits = {str(each["loc"][0]) for each in error.errors() if each["loc"]}
    fitting = {key: held for key, held in data.items() if key not in misfits}
    names = layout_of(model).python_names
    for key in misfits.intersection(names):
        classes = classes_in(model.model_fields[names[key]].annotation)
        if len(classes) == 1 and isinstance(data.get(key), dict):
            with contextlib.suppress(ValidationError):
                inner = _leniently(classes[0], data[key])
                lift(model, {**fitting, key: inner})
                fitting[key] = inner
    made = lift(model, fitting)
    made.model_extra.update({key: data[key] for key in data if key not in fitting})
    return made
