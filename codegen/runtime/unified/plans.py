"""Joins a release's table with the unified classes, one class and one place at a time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic.fields import FieldInfo

from ..base import Model, wire_names
from ..internals import generated_class
from .rules import ConversionRules, Rewrite
from .tables import Shape, Slot, Table


class Plan(NamedTuple):
    """All that it takes to write the objects of one unified class in one shape."""

    model: type[Model]
    shape: Shape
    rewrites: Sequence[Rewrite]
    dropped: frozenset[str]
    may_lack: Sequence[str]
    """The keys that the shape requires, and the class does not."""
    inner: Sequence[tuple[str, str, "Place"]]
    """The wire name, Python name and place of each field that may hold further models."""
    is_always_needed: bool
    watched: frozenset[str]
    """Otherwise, an object that has none of these keys stays as it is."""


def _may_hold_models(hint: object) -> bool:
    """Tell whether a type's values may hold a model. An alias is taken to, unopened."""
    if get_origin(hint) is Literal:
        return False
    if get_origin(hint) is not None:
        return any(map(_may_hold_models, get_args(hint)))
    return hint not in (Any, str, bool, type(None))


def _needs_walk(slot: Slot, field: FieldInfo) -> bool:
    """Tell whether a field has models to convert. A release may take one as a plain map."""
    is_map = slot.values is not None
    return slot.leads_to_models or (is_map and _may_hold_models(field.annotation))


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

    def _make_plan(self, model: type[Model], shape: Shape) -> Plan:
        attributes = {key: name for name, key in wire_names(model).items()}
        fields = model.model_fields
        always = {key for key, name in attributes.items() if fields[name].is_required()}
        rewrites = self._rules.rewrites(model, shape)
        dropped = {*attributes, *shape.drops} - {*shape.keys, *shape.keeps}
        may_lack = [key for key in shape.required if key not in always]
        inner = [
            (key, attributes[key], self._at(slot))
            for key, slot in shape.keys.items()
            if key in attributes and _needs_walk(slot, fields[attributes[key]])
        ]
        return Plan(
            model,
            shape,
            rewrites,
            frozenset(dropped),
            may_lack,
            inner,
            is_always_needed=bool(rewrites or may_lack),
            watched=frozenset([*dropped, *(key for key, _, _ in inner)]),
        )
