"""Reads a message with one validation by its unified class, and the checks in `_from_*.py`.

Each function returns None if that is not enough, and leaves the message to the release's parser.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, TypeAlias

from pydantic import ValidationError

from ..declaring import by_preference
from ..decoding import validator
from ..deprecation import held_back
from ..fields import ABSENT
from ..methods import method_named
from ..results import classes_in
from .base import FROM_A_PEER, UnifiedModel
from .catalogue import REMEMBERED, name_of
from .methods import UnifiedMethod
from .release import Release

_Shortcut: TypeAlias = Callable[[object], Any]
_ID_TYPES = (int, str)


@cache
def _shortcut(release: Release, type_: Any) -> _Shortcut:
    """Return the function that reads the values of one class, or of a union of classes."""
    # A call through the `partial` would copy its keywords each time.
    validate = validator(type_).func
    context = FROM_A_PEER if release.catalogue.history else None
    checks = {
        model: release.module_for(name, "_from_").CHECKS.get(model)
        for model in classes_in(type_)
        if release.has(name := name_of(model)) and UnifiedModel.__keeps_by_name__
    }

    def read(value: object) -> Any:
        token = held_back.set([])
        try:
            made = validate(value, strict=True, by_name=False, context=context)
            check = checks[type(made)]
        except (ValidationError, RecursionError, KeyError):
            return None
        finally:
            held_back.reset(token)
        return made if check is None or check(made) else None

    return read


def _method(release: Release, name: str, listed: Sequence[Any]) -> UnifiedMethod | None:
    """Find a method. A release's own extension module asks for that release's classes."""
    if not all(map(release.releases.is_unified, listed)):
        return None
    applying = release.unified_extensions(listed)
    method = method_named(name, release.catalogue.methods, applying)
    if method is None or method.is_between_others:
        return None
    return method if release.name in method.revisions else None


@lru_cache(REMEMBERED)
def _for_call(
    release: Release,
    name: str,
    id_type: type,
    sender: str | None,
    listed: Sequence[Any],
) -> _Shortcut | None:
    method = _method(release, name, listed)
    if method is None or not method.is_sent_in(release.name):
        return None
    may_send = sender is None or sender in method.senders_in(release.name)
    is_framed = id_type in (_ID_TYPES if method.kind == "request" else [type(ABSENT)])
    return _shortcut(release, method.message) if may_send and is_framed else None


@lru_cache(REMEMBERED)
def _for_results(release: Release, name: str, listed: Sequence[Any]) -> dict[str, Any]:
    """Return the type of a method's result under each tag."""
    method = _method(release, name, listed)
    return method.results_with(release.unified_extensions(listed)) if method else {}


def message(
    release: Release, value: object, sender: str | None, extensions: Sequence[Any]
) -> Any:
    """Return a request, a notification or a response."""
    if type(value) is not dict or value.get("jsonrpc") != "2.0":
        return None
    name = value.get("method")
    if type(name) is not str:
        is_sent = sender in (None, *release.module_for("", "_from_").RESPONDERS)
        return response(release, None, value, extensions) if is_sent else None
    listed = tuple(by_preference(extensions, value.get("params"))) if extensions else ()
    id_type: Any = type(value.get("id", ABSENT))
    read = _for_call(release, name, id_type, sender, listed)
    return read and read(value)


def result(
    release: Release, method: str, value: object, extensions: Sequence[Any]
) -> Any:
    """Return the result of a request."""
    if type(value) is not dict:
        return None
    key = release.table.result_tag
    tag = release.catalogue.default_tag if key is None else value.get(key)
    types = _for_results(release, method, tuple(extensions))
    if type(tag) is not str or tag not in types:
        return None
    return _shortcut(release, types[tag])(value)


def response(
    release: Release, method: str | None, value: object, extensions: Sequence[Any]
) -> Any:
    """Return a response. Given the method, its result has that method's class."""
    if type(value) is not dict or len(value) != 3:
        return None
    if type(value.get("id")) not in _ID_TYPES:
        return None
    error = value.get("error")
    if type(error) is dict and type(error.get("code")) is int:
        return _shortcut(release, release.catalogue.error_response)(value)
    if type(given := value.get("result")) is not dict:
        return None
    if method is not None:
        deferred = release.table.deferred
        if deferred is not None and deferred[0] in given:
            return None
        if (typed := result(release, method, given, extensions)) is None:
            return None
        value = {**value, "result": typed}
    return _shortcut(release, release.catalogue.result_response)(value)
