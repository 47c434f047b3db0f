"""Finds the method that a name means, and refuses a method or a class that a release cannot take."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from ..base import Model
from ..declaring import capabilities_to_send, extension_to_write
from ..errors import METHOD_NOT_FOUND, clip, fault
from ..methods import Method, method_named
from ..results import classes_in, extension_of, is_among, is_result_of, is_tagged
from ..settings import META_KEY
from .catalogue import REMEMBERED, name_of
from .conversion import Route, route_to
from .methods import UnifiedMethod
from .outcome import ConversionError, Place
from .release import Release
from .scalar_writer import Json
from .writer import BaseWriter


@dataclass
class Call:
    """What it takes to write the requests or notifications of one method."""

    method: Method
    own_name: str
    routes: Sequence[Route]
    """The route for each class that such a message may have. Most methods have one."""
    is_request: bool
    extensions: Sequence[Any]
    """The extensions that the message may declare. Only a client's request has any."""
    chosen: Any
    """The extension that the method is of, if it is not the core's."""

    @cached_property
    def capabilities(self) -> object:
        """What the message declares, if the caller gives no capabilities."""
        return capabilities_to_send(
            None, self.extensions, self.method.name, self.chosen
        )


def find_method(
    release: Release, name: str, extensions: Sequence[Any]
) -> UnifiedMethod | None:
    """Find a method by any of its names. An extension's applies on its own releases."""
    applying = release.unified_extensions(extensions)
    known = method_named(name, release.catalogue.by_any_name, applying)
    if known is None or release.name not in known.revisions:
        _refuse_if_for_other_releases(release, name, extensions)
    return known


def _lacks(release: Release, name: str, question: str | None = None) -> str:
    reason = f"{release.name} has no method {name!r}"
    reason += f", and {question}" if question else ""
    return reason + release.catalogue.advice_on(name)


def _refuse_if_for_other_releases(
    release: Release, name: str, extensions: Sequence[Any]
) -> None:
    able = [
        each.name
        for each in release.releases.values()
        if any(name in m.EXTENSION.methods for m in each.unified_extensions(extensions))
    ]
    if able:
        raise ConversionError("$", _lacks(release, name), able)


def _not_sendable(method: UnifiedMethod, reason: str) -> ConversionError:
    able = [each for each in method.revisions if method.is_sent_in(each)]
    return ConversionError("$", reason, able)


def check_has(release: Release, method: UnifiedMethod) -> None:
    """Refuse a method that a release lacks."""
    if release.name not in method.revisions:
        raise _not_sendable(method, _lacks(release, method.name, method.question))


def _check_sendable(release: Release, method: UnifiedMethod) -> None:
    check_has(release, method)
    if release.name in method.embedded_in:
        reason = f"in {release.name}, {method.name!r} travels only inside a result"
        raise _not_sendable(method, reason)


@lru_cache(REMEMBERED)
def call_route(
    release: Release, name: str, listed: tuple[Any, ...], chosen: Any = None
) -> Call:
    """Return the way to write a method's messages. Raises `ProtocolError` if there is none."""
    extensions = release.unified_extensions(listed)
    chosen = chosen or extension_to_write(extensions, name, None)
    method = find_method(release, name, (chosen,) if chosen else listed)
    if method is None:
        reason = f"{release.name} has no method {clip(name, 60)!r}"
        raise fault(METHOD_NOT_FOUND, reason, "method")
    _check_sendable(release, method)
    classes = (
        each for each in classes_in(method.message) if release.has(name_of(each))
    )
    routes = [route_to(release, each, True) for each in classes]
    is_request = method.kind == "request"
    if not is_request or "client" not in method.senders:
        extensions = ()
    # What the core has taken in needs no declaration.
    extensions = [each for each in extensions if each not in release.in_core]
    chosen = None if chosen in release.in_core else chosen
    own_name = method.name_in(release.name)
    return Call(method, own_name, routes, is_request, extensions, chosen)


@lru_cache(REMEMBERED)
def result_route(
    release: Release, model: type[Model], name: str | None, extensions: tuple[Any, ...]
) -> Route:
    """Return the route for a generated class, unless it is no result of the method named."""
    base, extension = release.catalogue.any_result, extension_of(model)
    for each in release.catalogue.methods.values():
        is_embedded = release.name in each.embedded_in and model is not base
        if is_embedded and is_among(model, each.results):
            _check_sendable(release, each)
    is_of_the_core = base is None or issubclass(model, base)
    if not is_of_the_core and not (extension and is_result_of(extension, model)):
        advice = "to pass on a peer's error, convert its response"
        raise ConversionError("$", f"{model.__name__} is no result; {advice}", [])
    method = find_method(release, name, extensions) if name else None
    if method and model is not base and extension is None:
        deferred = release.table.deferred
        is_deferred = deferred is not None and name_of(model) == deferred[1]
        if not is_deferred and not is_among(model, method.results):
            reason = f"{model.__name__} is no result of {method.name!r}"
            raise ConversionError("$", reason, [])
    route = route_to(release, model)
    if not is_of_the_core and extension is not None:
        has_tag = is_tagged(extension, model) and not (
            method and method.is_between_others
        )
        return _as_a_result(route, has_tag)
    return untagged(route) if method and method.is_between_others else route


def _as_a_result(route: Route, has_tag: bool) -> Route:
    """Return the route for a class that a response holds, and that does not extend `Result`."""

    def write(writer: BaseWriter, value: Any, at: Place) -> Json:
        data, key = route.write(writer, value, at), writer.release.table.result_tag
        writer.json_object(data.get(META_KEY, {}), (at, META_KEY))
        if key is None or key in data or not has_tag:
            return data
        return {
            key: writer.fixed(key, at, writer.release.catalogue.default_tag),
            **data,
        }

    return Route(route.model, write, is_tagged=has_tag)


def untagged(route: Route) -> Route:
    """Return the route for a result of the core that goes to one of an extension's other parties."""

    def write(writer: BaseWriter, value: Any, at: Place) -> Json:
        data, key = route.write(writer, value, at), writer.release.table.result_tag
        if key in data and writer.keys_of(value, at).get(key) is None:
            del data[key]
            if writer.notes:
                writer.notes[:] = [
                    each for each in writer.notes if each[0] != (at, key)
                ]
        return data

    return Route(route.model, write, is_tagged=False)
