"""Finds the class that a dict stands for, by its tags and its keys."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from pydantic import ValidationError

from ..base import Model
from ..decoding import validator
from ..deprecation import silently
from ..fields import Tag
from ..layout import layout_of
from .catalogue import REMEMBERED, name_of

Classes: TypeAlias = tuple[type[Model], ...]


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


def lacking_keys(keys: Collection[str], model: type[Model]) -> frozenset[str]:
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


def takes_under_key(model: type[Model], key: str, value: object) -> bool:
    """Tell whether a class takes a value under one key, whatever else it requires."""
    try:
        silently(validator(model), {key: value})
    except ValidationError as error:
        return all(each["loc"][:1] != (key,) for each in error.errors())
    return True


def is_any_of(value: object, classes: Sequence[Any]) -> bool:
    """Tell a model, or a dict that stands for one of some classes, from any other value."""
    if isinstance(value, dict):
        return any(_validates(value, each) for each in classes)
    return isinstance(value, Model)


@cache
def _keys_in(classes: Classes) -> frozenset[str]:
    every = map(marks_of, classes)
    return frozenset(
        k for marks in every for k in (*marks.declared, *marks.earlier_names)
    )


@lru_cache(REMEMBERED)
def _ranked(classes: Classes, keys: frozenset[str]) -> tuple[list[Any], list[Any]]:
    """Return the classes whose required keys an object has, and the others, likeliest first."""

    def distance(model: type[Model]) -> tuple[int, int, int]:
        marks = marks_of(model)
        lacking, unknown = lacking_keys(keys, model), keys - marks.declared
        return len(lacking), -len(marks.required), len(unknown)

    ranked = sorted(classes, key=distance)
    complete = [each for each in ranked if not lacking_keys(keys, each)]
    return complete, ranked[len(complete) :]


def best_fit(keys: Mapping[str, Any], classes: Classes) -> Any:
    """Return the class that suits an object best, or None if its tags suit none.

    The object may still be wrong for that class, and the class's writer will say why.
    """
    complete, others = _ranked(classes, _keys_in(classes).intersection(keys))
    if len(complete) == 1 and has_tags(keys, complete[0]):
        return complete[0]
    found = [each for each in complete if has_tags(keys, each)]
    if len(found) > 1:
        return next((each for each in found if _validates(keys, each)), found[0])
    return next((each for each in (*found, *others) if has_tags(keys, each)), None)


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
