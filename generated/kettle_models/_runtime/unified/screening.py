"""Tells quickly whether a model is plain: right for a release as it is, with nothing to convert.

Most values are. A "no" only sends a value the long way, so whatever is rare gets a "no" here.
"""

import marshal
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any, Literal, TypeAlias

from pydantic import ValidationError

from ..base import Model
from ..decoding import validator
from ..deprecation import silently
from ..fields import ABSENT
from .release import Form, Release
from .tables import SAME, Holds, Key

Purpose: TypeAlias = Literal["reading", "writing", "copying"]
"""Reading trusts the JSON. Copying asks only whether the model is sound, for any release."""

# From this many values on, they are checked a field at a time, with the loops left to C.
_MANY = 6
_SCALARS: tuple[type, ...] = (str, int, float, bool, type(None))
_fields_of = attrgetter("__dict__")
_extra_of = attrgetter("__pydantic_extra__")


class Check:
    """Looks into the values of one Python type. This base finds none of them plain."""

    def one(self, value: Any) -> bool:
        """Tell whether a value is plain."""
        return False

    def many(self, values: list[Any]) -> bool:
        """Tell whether all of many values are."""
        return all(map(self.one, values))

    def is_simple(self, value: Any) -> bool:
        """Tell whether a value is plain, and all its types are known to be right."""
        return False


NEVER = Check()
Place: TypeAlias = dict[type, Check | None]
"""The types that may stand at a place, each with what is left to check, if anything."""
Remaining: TypeAlias = list[tuple[str, Check]]
"""What is left to check of a model's fields, once their types are known to fit."""


def is_plain(place: Place, value: object) -> bool:
    """Tell whether a value is plain at a place."""
    check = place.get(type(value), NEVER)
    return check is None or check.one(value)


def _are_plain(place: Place, values: list[Any]) -> bool:
    kinds = set(map(type, values))
    for kind in kinds:
        check = place.get(kind, NEVER)
        if check is not None:
            alike = (
                [v for v in values if type(v) is kind] if kinds != {kind} else values
            )
            if not check.many(alike):
                return False
    return True


class _BuiltIn(Check):
    """Data of built-in types, which hides no iterator and no model from the serializer."""

    def one(self, value: Any) -> bool:
        try:
            # This refuses every other type, ten times as fast as a loop in Python could.
            marshal.dumps(value)
        except ValueError:
            return False
        return True

    def many(self, values: list[Any]) -> bool:
        return self.one(values)

    is_simple = one


_BUILT_IN = _BuiltIn()


class _Among(Check):
    def __init__(self, values: Iterable[object]) -> None:
        self._values = frozenset(values)

    def one(self, value: Any) -> bool:
        return value in self._values

    is_simple = one


def among(values: Sequence[object]) -> Place:
    """Return the place at which only some values may stand."""
    return dict.fromkeys(map(type, values), _Among(values))


class _Items(Check):
    """The items of a list, or the values of a dict."""

    def __init__(self, place: Place) -> None:
        self._place = place

    def one(self, value: Any) -> bool:
        items, place = value if type(value) is list else value.values(), self._place
        if len(items) >= _MANY:
            return _are_plain(place, list(items))
        for item in items:
            check = place.get(type(item), NEVER)
            if check is not None and not check.one(item):
                return False
        return True

    def many(self, values: list[Any]) -> bool:
        groups = values if type(values[0]) is list else map(dict.values, values)
        return _are_plain(self._place, list(chain.from_iterable(groups)))

    def is_simple(self, value: Any) -> bool:
        if type(value) is not list or len(value) >= _MANY:
            return False
        for item in value:
            check = self._place.get(type(item), NEVER)
            if check is None or not check.is_simple(item):
                return False
        return True


class Fields(Check):
    """The instances of one class."""

    def __init__(self, watched: Collection[str], unknown: Check | None) -> None:
        self.places: list[tuple[str, Place]] = []
        self.watched = frozenset(watched)
        """The keys that must not be among the unknown ones."""
        self.unknown = unknown
        """What to check of the values under unknown keys."""
        self._remaining: dict[tuple[type, ...], Remaining] = {}

    def one(self, value: Any) -> bool:
        fields = value.__dict__
        for name, place in self.places:
            held = fields[name]
            check = place.get(type(held), NEVER)
            if check is not None and not check.one(held):
                return False
        extra = value.__pydantic_extra__ if self.watched or self.unknown else None
        return not extra or self._are_unknown([extra])

    def many(self, values: list[Any]) -> bool:
        rows = list(map(_fields_of, values))
        for name, place in self.places:
            if not _are_plain(place, list(map(itemgetter(name), rows))):
                return False
        extras = list(filter(None, map(_extra_of, values)))
        return not extras or self._are_unknown(extras)

    def is_simple(self, value: Any) -> bool:
        fields = value.__dict__
        types = tuple(map(type, fields.values()))
        remaining = self._remaining.get(types)
        if remaining is None:
            remaining = self.remaining(value)
            if remaining is None:
                return False
            self._remaining[types] = remaining
        for name, check in remaining:
            if not check.is_simple(fields[name]):
                return False
        return not value.__pydantic_extra__

    def remaining(self, value: Any) -> Remaining | None:
        """Say what is left to check of any model whose fields have these types, if they fit.

        The serializer judges those that have no place, and raises `ValueError` for a wrong one.
        """
        fields = value.__dict__
        if list(fields) != list(type(value).model_fields):
            return None
        found: Remaining = []
        for name, place in self.places:
            if type(fields[name]) not in place:
                return None
            if check := place[type(fields[name])]:
                found.append((name, check))
        for name in fields.keys() - dict(found).keys():
            if type(fields[name]) in (list, dict):
                found.append((name, NEVER))
            elif type(fields[name]) not in (*_SCALARS, type(ABSENT)):
                return None
        outside: Any = {name: set() for name in fields}
        value.__pydantic_serializer__.to_json(value, include=outside, warnings="error")
        return found

    def _are_unknown(self, extras: list[dict[str, Any]]) -> bool:
        if not self.watched.isdisjoint(chain.from_iterable(extras)):
            return False
        return self.unknown is None or self.unknown.many(extras)


