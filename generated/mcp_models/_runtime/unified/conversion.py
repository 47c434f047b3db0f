"""Runs a release's writer on a value, and turns its refusal into a `ConversionError`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..base import Model
from ..errors import TOO_DEEP, json_path
from .catalogue import name_of
from .choosing import method_for
from .outcome import ConversionError, Note, Place, Refusal, steps_to
from .release import Release
from .scalar_writer import Json
from .writer import BaseWriter


@dataclass(frozen=True, slots=True)
class Route:
    """The way in which the objects of one class are written for one release."""

    model: type[Model]
    write: Callable[[Any, Any, Place], Json]
    """It is given the release's writer, an object and the object's place."""
    is_for_params: bool = False
    """Whether it is given a message's params, and not the whole message."""
    is_tagged: bool = True
    """Whether a result says which type it has. An extension's other parties do not."""


@cache
def route_to(release: Release, model: Any, is_for_params: bool = False) -> Route:
    """Return the route for a generated class. If the release lacks it, it is replaced."""
    if model is None or model is Model:
        # A protocol may give its results or its errors no class.
        return Route(Model, BaseWriter.unconverted)
    if not release.has(name_of(model)):
        return Route(model, lambda writer, value, at: writer.replace(value, at, model))
    kind = release.module_for(name_of(model), "_to_").Writer
    method = getattr(kind, method_for(model, is_for_params))
    if kind is type(release.writer):
        return Route(model, method, is_for_params)

    def with_the_extensions_writer(writer: BaseWriter, value: Any, at: Place) -> Any:
        return method(
            kind(release, writer.fill, writer.strict, writer.notes), value, at
        )

    return Route(model, with_the_extensions_writer, is_for_params)


def write(writer: BaseWriter, route: Route, value: Any, at: Place = ()) -> Json:
    """Return the JSON of a model or a dict. Raises `ConversionError`."""
    try:
        return route.write(writer, value, at)
    except RecursionError:
        raise ConversionError(json_path(steps_to(at)), TOO_DEEP, []) from None
    except Refusal as refusal:
        releases = () if refusal.is_invalid else writer.release.releases.values()
        able = [
            each.name
            for each in releases
            if each is not writer.release
            and _can_say(each, writer, route, value, at, refusal.at)
        ]
        error = ConversionError(json_path(steps_to(refusal.at)), refusal.reason, able)
        error.is_invalid = refusal.is_invalid
        raise error from refusal.__cause__


def _can_say(
    other: Release, writer: BaseWriter, route: Route, value: Any, at: Place, part: Place
) -> bool:
    """Tell whether another release takes a value, and loses nothing of one part of it."""
    notes: list[Note] = []
    wanted = steps_to(part)
    if route.is_for_params and not other.has(name_of(route.model)):
        return False
    route = route_to(other, route.model, route.is_for_params)
    try:
        route.write(type(other.writer)(other, writer.fill, False, notes), value, at)
    except Refusal as refusal:
        # A release that refuses only a detail inside that part can say the part itself.
        refused = steps_to(refusal.at)
        return refused != wanted and refused[: len(wanted)] == wanted
    losses = (steps_to(place) for place, _, lossy, _ in notes if lossy)
    return all(wanted[: len(lost)] != lost for lost in losses)
