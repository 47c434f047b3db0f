"""Finds the class that a dict stands for, by its tags and its keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from pydantic import ValidationError

from ..base import Model
from ..decoding import validator
from ..deprecation import silently
from ..fields import Tag
from ..layout import layout_of
from .catalogue import name_of


@cache
def method_for(model: type[Model], is_for_params: bool = False) -> str:
    """Return the name of the printed method for a generated class, or for its params."""
    prefix = "params_of_" if is_for_params else "write_"
    return prefix + name_of(model).replace(".", "_")


@dataclass
class Choice:
    """The classes of a union, as one release sees them."""

    accepted: Sequence[type[Model]]
    """The classes that the release takes here."""
    lacking: Sequence[type[Model]] = ()
    """The classes that only other releases take here."""
    stand_ins: Mapping[type[Model], type[Model]] = field(default_factory=dict)
    """For further such classes, an accepted one that reads the same JSON."""

    def __post_init__(self) -> None:
        self.classes = (*self.accepted, *self.lacking, *self.stand_ins)
        self.methods = {model: method_for(model) for model in self.accepted}


class Marks(NamedTuple):
    """What tells the JSON of a class from that of others."""

    tags: Mapping[str, tuple[object, ...]]
    """The value of each tag, followed by its earlier spellings."""
    required: frozenset[str]
    declared: frozenset[str]
    earlier_names: Mapping[str, str]
    """The wire name of each renamed key, by the name that it had."""


@cache
def marks_of(model: type[Model]) -> Marks:
    """Return the marks of a generated class."""
    layout = layout_of(model)
    names = layout.wire_names
    required = (key for n, key in names.items() if model.model_fields[n].is_required())
    tags = {names[n]: (tag.value, *tag.was) for n, tag in layout.marked(Tag).items()}
    renamed = getattr(layout, "earlier_names", {}).items()
    earlier = {was: names[each.field] for was, each in renamed}
    return Marks(tags, frozenset(required), frozenset(names.values()), earlier)


def has_tags(keys: Mapping[str, Any], model: type[Model]) -> bool:
    """Tell whether an object has each value that a class fixes, such as `"type": "text"`."""
    for key, spellings in marks_of(model).tags.items():
        held = keys.get(key)
        if not isinstance(held, (str, int, float)) or held not in spellings:
            return False
    return True


def lacking_keys(keys: Mapping[str, Any], model: type[Model]) -> frozenset[str]:
    """Return the keys that a class requires, and that an object has under no name."""
    marks = marks_of(model)
    lacking = marks.required.difference(keys)
    if lacking and marks.earlier_names:
        return lacking.difference(
            k for was, k in marks.earlier_names.items() if was in keys
        )
    return lacking


def _validates(keys: Mapping[str, Any], model: type[Model]) -> bool:
    try:
        silently(validator(model), {**keys})
    except ValidationError:
        return False
    return True


def is_any_of(value: object, classes: Sequence[Any]) -> bool:
    """Tell a model, or a dict that stands for one of some classes, from any other value."""
    if isinstance(value, dict):
        return any(_validates(value, each) for each in classes)
    return isinstance(value, Model)


@cache
def _by_tag(classes: tuple[Any, ...]) -> tuple[str, dict[object, list[Any]]]:
    """Return the first tag's key in a union, and the classes that each of its values leaves."""
    key = next((key for each in classes for key in marks_of(each).tags), "")
    spellings = {each: marks_of(each).tags.get(key) for each in classes}
    values = [None, *(value for found in spellings.values() for value in found or ())]
    return key, {
        value: [
            each for each, found in spellings.items() if not found or value in found
        ]
        for value in values
    }


def best_fit(keys: Mapping[str, Any], classes: Sequence[Any]) -> Any:
    """Return the class that suits an object best, or None if its tags suit none.

    The object may still be wrong for that class, and the class's writer will say why.
    """
    key, by_tag = _by_tag(tuple(classes))
    tag = keys.get(key)
    candidates = by_tag.get(tag, by_tag[None]) if type(tag) is str else classes
    found = [each for each in candidates if has_tags(keys, each)]
    if len(found) < 2:
        return found[0] if found else None

    def distance(model: type[Model]) -> tuple[int, int, int]:
        marks = marks_of(model)
        unknown = keys.keys() - marks.declared
        return len(lacking_keys(keys, model)), -len(marks.required), len(unknown)

    found.sort(key=distance)
    if distance(found[1])[0]:
        return found[0]
    return next((each for each in found if _validates(keys, each)), found[0])


def more_specific(model: Any, keys: Mapping[str, Any], classes: Sequence[Any]) -> Any:
    """Return the class that a model's unknown keys make it, or else the model's own.

    A form's string with both `minLength` and `oneOf` is parsed as a plain string, for
    example, and yet it is a choice.
    """
    own = marks_of(model)
    for other in classes:
        required = marks_of(other).required
        says_more = own.required < required and not required <= own.declared
        if says_more and required <= keys.keys() and _validates(keys, other):
            return other
    return model


def equally_good(model: Any, keys: Mapping[str, Any], classes: Sequence[Any]) -> Any:
    """Return one of some classes that reads all of a dict that `model` reads, or else `model`."""
    known = marks_of(model).declared.intersection(keys)
    able = (each for each in classes if known <= marks_of(each).declared)
    return next((c for c in able if has_tags(keys, c) and _validates(keys, c)), model)
