"""Turns a model of one release, which that release's rules have accepted, into a unified one."""

import contextlib
from typing import Any, cast

from pydantic import ValidationError

from ..base import Model, entries
from ..decoding import validator
from . import translation
from .earlier import FROM_A_PEER
from .outcome import ConversionError
from .release import Form, Release
from .tables import Json


def to_unified(release: Release, exact: Model) -> Any:
    """Return the unified model for a release's own."""
    name = release.unified_name(type(exact))
    model = release.catalogue.model(name) if name else None
    # A response that was built knows its result's class, which its JSON would not tell.
    if model and not release.catalogue.has_history and "result" not in vars(exact):
        with contextlib.suppress(ValidationError):
            return validator(model)(exact.model_dump())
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
    if not isinstance(value, Model):
        return value
    name = release.unified_name(type(value))
    data = _piece_by_piece(release, entries(value))
    if name is None:
        return data
    form = release.form(name)
    translation.read(data, form, release)
    return _leniently(release, form, data)


def _leniently(release: Release, form: Form, data: Json) -> Model:
    """Validate an object. A value that does not fit its field stays as an unknown key."""
    assert form.model is not None
    try:
        return form.model.model_validate(data, context=FROM_A_PEER)
    except ValidationError as error:
        misfits = {str(e["loc"][0]): e["msg"] for e in error.errors() if e["loc"]}
    for key in misfits.keys() & form.changes.keys():
        later = [c.up for c in form.changes[key] if c.up and c.since > release.name]
        if later:
            reason = f"{later[-1]} returned what {form.name}.{key} refuses"
            raise ConversionError("$", f"{reason}: {misfits[key]}", [])
    fitting = {key: held for key, held in data.items() if key not in misfits}
    for key in misfits.keys() & form.holds.keys():
        holds = form.holds[key]
        is_one_class = holds.layout == "one" and len(holds.classes) == 1
        if is_one_class and isinstance(data.get(key), dict):
            inner = release.form(holds.classes[0])
            with contextlib.suppress(ValidationError):
                fitting[key] = _leniently(release, inner, data[key])
    made = form.model.model_validate(fitting, context=FROM_A_PEER)
    unknown = cast(Json, made.model_extra)
    unknown.update({key: held for key, held in data.items() if key not in fitting})
    return made
