"""Converts a model to a release's JSON and to its own class, or says why that cannot be done."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, NoReturn

from pydantic import ValidationError

from ..base import Model, entries
from ..decoding import validator
from ..errors import ProtocolError, Steps, faults_of, json_path
from ..methods import Method
from ..results import check_built
from . import unclassed
from .base import UnifiedModel
from .catalogue import name_of
from .dumping import json_of
from .lifting import to_unified
from .outcome import ConversionChange, ConversionError, Journal
from .release import Release, Releases
from .screening import Screen
from .tables import Json
from .walk import Walk


@dataclass(slots=True)
class Options:
    """What the caller of a conversion asks for."""

    fill: Mapping[str, object] | None = None
    strict: bool = False
    on_change: Callable[[ConversionChange], object] | None = None
    method: str | None = None
    """The method that a result answers."""
    extensions: Sequence[Any] = ()
    validates: bool = True
    """Whether the release's own model is wanted, even where nothing is in doubt."""
    tags: bool = True
    """Whether results say which type they have, as they do between a client and a server."""


class Draft(NamedTuple):
    """A value as one release says it."""

    data: Json
    journal: Journal
    model: Any = None
    """The release's own model, if it has been made."""


def _note_absent_nulls(own: Any, unified: Any, at: Steps, journal: Journal) -> None:
    """Record each null that a release kept as an unknown key, and that no release takes."""
    if isinstance(own, list) and isinstance(unified, list):
        for index, (item, other) in enumerate(zip(own, unified)):
            _note_absent_nulls(item, other, (*at, index), journal)
    elif isinstance(own, dict) and isinstance(unified, dict) and own != unified:
        for key, held in own.items():
            if key in unified:
                _note_absent_nulls(held, unified[key], (*at, key), journal)
            elif held is None:
                journal.note((*at, key), "dropped", "no release takes a null here")


