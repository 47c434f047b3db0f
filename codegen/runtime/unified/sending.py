"""Makes the JSON of whole messages for a release. Encoders and builders both start here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import to_json

from ..base import Model, entries
from ..declaring import (
    capabilities_to_send,
    extension_to_write,
    value_at,
    with_value_at,
)
from ..deprecation import silently, warn
from ..errors import INVALID_PARAMS, INVALID_REQUEST, ProtocolError, error_object, fault
from ..internals import generated_class
from . import unclassed
from .base import UnifiedModel
from .choosing import best_fit
from .conversion import Options, Route, route_to, write
from .lifting import to_unified
from .outcome import ConversionError, Place, Refusal
from .release import Release
from .routing import Call, call_route, find_method, result_route
from .scalar_writer import Json
from .subclasses import PLAIN_CLASSES
from .writer import BaseWriter


def as_bytes(written: Json) -> bytes:
    """Return the bytes of some JSON. UTF-8 has none for half of a surrogate pair."""
    try:
        return to_json(written)
    except ValueError as error:
        raise ConversionError("$", str(error), []) from None


def encode(message: Json, options: Options) -> bytes:
    """Return the bytes of a message that has been written, and report its changes."""
    encoded = as_bytes(message)
    if options.notes:
        options.report()
    return encoded


def begin(release: Release, options: Options) -> None:
    """Check the caller's options, and start the list of changes if they are wanted."""
    if options.fill:
        options.fill = release.releases.checked_fill(options.fill)
    if options.on_change is not None:
        options.notes = []


def _checked_id(release: Release, id: object) -> Any:
    if type(id) is int or type(id) is str:
        return id
    try:
        return BaseWriter(release).identifier(id, ())
    except Refusal:
        raise fault(INVALID_REQUEST, "an id is a string or an integer", "id") from None


def as_unified(release: Release, model: Any) -> Any:
    """Return a model of any release as a unified one."""
    if isinstance(model, UnifiedModel):
        return model
    return silently(to_unified, release.releases.home_of(model), model)


def call(
    release: Release, name: str, params: object, id: object, options: Options
) -> Json:
    """Return a whole request or notification."""
    if not isinstance(name, str):
        raise TypeError(f"expected a method's name and its params, not {name!r:.80}")
    begin(release, options)
    extensions = release.unified_extensions(options.extensions)
    chosen = extension_to_write(extensions, name, params) if extensions else None
    how = call_route(release, name, (chosen,) if chosen else tuple(options.extensions))
    if extensions and how.is_request and how.is_from_a_client:
        params = _declare_extensions(extensions, name, params, chosen, options)
    if how.is_request is (id is None):
        rule = "needs an id" if how.is_request else "has no id"
        reason = f"{name!r} is a {how.method.kind}, so it {rule}"
        raise fault(INVALID_REQUEST, reason, "id")
    message: Json = {"jsonrpc": "2.0"}
    if id is not None:
        message["id"] = _checked_id(release, id)
    message["method"] = how.method.name
    if params is not None:
        message["params"] = params
    route = how.routes[0] if len(how.routes) == 1 else _best_route(how, message)
    try:
        written = write(route, message, options)
    except ConversionError as error:
        if error.is_invalid and isinstance(params, dict):
            error.code = INVALID_PARAMS
        raise
    # A model has warned when it was made, or else it has come from a peer.
    if how.method.deprecation is not None and not isinstance(params, Model):
        warn(how.method.deprecation)
    return written


def _best_route(how: Call, message: Json) -> Route:
    routes = {each.model: each for each in how.routes}
    return routes.get(best_fit(message, list(routes)), how.routes[0])


