"""Converts a model to a release's own class, or says why that cannot be done."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from ..base import Model
from ..decoding import check_json, validator
from ..errors import ProtocolError, Steps, faults_of, json_path
from ..internals import generated_class
from .base import UnifiedMethod, UnifiedModel
from .outcome import ConversionError, Journal
from .reading import to_unified
from .release import Release
from .rules import Json
from .tables import Shape
from .walk import Walk


@dataclass(slots=True)
class Options:
    """What the caller of a conversion asks for."""

    fill: Mapping[str, object] | None
    strict: bool


def _json_of(model: Model) -> Json:
    """Return a copy of a model as plain JSON."""
    try:
        data: Json = from_json(to_json(model), allow_inf_nan=False)
        return data
    except ValueError as error:
        path, reason = "$", str(error)
    try:
        # This finds the place of the fault, such as a NaN, but it is slow.
        check_json(model)
    except ProtocolError as error:
        path, reason = error.violations[0]
    raise ConversionError(path, reason, [])


def _note_absent_nulls(own: Any, unified: Any, at: Steps, journal: Journal) -> None:
    """Record each null that a release kept as an unknown key, and that no release takes."""
    if own == unified:
        return
    if isinstance(own, list):
        for index, item in enumerate(own):
            _note_absent_nulls(item, unified[index], (*at, index), journal)
    elif isinstance(own, dict):
        for key, held in own.items():
            if key in unified:
                _note_absent_nulls(held, unified[key], (*at, key), journal)
            else:
                reason = "no release takes a null here"
                journal.note((*at, key), "dropped", reason, lossy=False)


@dataclass
class Converter:
    """Converts between the releases of one package."""

    releases: Mapping[str, Release]
    methods: Mapping[str, UnifiedMethod]

    def convert(
        self, given: Model, to: Release, options: Options
    ) -> tuple[Any, Json, Journal]:
        """Return the target's own model, its JSON and the changes, or raise."""
        model = given
        if type(given) not in to.root.plans and not isinstance(given, UnifiedModel):
            home = self._home(given)
            model = to_unified(home, given)
            if not isinstance(model, UnifiedModel):
                return _unchanged(given, home, to)
        shape, data, journal = self._draft(given, model, to, options)
        is_drafted = not journal.obstacles
        value = _validated(to, shape, data, journal) if is_drafted else None
        if journal.obstacles:
            self._refuse(given, model, options, journal, validates=is_drafted)
        return value, data, journal

    def _home(self, model: object) -> Release:
        """Return the release that a model's class is from."""
        if isinstance(model, Model):
            module = generated_class(type(model)).__module__
            for release in self.releases.values():
                if module.startswith(f"{release.package}."):
                    return release
        known = f"a unified model or one of {', '.join(self.releases)}"
        given = f"{type(model).__module__}.{type(model).__name__}"
        raise TypeError(f"expected {known}, not {given}")

    def _draft(
        self, given: Model, model: Model, to: Release, options: Options
    ) -> tuple[Shape | None, Json, Journal]:
        """Write the JSON for a release, which that release's own class has yet to see."""
        data, walk = _json_of(model), Walk(to, options.fill or {})
        if given is not model:
            _note_absent_nulls(_json_of(given), data, (), walk.journal)
        if "method" in data and "method" in type(model).model_fields:
            method = self.methods.get(str(data["method"]))
            if method is not None and to.name not in method.revisions:
                walk.journal.refuse((), f"{to.name} has no method {method.name!r}")
        shape = walk.root(model, data)
        if options.strict:
            walk.journal.refuse_losses()
        return shape, data, walk.journal

    def _refuse(
        self,
        given: Model,
        model: Model,
        options: Options,
        failed: Journal,
        *,
        validates: bool,
    ) -> NoReturn:
        """Raise the error for a conversion's first obstacle, after trying each release.

        The tables alone explain most obstacles, and then no other models are imported.
        """
        at, reason = failed.obstacles[0]
        able: list[str] = []
        for name, release in self.releases.items():
            shape, data, journal = self._draft(given, model, release, options)
            if validates and not journal.obstacles:
                _validated(release, shape, data, journal)
            if journal.says(at):
                able.append(name)
        raise ConversionError(json_path(at), reason, able)


def _unchanged(given: Model, home: Release, to: Release) -> tuple[Any, Json, Journal]:
    """Pass on an extension's model, which only the release that it extends can say."""
    if home.name != to.name:
        reason = f"{type(given).__name__} belongs to an extension of {home.name}"
        raise ConversionError("$", reason, [home.name])
    return given.model_copy(deep=True), _json_of(given), Journal(to.name)


def _validated(to: Release, shape: Shape | None, data: Json, journal: Journal) -> Any:
    """Make the release's own model. What that refuses becomes an obstacle in the journal."""
    assert shape is not None, "the walk refuses a value that has no shape"
    name = shape.model
    if shape.whole and ("id" in data or "jsonrpc" in data):
        name = shape.whole
        if "jsonrpc" not in data:
            data["jsonrpc"] = "2.0"
            journal.note(("jsonrpc",), "filled", "an envelope names it", lossy=False)
    try:
        return validator(getattr(to.models, name))(data)
    except ValidationError as error:
        for at, reason in faults_of(error, data):
            journal.refuse(at, f"{to.name} refuses it: {reason}")
        return None