class Converter:
    """Converts between the releases of one package."""

    def __init__(self, releases: Releases) -> None:
        self._releases, self._catalogue = releases, releases.catalogue
        self._soundness = Screen(releases[max(releases)], "copying")

    def convert(self, given: Model | Json, to: Release, options: Options) -> Draft:
        """Convert a model of any release, or a result's JSON. Raises `ConversionError`."""
        if options.fill:
            self._releases.check_fill(options.fill)
        first, *others = self._readings(given, to, options)
        draft = self._convert(given, first, to, options)
        for other in others:
            if self._draft(given, other, to, options).data != draft.data:
                names = " or ".join(type(each).__name__ for each in (first, *others))
                raise ConversionError("$", f"it may be a {names}; give method=", [])
        return draft

    def unified(self, model: Model) -> Model:
        """Return a model of any release as a unified one."""
        if isinstance(model, UnifiedModel):
            return model
        made: Model = to_unified(self._releases.home_of(model), model)
        return made

    def method(self, name: str, to: Release, options: Options) -> Method | None:
        """Find a method by any of its names. An extension's applies on its own releases."""
        for module in to.own_extensions(options.extensions):
            if name in module.EXTENSION.methods:
                found: Method = to.unified_extension(module).EXTENSION.methods[name]
                return found
        return self._catalogue.by_any_name.get(name)

    def _readings(
        self, given: Model | Json, to: Release, options: Options
    ) -> list[Model]:
        """Return a value as a unified model. An unclassed result may fit several classes."""
        if isinstance(given, dict):
            return self._classed(json_of(given), to, options)
        model = self.unified(given)
        response = self._catalogue.result_response
        if response is not None and isinstance(model, response):
            results = self._readings(vars(model)["result"], to, options)
            return [model.model_copy(update={"result": each}) for each in results]
        if type(model) is self._catalogue.any_result and (
            entries(model) or options.method
        ):
            return self._classed(json_of(model), to, options)
        return [model]

    def _classed(self, data: Json, to: Release, options: Options) -> list[Model]:
        if options.method is None:
            found = unclassed.by_shape(to, data)
            if not found:
                raise ConversionError(
                    "$", "no class of result takes it; give method=", []
                )
            return found
        method = self.method(options.method, to, options)
        if method is None:
            # A server may have methods of its own, whose results share only the base's keys.
            base = self._catalogue.any_result
            return [unclassed.by_method(to, {self._catalogue.default_tag: base}, data)]
        if not method.results:
            raise ConversionError("$", f"{method.name!r} has no result", [])
        extensions = map(to.unified_extension, to.own_extensions(options.extensions))
        types = unclassed.results_of(method, list(extensions))
        return [unclassed.by_method(to, types, data)]

    def _convert(
        self, given: object, model: Model, to: Release, options: Options
    ) -> Draft:
        draft = self._draft(given, model, to, options)
        is_drafted = not draft.journal.obstacles
        if is_drafted:
            draft = self._checked(draft, to, options)
        if draft.journal.obstacles:
            self._refuse(given, model, options, draft.journal, validates=is_drafted)
        return draft

    def _draft(
        self, given: object, model: Model, to: Release, options: Options
    ) -> Draft:
        """Write the JSON for a release, which that release's own class has yet to see."""
        name, journal = name_of(type(model)), Journal(to.name, options.fill or {})
        is_sound = self._is_sound(model, name)
        data = json_of(model, is_checked=is_sound)
        journal.is_doubtful = not is_sound
        if isinstance(given, Model) and not isinstance(given, UnifiedModel):
            _note_absent_nulls(json_of(given), data, (), journal)
        method = self._catalogue.methods.get(str(vars(model).get("method")))
        if method and to.name not in method.revisions and "." not in name:
            journal.refuse((), lacks_method(to, method.name, method.question))
        Walk(to, journal, tags=options.tags).object(model, data, name, ())
        if options.strict:
            journal.refuse_losses()
        return Draft(data, journal)

    def _is_sound(self, model: Model, name: str) -> bool:
        """Tell whether a model still holds only what its constructor would have taken."""
        if type(model) is not self._catalogue.model(name):
            return False
        check = self._soundness.check(name)
        try:
            if check is not None and not check.one(model):
                return False
            model.__pydantic_serializer__.to_json(model, warnings="error")
        except (KeyError, ValueError):
            return False
        return True

    def _checked(self, draft: Draft, to: Release, options: Options) -> Draft:
        """Apply the release's own class and rules. What they refuse becomes an obstacle."""
        data, journal = dict(draft.data), draft.journal
        if not options.tags:
            # The release's builder knows where the messages of other parties may lack a tag.
            return draft
        response = self._catalogue.result_response
        family = self._catalogue.family(journal.classes[()])
        name = journal.classes.get(("result",))
        if name and response and name_of(response) in family:
            data["result"] = self._made(to, name, data["result"], ("result",), journal)
        if not journal.obstacles and (options.validates or journal.is_doubtful):
            made = self._made(to, journal.classes[()], data, (), journal)
            return draft._replace(model=made)
        _check_tag(to, to.own_class(journal.classes[()]), data, (), journal)
        return draft

    def _made(
        self, to: Release, name: str, data: Json, at: Steps, journal: Journal
    ) -> Any:
        own = to.own_class(name)
        if own is None:
            journal.refuse(at, f"{to.name} has no class of its own for {name}")
            return None
        whole = _with_envelope(to, own, data)
        if whole is not own and "jsonrpc" not in data or _lacks_version(own, data):
            data["jsonrpc"] = "2.0"
            journal.note((*at, "jsonrpc"), "filled", "an envelope names it")
        try:
            made = validator(whole)(data)
        except ValidationError as error:
            for place, reason in faults_of(error, data, at):
                journal.refuse(place, f"{to.name} refuses it: {reason}")
            return None
        _check_tag(to, own, data, at, journal)
        return made

    def _refuse(
        self,
        given: object,
        model: Model,
        options: Options,
        failed: Journal,
        *,
        validates: bool,
    ) -> NoReturn:
        """Raise the error for a conversion's first obstacle, after trying each release.

        The tables alone explain most obstacles, and then no other models are imported.
        """
        at, reason, cause = failed.obstacles[0]
        able: list[str] = []
        for name, release in self._releases.items():
            draft = self._draft(given, model, release, options)
            if validates and not draft.journal.obstacles:
                self._checked(draft, release, replace(options, validates=True))
            if draft.journal.says(at):
                able.append(name)
        raise ConversionError(
            json_path(at), advised(self._releases, reason), able
        ) from cause


def lacks_method(release: Release, name: str, question: str | None = None) -> str:
    """Say that a release lacks a method."""
    reason = f"{release.name} has no method {name!r}"
    return f"{reason}, and {question}" if question else reason


def advised(releases: Releases, reason: str) -> str:
    """Add to a refusal what the protocol has to say about its subject."""
    advice = releases.catalogue.advice.items()
    return "; ".join(
        [reason, *(text for word, text in advice if word in reason.lower())]
    )


def _lacks_version(own: type[Model], data: Json) -> bool:
    return "jsonrpc" in own.model_fields and "jsonrpc" not in data


def _with_envelope(to: Release, own: type[Model], data: Json) -> Any:
    """Return the class for a message with its envelope, where the schema's leaves that out."""
    if "method" in data and ("id" in data or "jsonrpc" in data):
        for heir in own.__subclasses__():
            if heir.__module__ == own.__module__ and to.unified_name(
                heir
            ) == to.unified_name(own):
                return heir
    return own


def _check_tag(
    to: Release, own: type[Model] | None, data: Json, at: Steps, journal: Journal
) -> None:
    """Apply the protocol's rules for the tag of a result."""
    base = to.catalogue.any_result
    if to.table.result_tag is None or own is None or base is None:
        return
    if issubclass(own, to.own_class(name_of(base)) or ()):
        try:
            check_built(to.messages.rules, own, data)
        except ProtocolError as error:
            path, reason = error.violations[0]
            below = (to.table.result_tag,) if path != "$.result" else ()
            journal.refuse((*at, *below), reason)
