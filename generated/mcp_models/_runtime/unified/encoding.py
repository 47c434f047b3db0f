"""Writes whole messages as bytes.

A plain model is dumped once. What its release adds to the outermost object, such as a result's
tag, is spliced in, and what it lacks there is left out of the dump. Anything else is converted
as the builders do it.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic_core import from_json, to_json

from ..base import Model
from ..deprecation import silently
from ..fields import ABSENT
from ..settings import META_KEY
from .building import Builder, report
from .catalogue import name_of
from .conversion import Options
from .dumping import json_of, refuse_non_json
from .outcome import ConversionError, Journal
from .release import Release
from .screening import NEVER, Screen
from .tables import SAME
from .walk import Walk

Fill = Mapping[str, object] | None
_FILLS_KEPT = 64


class _Outermost:
    """Dumps the plain instances of one class, as the params or the result of a message."""

    def __init__(self, model: type[Model], release: Release, screen: Screen) -> None:
        self._release, self._form = release, release.form(name_of(model))
        self._dump = model.__pydantic_serializer__.to_json
        keys, attributes = self._form.keys, self._form.attributes
        simple = {
            k: r
            for k, r in keys.items()
            if k in attributes and k not in self._form.changes
        }
        quiet = [key for key, rule in simple.items() if rule.absent == "quiet"]
        quiet += [
            key for key in _tag_keys(release) if key in simple and simple[key].absent
        ]
        self._wanted = [
            key for key, rule in simple.items() if rule.required or rule.offered
        ]
        self._left_out = [attributes[key] for key in quiet]
        self._meta = attributes.get(META_KEY)
        self._tag = next(
            (attributes[k] for k in _tag_keys(release) if k in attributes), None
        )
        self.check = screen.fields(self._form, skip=quiet, may_lack=self._wanted)
        self.check.watched |= set(self._left_out)
        self._members = self._members_from({})
        self._filled = lru_cache(_FILLS_KEPT)(self._members_for)

    def _members_from(
        self, fill: Mapping[str, object]
    ) -> list[tuple[str, bytes | None]]:
        """Write each key that is added to an object which lacks it. None if that fails."""
        release, form = self._release, self._form
        data: dict[str, Any] = {}
        journal = Journal(release.name, fill)
        Walk(release, journal).object(None, data, form.name, ())
        members: list[tuple[str, bytes | None]] = []
        for key in self._wanted:
            if key in data:
                is_sure = not journal.is_doubtful or release.takes(
                    form.name, key, data[key]
                )
                is_sure = is_sure and journal.is_exact_under(key)
                member = to_json({key: data[key]})[1:-1] + b","
                members.append((form.attributes[key], member if is_sure else None))
            elif form.keys[key].required:
                members.append((form.attributes[key], None))
        return members

    def _members_for(self, fill: bytes) -> list[tuple[str, bytes | None]]:
        return silently(self._members_from, from_json(fill))

    def dump(self, model: Any, fill: bytes | None, complete: str) -> bytes | None:
        """Return the JSON of a model, or None if it is not plain."""
        fields, added = model.__dict__, b""
        if self._tag is not None and fields[self._tag] not in (None, complete):
            return None
        if (
            fill is not None
            and self._meta is not None
            and fields[self._meta] is not None
        ):
            return None
        for name, member in self._members if fill is None else self._filled(fill):
            if fields[name] is None or fields[name] is ABSENT:
                if member is None:
                    return None
                added += member
        if not self.check.one(model):
            return None
        left_out = None
        for name in self._left_out:
            if fields[name] is not None:
                left_out = set(self._left_out)
        text = self._dump(model, exclude=left_out, by_alias=True, warnings="error")
        if b"NaN" in text or b"Infinity" in text:
            refuse_non_json(model)
        if not added:
            return text
        return b"{" + (added + text[1:] if len(text) > 2 else added[:-1] + b"}")


def _tag_keys(release: Release) -> set[str]:
    return {tag for each in release.releases.values() if (tag := each.table.result_tag)}


class _ReleaseEncoder:
    """Finds out, for each class and method, whether its plain values have a shortcut."""

    def __init__(self, release: Release, builder: Builder) -> None:
        self._release, self._builder = release, builder
        self._screen = Screen(release, "writing")
        self.results: dict[tuple[type, str | None], _Outermost] = {}
        self.calls: dict[tuple[type, str], tuple[_Outermost, bool, bytes]] = {}

    def _is_core_class(self, model: type) -> bool:
        """A user's subclass may dump in its own way, and must not be kept alive here."""
        is_generated = model.__module__ == f"{self._release.catalogue.package}._models"
        return is_generated and self._release.has(model.__name__)

    def result(self, model: Any, method: str | None) -> _Outermost | None:
        """Make the shortcut for the results of a class."""
        catalogue = self._release.catalogue
        if not self._is_core_class(model) or (
            method and method not in catalogue.methods
        ):
            return None
        if model is catalogue.any_result and method:
            if (
                catalogue.methods[method].results.get(catalogue.default_tag)
                is not model
            ):
                return None
        self._builder.check_answer(model, self._release, Options(method=method))
        made = self.results[model, method] = _Outermost(
            model, self._release, self._screen
        )
        if model is catalogue.any_result:
            # Its unknown keys may be those of a class, which has to be found first.
            made.check.unknown = NEVER
        return made

    def call(self, model: Any, name: str) -> tuple[_Outermost, bool, bytes] | None:
        """Make the shortcut for a method whose params are of a class."""
        release = self._release
        method = release.catalogue.methods.get(name)
        if method is None or not self._is_core_class(model):
            return None
        is_sent = (
            release.name in method.revisions and release.name not in method.embedded_in
        )
        if not is_sent or not isinstance(method.message, type(Model)):
            return None
        form = release.form(name_of(method.message))
        holds, rule = form.holds.get("params"), form.keys.get("params", SAME)
        if (
            holds is None
            or model.__name__ not in holds.classes
            or form.changes
            or form.moves
        ):
            return None
        others = [each for key, each in form.keys.items() if key != "params"]
        if (
            any(each != SAME for each in others)
            or replace(rule, required=False, fill=None) != SAME
        ):
            return None
        middle = b'"method":%b,"params":' % to_json(name)
        params = _Outermost(model, release, self._screen)
        self.calls[model, name] = params, method.kind == "request", middle
        return self.calls[model, name]


