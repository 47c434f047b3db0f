"""Makes the JSON of whole messages for a release. Encoders and builders both start here."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from ..base import Model
from ..declaring import (
    capabilities_to_send,
    extension_to_write,
    value_at,
    with_value_at,
)
from ..deprecation import warn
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
from .choosing import best_fit
from .conversion import Route, route_to, write
from .lifting import as_unified
from .outcome import ConversionError, Refusal
from .routing import Call, call_route, result_route
from .scalar_writer import Json
from .subclasses import PLAIN_CLASSES, serialization_of
from .writer import BaseWriter


def encode(writer: BaseWriter, written: Json) -> bytes:
    """Return the bytes of some JSON, and report the changes that were made to it."""
    try:
        encoded = to_json(written)
    except ValueError as error:
        # UTF-8 has no bytes for half of a surrogate pair. That never keeps an error from going.
        if "error" not in written or (mended := encodable(written)) == written:
            raise ConversionError("$", str(error), []) from None
        return encode(writer, mended)
    if writer.notes:
        writer.report()
    return encoded


def _checked_id(writer: BaseWriter, id: object) -> Any:
    try:
        return writer.identifier(id, ())
    except Refusal:
        raise fault(INVALID_REQUEST, "an id is a string or an integer", "id") from None


def call(writer: BaseWriter, name: str, params: object, id: object) -> Json:
    """Return a whole request or notification."""
    if not isinstance(name, str):
        raise TypeError(f"expected a method's name and its params, not {name!r:.80}")
    if writer.extensions:
        how, params = _with_extensions(writer, name, params)
    else:
        how = call_route(writer.release, name, ())
    message: Json
    if how.is_request and id is not None:
        id = id if type(id) is int else _checked_id(writer, id)
        message = {"jsonrpc": "2.0", "id": id, "method": how.own_name}
    elif not how.is_request and id is None:
        message = {"jsonrpc": "2.0", "method": how.own_name}
    else:
        rule = "needs an id" if how.is_request else "has no id"
        reason = f"{name!r} is a {how.method.kind}, so it {rule}"
        raise fault(INVALID_REQUEST, reason, "id")
    route = how.routes[0] if len(how.routes) == 1 else _best_route(how, params)
    try:
        message |= write(writer, route, params)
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
    return routes.get(best_fit(message, tuple(routes)), how.routes[0])


def _with_extensions(
    writer: BaseWriter, name: str, params: object
) -> tuple[Call, object]:
    """Return the way to write a method where extensions are listed, and the params to write."""
    release, listed, chosen = writer.release, writer.extensions, None
    if len(listed) > 1:
        chosen = extension_to_write(release.unified_extensions(listed), name, params)
    how = call_route(release, name, listed, chosen)
    return how, _declare_extensions(writer, how, params) if how.extensions else params


def _declare_extensions(writer: BaseWriter, how: Call, params: object) -> object:
    """Add extensions to a request's capabilities, which are in its params or else in `fill`."""
    path: Sequence[str] = how.extensions[0].EXTENSION.declared_at[:-1]
    if not path:
        return params
    in_params, fill = value_at(params, path), writer.fill or {}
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
        writer.fill = {**fill, path[-1]: declared}
    return params


def response(
    writer: BaseWriter, id: object, outcome: Any, method: str | None, null_id: bool
) -> tuple[Json, Route]:
    """Return a whole response, and the route by which its result or error was written."""
    release, is_error = writer.release, isinstance(outcome, ProtocolError)
    if type(id) is not int and not (is_error and id is None):
        id = _checked_id(writer, id)
    if not is_error:
        data, route = _result(writer, outcome, method)
        return {"jsonrpc": "2.0", "id": id, "result": data}, route
    message: Json = {"jsonrpc": "2.0"}
    if id is not None or null_id or release.table.errors_need_an_id:
        message["id"] = id
    route = route_to(release, release.catalogue.any_error)
    message["error"] = write(writer, route, error_object(outcome))
    return message, route


def _result(writer: BaseWriter, outcome: Any, method: str | None) -> tuple[Json, Route]:
    """Return the JSON of what a handler has returned, and refuse it if it is no result."""
    release = writer.release
    model: Any = type(outcome)
    if model not in PLAIN_CLASSES:
        if isinstance(outcome, dict):
            return unclassed.result(writer, outcome, method)
        outcome = as_unified(release, outcome)
        model = serialization_of(type(outcome)).generated
    route = result_route(release, model, method, writer.extensions)
    if model is release.catalogue.any_result and (
        method or (type(outcome) is model and outcome.__pydantic_extra__)
    ):
        return unclassed.result(writer, outcome, method)
    return write(writer, route, outcome), route
