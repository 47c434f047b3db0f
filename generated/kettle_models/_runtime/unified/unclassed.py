"""Finds the class of a result that came as a `dict`, or inside a response of any method."""

import contextlib
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from pydantic import ValidationError

from ..base import Model
from ..decoding import validator
from ..deprecation import silently
from ..errors import ProtocolError
from ..methods import Method
from ..results import classes_in
from .catalogue import name_of
from .choosing import best_fit, has_tags, lacking_keys, marks_of
from .lifting import lift, to_unified
from .release import Release
from .scalar_writer import Json

_REMEMBERED = 2048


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


def by_method(
    release: Release, method: Method, extensions: Sequence[Any], data: Json
) -> tuple[type[Model] | None, Json]:
    """Return the class of a method's result, unless it has none, and the keys to write."""
    types = method.results
    for module in release.unified_extensions(extensions):
        types = {**module.EXTENSION.results.get(method.name, {}), **types}
    tag = release.catalogue.default_tag
    for key in _tag_keys(release).intersection(data):
        tag = data[key]
    # The tag may be in an earlier spelling, which only the classes know.
    tagged = [types[tag]] if isinstance(tag, str) and tag in types else types.values()
    classes = [each for type_ in tagged for each in classes_in(type_)]
    own_key = release.table.result_tag
    if own_key and any(own_key in marks_of(each).tags for each in classes):
        data = {own_key: tag, **data}
    model = best_fit(data, classes) or next(iter(classes), None)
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


@lru_cache(_REMEMBERED)
def _with_keys(release: Release, keys: frozenset[str]) -> dict[Any, frozenset[str]]:
    """Return each class of result whose required keys are among some, with those keys."""
    given = dict.fromkeys(keys)
    return {
        model: marks & keys
        for model, marks in _known_results(release)
        if marks & keys and not lacking_keys(given, model)
    }


def by_shape(release: Release, data: Json) -> list[type[Model]]:
    """Return the most specific classes of result whose required keys a dict has."""
    fitting = _with_keys(release, release.catalogue.wire_names.intersection(data))
    found = [model for model in fitting if has_tags(data, model)]
    if len(found) < 2:
        return found
    return [m for m in found if not any(fitting[m] < fitting[other] for other in found)]


def as_received(release: Release, model: type[Model], data: Json) -> Any:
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
