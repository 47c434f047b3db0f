"""Reads JSON through one release's own parser, and lifts it into the unified classes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..declaring import value_at
from ..decoding import as_dict, validate
from ..errors import INVALID_PARAMS, INVALID_REQUEST, ProtocolError, Steps, fault
from ..internals import generated_class
from ..methods import Extensions
from .base import UnifiedModel
from .catalogue import name_of
from .lifting import to_unified
from .release import Release
from .tolerance import with_stand_ins


def as_sent(release: Release, value: object) -> object:
    """Dump a unified model, which no release's parser would know."""
    if type(value) is dict or not isinstance(value, UnifiedModel):
        return value
    dumped = value.model_dump(by_alias=True)
    if release.catalogue.history:
        name = name_of(generated_class(type(value)))
        release.catalogue.history.as_sent(dumped, name, release)
    return dumped


def _read(
    release: Release,
    parse: Callable[[Any], Any],
    value: object,
    extensions: Extensions,
    at: Steps = (),
) -> Any:
    """Call a parser of the release. If it refuses, ask again without what is put up with."""
    # A release's own extension module asks for that release's exact classes.
    exact_modules: list[Any] = [
        each for each in extensions if not release.releases.is_unified(each)
    ]
    value, mended = as_sent(release, value), None
    try:
        exact = parse(value)
    except ProtocolError as error:
        if exact_modules or error.code not in (INVALID_PARAMS, INVALID_REQUEST):
            raise
        if (mended := with_stand_ins(release, value)) == value:
            raise
        exact = parse(mended)

    def lifted(model: object, judged: object) -> Any:
        home = type(model).__module__.removesuffix("._models")
        is_wanted = any(each.__name__ == home for each in exact_modules)
        return model if is_wanted else to_unified(release, model, judged, at)

    if isinstance(exact, list):
        return list(map(lifted, exact, mended or [None] * len(exact)))
    return lifted(exact, mended)


def message(
    release: Release, value: object, sender: str | None, extensions: Extensions
) -> Any:
    """Return a message, or a list of them for a batch."""
    own = extensions and release.own_extensions(extensions)
    parse = partial(release.messages.from_json, extensions=own, sender=sender)
    return _read(release, parse, value, extensions)


def result(
    release: Release, method: str, value: object, extensions: Extensions, at: Steps = ()
) -> Any:
    """Return the result of a request."""
    own = release.own_extensions(extensions, value)
    if known := release.catalogue.by_any_name.get(method):
        method = known.name_in(release.name)
    parse = partial(release.messages.result_from_json, method, extensions=own, at=at)
    return _read(release, parse, value, extensions, at)


def response(
    release: Release, asked: object, method: str, value: object, extensions: Extensions
) -> Any:
    """Return a response, with its result in the class that the request calls for."""
    keys = as_dict(as_sent(release, value))
    if not isinstance(keys, dict) or "method" in keys:
        raise fault(INVALID_REQUEST, "a response is an object with no method")
    if "result" not in keys:
        return message(release, keys, None, extensions)
    envelope = message(release, {**keys, "result": {}}, None, extensions)
    given, at = keys["result"], ("result",)
    key, name = release.table.deferred or ("", "")
    may_be_deferred = name and value_at(asked, ("params", key)) is not None
    if may_be_deferred and isinstance(given, dict) and key in given:
        exact = validate(release.own_class(name), given, INVALID_PARAMS, at)
        typed = to_unified(release, exact, at=at)
    else:
        typed = result(release, method, given, extensions, at)
    return envelope.model_copy(update={"result": typed})
