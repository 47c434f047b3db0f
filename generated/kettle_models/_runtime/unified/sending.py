"""Makes the JSON of whole messages for a release. Encoders and builders both start here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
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
from ..errors import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    ProtocolError,
    encodable,
    error_object,
    fault,
)
from ..messages import call_of
from . import unclassed
from .base import UnifiedModel
from .choosing import best_fit, marks_of
from .conversion import Options, Route, route_to, write
from .lifting import to_unified
from .outcome import ConversionError, Place, Refusal
from .release import Release
from .routing import Call, call_route, find_method, result_route
from .scalar_writer import Json
from .subclasses import PLAIN_CLASSES, serialization_of
from .writer import BaseWriter


def encode(written: Json, options: Options | None = None) -> bytes:
    """Return the bytes of some JSON, and report the changes that were made to it."""
    try:
        encoded = to_json(written)
    except ValueError as error:
        # UTF-8 has no bytes for half of a surrogate pair. That never keeps an error from going.
        if "error" not in written or (mended := encodable(written)) == written:
            raise ConversionError("$", str(error), []) from None
        return encode(mended, options)
    if options is not None and options.notes:
        options.report()
    return encoded


def _checked_id(release: Release, id: object) -> Any:
    if type(id) is str:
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
    listed, chosen = options.extensions, None
    if len(listed) > 1:
        chosen = extension_to_write(release.unified_extensions(listed), name, params)
    how = call_route(release, name, listed, chosen)
    if how.extensions:
        params = _declare_extensions(how, params, options)
    if how.is_request is (id is None):
        rule = "needs an id" if how.is_request else "has no id"
        reason = f"{name!r} is a {how.method.kind}, so it {rule}"
        raise fault(INVALID_REQUEST, reason, "id")
    message: Json = {"jsonrpc": "2.0"}
    if id is not None:
        message["id"] = id if type(id) is int else _checked_id(release, id)
    message["method"] = how.own_name
    route = how.routes[0] if len(how.routes) == 1 else _best_route(how, params)
    try:
        message |= write(route, params, options)
    except ConversionError as error:
        if error.is_invalid and isinstance(params, dict):
            error.code = INVALID_PARAMS
        raise
    # A model has warned when it was made, or else it has come from a peer.
    if how.method.deprecation is not None and not isinstance(params, Model):
        warn(how.method.deprecation)
    return message


def _best_route(how: Call, params: object) -> Route:
    message = call_of(how.method.name, params, 0 if how.is_request else None)
    routes = {each.model: each for each in how.routes}
    return routes.get(best_fit(message, list(routes)), how.routes[0])


def _declare_extensions(how: Call, params: object, options: Options) -> object:
    """Add extensions to a request's capabilities, which are in its params or else in `fill`."""
    path: Sequence[str] = how.extensions[0].EXTENSION.declared_at[:-1]
    if not path:
        return params
    in_params, fill = value_at(params, path), options.fill or {}
    given = fill.get(path[-1]) if in_params is None else in_params
    if given is None:
        declared = how.capabilities
    else:
        declared = capabilities_to_send(
            given, how.extensions, how.method.name, how.chosen
        )
    if declared is not given and in_params is not None:
        return with_value_at(params, path, declared)
    if declared is not given:
        options.fill = {**fill, path[-1]: declared}
    return params


def response(
    release: Release,
    id: object,
    outcome: Any,
    method: str | None,
    options: Options,
    null_id: bool = False,
) -> tuple[Json, Route]:
    """Return a whole response, and the route by which its result or error was written."""
    is_error = isinstance(outcome, ProtocolError)
    if type(id) is not int and not (is_error and id is None):
        id = _checked_id(release, id)
    if not is_error:
        data, route = result(release, outcome, method, options)
        return {"jsonrpc": "2.0", "id": id, "result": data}, route
    message: Json = {"jsonrpc": "2.0"}
    if id is not None or null_id or release.table.errors_need_an_id:
        message["id"] = id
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
        model = serialization_of(type(outcome)).generated
    route = result_route(release, model, method, options.extensions)
    if model is release.catalogue.any_result and (
        method or (type(outcome) is model and outcome.__pydantic_extra__)
    ):
        return result_without_class(release, outcome, method, options, at)
    return write(route, outcome, options, at), route


def result_without_class(
    release: Release,
    given: Any,
    name: str | None,
    options: Options,
    at: Place,
    is_sent: bool = True,
) -> tuple[Json, Route]:
    """Write a dict, or the plain `Result` in a response that was parsed with no method.

    A result that is not sent on its own may be one that travels only inside a request.
    """
    extensions, base = options.extensions, release.catalogue.any_result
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
        if name is not None and not classes:
            route = replace(route, write=partial(_write_own_result, route))
        return write(route, given, options, at), route
    found: list[tuple[Json, Route, Options]] = []
    errors: list[ConversionError] = []
    for model in classes:
        value = keys
        if isinstance(given, Model):
            value = unclassed.as_received(release, model, keys)
        trial = options if len(classes) == 1 else replace(options, notes=[])
        try:
            route = route_to(release, model)
            if is_sent:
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
    if options.notes is not None:
        options.notes = trial.notes
    return data, route


def _write_own_result(route: Route, writer: BaseWriter, value: Any, at: Place) -> Json:
    """Keep every key of the result of a user's own method, and add what all results need."""
    data: Json = writer.unconverted(value, at)
    if not route.name or not route.release.table.result_tag:
        return data
    shared = marks_of(route.model).declared.intersection(data)
    written = route.write(writer, {key: data[key] for key in shared}, at)
    return written | {key: held for key, held in data.items() if key not in shared}


def _with_advice(error: ConversionError, model: type[Model]) -> ConversionError:
    if not error.is_invalid:
        return error
    guess = f"it has the keys of a {model.__name__}, so pass method= if it is another result"
    return ConversionError(error.path, f"{error.reason}; {guess}", error.revisions)
