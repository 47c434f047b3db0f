"""Finds out how a user's subclass, mixin or base class changes what a model serializes."""

import inspect
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from ..base import Model
from ..internals import generated_class, is_generated
from ..layout import layout_of
from .base import UnifiedModel

# An alias that an `alias_generator` has made has the priority 1.
_GIVEN_ALIAS = 2

PLAIN_CLASSES: set[type] = set()
"""The unified classes that no user's code affects. A writer reads their `__dict__`."""


@dataclass(frozen=True)
class Serialization:
    """Which fields of a class a writer reads as they are stored, and which it has dumped."""

    generated: type[Model]
    """The class itself, or else its nearest generated base."""
    stored: list[tuple[str, str, object]]
    """For each field that no user's code affects: its two names, and its value while absent."""
    dumped: set[str]
    """The fields that the user has added, redeclared or given a serializer."""
    dumps_all: bool
    """Whether the user has a serializer for the whole model."""
    added: frozenset[str]
    """The wire names of the fields that no schema declares."""
    unaliased: dict[str, str]
    """The Python name of each of them that is dumped, and whose wire name the user has not chosen."""


_KNOWN = WeakKeyDictionary[type, Serialization]()


def _annotated(model: type, *, by_us: bool) -> set[str]:
    """Return the names that the generated classes annotate, or else those that others do."""
    bases = (each for each in model.__mro__ if is_generated(each.__module__) == by_us)
    return {name for base in bases for name in inspect.get_annotations(base)}


def _inspect(model: Any) -> Serialization:
    layout, decorators = layout_of(model), model.__pydantic_decorators__
    declared = layout.wire_names.keys() & _annotated(model, by_us=True)
    changed = _annotated(model, by_us=False)
    for serializer in decorators.field_serializers.values():
        changed.update(serializer.info.fields)
    whole = decorators.model_serializers.values()
    dumps_all = bool(
        any(not is_generated(each.func.__module__) for each in whole)
        or "*" in changed
        or model.model_config.get("json_encoders")
    )
    stored = set() if dumps_all else declared - changed
    fields = model.model_fields | model.model_computed_fields
    added, unaliased = set(), {}
    for name in sorted(fields.keys() - declared):
        info = fields[name]
        key = getattr(info, "serialization_alias", None) or info.alias or name
        added.add(key)
        if info.alias_priority != _GIVEN_ALIAS and not getattr(info, "exclude", False):
            unaliased[key] = name
    return Serialization(
        generated=generated_class(model),
        stored=[
            (name, key, layout.absent[name])
            for name, key in layout.wire_names.items()
            if name in stored
        ],
        dumped=fields.keys() - stored,
        dumps_all=dumps_all,
        added=frozenset(added),
        unaliased=unaliased,
    )


def serialization_of(model: type) -> Serialization:
    """Return how a class serializes. This keeps no user's class alive."""
    found = _KNOWN.get(model)
    if found is None:
        found = _KNOWN[model] = _inspect(model)
        is_ours = found.generated is model and issubclass(model, UnifiedModel)
        if is_ours and not (found.dumped or found.dumps_all):
            PLAIN_CLASSES.add(model)
    return found
