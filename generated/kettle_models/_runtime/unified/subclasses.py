"""Finds out how a user's subclass, mixin or base class changes what a model serializes."""

import inspect
from collections.abc import Collection, Mapping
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
    """The fields that the user has added, redeclared or given a serializer, and not excluded."""
    dumps_all: bool
    """Whether the user has a serializer for the whole model."""
    added: frozenset[str]
    """The wire names of the fields that no schema declares."""
    unaliased: dict[str, str]
    """The Python name of each of them whose wire name the user has not chosen."""


_KNOWN = WeakKeyDictionary[type, Serialization]()


def _annotated(model: type, *, by_us: bool) -> set[str]:
    """Return the names that the generated classes annotate, or else those that others do."""
    bases = (each for each in model.__mro__ if is_generated(each.__module__) == by_us)
    return {name for base in bases for name in inspect.get_annotations(base)}


def _dumped_key(name: str, info: Any) -> str:
    return getattr(info, "serialization_alias", None) or info.alias or name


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
        added.add(key := _dumped_key(name, fields[name]))
        if fields[name].alias_priority != _GIVEN_ALIAS:
            unaliased[key] = name
    excluded = {name for name, info in model.model_fields.items() if info.exclude}
    return Serialization(
        generated=generated_class(model),
        stored=[
            (name, key, layout.absent[name])
            for name, key in layout.wire_names.items()
            if name in stored
        ],
        dumped=fields.keys() - stored - excluded,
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
        is_all_stored = len(found.stored) == len(layout_of(model).wire_names)
        if is_ours and is_all_stored and not (found.dumped or found.dumps_all):
            PLAIN_CLASSES.add(model)
    return found


def sources_of(dumped: Any, given: Any) -> Mapping[Any, Any]:
    """Return the parts of an object by the key or index that each has in the object's dump."""
    if isinstance(dumped, list):
        return dict(enumerate(given)) if isinstance(given, Collection) else {}
    if isinstance(given, Mapping):
        # The dump has turned each key into text.
        return dict(zip(dumped, given.values())) | dict(given)
    fields = getattr(type(given), "__pydantic_fields__", {})
    fields = fields | getattr(type(given), "__pydantic_computed_fields__", {})
    names = {_dumped_key(name, info): name for name, info in fields.items()}
    stored = getattr(given, "__dict__", {})
    found = {}
    for key, held in dumped.items():
        if isinstance(held, (dict, list)):
            name = names.get(key, key)
            found[key] = stored[name] if name in stored else getattr(given, name, None)
    return found | (getattr(given, "__pydantic_extra__", None) or {})
