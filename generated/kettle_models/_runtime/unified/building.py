"""Turns what the writers make into a release's own classes, for `build_*` and `convert`."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from ..base import Model
from ..decoding import validator
from ..deprecation import silently
from ..errors import ProtocolError, faults_of, json_path
from ..internals import generated_class
from ..layout import layout_of
from . import sending, unclassed
from .catalogue import name_of
from .choosing import best_fit
from .conversion import Route, route_to, write
from .lifting import as_unified
from .outcome import ConversionError, Converted, changes_of
from .reading import Reader
from .release import Release
from .routing import check_has
from .scalar_writer import Json
from .subclasses import serialization_of
from .writer import BaseWriter


def _copy(release: Release, data: Json) -> Any:
    """A writer passes the caller's free-form JSON on as it is, and a model must not share it."""
    return from_json(sending.encode(release.writer, data))


def _own_model(release: Release, own: Any, data: Json) -> Any:
    try:
        return silently(validator(own), data)
    except ValidationError as error:
        steps, reason = faults_of(error, data)[0]
    raise ConversionError(json_path(steps), f"{release.name} refuses it: {reason}", [])


def _own_class(release: Release, route: Route, data: Json) -> Any:
    """Return the release's class for what was written, which may be a replacement."""
    if route.model is Model:
        raise ConversionError("$", "no class of result takes it; give method=", [])
    name = name_of(route.model)
    if not release.has(name):
        models = map(release.catalogue.model, filter(release.has, release.class_names))
        name = name_of(best_fit(data, tuple(filter(None, models))))
    own = release.own_class(name)
    if own is None:
        reason = f"{release.name} has no class of its own for {name}"
        raise ConversionError("$", reason, [])
    return own


def call(writer: BaseWriter, name: str, params: object, id: object) -> Any:
    """Return a whole request or notification."""
    release = writer.release
    written = _copy(release, sending.call(writer, name, params, id))
    own = writer.extensions and release.own_extensions(writer.extensions, params)
    made = silently(release.messages.from_json, written, own)
    writer.report()
    return made


def response(
    writer: BaseWriter, id: object, outcome: object, method: str | None, null_id: bool
) -> Any:
    """Return a whole response."""
    written, route = sending.response(writer, id, outcome, method, null_id)
    release = writer.release
    messages, written = release.messages, _copy(release, written)
    if "error" in written:
        error = written["error"]
        sent = ProtocolError(error["code"], error["message"], error.get("data"))
        made = silently(messages.respond, id, sent, null_id)
    elif not route.is_tagged:
        made = silently(messages.others_response, written, ())
    else:
        made = _with_result(release, messages.result_response, written, route)
    writer.report()
    return made


def _with_result(release: Release, own: Any, written: Json, route: Route) -> Any:
    """Return a response that holds its result in the result's own class."""
    own_result = release.own_class(name_of(route.model))
    if own_result and release.catalogue.any_result in route.model.__mro__:
        written["result"] = _own_model(release, own_result, written["result"])
    return _own_model(release, own, written)


def convert(
    reader: Reader, writer: BaseWriter, value: Any, method: str | None
) -> Converted:
    """Return a release's own model for a value, and what was changed."""
    release, catalogue = writer.release, writer.release.catalogue
    writer = type(writer)(release, writer.fill, writer.strict, [])
    if isinstance(value, dict) and _is_whole_message(release, value):
        value = reader.of_any_release(value, release.name)
    elif not isinstance(value, dict):
        value = as_unified(release, value)
        if type(value) in catalogue.any_calls:
            value = reader.of_any_release(value.model_dump(by_alias=True), release.name)
    if isinstance(value, catalogue.result_response or ()):
        made = _converted_response(writer, value, method)
    elif isinstance(value, dict) or type(value) is catalogue.any_result:
        data, route = unclassed.result(writer, value, method, is_sent=False)
        made = _own_model(
            release, _own_class(release, route, data), _copy(release, data)
        )
    else:
        made = _converted_model(writer, value)
    return Converted(made, changes_of(writer.notes) if writer.notes else ())


def _is_whole_message(release: Release, data: Json) -> bool:
    """A call that lacks `jsonrpc` must be refused, and not be taken for a result."""
    name = data.get("method")
    is_call = isinstance(name, str) and name in release.catalogue.by_any_name
    return is_call or "jsonrpc" in data


def _converted_response(writer: BaseWriter, response: Any, method: str | None) -> Any:
    release, result, at = writer.release, response.result, ((), "result")
    if isinstance(result, dict) or type(result) is release.catalogue.any_result:
        data, route = unclassed.result(writer, result, method, at)
    else:
        result = as_unified(release, result)
        route = route_to(release, serialization_of(type(result)).generated)
        data = write(writer, route, result, at)
    name = name_of(generated_class(type(response)))
    own = release.own_class(name) or release.messages.result_response
    written = {
        "jsonrpc": response.jsonrpc,
        "id": response.id,
        "result": _copy(release, data),
    }
    return _with_result(release, own, written | response.model_extra, route)


def _converted_model(writer: BaseWriter, model: Model) -> Any:
    release = writer.release
    route = route_to(release, serialization_of(type(model)).generated)
    name = model.__dict__.get("method")
    method = release.catalogue.methods.get(name) if isinstance(name, str) else None
    if method is not None and "." not in name_of(route.model):
        check_has(release, method)
    data = _copy(release, write(writer, route, model))
    if route.model is release.catalogue.error_response and "id" not in data:
        return silently(release.messages.from_json, {**data, "id": None}, ())
    own = _own_class(release, route, data)
    if "method" in data and ("id" in data or "jsonrpc" in data):
        own = _with_envelope(release, own)
    if "jsonrpc" not in data and "jsonrpc" in layout_of(own).python_names:
        data = {"jsonrpc": "2.0", **data}
        writer.note(((), "jsonrpc"), "filled", "an envelope names it")
    return _own_model(release, own, data)


def _with_envelope(release: Release, own: type[Model]) -> Any:
    """Return the class for a message with its envelope, where the schema's leaves that out."""
    name = release.unified_name(own)
    for heir in own.__subclasses__():
        if heir.__module__ == own.__module__ and release.unified_name(heir) == name:
            return heir
    return own