class Encoder:
    """Encodes the messages of all releases."""

    def __init__(self, builder: Builder) -> None:
        self._builder, self._releases = builder, builder.releases
        self._complete = builder.releases.catalogue.default_tag
        self._encoders = {
            name: _ReleaseEncoder(release, builder)
            for name, release in self._releases.items()
        }

    def _fill(self, fill: Mapping[str, object], revision: str) -> bytes:
        """Return the JSON of `fill`, under which what it adds is remembered."""
        self._builder.converter.check_fill(fill, self._releases[revision])
        return to_json(json_of(dict(fill)))

    def plain_response(
        self, id: Any, outcome: Any, revision: str, method: str | None, fill: Fill
    ) -> bytes | None:
        """Return the response for a plain result, or None for anything else."""
        try:
            encoder, model = self._encoders[revision], type(outcome)
            shortcut = encoder.results.get((model, method)) or encoder.result(
                model, method
            )
            if shortcut is None:
                return None
            offered = self._fill(fill, revision) if fill else None
            result = shortcut.dump(outcome, offered, self._complete)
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
            encoder, model = self._encoders[revision], type(params)
            call = encoder.calls.get((model, name)) or encoder.call(model, name)
            if call is None:
                return None
            shortcut, is_request, middle = call
            offered = self._fill(fill, revision) if fill else None
            text = shortcut.dump(params, offered, self._complete)
            if text is not None and is_request and type(id) in (int, str):
                return b'{"jsonrpc":"2.0","id":%b,%b%b}' % (to_json(id), middle, text)
            if text is not None and not is_request and id is None:
                return b'{"jsonrpc":"2.0",%b%b}' % (middle, text)
        except (KeyError, ValueError):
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
