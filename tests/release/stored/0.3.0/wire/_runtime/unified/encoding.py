"""Writes whole messages as bytes.

A plain model is dumped once. Anything else is converted as the builders do it.
"""

import marshal
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic_core import to_json

from ..base import Model
from .building import Builder, report
from .catalogue import name_of
from .checks import NEVER
from .conversion import Options
from .dumping import json_of
from .outcome import ConversionError
from .release import Release
from .screening import Screen
from .splicing import Splicer
from .tables import SAME

Fill = Mapping[str, object] | None
# Later versions write equal values in several ways.
_MARSHAL_VERSION = 2


class _Call(NamedTuple):
    params: Splicer
    is_request: bool
    middle: bytes
    """What stands between the id and the params."""


def _marshalled(fill: Any) -> bytes:
    """Return a key under which what `fill` adds can be remembered."""
    try:
        return marshal.dumps(fill, _MARSHAL_VERSION)
    except ValueError:
        return marshal.dumps(json_of(dict(fill)), _MARSHAL_VERSION)


class Encoder:
    """Encodes the messages of all releases."""

    def __init__(self, builder: Builder) -> None:
        self._builder, self._releases = builder, builder.releases
        self._catalogue = builder.releases.catalogue
        self._screens = {
            name: Screen(release, "writing") for name, release in self._releases.items()
        }
        self._results: dict[tuple[str, type, str | None], Splicer] = {}
        self._calls: dict[tuple[str, type, str], _Call] = {}

    def _is_core_class(self, model: type, release: Release) -> bool:
        """A user's subclass may dump in its own way, and must not be kept alive here."""
        is_generated = model.__module__ == f"{self._catalogue.package}._models"
        return is_generated and release.has(model.__name__)

    def _result(self, revision: str, model: Any, method: str | None) -> Splicer | None:
        """Make the shortcut for the results of a class, if they have one."""
        catalogue, release = self._catalogue, self._releases[revision]
        if not self._is_core_class(model, release):
            return None
        is_unclassed = model is catalogue.any_result
        if method:
            known = catalogue.methods.get(method)
            expected = known.results.get(catalogue.default_tag) if known else None
            if expected is None or (is_unclassed and expected is not model):
                return None
        self._builder.check_answer(model, release, Options(method=method))
        made = Splicer(model, release, self._screens[revision])
        if is_unclassed:
            # Its unknown keys may be those of a class, which has to be found first.
            made.check.unknown = NEVER
        self._results[revision, model, method] = made
        return made

    def _call(self, revision: str, model: Any, name: str) -> _Call | None:
        """Make the shortcut for a method whose params are of a class, if it has one."""
        release, method = self._releases[revision], self._catalogue.methods.get(name)
        if method is None or not method.is_sent_in(revision):
            return None
        if not self._is_core_class(model, release):
            return None
        if not isinstance(method.message, type(Model)):
            return None
        form = release.form(name_of(method.message))
        holds = form.holds.get("params")
        if holds is None or model.__name__ not in holds.classes:
            return None
        rules = dict(form.keys)
        rules["params"] = replace(rules.get("params", SAME), required=False, fill=None)
        if form.changes or form.moves or any(each != SAME for each in rules.values()):
            return None
        params = Splicer(model, release, self._screens[revision])
        middle = b'"method":%b,"params":' % to_json(name)
        made = _Call(params, method.kind == "request", middle)
        self._calls[revision, model, name] = made
        return made

    def plain_response(
        self, id: Any, outcome: Any, revision: str, method: str | None, fill: Fill
    ) -> bytes | None:
        """Return the response for a plain result, or None for anything else."""
        try:
            key = revision, type(outcome), method
            splicer = self._results.get(key) or self._result(*key)
            if splicer is None:
                return None
            result = splicer.dump(outcome, _marshalled(fill) if fill else None)
            if result is not None and type(id) is int:
                return b'{"jsonrpc":"2.0","id":%d,"result":%b}' % (id, result)
            if result is not None and type(id) is str:
                return b'{"jsonrpc":"2.0","id":%b,"result":%b}' % (to_json(id), result)
        except (KeyError, ValueError):
            # The long way meets the same fault, and says where it is.
            pass
        return None

    def plain_call(
        self, name: str, params: Any, id: Any, revision: str, fill: Fill
    ) -> bytes | None:
        """Return the request or the notification for plain params, or None for anything else."""
        try:
            key = revision, type(params), name
            call = self._calls.get(key) or self._call(*key)
            if call is None:
                return None
            splicer, is_request, middle = call
            text = splicer.dump(params, _marshalled(fill) if fill else None)
            if text is not None and is_request and type(id) in (int, str):
                return b'{"jsonrpc":"2.0","id":%b,%b%b}' % (to_json(id), middle, text)
            if text is not None and not is_request and id is None:
                return b'{"jsonrpc":"2.0",%b%b}' % (middle, text)
        except (KeyError, TypeError, ValueError):
            pass
        return None

    def call(
        self, name: str, params: object, id: object, revision: str, options: Options
    ) -> bytes:
        """Return any request or notification."""
        return _bytes(self._builder.call(name, params, id, revision, options))

    def response(
        self, id: object, outcome: Any, revision: str, options: Options, null_id: bool
    ) -> bytes:
        """Return any response. A result of the core is validated only if it is in doubt."""
        is_core = isinstance(outcome, Model) and "." not in name_of(type(outcome))
        if not is_core or options.extensions or type(id) not in (int, str):
            return _bytes(
                self._builder.response(id, outcome, revision, options, null_id)
            )
        options = replace(options, validates=False)
        draft = self._builder.result(outcome, self._releases[revision], options)
        text = _bytes({"jsonrpc": "2.0", "id": id, "result": draft.model or draft.data})
        report(draft, options)
        return text


def _bytes(message: object) -> bytes:
    try:
        return to_json(message)
    except ValueError as error:
        raise ConversionError("$", str(error), []) from None
