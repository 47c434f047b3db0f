"""Parses, builds and converts messages, for whichever release each call names."""

from collections.abc import Mapping
from typing import Any, NoReturn, cast

from ..base import Model, refuse_python_names
from ..decoding import decode, validate
from ..errors import INVALID_PARAMS, ProtocolError, clip
from ..messages import Extensions, address, call_of
from ..methods import Sender
from ..results import check_built
from .base import UnifiedMethod, UnifiedModel
from .conversion import Converter, Options
from .outcome import ConversionError, Converted
from .reading import to_unified
from .release import Release
from .rules import ConversionRules, Json

UNSUPPORTED_VERSION = -32022


def _may_hold_null(data: object) -> bool:
    if isinstance(data, (bytes, bytearray)):
        return b"null" in data
    return "null" in data if isinstance(data, str) else True


def _under(value: object, key: str | None) -> object:
    return cast(Json, value).get(key) if isinstance(value, dict) and key else None


def _as_json(value: object) -> object:
    """Dump a unified model, which no release's parser would know."""
    if type(value) is bytes or not isinstance(value, UnifiedModel):
        return value
    return value.model_dump()


def _check_result(release: Release, result: Model, data: Json) -> None:
    """Apply the protocol's rules to a result that the release's own model has accepted."""
    try:
        check_built(release.messages.rules, type(result), data)
    except ProtocolError as error:
        path, reason = error.violations[0]
        raise ConversionError(path.replace("$.result", "$", 1), reason, []) from None


class UnifiedMessages:
    """The messages of all releases. Callers silence the warnings of deprecated features."""

    def __init__(
        self,
        modules: Mapping[str, str],
        methods: Mapping[str, UnifiedMethod],
        rules: ConversionRules,
        *,
        any_params: Mapping[str, type[Model]],
        any_result: type[Model] | None,
    ) -> None:
        self._releases = {
            name: Release(name, module, rules) for name, module in modules.items()
        }
        self._methods, self._rules = methods, rules
        self._any_params, self._any_result = any_params, any_result
        self._converter = Converter(self._releases, methods)

    def _release(self, name: object) -> Release:
        if not isinstance(name, str):
            known = ", ".join(self._releases)
            raise TypeError(f"the revision must be one of {known}, not {name!r:.80}")
        if name not in self._releases:
            data = {"supported": list(self._releases), "requested": name}
            message = f"Unsupported protocol version {clip(name, 60)!r}"
            raise ProtocolError(UNSUPPORTED_VERSION, message, data)
        return self._releases[name]

    def revision_of(self, data: object) -> str | None:
        """Return the version in a message's `_meta`. A message that is no JSON has none."""
        try:
            message = data.model_dump() if isinstance(data, Model) else decode(data)
        except ProtocolError:
            return None
        meta = _under(_under(message, "params"), "_meta")
        version = _under(meta, self._rules.VERSION_KEY)
        return version if isinstance(version, str) else None

    def parse(
        self, data: object, revision: str, sender: Sender | None, extensions: Extensions
    ) -> Any:
        """Return the unified message, or a list of them for a batch."""
        data = _as_json(data)
        try:
            release = self._release(revision)
        except ProtocolError as error:
            address(error, decode(data))
            raise
        parsed = release.messages.read(data, sender, release.own(extensions))
        if isinstance(parsed, list):
            return [self._read(release, data, *member) for member in parsed]
        return self._read(release, data, *parsed)

    def parse_result(
        self, method: str, data: object, revision: str, extensions: Extensions
    ) -> Any:
        """Return the unified result of a request."""
        release, data = self._release(revision), _as_json(data)
        own = release.own(extensions) if extensions else ()
        exact, decoded = release.messages.read_result(method, data, own)
        return self._read(release, data, exact, decoded)

    def _read(self, release: Release, given: object, exact: object, data: Json) -> Any:
        # Only the release's own model knows which nulls it has read as absent.
        nulls_differ = release.table.null_is_absent and _may_hold_null(given)
        return to_unified(release, exact, None if nulls_differ else data)

    def convert(self, value: Model, to: str, options: Options) -> Converted:
        """Return a release's own model for a value, and what was changed."""
        release = self._release(to)
        made, data, journal = self._converter.convert(value, release, options)
        if release.is_result(made):
            _check_result(release, made, data)
        return Converted(made, journal.changes())

    def build(
        self,
        name: str,
        params: object,
        id: object,
        revision: str,
        extensions: Extensions,
        options: Options,
    ) -> Any:
        """Return a whole request or notification, in the release's own classes."""
        release = self._release(revision)
        own, method = release.own(extensions), self._methods.get(name)
        given = params
        if isinstance(params, Model):
            params = params.model_dump()
        if method is None or any(name in each.EXTENSION.methods for each in own):
            params = self._converted_params(params, id, release, options)
        else:
            self._check_sendable(method, release)
            if (id is None) == (method.kind == "request"):
                # The release's own builder says what is wrong with the id.
                return release.messages.build(name, params, id, own)
            model = validate(method.message, call_of(name, params, id), INVALID_PARAMS)
            refuse_python_names({"params": given}, model)
            _, data, _ = self._converter.convert(model, release, options)
            params = data.get("params")
        return release.messages.build(name, params, id, own)

    def _converted_params(
        self, params: object, id: object, release: Release, options: Options
    ) -> object:
        """Convert the params of an extension's method, of which only `_meta` is known here."""
        type_ = self._any_params.get("notification" if id is None else "request")
        if type_ is None:
            return params
        model = validate(type_, params or {}, INVALID_PARAMS, ("params",))
        _, data, _ = self._converter.convert(model, release, options)
        return None if params is None and not data else data

    def _check_sendable(self, method: UnifiedMethod, release: Release) -> None:
        able = [each for each in method.revisions if each not in method.embedded_in]
        if release.name in method.embedded_in:
            reason = f"in {release.name}, {method.name!r} travels only inside a result"
            raise ConversionError("$", reason, able)
        if release.name not in able:
            reason = f"{release.name} has no method {method.name!r}"
            raise ConversionError("$", reason, able)

    def respond(
        self,
        id: object,
        outcome: Any,
        revision: str,
        options: Options,
        null_id: bool,
    ) -> Any:
        """Return a whole response, in the release's own classes."""
        if isinstance(outcome, ProtocolError):
            # The error may be that the revision is unknown, and that needs an answer too.
            release = (
                self._releases.get(revision) or self._releases[max(self._releases)]
            )
            return release.messages.respond(id, outcome, null_id)
        release = self._release(revision)
        if isinstance(outcome, dict):
            if self._any_result is None:
                return release.messages.respond(id, outcome, null_id)
            given = outcome
            outcome = validate(self._any_result, given, INVALID_PARAMS, ("result",))
            refuse_python_names(given, outcome)
        result, data, _ = self._converter.convert(outcome, release, options)
        if release.is_result(result):
            _check_result(release, result, data)
            if type(id) in (int, str):
                # All is checked by now, and the release's builder would check it again.
                return release.response({"jsonrpc": "2.0", "id": id, "result": result})
        elif release.result_class is not None:
            self._refuse_answer(outcome, release)
        return release.messages.respond(id, result, null_id)

    def _refuse_answer(self, given: Model, to: Release) -> NoReturn:
        """Say why a model cannot be a response's result."""
        for method in self._methods.values():
            if to.name in method.embedded_in and type(given) in method.results.values():
                self._check_sendable(method, to)
        advice = "to pass on a peer's error, convert its whole response"
        raise ConversionError("$", f"{type(given).__name__} is no result; {advice}", [])
