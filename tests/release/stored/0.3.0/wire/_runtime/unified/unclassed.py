"""Finds the class of a result that came as a `dict`, or inside a response of any method."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

from pydantic import ValidationError

from ..base import Model, wire_names
from ..decoding import validate, validator
from ..errors import INVALID_PARAMS, ProtocolError
from ..methods import Method
from ..results import classes_in
from .catalogue import name_of
from .lifting import to_unified
from .release import Release, Releases
from .tables import Json


def _required(model: type[Model]) -> frozenset[str]:
    names = wire_names(model).items()
    return frozenset(k for name, k in names if model.model_fields[name].is_required())


def _as_class(releases: Releases, model: type[Model], data: Json) -> Model | None:
    """Validate a result as a unified class, or else as some release would read it."""
    with contextlib.suppress(ValidationError):
        made: Model = validator(model)(data)
        return made
    for release in reversed(releases.values()):
        with contextlib.suppress(ValidationError):
            if own := release.own_class(name_of(model)):
                return cast(Model, to_unified(release, validator(own)(data)))
    return None


def _tag(releases: Releases, data: Json) -> object:
    keys = (release.table.result_tag for release in releases.values())
    default = releases.catalogue.default_tag
    return next((data[key] for key in keys if key in data), default)


def _deferred(release: Release) -> Iterator[type[Model]]:
    for each in release.releases.values():
        model = (
            release.catalogue.model(each.table.deferred[1])
            if each.table.deferred
            else None
        )
        if model is not None:
            yield model


def results_of(method: Method, extensions: Sequence[Any]) -> Mapping[str, Any]:
    """Return the types of a method's result by tag, with those that extensions add."""
    found = dict(method.results)
    for module in extensions:
        found |= module.EXTENSION.results.get(method.name, {})
    return found


def by_method(release: Release, types: Mapping[str, Any], data: Json) -> Model:
    """Validate a result as one of a method's types. Raises `ProtocolError`."""
    tag = _tag(release.releases, data)
    tagged = [type_ for each, type_ in types.items() if each == tag]
    plain = release.catalogue.any_result
    # The tag may be an extension's, or an earlier spelling, which only the classes know.
    classes = [each for type_ in tagged or types.values() for each in classes_in(type_)]
    for model in [*classes, *_deferred(release)]:
        if made := _as_class(release.releases, model, data):
            return made
    # An extension's class may demand the tag that conversion gives to the core's.
    if key := release.table.result_tag:
        for model in classes:
            if made := _as_class(release.releases, model, {key: tag, **data}):
                return made
    type_ = next(iter(tagged), plain or next(iter(types.values())))
    refused: Model = validate(type_, data, INVALID_PARAMS, ("result",))
    return refused


def by_shape(release: Release, data: Json) -> list[Model]:
    """Return a result as each of the most specific classes that accept it."""
    catalogue, releases = release.catalogue, release.releases
    tables = [method.results for method in catalogue.methods.values()]
    types = [type_ for table in tables for type_ in table.values()]
    classes = [
        *(each for type_ in types for each in classes_in(type_)),
        *_deferred(release),
    ]
    shared = wire_names(catalogue.any_result).values() if catalogue.any_result else ()
    accepted: list[tuple[frozenset[str], Model]] = []
    for model in dict.fromkeys(classes):
        required = _required(model)
        # Trying a class takes each release's models. Only a renamed key can be missing and fit.
        if not required.issubset(data) and not catalogue.has_history:
            continue
        # An override may have left a class with no required key.
        own = frozenset(wire_names(model).values()).difference(shared)
        marks = required or own.intersection(data)
        if marks and (made := _as_class(releases, model, data)):
            accepted.append((marks, made))
    found = [
        made
        for marks, made in accepted
        if not any(marks < other for other, _ in accepted)
    ]
    if found or catalogue.any_result is None:
        return found
    try:
        return [validate(catalogue.any_result, data, INVALID_PARAMS, ("result",))]
    except ProtocolError:
        if made := _as_class(releases, catalogue.any_result, data):
            return [made]
        raise
