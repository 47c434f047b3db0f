"""Reads a message with one validation by its unified class, and the checks in `_from_*.py`.

Each function returns None if that is not enough, and leaves the message to the release's parser.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from pydantic import ValidationError

from ..declaring import by_preference
from ..deprecation import held_back
from ..results import classes_in
from .base import UnifiedModel
from .catalogue import name_of
from .lifting import lifter
from .methods import UnifiedMethod
from .release import Release
from .scalar_writer import Json

_ID_TYPES = (int, str)
# The names of methods come from a peer, so only so many are remembered.
_REMEMBERED = 2048


class _Shortcut:
    """Reads the values of one class, or of a union of classes."""

    def __init__(self, release: Release, type_: Any) -> None:
        self._validate = lifter(type_, release.catalogue)
        names = {each: name_of(each) for each in classes_in(type_)}
        self._checks: dict[type, Callable[[Any], bool] | None] = {
            model: release.module_for(name, "_from_").CHECKS.get(model)
            for model, name in names.items()
            if release.has(name) and UnifiedModel.__keeps_by_name__
        }

    def read(self, value: object) -> Any:
        token = held_back.set([])
        try:
            made = self._validate(value)
            check = self._checks[type(made)]
        except (ValidationError, RecursionError, KeyError):
            return None
        finally:
            held_back.reset(token)
        return made if check is None or check(made) else None


@dataclass(frozen=True, slots=True)
class _Call:
    shortcut: _Shortcut
    is_request: bool
    senders: frozenset[str | None]


class PlainReader:
    """Reads the messages of one release that need no conversion."""

    def __init__(self, release: Release) -> None:
        self._release, self._catalogue = release, release.catalogue
        self._shortcut = lru_cache(None)(partial(_Shortcut, release))
        self._call = lru_cache(_REMEMBERED)(self._find_call)
        self._results = lru_cache(_REMEMBERED)(self._find_results)

    def _method(self, name: str, extensions: Sequence[Any]) -> UnifiedMethod | None:
        """Find a method. A release's own extension module asks for that release's classes."""
        if not all(map(self._release.releases.is_unified, extensions)):
            return None
        applying = self._release.unified_extensions(extensions)
        tables = [
            *(each.EXTENSION.methods for each in applying),
            self._catalogue.methods,
        ]
        method = next((table[name] for table in tables if name in table), None)
        if method is None or method.is_between_others:
            return None
        return method if self._release.name in method.revisions else None

    def _find_call(self, name: str, extensions: Sequence[Any]) -> _Call | None:
        method, revision = self._method(name, extensions), self._release.name
        if method is None or not method.is_sent_in(revision):
            return None
        senders = frozenset([None, *method.senders_in(revision)])
        return _Call(self._shortcut(method.message), method.kind == "request", senders)

    def _find_results(self, name: str, extensions: Sequence[Any]) -> dict[str, Any]:
        """Return the type of a method's result under each tag."""
        method = self._method(name, extensions)
        types = dict(method.results) if method else {}
        for module in self._release.unified_extensions(extensions) if types else ():
            types = {**module.EXTENSION.results.get(name, {}), **types}
        return types

    def message(
        self, value: Json, sender: str | None, extensions: Sequence[Any]
    ) -> Any:
        """Return a request, a notification or a response."""
        name = value.get("method")
        if type(name) is not str:
            is_sent = sender is None or sender in self._release.responders
            return self.error(value) if is_sent else None
        if len(extensions) > 1:
            extensions = by_preference(extensions, value.get("params"))
        call = self._call(name, tuple(extensions))
        if call is None or sender not in call.senders or value.get("jsonrpc") != "2.0":
            return None
        is_framed = (
            type(value.get("id")) in _ID_TYPES if call.is_request else "id" not in value
        )
        return call.shortcut.read(value) if is_framed else None

    def result(self, method: str, value: Any, extensions: Sequence[Any]) -> Any:
        """Return a result."""
        if type(value) is not dict:
            return None
        key = self._release.table.result_tag
        tag = self._catalogue.default_tag if key is None else value.get(key)
        type_ = (
            self._results(method, tuple(extensions)).get(tag)
            if type(tag) is str
            else None
        )
        return None if type_ is None else self._shortcut(type_).read(value)

    def error(self, value: Json) -> Any:
        """Return an error response."""
        error = value.get("error")
        if type(error) is not dict or type(error.get("code")) is not int:
            return None
        if len(value) != 3 or type(value.get("id")) not in _ID_TYPES:
            return None
        return self._shortcut(self._catalogue.error_response).read(value)

    def response(self, method: str, value: Json, extensions: Sequence[Any]) -> Any:
        """Return a response, with its result in the method's class."""
        given, deferred = value.get("result"), self._release.table.deferred
        if type(given) is not dict:
            return self.error(value)
        if len(value) != 3 or type(value.get("id")) not in _ID_TYPES:
            return None
        if deferred is not None and deferred[0] in given:
            return None
        result = self.result(method, given, extensions)
        if result is None:
            return None
        envelope = self._shortcut(self._catalogue.result_response)
        return envelope.read({**value, "result": result})
