"""Parses and builds whole JSON-RPC messages. Both directions pass the same checks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import results
from .base import Model, entries
from .declaring import by_preference, extension_to_write, with_declarations
from .decoding import check_json, decode, is_cut_short, outline, validate
from .deprecation import with_warnings
from .errors import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    ProtocolError,
    Steps,
    clip,
    encodable,
    error_object,
    fault,
)
from .methods import SIDES, Extension, ExtensionModule, Method, Rules

Extensions: TypeAlias = Sequence[ExtensionModule]
Parsed: TypeAlias = tuple[Any, dict[str, Any]]
"""A model, and the JSON object that it was validated from, as the rules amended it."""


def _is_fraction(value: object) -> bool:
    return isinstance(value, float) and not value.is_integer()


def _as_dict(value: object) -> Any:
    return entries(value) if isinstance(value, Model) else value


def _is_response(value: object) -> bool:
    if not isinstance(value, dict) or "method" in value:
        return False
    return "result" in value or "error" in value


def _needs_response(value: object) -> bool:
    """Tell whether JSON-RPC answers a bad message: all but notifications and responses."""
    if isinstance(value, dict) and isinstance(value.get("method"), str):
        return "id" in value
    return not _is_response(value)


def _can_be_sent_back(id: Any) -> bool:
    if type(id) is str:
        return id.encode(errors="replace").decode() == id
    return type(id) in (int, float) and not _is_fraction(id)


def _is_other_party(sender: str | None) -> bool:
    return sender is not None and sender not in SIDES


def _check_sender(sender: str | None, extensions: Extensions) -> None:
    if _is_other_party(sender):
        parties = {party for each in extensions for party in each.EXTENSION.parties}
        if sender not in parties:
            known = " or ".join(map(repr, [*SIDES, *sorted(parties)]))
            raise TypeError(f"sender must be {known}, not {sender!r}")


def call_of(name: str, params: object, id: object) -> dict[str, Any]:
    """Return a request's or a notification's keys, without those that are not given."""
    parts = {"jsonrpc": "2.0", "id": id, "method": name, "params": params}
    return {key: held for key, held in parts.items() if held is not None}


def address(error: ProtocolError, value: object) -> None:
    """Record on an error what its receiver should do about the message."""
    members = value if isinstance(value, list) and value else [value]
    error.needs_response = any(map(_needs_response, members))
    known = value.get("id") if isinstance(value, dict) else None
    if _can_be_sent_back(known):
        if _is_response(value):
            error.response_id = known
        else:
            error.request_id = known


def decode_message(data: object) -> Any:
    """Decode a whole message. If that fails, the error still says what to do about it."""
    try:
        return decode(data)
    except ProtocolError as error:
        address(error, None if is_cut_short(error) else outline(data))
        raise


@dataclass(frozen=True)
class Messages:
    """The messages of one revision."""

    revision: str
    methods: Mapping[str, Method]
    request: type[Model]
    notification: type[Model]
    result_response: type[Model]
    error_response: type[Model]
    rules: Rules

    def parse(self, data: object, sender: str | None, extensions: Extensions) -> Any:
        """Return the typed message, or a list of them for a batch."""
        parsed = self.read(data, sender, extensions)
        return [model for model, _ in parsed] if isinstance(parsed, list) else parsed[0]

    def read(
        self, data: object, sender: str | None, extensions: Extensions
    ) -> Parsed | list[Parsed]:
        """Do what `parse` does, and keep each message's JSON object too."""
        _check_sender(sender, extensions)
        value = decode_message(data)
        try:
            if value is data:
                check_json(value)
            if isinstance(value, list):
                return self._batch(value, sender, extensions)
            return self._message(value, sender, extensions, ())
        except ProtocolError as error:
            address(error, value)
            raise

    def read_result(self, name: str, data: object, extensions: Extensions) -> Parsed:
        """Return the typed result of a request, and its JSON object."""
        try:
            extensions = by_preference(extensions, data)
            method = self._request(name, extensions)
            if method.is_between_others:
                return results.read_others_result(self.rules, method, data)
            types = method.results
            for module in reversed(extensions):
                types = {**types, **module.EXTENSION.results.get(name, {})}
            return results.read_result(self.rules, types, data)
        except ProtocolError as error:
            error.needs_response = False
            raise

    def build(
        self, name: str, params: object, id: object, extensions: Extensions
    ) -> Any:
        """Return a whole request or notification."""
        method = self._method(name, extensions)
        chosen = extension_to_write(extensions, name, params)
        if chosen is not None:
            method = chosen.EXTENSION.methods[name]
        if method is not None:
            params = with_declarations(params, extensions, method, chosen)
        return self._built(call_of(name, params, id), [chosen] if chosen else [])

    def respond(
        self,
        id: object,
        outcome: object,
        null_id: bool = False,
        method: str | None = None,
        extensions: Extensions = (),
    ) -> Any:
        """Return the whole response that carries a result or an error."""
        message: dict[str, Any] = {"jsonrpc": "2.0", "id": id}
        if isinstance(outcome, ProtocolError):
            message["error"] = encodable(error_object(outcome))
            check_json(message)
        else:
            needs_tag = True
            if isinstance(outcome, Model) and (home := self._extension_of(outcome)):
                check_json(outcome, encode=False)
                needs_tag = results.is_tagged(home, type(outcome))
                outcome = results.as_object(outcome)
            if method is not None:
                needs_tag = not self._request(method, extensions).is_between_others
            message["result"] = outcome
            if not needs_tag:
                check_json(message, encode=False)
                return with_warnings(self.others_response, message, ())
            results.check_built(self.rules, type(outcome), _as_dict(outcome))
        response = self._built(message, ())
        if null_id and not response.has_field("id"):
            # The schema has no null here, so it can be written only as an unknown key.
            response.model_extra["id"] = None
        return response

    def _extension_of(self, result: Model) -> Extension | None:
        """Return the extension of a result that does not extend the core's."""
        base = self.result_response.model_fields["result"].annotation
        if isinstance(base, type(Model)) and isinstance(result, base):
            return None
        extension = results.extension_of(type(result))
        if extension is None or extension.revision != self.revision:
            return None
        return extension if results.is_result_of(extension, type(result)) else None

    def _request(self, name: str, extensions: Extensions) -> Method:
        method = self._method(name, extensions)
        if method is None:
            raise self._unknown(name)
        if not method.results:
            reason = f"{name!r} is a notification, which has no result"
            raise fault(METHOD_NOT_FOUND, reason)
        return method

    def _built(self, message: dict[str, Any], extensions: Extensions) -> Any:
        check_json(message, encode=False)
        return with_warnings(self.from_json, message, extensions)

    def from_json(self, message: dict[str, Any], extensions: Extensions) -> Any:
        """Return the typed message for a dict that is known to hold only JSON."""
        return self._message(message, None, extensions, ())[0]

    def _method(self, name: str, extensions: Extensions) -> Method | None:
        found = self.methods.get(name)
        for module in reversed(extensions):
            if isinstance(module, str):
                raise TypeError(f"give the generated module of {module}, not its name")
            extension = module.EXTENSION
            if extension.revision != self.revision:
                raise TypeError(
                    f"{extension.identifier} was generated against "
                    f"{extension.revision}, not {self.revision}"
                )
            found = extension.methods.get(name, found)
        return found

    def _unknown(self, name: str, *steps: str | int) -> ProtocolError:
        reason = f"{self.revision} has no method {clip(name, 60)!r}"
        return fault(METHOD_NOT_FOUND, reason, *steps)

    def _batch(
        self, members: list[Any], sender: str | None, extensions: Extensions
    ) -> list[Parsed]:
        if not self.rules.batches:
            raise fault(INVALID_REQUEST, f"{self.revision} has no batches")
        if len({isinstance(each, dict) and "method" in each for each in members}) != 1:
            reason = "a batch holds either calls or responses, and at least one"
            raise fault(INVALID_REQUEST, reason)
        parsed: list[Parsed] = []
        for at, member in enumerate(members):
            try:
                parsed.append(self._message(member, sender, extensions, (at,)))
                if member.get("method") in self.rules.never_batched:
                    reason = f"{member['method']!r} must not be part of a batch"
                    raise fault(INVALID_REQUEST, reason, at, "method")
            except ProtocolError as error:
                address(error, member)
                raise
        return parsed

    def _message(
        self, value: object, sender: str | None, extensions: Extensions, at: Steps
    ) -> Parsed:
        if not isinstance(value, dict):
            raise fault(INVALID_REQUEST, "a message is a JSON object", *at)
        if _is_fraction(value.get("id")):
            raise fault(INVALID_REQUEST, "an id is a string or an integer", *at, "id")
        if "method" in value:
            return self._call(value, sender, extensions, at), value
        if ("result" in value) == ("error" in value):
            reason = "a message has exactly one of 'method', 'result' and 'error'"
            raise fault(INVALID_REQUEST, reason, *at)
        if "error" in value:
            response = self._error_response(value, at)
        elif _is_other_party(sender):
            response = self.others_response(value, at)
        else:
            tag, result = self.rules.result_tag, value["result"]
            if tag is not None and isinstance(result, dict) and tag not in result:
                value = {**value, "result": results.with_tag(self.rules, result)}
            response = validate(self.result_response, value, INVALID_REQUEST, at)
        if sender in SIDES and not self._responds(sender, extensions):
            reason = f"a {sender} gets no requests in {self.revision}, so it sends no responses"
            raise fault(INVALID_REQUEST, reason, *at)
        return response, value

    def _responds(self, side: str | None, extensions: Extensions) -> bool:
        return side in self.rules.responders or any(
            method.kind == "request"
            and method.senders != {side}
            and not method.is_between_others
            for module in extensions
            for method in module.EXTENSION.methods.values()
        )

    def others_response(self, message: dict[str, Any], at: Steps) -> Any:
        """Validate a response between other parties, whose result neither needs nor gets a tag."""
        tagged = results.with_tag(self.rules, message, ("result",))
        response = validate(self.result_response, tagged, INVALID_REQUEST, at)
        given, made = message["result"], response.result
        had_no_tag = isinstance(given, dict) and self.rules.result_tag not in given
        if had_no_tag and isinstance(made, Model):
            results.drop_tag(self.rules, made)
        return response

    def _error_response(self, message: dict[str, Any], at: Steps) -> Any:
        error = _as_dict(message["error"])
        if isinstance(error, dict) and _is_fraction(error.get("code")):
            raise fault(INVALID_REQUEST, "a code is an integer", *at, "error", "code")
        if message.get("id", 0) is not None:
            return validate(self.error_response, message, INVALID_REQUEST, at)
        # JSON-RPC answers under null when it could not read an id. Old schemas omit that.
        made = validate(self.error_response, {**message, "id": 0}, INVALID_REQUEST, at)
        return made.model_copy(update={"id": None})

    def _may_send(self, sender: str, method: Method) -> bool:
        """Other parties may borrow the core's methods, as an app calls a tool through its host."""
        return sender in method.senders or (
            _is_other_party(sender) and self.methods.get(method.name) is method
        )

    def _call(
        self,
        message: dict[str, Any],
        sender: str | None,
        extensions: Extensions,
        at: Steps,
    ) -> Any:
        name, has_id = message["method"], "id" in message
        if not isinstance(name, str):
            reason = "Input should be a valid string"
            raise fault(INVALID_REQUEST, reason, *at, "method")
        method = self._method(name, by_preference(extensions, message.get("params")))
        if method is None:
            error = self._unknown(name, *at, "method")
        elif method.embedded:
            reason = f"{name!r} travels only inside a result"
            error = fault(METHOD_NOT_FOUND, reason, *at, "method")
        elif sender is not None and not self._may_send(sender, method):
            reason = f"{name!r} is not sent by a {sender}"
            error = fault(METHOD_NOT_FOUND, reason, *at, "method")
        elif has_id != (method.kind == "request"):
            rule = "has no id" if has_id else "needs an id"
            reason = f"{name!r} is a {method.kind}, so it {rule}"
            raise fault(INVALID_REQUEST, reason, *at, "id")
        else:
            try:
                if method.base_params is not None and not _is_other_party(sender):
                    _check_base_params(method, message.get("params"), at)
                for path in method.untagged:
                    message = results.with_tag(self.rules, message, path)
                type_ = method.whole or method.message
                return validate(type_, message, INVALID_PARAMS, at)
            except ProtocolError as bad_params:
                error = bad_params
        # A bad envelope outranks a bad method and bad params.
        envelope = {key: held for key, held in message.items() if key != "params"}
        generic = self.request if has_id else self.notification
        validate(generic, envelope, INVALID_REQUEST, at)
        raise error


def _check_base_params(method: Method, params: object, at: Steps) -> None:
    given = {} if params is None else _as_dict(params)
    validate(method.base_params, given, INVALID_PARAMS, (*at, "params"))
