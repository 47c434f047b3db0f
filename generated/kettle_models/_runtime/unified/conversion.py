"""Runs a release's writer on a value, and turns its refusal into a `ConversionError`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from ..base import Model
from ..errors import TOO_DEEP, json_path
from .catalogue import name_of
from .outcome import (
    ConversionChange,
    ConversionError,
    Note,
    Place,
    Refusal,
    changes_of,
    steps_to,
)
from .release import Release
from .scalar_writer import Json
from .writer import BaseWriter, method_for


@dataclass(slots=True)
class Options:
    """What the caller of a conversion asks for."""

    fill: Mapping[str, object] | None = None
    strict: bool = False
    on_change: Callable[[ConversionChange], object] | None = None
    extensions: Sequence[Any] = ()
    notes: list[Note] | None = None
    """The changes so far, if anybody wants to know them."""

    def report(self) -> None:
        """Tell the caller each change, once it is certain that the conversion has succeeded."""
        if self.notes and self.on_change is not None:
            for change in changes_of(self.notes):
                self.on_change(change)


class Route(NamedTuple):
    """The way in which the objects of one class are written for one release."""

    release: Release
    model: type[Model]
    writer: type[BaseWriter]
    write: Callable[[Any, Any, Place], Json]
    tags_results: bool


@cache
def route_to(release: Release, model: Any, tags_results: bool = True) -> Route:
    """Return the route for a generated class. If the release lacks it, it is replaced."""
    if model is None:
        # A protocol may give its results or its errors no class.
        return Route(release, Model, BaseWriter, BaseWriter.unconverted, tags_results)
    name = name_of(model)

    def replace(writer: BaseWriter, value: Any, at: Place) -> Json:
        made: Json = writer.replace(value, at, model)
        return made

    writer = release.module_for(name if release.has(name) else "", "_to_").Writer
    write = getattr(writer, method_for(model)) if release.has(name) else replace
    return Route(release, model, writer, write, tags_results)


def _run(route: Route, value: Any, options: Options, at: Place) -> Json:
    writer = route.writer(route.release, options.fill, options.strict, options.notes)
    writer.tags_results = route.tags_results
    writer.given = value
    try:
        return route.write(writer, value, at)
    except RecursionError:
        raise Refusal(at, TOO_DEEP, is_invalid=True) from None


def write(route: Route, value: Any, options: Options, at: Place = ()) -> Json:
    """Return the JSON of a model or a dict. Raises `ConversionError`."""
    try:
        return _run(route, value, options, at)
    except Refusal as refusal:
        releases = () if refusal.is_invalid else route.release.releases.values()
        able = [
            each.name
            for each in releases
            if each is not route.release
            and _can_say(each, route, value, options, at, refusal.at)
        ]
        error = ConversionError(json_path(steps_to(refusal.at)), refusal.reason, able)
        error.is_invalid = refusal.is_invalid
        raise error from refusal.__cause__


def _can_say(
    other: Release, route: Route, value: Any, options: Options, at: Place, part: Place
) -> bool:
    """Tell whether another release takes a value, and loses nothing of one part of it."""
    notes: list[Note] = []
    wanted = steps_to(part)
    route = route_to(other, route.model, route.tags_results)
    try:
        _run(route, value, Options(options.fill, notes=notes), at)
    except Refusal as refusal:
        # A release that refuses only a detail inside that part can say the part itself.
        refused = steps_to(refusal.at)
        return refused != wanted and refused[: len(wanted)] == wanted
    losses = (steps_to(place) for place, _, lossy, _ in notes if lossy)
    return all(wanted[: len(lost)] != lost for lost in losses)
