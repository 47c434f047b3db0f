"""Joins a release's table with the unified classes, one class and one place at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from ..base import Model, wire_names
from ..internals import generated_class, is_generated
from .rules import ConversionRules, Rewrite
from .tables import Shape, Slot, Table


@dataclass(frozen=True, slots=True)
class Plan:
    """All that it takes to write the objects of one unified class in one shape."""

    model: type[Model]
    shape: Shape
    rewrites: Sequence[Rewrite]
    dropped: frozenset[str]
    never_null: Sequence[str]
    """The optional keys that may be null in the class, and not in the shape."""
    may_lack: Sequence[str]
    """The keys that the shape requires, and the class does not."""
    inner: Sequence[tuple[str, str, "Place"]]
    """The wire name, Python name and place of each field that may hold further models."""
    is_always_needed: bool
    watched: frozenset[str]
    """Otherwise, an object that has none of these keys stays as it is."""


def _leaves(hint: object) -> list[object]:
    """Return the types that a hint is made of, apart from scalars. Aliases stay shut."""
    if get_origin(hint) is Literal or hint in (str, bool, type(None)):
        return []
    if get_origin(hint) is None:
        return [hint]
    return [leaf for part in get_args(hint) for leaf in _leaves(part)]


def only_class(field: FieldInfo) -> type[Model] | None:
    """Return the class of a field that holds one object, if anything, such as `_meta`."""
    for model in _leaves(field.annotation):
        if isinstance(model, type(Model)) and field.annotation in (model, model | None):
            return model
    return None


def _leads_on(slot: Slot, field: FieldInfo) -> bool:
    """Tell whether a field may hold models. A release may take one as a plain map."""
    is_typed = any(leaf is not Any for leaf in _leaves(field.annotation))
    return slot.leads_to_models or (slot.values is not None and is_typed)


class Place:
    """A slot of a table. Without a slot it is a whole value, which may be of any class."""

    def __init__(self, table: Table, rules: ConversionRules, slot: Slot | None = None):
        self.slot = slot or Slot()
        self._table, self._rules, self._takes_any_class = table, rules, slot is None
        self.plans: dict[type, Plan] = {}
        """The plans that were made so far, by the exact type of the object."""

    @cached_property
    def items(self) -> "Place | None":
        """The place of a list's items, unless there is nothing to convert in them."""
        return self._below(self.slot.items)

    @cached_property
    def values(self) -> "Place | None":
        """The place of a map's values, unless there is nothing to convert in them."""
        return self._below(self.slot.values)

    def _at(self, slot: Slot) -> "Place":
        return Place(self._table, self._rules, slot)

    def _below(self, slot: Slot | str | None) -> "Place | None":
        if isinstance(slot, str):
            return self._at(self._table.recursive_slots[slot])
        return self._at(slot) if slot is not None and slot.leads_to_models else None

    def plan(self, type_: type[Model]) -> Plan | None:
        """Plan to write the objects of a type here. None if the release has no way to."""
        if type_ not in self.plans:
            model = generated_class(type_)
            shape = self._shape(model)
            if shape is None:
                return None
            self.plans[type_] = self._make_plan(model, shape)
        return self.plans[type_]

    def _shape(self, model: type[Model]) -> Shape | None:
        name, shapes, slot = model.__name__, self._table.shapes, self.slot
        if name in slot.stand_ins:
            return shapes[slot.stand_ins[name]]
        is_accepted = any(base.__name__ in slot.models for base in model.__mro__)
        if name in shapes and (is_accepted or self._takes_any_class):
            return shapes[name]
        if slot.values is not None and not slot.models:
            # A map requires nothing, even of a class that the release has elsewhere.
            return replace(shapes.get(name, Shape(model="")), required=())
        return None

    def _never_changes(self, field: FieldInfo) -> bool:
        """Tell whether a field holds one class without heirs, which is written as it is."""
        model = only_class(field)
        if model is None:
            return False
        if any(is_generated(heir.__module__) for heir in model.__subclasses__()):
            return False
        shape = self._shape(model)
        # Only a class without models in it is planned ahead, so that this cannot go round.
        if shape is None or any(slot.leads_to_models for slot in shape.keys.values()):
            return False
        plan = self._make_plan(model, shape)
        return not plan.is_always_needed and not plan.watched

    def _make_plan(self, model: type[Model], shape: Shape) -> Plan:
        names = {key: name for name, key in wire_names(model).items()}
        fields = {key: model.model_fields[name] for key, name in names.items()}
        rewrites = self._rules.rewrites(model, shape)
        dropped = frozenset({*fields, *shape.drops} - {*shape.keys, *shape.keeps})
        may_lack = [
            key
            for key in shape.required
            if key not in fields or not fields[key].is_required()
        ]
        never_null = [
            key
            for key, slot in shape.keys.items()
            if key not in shape.required
            and not slot.takes(None)
            and (key not in fields or fields[key].default is not None)
        ]
        places = {
            key: self._at(slot)
            for key, slot in shape.keys.items()
            if key in fields and _leads_on(slot, fields[key])
        }
        inner = [
            (key, names[key], place)
            for key, place in places.items()
            if not place._never_changes(fields[key])
        ]
        return Plan(
            model,
            shape,
            rewrites,
            dropped,
            never_null,
            may_lack,
            inner,
            is_always_needed=bool(rewrites or may_lack),
            watched=dropped.union(never_null, [key for key, _, _ in inner]),
        )