def _declare_extensions(
    extensions: Sequence[Any], name: str, params: object, chosen: Any, options: Options
) -> object:
    """Add extensions to a request's capabilities, which are in its params or else in `fill`."""
    path: Sequence[str] = extensions[0].EXTENSION.declared_at[:-1]
    if not path:
        return params
    in_params, fill = value_at(params, path), options.fill or {}
    given = fill.get(path[-1]) if in_params is None else in_params
    declared = capabilities_to_send(given, extensions, name, chosen)
    if declared is not given and in_params is not None:
        return with_value_at(params, path, declared)
    if declared is not given:
        options.fill = {**fill, path[-1]: declared}
    return params


def response(
    release: Release,
    id: object,
    outcome: object,
    method: str | None,
    options: Options,
    null_id: bool = False,
) -> tuple[Json, Route]:
    """Return a whole response, and the route by which its result or error was written."""
    begin(release, options)
    if not isinstance(outcome, ProtocolError):
        data, route = result(release, outcome, method, options)
        return {"jsonrpc": "2.0", "id": _checked_id(release, id), "result": data}, route
    message: Json = {"jsonrpc": "2.0"}
    if id is not None or null_id:
        message["id"] = None if id is None else _checked_id(release, id)
    route = route_to(release, release.catalogue.any_error)
    message["error"] = write(route, error_object(outcome), options)
    return message, route


def result(
    release: Release, outcome: Any, method: str | None, options: Options, at: Place = ()
) -> tuple[Json, Route]:
    """Return the JSON of what a handler has returned, and refuse it if it is no result."""
    model: Any = type(outcome)
    if model not in PLAIN_CLASSES:
        if isinstance(outcome, dict):
            return result_without_class(release, outcome, method, options, at)
        outcome = as_unified(release, outcome)
        model = generated_class(type(outcome))
    route = result_route(release, model, method, tuple(options.extensions))
    if model is release.catalogue.any_result and (
        method or (type(outcome) is model and outcome.__pydantic_extra__)
    ):
        return result_without_class(release, outcome, method, options, at)
    return write(route, outcome, options, at), route


def result_without_class(
    release: Release, given: Any, name: str | None, options: Options, at: Place
) -> tuple[Json, Route]:
    """Write a dict, or the plain `Result` in a response that was parsed with no method."""
    extensions, base = tuple(options.extensions), release.catalogue.any_result
    keys = given if isinstance(given, dict) else entries(given)
    method = find_method(release, name, extensions) if name else None
    if method is not None and not method.results:
        raise ConversionError("$", f"{method.name!r} has no result", [])
    classes = [] if name else unclassed.by_shape(release, keys)
    if method is not None:
        model, keys = unclassed.by_method(release, method, extensions, keys)
        classes = [] if model is None else [model]
    if not classes or classes == [base]:
        route = route_to(release, base, not (method and method.is_between_others))
        is_the_users_own = name is not None and not classes
        if is_the_users_own and not (route.tags_results and release.table.result_tag):
            route = route._replace(write=BaseWriter.unconverted)
        return write(route, given, options, at), route
    found: list[tuple[Json, Route, Options]] = []
    errors: list[ConversionError] = []
    for model in classes:
        value = keys
        if isinstance(given, Model):
            value = unclassed.as_received(release, model, keys)
        trial = options if len(classes) == 1 else replace(options, notes=[])
        try:
            route = result_route(release, model, name, extensions)
            found.append((write(route, value, trial, at), route, trial))
        except ConversionError as error:
            errors.append(error if name else _with_advice(error, model))
    if not found:
        raise errors[0] from errors[0].__cause__
    data, route, trial = found[0]
    if any(other != data for other, _, _ in found[1:]):
        names = " or ".join(each.model.__name__ for _, each, _ in found)
        raise ConversionError("$", f"it may be a {names}; give method=", [])
    options.notes = trial.notes
    return data, route


def _with_advice(error: ConversionError, model: type[Model]) -> ConversionError:
    if not error.is_invalid:
        return error
    guess = f"it has the keys of a {model.__name__}, so give method= if it is none"
    return ConversionError(error.path, f"{error.reason}; {guess}", error.revisions)
