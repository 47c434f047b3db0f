"""Writes a result that came as a `dict`, or inside a response of any method, as its class."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from pydantic import ValidationError

from ..base import Model, entries
from ..decoding import validator
from ..deprecation import silently
from ..errors import ProtocolError
from ..methods import Method
from ..results import classes_in
from .catalogue import REMEMBERED, name_of
from .choosing import best_fit, has_tags, lacking_keys, marks_of
from .conversion import Route, route_to, write
from .lifting import lift, to_unified
from .outcome import ConversionError, Place
from .release import Release
from .routing import find_method, result_route, untagged
from .scalar_writer import Json
from .writer import BaseWriter


def result(
    writer: BaseWriter,
    given: Any,
    name: str | None,
    at: Place = (),
    is_sent: bool = True,
) -> tuple[Json, Route]:
    """Return the JSON of a dict or of a plain `Result`, and the route that it has taken.

    A result that is not sent on its own may be one that travels only inside a request.
    """
    release, base = writer.release, writer.release.catalogue.any_result
    keys = given if isinstance(given, dict) else entries(given)
    method = find_method(release, name, writer.extensions) if name else None
    classes = [] if name else _by_shape(release, keys)
    if method is not None:
        if not method.results:
            raise ConversionError("$", f"{method.name!r} has no result", [])
        model, keys = _by_method(release, method, writer.extensions, keys)
        classes = [] if model is None else [model]
    if not classes or classes == [base]:
        route = route_to(release, base)
        if name is not None and not classes:
            route = Route(route.model, _write_own_result)
        if method and method.is_between_others:
            route = untagged(route)
        return write(writer, route, given, at), route

    def write_as(model: type[Model], writer: BaseWriter) -> tuple[Json, Route]:
        value = _as_received(release, model, keys) if isinstance(given, Model) else keys
        try:
            route = route_to(release, model)
            if is_sent:
                route = result_route(release, model, name, writer.extensions)
            return write(writer, route, value, at), route
        except ConversionError as error:
            raise error if name else _with_advice(error, model) from error.__cause__

    if len(classes) > 1:
        outcomes = {}
        for model in classes:
            with contextlib.suppress(ConversionError):
                outcomes[model], _ = write_as(model, replace(writer, notes=[]))
        classes = list(outcomes) or classes
        if any(each != outcomes[classes[0]] for each in outcomes.values()):
            names = " or ".join(each.__name__ for each in classes)
            raise ConversionError("$", f"it may be a {names}; give method=", [])
    return write_as(classes[0], writer)


def _write_own_result(writer: BaseWriter, value: Any, at: Place) -> Json:
    """Keep every key of the result of a user's own method, and add what all results need."""
    data: Json = writer.unconverted(value, at)
    route = route_to(writer.release, writer.release.catalogue.any_result)
    if route.model is Model or not writer.release.table.result_tag:
        return data
    shared = marks_of(route.model).declared.intersection(data)
    written = route.write(writer, {key: data[key] for key in shared}, at)
    return written | {key: held for key, held in data.items() if key not in shared}


def _with_advice(error: ConversionError, model: type[Model]) -> ConversionError:
    if not error.is_invalid:
        return error
    guess = f"it has the keys of a {model.__name__}, so pass method= if it is another result"
    return ConversionError(error.path, f"{error.reason}; {guess}", error.revisions)


@cache
def _deferred(release: Release) -> list[type[Model]]:
    """Return the classes that may answer a request in place of its usual result."""
    tables = (each.table for each in release.releases.values())
    found = (release.catalogue.model(t.deferred[1]) for t in tables if t.deferred)
    return list(filter(None, found))


@cache
def _tag_keys(release: Release) -> frozenset[str]:
    tables = (each.table for each in release.releases.values())
    return frozenset(each.result_tag for each in tables if each.result_tag)


def _by_method(
    release: Release, method: Method, extensions: Sequence[Any], data: Json
) -> tuple[type[Model] | None, Json]:
    """Return the class of a method's result, unless it has none, and the keys to write."""
    types = method.results_with(release.unified_extensions(extensions))
    tag = release.catalogue.default_tag
    for key in _tag_keys(release).intersection(data):
        tag = data[key]
    # The tag may be in an earlier spelling, which only the classes know.
    tagged = [types[tag]] if isinstance(tag, str) and tag in types else types.values()
    classes = [each for type_ in tagged for each in classes_in(type_)]
    own_key = release.table.result_tag
    if own_key and any(own_key in marks_of(each).tags for each in classes):
        data = {own_key: tag, **data}
    model = best_fit(data, tuple(classes)) or next(iter(classes), None)
    if model is not None and lacking_keys(data, model):
        fitting = (each for each in _deferred(release) if not lacking_keys(data, each))
        model = next(fitting, model)
    return model, data


@cache
def _known_results(release: Release) -> list[tuple[type[Model], frozenset[str]]]:
    """Return each class of result, with the keys of which it has at least one."""
    catalogue = release.catalogue
    types = (
        t for method in catalogue.methods.values() for t in method.results.values()
    )
    classes = [*(each for type_ in types for each in classes_in(type_))]
    shared = marks_of(catalogue.any_result).declared if catalogue.any_result else ()
    found = []
    for model in dict.fromkeys([*classes, *_deferred(release)]):
        marks = marks_of(model)
        # An override or a reshaping may have left a class with no required key.
        keys = marks.required or marks.declared.difference(shared)
        found.append((model, keys.union(marks.earlier_names)))
    return found


@lru_cache(REMEMBERED)
def _with_keys(release: Release, keys: frozenset[str]) -> dict[Any, frozenset[str]]:
    """Return each class of result whose required keys are among some, with those keys."""
    return {
        model: marks & keys
        for model, marks in _known_results(release)
        if marks & keys and not lacking_keys(keys, model)
    }


def _by_shape(release: Release, data: Json) -> list[type[Model]]:
    """Return the most specific classes of result whose required keys a dict has."""
    fitting = _with_keys(release, release.catalogue.wire_names.intersection(data))
    found = [model for model in fitting if has_tags(data, model)]
    if len(found) < 2:
        return found
    return [m for m in found if not any(fitting[m] < fitting[other] for other in found)]


def _as_received(release: Release, model: type[Model], data: Json) -> Any:
    """Return a result from a peer as the parser of some release would have read it.

    That tolerates a value that does not fit, under a key which the peer's release lacks.
    """
    with contextlib.suppress(ValidationError):
        return silently(lift, model, data)
    for each in reversed(release.releases.values()):
        with contextlib.suppress(ValidationError, ProtocolError):
            if own := each.own_class(name_of(model)):
                return silently(to_unified, each, silently(validator(own), data))
    return data
