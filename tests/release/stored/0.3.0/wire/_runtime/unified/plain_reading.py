"""Reads a plain message with one validation, by its unified class.

Each function returns None for anything else, right or wrong, and leaves it to the release's parser.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError

from ..base import Model
from ..decoding import validator
from ..deprecation import held_back
from .catalogue import name_of
from .checks import Check
from .earlier import FROM_A_PEER
from .release import Release
from .screening import Screen
from .tables import Json

_ID_TYPES = (int, str)


class _Shortcut:
    """How to read the plain values of one class."""

    def __init__(self, validate: Callable[[object], Any], check: Check | None) -> None:
        self._validate, self._check = validate, check

    def read(self, value: object) -> Any:
        token = held_back.set([])
        try:
            made = self._validate(value)
        except (ValidationError, RecursionError):
            return None
        finally:
            held_back.reset(token)
        return made if self._check is None or self._check.one(made) else None


@dataclass(frozen=True, slots=True)
class _Call:
    shortcut: _Shortcut
    is_request: bool
    senders: frozenset[str | None]


class PlainReader:
    """Reads the plain messages of one release's core."""

    def __init__(self, release: Release) -> None:
        self._release, self._catalogue = release, release.catalogue
        self._screen = Screen(release, "reading")
        self._calls: dict[str, _Call] = {}
        self._results: dict[str, _Shortcut] = {}

    def _shortcut(self, model: Any) -> _Shortcut | None:
        if not isinstance(model, type(Model)) or not self._release.has(name_of(model)):
            return None
        validate: Callable[..., Any] = validator(model)
        if self._catalogue.has_history:
            validate = partial(validate, context=FROM_A_PEER)
        return _Shortcut(validate, self._screen.check(name_of(model)))

    def _call(self, name: str) -> _Call | None:
        method, revision = self._catalogue.methods.get(name), self._release.name
        if method is None or not method.is_sent_in(revision):
            return None
        if shortcut := self._shortcut(method.message):
            senders = frozenset([None, *method.senders_in(revision)])
            self._calls[name] = _Call(shortcut, method.kind == "request", senders)
        return self._calls.get(name)

    def _result(self, name: str) -> _Shortcut | None:
        method = self._catalogue.methods.get(name)
        if method is None or self._release.name not in method.revisions:
            return None
        if shortcut := self._shortcut(method.results.get(self._catalogue.default_tag)):
            self._results[name] = shortcut
        return shortcut

    def _is_taken_over(self, method: str, extensions: Sequence[Any]) -> bool:
        own = self._release.own_extensions(extensions)
        return any(method in each.EXTENSION.methods for each in own)

    def call(self, value: Json, sender: str | None, extensions: Sequence[Any]) -> Any:
        """Return a request or a notification."""
        name = value.get("method")
        if type(name) is not str or value.get("jsonrpc") != "2.0":
            return None
        call = self._calls.get(name) or self._call(name)
        if call is None or (extensions and self._is_taken_over(name, extensions)):
            return None
        is_framed = (
            type(value.get("id")) in _ID_TYPES if call.is_request else "id" not in value
        )
        return (
            call.shortcut.read(value) if is_framed and sender in call.senders else None
        )

    def result(self, method: str, value: Any, extensions: Sequence[Any]) -> Any:
        """Return a complete result."""
        shortcut = self._results.get(method) or self._result(method)
        if shortcut is None or type(value) is not dict:
            return None
        if extensions and self._is_taken_over(method, extensions):
            return None
        tag = self._release.table.result_tag
        if tag is not None and value.get(tag) != self._catalogue.default_tag:
            return None
        return shortcut.read(value)

    def response(self, method: str, value: Json, extensions: Sequence[Any]) -> Any:
        """Return a response with a complete result."""
        is_framed = type(value.get("id")) in _ID_TYPES and value.get("jsonrpc") == "2.0"
        given, deferred = value.get("result"), self._release.table.deferred
        if not is_framed or len(value) != 3 or type(given) is not dict:
            return None
        if deferred is not None and deferred[0] in given:
            return None
        result = self.result(method, given, extensions)
        if result is None:
            return None
        return validator(self._catalogue.result_response)({**value, "result": result})
