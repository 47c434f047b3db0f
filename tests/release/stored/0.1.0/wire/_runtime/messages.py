"""Parses and builds whole JSON-RPC messages, adding the protocol's rules to the schema's."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from . import errors
from .base import Model, entries, layout
from .deprecation import collect, release
from .errors import ProtocolError, clip, refusal
from .methods import ExtensionModule, Method, Sender
from .unions import arms_of

_Extensions = Sequence[ExtensionModule]
_At = tuple[int, ...]
_IDS = (str, int, float)


@dataclass(frozen=True)
class Tagging:
    """How results say which type they have."""

    key: str
    default: str
    needs_one_of: Mapping[str, tuple[str, ...]]
    """Keys of which a result with that tag must have at least one."""


def _fault(code: int, reason: str, *steps: str | int) -> ProtocolError:
    return refusal(code, [(steps, reason)])


def _decode(data: object) -> Any:
    try:
        if isinstance(data, bytes | str | bytearray):
            return from_json(data, allow_inf_nan=False)
        # Validation does not look inside `unknown`, but what goes in has to come out.
        to_json(data)
    except (ValueError, TypeError) as error:
        deep = re.search("recursion limit|depth|Circular", str(error))
        reason = "Nested too deeply" if deep else str(error)
        raise _fault(errors.PARSE_ERROR, reason) from None
    return data


@dataclass
class Messages:
    """The messages of one revision."""

    revision: str
    methods: Mapping[str, Method]
    request: type[Model]
    notification: type[Model]
    result_response: type[Model]
    error_response: type[Model]
    batches: bool = False
    tagging: Tagging | None = None
    _validators: dict[int, Callable[[Any], Any]] = field(init=False)

    def __post_init__(self) -> None:
        self._validators = {}

    def _validate(self, type_: Any, value: object, code: int, at: _At = ()) -> Any:
        validate = self._validators.get(id(type_))
        if validate is None:
            is_model = isinstance(type_, type(Model))
            made: Any = type_.__pydantic_validator__ if is_model else TypeAdapter(type_)
            validate = self._validators[id(type_)] = made.validate_python
        try:
            return release(*collect(validate, value))
        except ValidationError as error:
            faults = errors.faults_of(error, value, at)
        except RecursionError:
            faults = [(at, "Nested too deeply")]
        if code == errors.INVALID_REQUEST and cast(Any, value).get("method"):
            envelope = [f for f in faults if f[0][len(at) : len(at) + 1] != ("params",)]
            code, faults = (
                (code, envelope) if envelope else (errors.INVALID_PARAMS, faults)
            )
        raise refusal(code, faults)

    def _method(self, name: str, extensions: _Extensions) -> Method | None:
        found = self.methods.get(name)
        for module in extensions:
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
        return _fault(errors.METHOD_NOT_FOUND, reason, *steps)

    def parse(
        self, data: object, sender: Sender | None, extensions: _Extensions
    ) -> Any:
        """Return the typed message, or a list of them for a batch."""
        if sender not in ("client", "server", None):
            raise TypeError(f"sender must be 'client' or 'server', not {sender!r}")
        value = _decode(data)
        if not isinstance(value, list):
            return self._one(value, sender, extensions, ())
        items: list[Any] = value
        if not self.batches:
            raise _fault(errors.INVALID_REQUEST, f"{self.revision} has no batches")
        if len({isinstance(item, dict) and "method" in item for item in items}) != 1:
            reason = "a batch holds either calls or responses, and at least one"
            raise _fault(errors.INVALID_REQUEST, reason)
        return [self._one(v, sender, extensions, (at,)) for at, v in enumerate(items)]

    def _one(
        self, value: object, sender: Sender | None, extensions: _Extensions, at: _At
    ) -> Any:
        if not isinstance(value, dict):
            raise _fault(errors.INVALID_REQUEST, "a message is a JSON object", *at)
        message = cast("dict[str, Any]", value)
        try:
            if "method" in message:
                return self._call(message, sender, extensions, at)
            return self._response(message, at)
        except ProtocolError as error:
            known = message["id"] if type(message.get("id")) in _IDS else None
            if "method" in message or not message.keys() & {"result", "error"}:
                error.request_id = known
            else:
                error.response_id = known
            raise

    def _call(
        self,
        message: dict[str, Any],
        sender: Sender | None,
        extensions: _Extensions,
        at: _At,
    ) -> Any:
        name, has_id = message["method"], "id" in message
        method = self._method(name, extensions) if isinstance(name, str) else None
        if (
            method is None
            or method.embedded
            or (sender and sender not in method.senders)
        ):
            envelope = {key: held for key, held in message.items() if key != "params"}
            generic = self.request if has_id else self.notification
            self._validate(generic, envelope, errors.INVALID_REQUEST, at)
            if method is None:
                raise self._unknown(name, *at, "method")
            how = "travels only inside a result" if method.embedded else None
            reason = f"{name!r} {how or f'is not sent by a {sender}'}"
            raise _fault(errors.METHOD_NOT_FOUND, reason, *at, "method")
        if has_id != (method.kind == "request"):
            reason = f"{name!r} is a {method.kind}, so it {'has no' if has_id else 'needs an'} id"
            raise _fault(errors.INVALID_REQUEST, reason, *at, "id")
        whole = method.whole or method.message
        return self._validate(whole, message, errors.INVALID_REQUEST, at)

    def _response(self, message: dict[str, Any], at: _At) -> Any:
        if ("result" in message) == ("error" in message):
            reason = "a message has exactly one of 'method', 'result' and 'error'"
            raise _fault(errors.INVALID_REQUEST, reason, *at)
        if "error" in message and message.get("id", 0) is None:
            # JSON-RPC answers under null when it could not read an id; old schemas omit that.
            made = self._response({**message, "id": 0}, at)
            return made.model_copy(update={"id": None})
        if "error" in message:
            return self._validate(
                self.error_response, message, errors.INVALID_REQUEST, at
            )
        result: Any = message["result"]
        if self.tagging and isinstance(result, dict) and self.tagging.key not in result:
            message = {
                **message,
                "result": {self.tagging.key: self.tagging.default, **result},
            }
        return self._validate(self.result_response, message, errors.INVALID_REQUEST, at)

    def parse_result(self, name: str, data: object, extensions: _Extensions) -> Any:
        """Return the typed result of a request."""
        method = self._method(name, extensions)
        if method is None:
            raise self._unknown(name)
        if not method.results:
            reason = f"{name!r} is a notification, which has no result"
            raise _fault(errors.METHOD_NOT_FOUND, reason)
        value: Any = _decode(data)
        if not isinstance(value, dict):
            if not isinstance(value, Model):
                raise _fault(errors.INVALID_PARAMS, "a result is a JSON object")
            value = {
                key: held.model_dump() if isinstance(held, Model) else held
                for key, held in entries(value).items()
            }
        results = method.results
        for module in extensions:
            results = {**results, **module.EXTENSION.results.get(name, {})}
        type_, value = self._arm(results, cast("dict[str, Any]", value))
        return self._validate(type_, value, errors.INVALID_PARAMS)

    def _arm(
        self, results: Mapping[str, Any], value: dict[str, Any]
    ) -> tuple[Any, Any]:
        if self.tagging is None:
            return next(iter(results.values())), value
        key, default = self.tagging.key, self.tagging.default
        tag = value.get(key, default)
        if not isinstance(tag, str) or tag not in results:
            expected = " or ".join(map(repr, results))
            raise _fault(errors.INVALID_PARAMS, f"Input should be {expected}", key)
        needed = self.tagging.needs_one_of.get(tag)
        if needed and all(value.get(each) is None for each in needed):
            reason = f"a result of type {tag!r} needs {' or '.join(needed)}"
            raise _fault(errors.INVALID_PARAMS, reason)
        if key not in value:
            arm = next(arms_of(results[tag]))
            if (
                isinstance(arm, type(Model))
                and key in layout(cast(Any, arm)).keys.values()
            ):
                value = {key: tag, **value}
        return results[tag], value

    def build(
        self, name: str, params: object, id: object, extensions: _Extensions
    ) -> Any:
        """Return a whole request or notification."""
        parts = {"jsonrpc": "2.0", "id": id, "method": name, "params": params}
        message = {key: held for key, held in parts.items() if held is not None}
        return self._one(message, None, extensions, ())

    def respond(self, id: object, outcome: object) -> Any:
        """Return the whole response that carries a result or an error."""
        if not isinstance(outcome, ProtocolError):
            return self._response({"jsonrpc": "2.0", "id": id, "result": outcome}, ())
        error = {"code": outcome.code, "message": outcome.message}
        if outcome.data is not None:
            error["data"] = outcome.data
        return self._response({"jsonrpc": "2.0", "id": id, "error": error}, ())
