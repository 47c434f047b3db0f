"""Rewrites the JSON of a unified model for one release, as that release's table says."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from ..base import Model, wire_names
from ..errors import Steps
from ..internals import generated_class
from .outcome import Journal
from .plans import Place, Plan
from .release import Release
from .rules import Json
from .tables import Shape

_NO_VALUE = object()


def _refuse_python_name(
    fill: Mapping[str, object], key: str, model: type[Model]
) -> None:
    """Refuse a value that was meant for a key, and that a default would silently replace."""
    for name, wire_name in wire_names(model).items():
        if wire_name == key != name and name in fill:
            raise TypeError(f"fill= takes wire names: write {key!r}, not {name!r}")


class Walk:
    """One conversion.

    It goes through a model and its JSON side by side. The model tells the class of each
    object, and the JSON is changed in place.
    """

    __slots__ = ("_fill", "_release", "journal")

    def __init__(self, release: Release, fill: Mapping[str, object]) -> None:
        self.journal = Journal(release.name)
        self._release, self._fill = release, fill

    def root(self, model: Model, data: Json) -> Shape | None:
        """Convert a whole value, and return its shape if the target has one for it."""
        place = self._release.root
        plan = place.plans.get(type(model)) or self._plan(model, data, place, ())
        if plan is None:
            return None
        self._object(model, data, plan, ())
        return plan.shape

    def _value(self, held: Any, data: Any, place: Place, at: Steps) -> object:
        """Convert and return any JSON. `held` is what the model has at this place."""
        plan = place.plans.get(type(held))
        if plan is None:
            if type(held) is list and type(data) is list:
                return self._list(held, data, place, at)
            if type(data) is not dict:
                return data
            if type(held) is dict:
                return self._map(held, data, place, at)
            if isinstance(held, Model) and not place.slot.anything:
                plan = self._plan(held, data, place, at)
            if plan is None:
                return data
        if plan.is_always_needed or not plan.watched.isdisjoint(data):
            self._object(held, data, plan, at)
        return data

    def _map(self, held: Json, data: Json, place: Place, at: Steps) -> Json:
        if place.values is not None:
            for key, value in data.items():
                data[key] = self._value(held.get(key), value, place.values, (*at, key))
        return data

    def _list(
        self, held: list[Any], data: list[Any], place: Place, at: Steps
    ) -> object:
        inner = place.items
        if inner is not None:
            for index, item in enumerate(held):
                data[index] = self._value(item, data[index], inner, (*at, index))
        elif not place.slot.takes(data):
            reason = f"{self.journal.target} takes no list here"
            if self._release.rules.unwraps(data, place.slot):
                self.journal.note(
                    at, "rewritten", f"{reason}, only its item", lossy=False
                )
                return self._value(held[0], data[0], place, (*at, 0))
            self.journal.refuse(at, reason)
        return data

    def _plan(self, held: Model, data: Json, place: Place, at: Steps) -> Plan | None:
        """Find how to write an object at a place. It may have to become another class."""
        plan = place.plan(type(held))
        if plan is not None:
            return plan
        model, release = generated_class(type(held)), self._release
        other = release.rules.replace(model, data, at, self.journal)
        plan = place.plan(other) if other else None
        if plan is None:
            where = " here" if model.__name__ in release.table.shapes else ""
            reason = f"{release.name} has no {model.__name__}{where}"
            self.journal.refuse(at, f"{reason}, and there is no rewrite for it")
        return plan

    def _object(self, held: object, data: Json, plan: Plan, at: Steps) -> None:
        for rewrite in plan.rewrites:
            rewrite(data, plan.shape, at, self.journal)
        if not plan.dropped.isdisjoint(data):
            self._drop_keys(data, plan, at)
        for key in plan.never_null:
            if key in data and data[key] is None:
                self._drop_null(data, key, at)
        for key, attribute, place in plan.inner:
            if key in data:
                value, part = data[key], getattr(held, attribute, None)
                had_keys = bool(value)
                data[key] = value = self._value(part, value, place, (*at, key))
                if had_keys and not value:
                    self._drop_emptied(data, key, plan.shape, at)
        for key in plan.may_lack:
            if key not in data:
                self._fill_in(data, key, plan, (*at, key))

    def _drop_keys(self, data: Json, plan: Plan, at: Steps) -> None:
        bookkeeping = self._release.rules.BOOKKEEPING
        for key in sorted(plan.dropped.intersection(data)):
            says_nothing = data.pop(key) is None or key in plan.shape.implied
            lossy = not says_nothing and key not in bookkeeping
            reason = f"{self.journal.target} has no {key!r} here"
            self.journal.note((*at, key), "dropped", reason, lossy)

    def _drop_emptied(self, data: Json, key: str, shape: Shape, at: Steps) -> None:
        if key in self._release.rules.EMPTY_IS_ABSENT and key not in shape.required:
            del data[key]
            self.journal.note(
                (*at, key), "dropped", "nothing is left in it", lossy=False
            )

    def _drop_null(self, data: Json, key: str, at: Steps) -> None:
        """Drop a null that the target's model would silently read as absent."""
        del data[key]
        reason = f"{self.journal.target} takes no null here"
        self.journal.note((*at, key), "dropped", reason, lossy=False)

    def _fill_in(self, data: Json, key: str, plan: Plan, at: Steps) -> None:
        """Add a key that the target requires."""
        value, reason = self._filling(key, plan)
        if value is _NO_VALUE:
            required = f"{self.journal.target} requires {key!r}"
            self.journal.refuse(at, f"{required}; set it, or give it in fill=")
            return
        self.journal.note(at, "filled", reason, lossy=False)
        if isinstance(value, (dict, list, Model)):
            value = self._converted_filling(value, plan, key, at)
        data[key] = value

    def _filling(self, key: str, plan: Plan) -> tuple[object, str]:
        """Return the value for a missing key, and a reason that says where it is from."""
        rules = self._release.rules
        if key in plan.shape.constants:
            return plan.shape.constants[key], "it is required, and has only one value"
        if key in self._fill and key not in rules.FIXED:
            return self._fill[key], "it is required, and fill= gave it"
        if self._fill:
            _refuse_python_name(self._fill, key, plan.model)
        if key in rules.DEFAULTS:
            default = rules.default(plan.model, key, self._release.name)
            return default, "it is required, and has a default"
        if key == "params" and plan.shape.keys[key].takes({}):
            return {}, "they are required, and may start empty"
        return _NO_VALUE, ""

    def _converted_filling(
        self, value: object, plan: Plan, key: str, at: Steps
    ) -> object:
        """Copy an object or a list that is filled in, and convert an object as well."""
        data, classes = to_jsonable_python(value), plan.shape.keys[key].models
        if isinstance(data, dict) and len(classes) == 1:
            model, held = getattr(self._release.rules.models, classes[0]), None
            # The target's own model will say what is wrong with a bad value.
            with contextlib.suppress(ValidationError):
                held = model.model_validate(data) if data else None
            if (inner := self._release.root.plan(model)) is not None:
                inner = replace(inner, may_lack=inner.shape.required)
                self._object(held, cast(Json, data), inner, at)
        return cast(object, data)
