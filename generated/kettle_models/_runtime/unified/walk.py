"""Rewrites the JSON of a unified model for one release, as that release's table says."""

import contextlib
from collections.abc import Mapping
from functools import cache
from typing import Any, cast

from pydantic import TypeAdapter, ValidationError

from ..base import Model
from ..errors import Steps
from ..internals import is_generated
from .outcome import Journal
from .release import Plan, Release
from .rules import Json
from .tables import Slot

_CONTAINERS = (dict, list)
_NO_VALUE = object()
_ANY_VALUE: TypeAdapter[Any] = TypeAdapter(Any)


@cache
def generated_class(model: type[Model]) -> type[Model]:
    """Return a class if this package defines it, or else the one that it inherits from."""
    return next(base for base in model.__mro__ if is_generated(base.__module__))


class Walk:
    """One conversion.

    It goes through a model and its dump side by side. The model tells the class of each
    object. The dump is a copy, which is changed in place.
    """

    def __init__(self, release: Release, fill: Mapping[str, object]) -> None:
        self.journal = Journal(release.name)
        self._release, self._rules, self._fill = release, release.rules, fill
        self._shapes = release.table.shapes

    def root(self, model: Model, data: Json) -> tuple[str | None, Json]:
        """Convert a whole value. Returns the name of its shape, if it has one, and its JSON."""
        return self._model(model, data, None, ())

    def _value(self, held: object, data: Any, slot: Slot, at: Steps) -> object:
        """Convert a list or an object. `held` is what the model has at this place."""
        if isinstance(data, list):
            return self._list(held, data, slot, at)
        if isinstance(held, Model):
            return data if slot.anything else self._model(held, data, slot, at)[1]
        inner = self._inner(slot.values)
        if inner is not None and isinstance(held, dict):
            for key, value in cast(Json, held).items():
                if isinstance(data.get(key), _CONTAINERS):
                    data[key] = self._value(value, data[key], inner, (*at, key))
        return data

    def _inner(self, slot: Slot | str | None) -> Slot | None:
        """Return the slot of items or values, unless there is nothing to convert in them."""
        if isinstance(slot, str):
            return self._release.table.recursive_slots[slot]
        return slot if slot is not None and slot.leads_to_models else None

    def _list(self, held: object, data: list[Any], slot: Slot, at: Steps) -> object:
        if not isinstance(held, list):
            return data
        items = cast("list[object]", held)
        if not slot.takes(data):
            target = self.journal.target
            if not self._rules.unwraps(data, slot):
                self.journal.refuse(at, f"{target} takes no list here")
                return data
            reason = f"{target} takes no list here, so its one item is sent"
            self.journal.note(at, "rewritten", reason, lossy=False)
            return self._value(items[0], data[0], slot, (*at, 0))
        inner = self._inner(slot.items)
        if inner is not None:
            for index, (item, dumped) in enumerate(zip(items, data, strict=False)):
                if isinstance(dumped, _CONTAINERS):
                    data[index] = self._value(item, dumped, inner, (*at, index))
        return data

    def _model(
        self, held: Model, data: Json, slot: Slot | None, at: Steps
    ) -> tuple[str | None, Json]:
        """Choose the shape for an object, and convert it. Without a slot, any shape will do."""
        model = generated_class(type(held))
        name = self._shape_for(model, slot)
        if name is None and (slot is None or slot.values is None):
            other = self._rules.replacement(model, data, at, self.journal)
            if other is not None:
                model, data = getattr(self._rules.models, other.model), other.data
                name = self._shape_for(model, slot)
            if name is None:
                lacking = generated_class(type(held)).__name__
                place = " here" if lacking in self._shapes else ""
                reason = f"{self.journal.target} has no {lacking}{place}"
                self.journal.refuse(at, f"{reason}, and there is no rewrite for it")
                return None, data
        self._object(held, data, self._release.plan(model, name), at)
        return name, data

    def _shape_for(self, model: type[Model], slot: Slot | None) -> str | None:
        name = model.__name__
        if slot is not None and name not in slot.models:
            if name in slot.stand_ins:
                return slot.stand_ins[name]
            is_heir = any(base.__name__ in slot.models for base in model.__mro__)
            if not is_heir:
                return None
        return name if name in self._shapes else None

    def _object(self, held: Model | None, data: Json, plan: Plan, at: Steps) -> None:
        for rewrite in plan.rewrites:
            rewrite(data, plan.shape, at, self.journal)
        if not plan.dropped.isdisjoint(data):
            for key in [key for key in data if key in plan.dropped]:
                self._drop(data, key, plan, at)
        slots, nulls = plan.shape.keys, False
        for key, value in data.items():
            if value is None:
                nulls = True
            elif isinstance(value, _CONTAINERS) and key in slots:
                inner = getattr(held, plan.attributes.get(key, ""), None)
                data[key] = self._value(inner, value, slots[key], (*at, key))
        if nulls:
            self._drop_nulls(data, plan, at)
        for key in plan.shape.required:
            if key not in data:
                self._fill_in(data, key, plan, (*at, key))

    def _drop(self, data: Json, key: str, plan: Plan, at: Steps) -> None:
        says_nothing = data.pop(key) is None or key in plan.shape.implied
        lossy = not says_nothing and key not in self._rules.BOOKKEEPING
        reason = f"{self.journal.target} has no {key!r} here"
        self.journal.note((*at, key), "dropped", reason, lossy=lossy)

    def _drop_nulls(self, data: Json, plan: Plan, at: Steps) -> None:
        """Drop each null that the target's model would silently read as absent."""
        for key, slot in plan.shape.keys.items():
            is_refused = key in data and data[key] is None and not slot.takes(None)
            if is_refused and key not in plan.shape.required:
                del data[key]
                reason = f"{self.journal.target} takes no null here"
                self.journal.note((*at, key), "dropped", reason, lossy=False)

    def _fill_in(self, data: Json, key: str, plan: Plan, at: Steps) -> None:
        """Add a key that the target requires."""
        value, origin = self._filling(key, plan)
        required = f"{self.journal.target} requires {key!r}"
        if value is _NO_VALUE:
            self.journal.refuse(at, f"{required}; set it, or give it in fill=")
            return
        self.journal.note(at, "filled", f"{required}, {origin}", lossy=False)
        if isinstance(value, (dict, list, Model)):
            value = self._converted_filling(value, plan.shape.keys[key], at)
        data[key] = value

    def _filling(self, key: str, plan: Plan) -> tuple[object, str]:
        """Return the value for a missing key, and words that say where it is from."""
        if key in plan.shape.constants:
            return plan.shape.constants[key], "which has only one value"
        if key in self._fill and key not in self._rules.FIXED:
            return self._fill[key], "which fill= gave"
        if key in self._rules.DEFAULTS:
            default = self._rules.default(plan.model, key, self.journal.target)
            return default, "which has a default"
        if key == "params" and plan.shape.keys[key].takes({}):
            return {}, "which may start empty"
        return _NO_VALUE, ""

    def _converted_filling(self, value: object, slot: Slot, at: Steps) -> object:
        """Copy an object or a list that is filled in, and convert it as well."""
        data = _ANY_VALUE.dump_python(value)
        if not isinstance(data, dict) or len(slot.models) != 1:
            return data
        (name,) = slot.models
        model, held = getattr(self._rules.models, name), None
        if data:
            # The target's own model will say what is wrong with a bad value.
            with contextlib.suppress(ValidationError):
                held = model.model_validate(data)
        self._object(held, cast(Json, data), self._release.plan(model, name), at)
        return cast(Json, data)
