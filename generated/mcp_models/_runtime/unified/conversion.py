"""Runs a release's writer on a value, and turns its refusal into a `ConversionError`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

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
    extensions: tuple[Any, ...] = ()
    on_change: Callable[[ConversionChange], object] | None = None
    notes: list[Note] | None = None
    """The changes so far, if anybody wants to know them."""

    def report(self) -> None:
        """Tell the caller each change, once it is certain that the conversion has succeeded."""
        if self.notes and self.on_change is not None:
            for change in changes_of(self.notes):
                self.on_change(change)


_DEFAULTS = Options()


def options_for(
    release: Release,
    fill: Mapping[str, object] | None,
    strict: bool,
    on_change: Callable[[ConversionChange], object] | None,
    extensions: Sequence[Any],
) -> Options:
    """Check a caller's options. Those who ask for nothing share one object."""
    if not (fill or strict or extensions) and on_change is None:
        return _DEFAULTS
    fill = release.releases.checked_fill(fill) if fill else None
    notes: list[Note] | None = None if on_change is None else []
    return Options(fill, strict, tuple(extensions), on_change, notes)


@dataclass(frozen=True, slots=True)
class Route:
    """The way in which the objects of one class are written for one release."""

    release: Release
    model: type[Model]
    name: str
    writer: BaseWriter
    """A writer with the default options. It keeps nothing, so all calls can share it."""
    write: Callable[[Any, Any, Place], Json]
    is_for_params: bool = False
    """Whether it is given a message's params, and not the whole message."""


@cache
def route_to(
    release: Release, model: Any, tags_results: bool = True, is_for_params: bool = False
) -> Route:
    """Return the route for a generated class. If the release lacks it, it is replaced."""
    if model is None:
        # A protocol may give its results or its errors no class.
        return Route(release, Model, "", BaseWriter(release), BaseWriter.unconverted)
    name = name_of(model)

    def replace(writer: BaseWriter, value: Any, at: Place) -> Json:
        made: Json = writer.replace(value, at, model)
        return made

    kind = release.module_for(name if release.has(name) else "", "_to_").Writer
    method = method_for(model, "params_of_" if is_for_params else "write_")
    function = getattr(kind, method) if release.has(name) else replace
    writer = kind(release, tags_results)
    return Route(release, model, name, writer, function, is_for_params)


def write(route: Route, value: Any, options: Options, at: Place = ()) -> Json:
    """Return the JSON of a model or a dict. Raises `ConversionError`."""
    writer = route.writer
    if options is not _DEFAULTS:
        writer = writer.with_options(options.fill, options.strict, options.notes)
    try:
        return route.write(writer, value, at)
    except RecursionError:
        raise ConversionError(json_path(steps_to(at)), TOO_DEEP, []) from None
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
    if route.is_for_params and not other.has(route.name):
        return False
    route = route_to(other, route.model, route.writer.tags_results, route.is_for_params)
    try:
        route.write(route.writer.with_options(options.fill, False, notes), value, at)
    except Refusal as refusal:
        # A release that refuses only a detail inside that part can say the part itself.
        refused = steps_to(refusal.at)
        return refused != wanted and refused[: len(wanted)] == wanted
    losses = (steps_to(place) for place, _, lossy, _ in notes if lossy)
    return all(wanted[: len(lost)] != lost for lost in losses)