class _AsDict(Check):
    """A dict that an SDK keeps in place of a model. Nothing has watched it since it was made."""

    def __init__(self, model: type[Model], check: Check | None) -> None:
        self._model, self._check = model, check

    def one(self, value: Any) -> bool:
        try:
            made = _BUILT_IN.one(value) and silently(validator(self._model), value)
        except ValidationError:
            return False
        return made is not False and (self._check is None or self._check.one(made))


def narrowed(rule: Key, inside: Check | None = None) -> Place:
    """Return the place of the values that are sure to fit a key which takes fewer than most."""
    if rule.equals is not None:
        return among([rule.equals])
    place: Place = {}
    for kind in reversed(rule.only or ()):
        is_container = kind in (dict, list)
        place = {kind: (_Items(place) if place else inside) if is_container else None}
    return place


class Screen:
    """Makes the checks for one release and one purpose, each when it is first needed."""

    def __init__(self, release: Release, purpose: Purpose) -> None:
        self._release, self._purpose = release, purpose
        self._json = None if purpose == "reading" else _BUILT_IN
        self._checks: dict[tuple[str, bool], Check | None] = {}

    def check(self, name: str, *, as_map: bool = False) -> Check | None:
        """Return the check for a class, or None if all of its instances are plain."""
        if (name, as_map) not in self._checks:
            # A class that holds itself, however deep down, is rare enough for the long way.
            self._checks[name, as_map] = NEVER
            form = self._release.form(name)
            fields = self.fields(form, may_lack=form.keys if as_map else ())
            is_needed = fields.places or fields.watched or fields.unknown
            self._checks[name, as_map] = fields if is_needed else None
        return self._checks[name, as_map]

    def fields(
        self, form: Form, *, skip: Collection[str] = (), may_lack: Collection[str] = ()
    ) -> Fields:
        """Return the check for a class. The caller sees to the keys that it names."""
        assert form.model is not None
        watched = {c.was for changes in form.changes.values() for c in changes if c.was}
        if self._purpose == "writing":
            watched |= {*form.attributes, *form.keys}
        has_indexes = form.name in self._release.table.other_indexes
        fields = Fields(watched, NEVER if has_indexes else self._json)
        for key, attribute in form.attributes.items():
            place = None if key in skip else self._field(form, key, key in may_lack)
            if place is not None:
                fields.places.append((attribute, place))
        return fields

    def _field(self, form: Form, key: str, may_lack: bool) -> Place | None:
        assert form.model is not None
        is_copying = self._purpose == "copying"
        rule = SAME if is_copying else form.keys.get(key, SAME)
        holds = form.holds.get(key)
        info = form.model.model_fields[form.attributes[key]]
        absent: Place = {type(None if info.default is None else ABSENT): None}
        # A copy with an update is not validated, and the serializer lets any None pass.
        is_required = info.is_required() and self._purpose != "reading"
        if is_required or (rule.required and not may_lack):
            absent = {}
        if not is_copying and self._is_translated(form, key):
            return absent
        if rule.absent:
            return None if self._purpose == "reading" else absent
        place = self._values(rule, holds)
        if place is None and absent:
            return None
        if place is None:
            place = dict.fromkeys([*_SCALARS, dict, list, *self._models(holds)])
        if info.default is None or is_required:
            place.pop(type(None), None)
        return place | absent

    def _is_translated(self, form: Form, key: str) -> bool:
        changes = form.changes.get(key, ())
        is_changed = any(c.values or c.since > self._release.name for c in changes)
        return is_changed or any(key in (m.before[0], m.after[0]) for m in form.moves)

    def _models(self, holds: Holds | None) -> dict[type, str]:
        names = holds.classes if holds else ()
        found = {self._release.catalogue.model(name): name for name in names}
        return {model: name for model, name in found.items() if model}

    def _values(self, rule: Key, holds: Holds | None) -> Place | None:
        """Return the place of a key's values, or None if there is nothing to check."""
        is_writing = self._purpose == "writing"
        if rule.doubtful:
            return {}
        if rule.is_narrower:
            return narrowed(rule, self._json)
        if holds is None:
            return {} if rule.rewrite and is_writing else None
        if holds.layout == "json":
            if self._json is None:
                return None
            return {**dict.fromkeys(_SCALARS), dict: self._json, list: self._json}
        objects = self._objects(rule, holds)
        is_all_plain = len(objects) == len(holds.classes) and not any(objects.values())
        if is_all_plain and self._purpose == "reading":
            return None
        if holds.layout == "mixed":
            return {}
        if holds.layout != "one":
            container = list if holds.layout == "list" else dict
            return {container: _Items(objects | among(holds.values))}
        if len(holds.classes) == len(objects) == 1:
            return objects | {dict: _AsDict(*next(iter(objects.items())))}
        return objects

    def _objects(self, rule: Key, holds: Holds) -> dict[Any, Check | None]:
        any_will_do = rule.as_map or self._purpose == "copying"
        return {
            model: self.check(name, as_map=rule.as_map)
            for model, name in self._models(holds).items()
            if any_will_do or (self._release.has(name) and name not in rule.stand_ins)
        }
