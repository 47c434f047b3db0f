"""Makes the checks for each class, from what the tables say of it."""

from collections.abc import Collection
from typing import Any, Literal, TypeAlias

from ..fields import ABSENT
from .checks import (
    BUILT_IN,
    NEVER,
    SCALARS,
    Check,
    Fields,
    Items,
    KeptAsDict,
    Place,
    among,
    narrowed,
)
from .release import Form, Release
from .tables import SAME, Holds, Key

Purpose: TypeAlias = Literal["reading", "writing", "copying"]
"""Reading trusts the JSON. Copying asks only whether the model is sound, for any release."""


class Screen:
    """Makes the checks for one release and one purpose, each when it is first needed."""

    def __init__(self, release: Release, purpose: Purpose) -> None:
        self._release, self._purpose = release, purpose
        self._json = None if purpose == "reading" else BUILT_IN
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
            place = dict.fromkeys([*SCALARS, dict, list, *self._models(holds)])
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
            return {**dict.fromkeys(SCALARS), dict: self._json, list: self._json}
        objects = self._objects(rule, holds)
        is_all_plain = len(objects) == len(holds.classes) and not any(objects.values())
        if is_all_plain and self._purpose == "reading":
            return None
        if holds.layout == "mixed":
            return {}
        if holds.layout != "one":
            container = list if holds.layout == "list" else dict
            return {container: Items(objects | among(holds.values))}
        if len(holds.classes) == len(objects) == 1:
            return objects | {dict: KeptAsDict(*next(iter(objects.items())))}
        return objects

    def _objects(self, rule: Key, holds: Holds) -> dict[Any, Check | None]:
        any_will_do = rule.as_map or self._purpose == "copying"
        return {
            model: self.check(name, as_map=rule.as_map)
            for model, name in self._models(holds).items()
            if any_will_do or (self._release.has(name) and name not in rule.stand_ins)
        }
