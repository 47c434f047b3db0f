"""Parses the JSON-RPC messages of one revision."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from . import results
from .addressing import address
from .base import Model
from .declaring import by_preference
from .decoding import as_dict, decode, validate
from .errors import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    ProtocolError,
    Steps,
    clip,
    fault,
)
from .methods import SIDES, Extensions, Method, Rules, method_named

_CORE_SENDERS = (None, *SIDES)
"""Any other sender is one of an extension's other parties."""


def _is_fraction(value: object) -> bool:
    return isinstance(value, float) and not value.is_integer()


def _check_party(sender: str | None, extensions: Extensions) -> None:
    parties = {party for each in extensions for party in each.EXTENSION.parties}
    if sender not in parties:
        known = " or ".join(map(repr, [*SIDES, *sorted(parties)]))
        raise TypeError(f"sender must be {known}, not {sender!r}")


@dataclass(frozen=True)
class Parser:
    """The classes and the rules by which one revision judges a message."""

    revision: str
    methods: Mapping[str, Method]
    request: type[Model]
    notification: type[Model]
    result_response: type[Model]
    error_response: type[Model]
    rules: Rules

    def parse(self, data: object, sender: str | None, extensions: Extensions) -> Any:
        """Return the typed message, or a list of them for a batch."""
        try:
            data = decode(data)
            return self.from_json(data, extensions, sender)
        except ProtocolError as error:
            address(error, data)
            raise

    def parse_result(self, name: str, data: object, extensions: Extensions) -> Any:
        """Return the typed result of a request."""
        try:
            return self.result_from_json(name, decode(data), extensions, ())
        except ProtocolError as error:
            error.needs_response = False
            raise

    def result_from_json(
        self, name: str, value: object, extensions: Extensions, at: Steps
    ) -> Any:
        """Do what `parse_result` does for a value that is known to hold only JSON."""
        extensions = by_preference(extensions, value)
        method = self._request(name, extensions)
        return results.read_result(self.rules, method, extensions, value, at)

    def _method(self, name: str, extensions: Extensions) -> Method | None:
        for module in extensions:
            if isinstance(module, str):
                raise TypeError(f"give the generated module of {module}, not its name")
            if (extension := module.EXTENSION).revision != self.revision:
                raise TypeError(
                    f"{extension.identifier} was generated against "
                    f"{extension.revision}, not {self.revision}"
                )
        return method_named(name, self.methods, extensions)

    def _request(self, name: str, extensions: Extensions) -> Method:
        method = self._method(name, extensions)
        if method is None:
            raise self._unknown(name)
        if not method.results:
            reason = f"{name!r} is a notification, which has no result"
            raise fault(METHOD_NOT_FOUND, reason)
        return method

    def _unknown(self, name: str, *steps: str | int) -> ProtocolError:
        reason = f"{self.revision} has no method {clip(name, 60)!r}"
        return fault(METHOD_NOT_FOUND, reason, *steps)

    def _batch(
        self, members: list[Any], sender: str | None, extensions: Extensions
    ) -> list[Any]:
        if not self.rules.batches:
            raise fault(INVALID_REQUEST, f"{self.revision} has no batches")
        if len({isinstance(each, dict) and "method" in each for each in members}) != 1:
            reason = "a batch holds either calls or responses, and at least one"
            raise fault(INVALID_REQUEST, reason)
        parsed = []
        for at, member in enumerate(members):
            try:
                parsed.append(self.from_json(member, extensions, sender, (at,)))
                if member.get("method") in self.rules.never_batched:
                    reason = f"{member['method']!r} must not be part of a batch"
                    raise fault(INVALID_REQUEST, reason, at, "method")
            except ProtocolError as error:
                address(error, member)
                raise
        return parsed

    def from_json(
        self,
        value: object,
        extensions: Extensions,
        sender: str | None = None,
        at: Steps = (),
    ) -> Any:
        """Do what `parse` does for a value that is known to hold only JSON."""
        if sender not in _CORE_SENDERS:
            _check_party(sender, extensions)
        if isinstance(value, list) and not at:
            return self._batch(value, sender, extensions)
        if not isinstance(value, dict):
            raise fault(INVALID_REQUEST, "a message is a JSON object", *at)
        if _is_fraction(value.get("id")):
            raise fault(INVALID_REQUEST, "an id is a string or an integer", *at, "id")
        if "method" in value:
            try:
                return self._call(value, sender, extensions, at)
            except ProtocolError as error:
                # A bad envelope outranks a bad method and bad params.
                if error.code != INVALID_REQUEST:
                    envelope = {key: value[key] for key in value if key != "params"}
                    generic = self.request if "id" in value else self.notification
                    validate(generic, envelope, INVALID_REQUEST, at)
                raise
        if ("result" in value) == ("error" in value):
            reason = "a message has exactly one of 'method', 'result' and 'error'"
            raise fault(INVALID_REQUEST, reason, *at)
        if "error" in value:
            response = self._error_response(value, at)
        elif sender not in _CORE_SENDERS:
            response = self.others_response(value, at)
        else:
            response = self._tagged_response(value, at)
        if sender in SIDES and not self._responds(sender, extensions):
            reason = f"a {sender} gets no requests in {self.revision}, so it sends no responses"
            raise fault(INVALID_REQUEST, reason, *at)
        return response

    def _responds(self, side: str | None, extensions: Extensions) -> bool:
        return side in self.rules.responders or any(
            method.kind == "request"
            and method.senders != {side}
            and not method.is_between_others
            for module in extensions
            for method in module.EXTENSION.methods.values()
        )

    def _tagged_response(self, message: dict[str, Any], at: Steps) -> Any:
        tagged = results.with_tag(self.rules, message, ("result",))
        return validate(self.result_response, tagged, INVALID_REQUEST, at)

    def others_response(self, message: dict[str, Any], at: Steps) -> Any:
        """Validate a response between other parties, whose result neither needs nor gets a tag."""
        response, given = self._tagged_response(message, at), message["result"]
        had_no_tag = isinstance(given, dict) and self.rules.result_tag not in given
        if had_no_tag and isinstance(response.result, Model):
            results.drop_tag(self.rules, response.result)
        return response

    def _error_response(self, message: dict[str, Any], at: Steps) -> Any:
        error = as_dict(message["error"])
        if isinstance(error, dict) and _is_fraction(error.get("code")):
            raise fault(INVALID_REQUEST, "a code is an integer", *at, "error", "code")
        if message.get("id", 0) is not None:
            return validate(self.error_response, message, INVALID_REQUEST, at)
        # JSON-RPC answers under null when it could not read an id. Old schemas omit that.
        made = validate(self.error_response, {**message, "id": 0}, INVALID_REQUEST, at)
        return made.model_copy(update={"id": None})

    def _call(
        self,
        message: dict[str, Any],
        sender: str | None,
        extensions: Extensions,
        at: Steps,
    ) -> Any:
        name, params, has_id = message["method"], message.get("params"), "id" in message
        if not isinstance(name, str):
            reason = "Input should be a valid string"
            raise fault(INVALID_REQUEST, reason, *at, "method")
        method = self.methods.get(name)
        if extensions:
            method = self._method(name, by_preference(extensions, params))
        if method is None:
            raise self._unknown(name, *at, "method")
        if method.embedded:
            reason = f"{name!r} travels only inside a result"
            raise fault(METHOD_NOT_FOUND, reason, *at, "method")
        # Other parties may borrow the core's methods, as an app calls a tool through its host.
        is_other_party = sender not in _CORE_SENDERS
        is_borrowed = is_other_party and self.methods.get(name) is method
        if sender is not None and sender not in method.senders and not is_borrowed:
            reason = f"{name!r} is not sent by a {sender}"
            raise fault(METHOD_NOT_FOUND, reason, *at, "method")
        if has_id != (method.kind == "request"):
            rule = "has no id" if has_id else "needs an id"
            reason = f"{name!r} is a {method.kind}, so it {rule}"
            raise fault(INVALID_REQUEST, reason, *at, "id")
        if method.base_params is not None and not is_other_party:
            given = {} if params is None else as_dict(params)
            validate(method.base_params, given, INVALID_PARAMS, (*at, "params"))
        for path in method.untagged:
            message = results.with_tag(self.rules, message, path)
        return validate(method.whole or method.message, message, INVALID_PARAMS, at)
