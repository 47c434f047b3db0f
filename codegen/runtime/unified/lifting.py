"""Turns a model of one release, which that release's rules have accepted, into a unified one."""

import contextlib
from typing import Any

from pydantic import ValidationError

from ..base import Model
from ..decoding import as_dict, validator
from ..deprecation import silently
from ..dicts import INFO_KEYS
from ..errors import INVALID_PARAMS, Steps, faults_of, has_wrong_shape, refusal
from ..layout import layout_of
from ..results import classes_in
from .base import FROM_A_PEER, UnifiedModel
from .release import Release
from .tolerance import CONTENT_KEY, StandIn


def lift(model: type[Model], data: dict[str, Any]) -> Any:
    """Validate a peer's JSON as a unified class."""
    return validator(model)(data, context=FROM_A_PEER)


def _unified_class(release: Release, own: Any) -> tuple[str | None, Any]:
    """Return the name and the unified class for one of a release's own, or None for both."""
    name = release.unified_name(own)
    return name, name and release.catalogue.model(name)


def to_unified(
    release: Release, exact: object, mended: object = None, at: Steps = ()
) -> Any:
    """Return the unified model for a release's own.

    If that was parsed from `mended` JSON, the original of each `StandIn` there is put back.
    Raises `ProtocolError` if a validator of the user's refuses the model.
    """
    is_plain = mended is None and UnifiedModel.__keeps_by_name__
    is_plain &= not release.table.has_lookalikes and not release.catalogue.history
    # A response that was built knows its result's class, which its JSON would not tell.
    if is_plain and isinstance(exact, Model) and "result" not in vars(exact):
        _, model = _unified_class(release, type(exact))
        if model is not None:
            with contextlib.suppress(ValidationError):
                return lift(model, exact.model_dump(by_alias=True))
    return _piece_by_piece(release, exact, mended, at)


def as_unified(release: Release, model: Any) -> Any:
    """Return a model of any release as a unified one."""
    if isinstance(model, UnifiedModel):
        return model
    return silently(to_unified, release.releases.home_of(model), model)


def _piece_by_piece(release: Release, value: Any, mended: Any, at: Steps) -> Any:
    """Convert from the leaves up, so that one misfit costs one more validation of its object.

    A release accepts anything under a key that it does not declare. Another release may
    declare that key with a type which the value does not have.
    """
    if isinstance(mended, StandIn):
        return mended.original
    if not isinstance(value, (list, dict, Model)):
        return value
    parts = dict(enumerate(mended)) if isinstance(mended, list) else mended

    def converted(step: Any, held: Any) -> Any:
        part = parts.get(step) if isinstance(parts, dict) else None
        return _piece_by_piece(release, held, part, (*at, step))

    if isinstance(value, list):
        return [converted(index, item) for index, item in enumerate(value)]
    data = {key: converted(key, held) for key, held in as_dict(value).items()}
    name, model = _unified_class(release, type(value))
    if model is None:
        return data
    if history := release.catalogue.history:
        history.read(data, name, release)
    try:
        # No release has judged whether a later block may stand in this place.
        has_blocks = CONTENT_KEY in layout_of(type(value)).python_names
        made = _leniently(model, data, at, CONTENT_KEY if has_blocks else None)
    except ValidationError as error:
        raise refusal(INVALID_PARAMS, faults_of(error, data, at)) from None
    if history:
        history.copy_moved_keys(made, name)
    return made


def _leniently(
    model: type[Model], data: dict[str, Any], at: Steps, must_fit: str | None = None
) -> Any:
    """Validate an object. A value that does not fit its field stays as an unknown key.

    Raises `ValidationError` if a required key does not fit, and `ProtocolError` for any other
    refusal, such as that of a user's validator.
    """
    # Before Pydantic 2.14, a user's wrap validator would take these for Python names.
    names = () if UnifiedModel.__keeps_by_name__ else layout_of(model).renamed
    fitting = {key: held for key, held in data.items() if key not in names}
    try:
        made = lift(model, fitting)
    except ValidationError as error:
        for key in _misfits(model, error, fitting) - {must_fit}:
            try:
                fitting[key] = _inner_object(model, key, fitting[key], (*at, key))
            except (LookupError, ValidationError):
                del fitting[key]
        try:
            made = lift(model, fitting)
        except ValidationError as remaining:
            problems = [(each["type"], len(each["loc"])) for each in remaining.errors()]
            if ("missing", 1) in problems:
                raise error from None
            raise refusal(INVALID_PARAMS, faults_of(remaining, data, at)) from None
    if made.model_extra is not None:
        made.model_extra.update({key: data[key] for key in data if key not in fitting})
    return made


def _misfits(
    model: type[Model], error: ValidationError, data: dict[str, Any]
) -> set[str]:
    """Return the keys that were refused for their shape, and not by a validator of the user's."""
    layout, found = layout_of(model), set[str]()
    refused = {each["loc"][0] for each in error.errors() if each["loc"]}
    for key, name in layout.python_names.items():
        if key in refused and key in data:
            # This leaves out the class's own validators, which can raise any kind of error.
            validate = layout.field_validator(name)
            try:
                validate({name: data[key]}, by_name=False, context=FROM_A_PEER)
            except ValidationError as alone:
                if has_wrong_shape(alone.errors()):
                    found.add(key)
    return found


def _inner_object(model: type[Model], key: str, value: object, at: Steps) -> Any:
    """Validate a field's object leniently. Raises `LookupError` if the field holds no such thing."""
    layout = layout_of(model)
    name = layout.python_names[key]
    mark = layout.as_dicts.get(name)
    classes = classes_in(mark.hint if mark else model.model_fields[name].annotation)
    if len(classes) != 1 or not isinstance(value, dict) or key in INFO_KEYS:
        raise LookupError(key)
    inner = _leniently(classes[0], value, at)
    # The field may be a list or a map of such objects, and then refuses a single one.
    layout.field_validator(name)({name: inner})
    return inner
