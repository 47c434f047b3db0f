"""Builds whole messages in a release's own classes, from the models of any release."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NoReturn

from ..base import Model, refuse_python_names
from ..decoding import validate
from ..errors import INVALID_PARAMS, ProtocolError, error_object
from ..messages import call_of
from ..methods import Method
from ..results import classes_in, extension_of, is_among, is_result_of, is_tagged
from .catalogue import name_of
from .conversion import Converter, Draft, Options, advised, lacks_method
from .dumping import json_of
from .methods import UnifiedMethod
from .outcome import ConversionError, Converted
from .release import Release, Releases
from .unclassed import by_shape


def report(draft: Draft, options: Options) -> None:
    """Tell the caller each change, once it is certain that the conversion has succeeded."""
    if options.on_change is not None:
        for change in draft.journal.changes():
            options.on_change(change)


class Builder:
    """Builds the messages of all releases. Callers silence the warnings of deprecated features."""

    def __init__(self, releases: Releases) -> None:
        self.releases, self._catalogue = releases, releases.catalogue
        self.converter = Converter(releases)

    def convert(self, value: Any, to: str, options: Options) -> Converted:
        """Return a release's own model for a value, and what was changed."""
        draft = self.converter.convert(value, self.releases[to], options)
        return Converted(draft.model, draft.journal.changes())

    def call(
        self, name: str, params: object, id: object, revision: str, options: Options
    ) -> Any:
        """Return a whole request or notification."""
        if not isinstance(name, str):
            raise TypeError(
                f"expected a method's name and its params, not {name!r:.80}"
            )
        release = self.releases[revision]
        own = release.own_extensions(options.extensions)
        method = self.converter.method(name, release, options)
        if method is None:
            self._refuse_foreign(name, release, options.extensions)
        if isinstance(method, UnifiedMethod):
            self._check_sendable(method, release)
            name = method.name_in(release.name)
        if method is None or (id is None) == (method.kind == "request"):
            # The release's own builder says what is wrong with the method or the id.
            return release.messages.build(name, None, id, own)
        options = replace(options, validates=False, tags=not method.is_between_others)
        draft = self.converter.convert(
            self._message(method, params, id), release, options
        )
        made = release.messages.build(name, draft.data.get("params"), id, own)
        report(draft, options)
        return made

    def _message(self, method: Method, params: object, id: object) -> Model:
        """Put params into their unified message. They may be of another class, or a dict."""
        given = params
        if isinstance(params, Model):
            params = self.converter.unified(params)
            try:
                return self._validated(method, params, id)
            except ProtocolError:
                params = json_of(params)
        message = self._validated(method, params, id)
        refuse_python_names({"params": given}, message)
        return message

    def _validated(self, method: Method, params: object, id: object) -> Model:
        call = call_of(method.name, params, id)
        message: Model = validate(method.message, call, INVALID_PARAMS)
        return message

    def _refuse_foreign(
        self, name: str, release: Release, extensions: Sequence[Any]
    ) -> None:
        """Refuse the method of an extension that is for other releases."""
        able = [
            each.name
            for each in self.releases.values()
            if any(name in m.EXTENSION.methods for m in each.own_extensions(extensions))
        ]
        if able:
            reason = advised(self.releases, lacks_method(release, name))
            raise ConversionError("$", reason, able)

    def _check_sendable(self, method: UnifiedMethod, release: Release) -> None:
        able = [each for each in method.revisions if method.is_sent_in(each)]
        if release.name in method.embedded_in:
            reason = f"in {release.name}, {method.name!r} travels only inside a result"
            raise ConversionError("$", reason, able)
        if release.name not in able:
            reason = lacks_method(release, method.name, method.question)
            raise ConversionError("$", advised(self.releases, reason), able)

    def response(
        self, id: object, outcome: Any, revision: str, options: Options, null_id: bool
    ) -> Any:
        """Return a whole response."""
        if isinstance(outcome, ProtocolError):
            return self._error(id, outcome, revision, options, null_id)
        release = self.releases[revision]
        method = self.converter.method(options.method or "", release, options)
        if method is None and options.method:
            self._refuse_foreign(options.method, release, options.extensions)
        if method is not None and method.is_between_others:
            options = replace(options, tags=False)
        own = release.own_extensions(options.extensions)
        if method is not None and method.results and not classes_in(method.result):
            # Its result is a map, which has no class and so nothing to convert.
            return release.messages.respond(id, outcome, null_id, method.name, own)
        draft = self.result(outcome, release, options)
        if draft.model is not None:
            made = release.messages.respond(id, draft.model, null_id)
        elif method is not None:
            made = release.messages.respond(id, draft.data, null_id, method.name, own)
        else:
            model = release.own_class(draft.journal.classes[()])
            result = validate(model, draft.data, INVALID_PARAMS, ("result",))
            made = release.messages.respond(id, result, null_id)
        report(draft, options)
        return made

    def result(self, outcome: Any, release: Release, options: Options) -> Draft:
        """Convert what a handler has returned, and refuse it if it is no result."""
        if isinstance(outcome, dict):
            for reading in by_shape(release, json_of(outcome)):
                refuse_python_names(outcome, reading)
            return self.converter.convert(outcome, release, options)
        model = type(self.converter.unified(outcome))
        self.check_answer(model, release, options)
        extension = extension_of(model)
        base = self._catalogue.any_result or ()
        if extension is not None and not issubclass(model, base):
            options = replace(options, tags=is_tagged(extension, model))
        return self.converter.convert(outcome, release, options)

    def check_answer(
        self, model: type[Model], release: Release, options: Options
    ) -> None:
        """Refuse a class that cannot be the result of a response, or of the method named."""
        base, extension = self._catalogue.any_result, extension_of(model)
        for each in self._catalogue.methods.values():
            is_embedded = release.name in each.embedded_in and model is not base
            if is_embedded and is_among(model, each.results):
                self._check_sendable(each, release)
        is_result = base is None or issubclass(model, base)
        if not is_result and not (extension and is_result_of(extension, model)):
            self._refuse_class(
                model, "no result; to pass on a peer's error, convert its response"
            )
        method = options.method and self.converter.method(
            options.method, release, options
        )
        if method and model is not base and extension is None:
            deferred = release.table.deferred
            is_deferred = deferred is not None and name_of(model) == deferred[1]
            if not is_deferred and not is_among(model, method.results):
                self._refuse_class(model, f"no result of {method.name!r}")

    def _refuse_class(self, model: type[Model], what: str) -> NoReturn:
        raise ConversionError("$", f"{model.__name__} is {what}", [])

    def _error(
        self,
        id: object,
        error: ProtocolError,
        revision: str,
        options: Options,
        null_id: bool,
    ) -> Any:
        # The error may be that the revision is unknown, and that needs an answer too.
        release = self.releases.get(revision) or self.releases[max(self.releases)]
        if self._catalogue.any_error is None:
            return release.messages.respond(id, error, null_id)
        given = validate(
            self._catalogue.any_error, error_object(error), INVALID_PARAMS, ("error",)
        )
        draft = self.converter.convert(given, release, options)
        sent = draft.model
        converted = ProtocolError(sent.code, sent.message, draft.data.get("data"))
        made = release.messages.respond(id, converted, null_id)
        report(draft, options)
        return made
