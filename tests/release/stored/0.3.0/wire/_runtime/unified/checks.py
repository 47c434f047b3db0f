"""Tells quickly whether a model is plain: right for a release as it is, with nothing to convert.

Most values are. A "no" only sends a value the long way, so whatever is rare gets a "no" here.
"""

import marshal
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any, TypeAlias

from pydantic import ValidationError

from ..base import Model
from ..decoding import validator
from ..deprecation import silently
from ..fields import ABSENT
from .tables import Key

# From this many values on, they are checked a field at a time, with the loops left to C.
_MANY = 6
SCALARS: tuple[type, ...] = (str, int, float, bool, type(None))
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


BUILT_IN = _BuiltIn()


class _Among(Check):
    def __init__(self, values: Iterable[object]) -> None:
        self._values = frozenset(values)

    def one(self, value: Any) -> bool:
        return value in self._values

    is_simple = one


def among(values: Sequence[object]) -> Place:
    """Return the place at which only some values may stand."""
    return dict.fromkeys(map(type, values), _Among(values))


class Items(Check):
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
            elif type(fields[name]) not in (*SCALARS, type(ABSENT)):
                return None
        outside: Any = {name: set() for name in fields}
        value.__pydantic_serializer__.to_json(value, include=outside, warnings="error")
        return found

    def _are_unknown(self, extras: list[dict[str, Any]]) -> bool:
        if not self.watched.isdisjoint(chain.from_iterable(extras)):
            return False
        return self.unknown is None or self.unknown.many(extras)


class KeptAsDict(Check):
    """A dict that an SDK keeps in place of a model. Nothing has watched it since it was made."""

    def __init__(self, model: type[Model], check: Check | None) -> None:
        self._model, self._check = model, check

    def one(self, value: Any) -> bool:
        try:
            made = BUILT_IN.one(value) and silently(validator(self._model), value)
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
        place = {kind: (Items(place) if place else inside) if is_container else None}
    return place
