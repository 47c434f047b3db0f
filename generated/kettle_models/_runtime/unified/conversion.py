"""Converts a model to a release's own class, or says why that cannot be done."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import ValidationError

from ..base import Model
from ..errors import faults_of, json_path
from .base import UnifiedMethod, UnifiedModel
from .outcome import ConversionError, Journal
from .reading import to_unified
from .release import Release
from .rules import Json
from .tables import Shape
from .walk import Walk, generated_class


class Options(NamedTuple):
    """What the caller of a conversion asks for."""

    fill: Mapping[str, object] | None = None
    strict: bool = False


class Draft(NamedTuple):
    """The JSON for a release, before that release's own class has seen it."""

    shape: Shape | None
    data: Json
    journal: Journal


@dataclass
class Converter:
    """Converts between the releases of one package."""

    releases: Mapping[str, Release]
    methods: Mapping[str, UnifiedMethod]

    def unified(self, given: Model) -> Model:
        """Return the unified model for any model. One of an extension stays as it is."""
        if isinstance(given, UnifiedModel):
            return given
        made: Model = to_unified(self._home(given), given)
        return made

    def convert(
        self, given: Model, to: Release, options: Options
    ) -> tuple[Any, Journal]:
        """Return the target's own model, and the changes. Raises `ConversionError`."""
        model = self.unified(given)
        if not isinstance(model, UnifiedModel):
            home = self._home(given)
            if home is not to:
                reason = (
                    f"{type(given).__name__} belongs to an extension of {home.name}"
                )
                raise ConversionError("$", reason, [home.name])
            return given.model_copy(deep=True), Journal(to.name)
        draft = self._draft(given, model, to, options)
        is_drafted = not draft.journal.obstacles
        value = _validated(draft, to) if is_drafted else None
        if not draft.journal.obstacles:
            return value, draft.journal
        at, reason = draft.journal.obstacles[0]
        able: list[str] = []
        for name, other in self.releases.items():
            # The tables alone explain most obstacles, and then no other models are imported.
            draft = self._draft(given, model, other, options)
            if is_drafted and not draft.journal.obstacles:
                _validated(draft, other)
            if draft.journal.says(at):
                able.append(name)
        raise ConversionError(json_path(at), reason, able)

    def _home(self, model: object) -> Release:
        """Return the release that a model's class is from."""
        if isinstance(model, Model):
            module = generated_class(type(model)).__module__
            for release in self.releases.values():
                if module.startswith(f"{release.package}."):
                    return release
        raise TypeError(
            f"expected a unified model or a release's own, not {model!r:.80}"
        )

    def _draft(
        self, given: Model, model: Model, to: Release, options: Options
    ) -> Draft:
        walk = Walk(to, options.fill or {})
        data = given.model_dump()
        if "method" in model.__dict__:
            method = self.methods.get(str(data.get("method")))
            if method is not None and to.name not in method.revisions:
                walk.journal.refuse((), f"{to.name} has no method {method.name!r}")
        name, data = walk.root(model, data)
        if options.strict:
            walk.journal.refuse_losses()
        return Draft(to.table.shapes[name] if name else None, data, walk.journal)


def _validated(draft: Draft, to: Release) -> Any:
    """Make the release's own model. What that refuses becomes an obstacle in the journal."""
    shape, data, journal = draft
    assert shape is not None, "the walk refuses a value that has no shape"
    name = shape.model
    if shape.whole and ("id" in data or "jsonrpc" in data):
        name = shape.whole
        if "jsonrpc" not in data:
            data["jsonrpc"] = "2.0"
            journal.note(("jsonrpc",), "filled", "an envelope names it", lossy=False)
    try:
        return getattr(to.models, name).model_validate(data)
    except ValidationError as error:
        for at, reason in faults_of(error, data):
            journal.refuse(at, f"{to.name} refuses it: {reason}")
        return None
