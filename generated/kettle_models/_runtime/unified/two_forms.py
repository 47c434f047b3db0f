"""Lets a handler read and change an object in the form that it was written for.

A model stores the form in which it was given. Reading a field of another form makes a view of
that form. If the view is changed, it becomes the stored form.
"""

from collections.abc import Iterator, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from pydantic import BaseModel, ValidationError, model_serializer

from ..base import Model, entries
from ..deprecation import silently
from ..fields import ReadsAs
from ..importing import import_module
from ..internals import generated_class
from ..layout import layout_of
from .base import FROM_A_PEER
from .catalogue import name_of
from .history import PACKAGE, Function
from .outcome import ConversionError, Refusal
from .reshaping import Chain, cross, is_move, keys_in, keys_of_chain, steps_to_form
from .scalar_writer import Json, is_same
from .writer import BaseWriter

_STATE = "_forms"
_ANY_RELEASE = BaseWriter(cast(Any, None))


@dataclass(frozen=True)
class _View:
    """The fields of one form, as they were handed out."""

    chain: Chain
    position: int
    values: Json
    made: Json
    """Their JSON at that time, by which a change is noticed."""
    origin: Json | None
    """The JSON of the stored form at that time."""


@dataclass(frozen=True)
class State:
    """What a model knows besides its fields. Copies of the model share it, so it never changes."""

    views: tuple[_View, ...] = ()
    has_lost: bool = False
    """Whether a form has been replaced by one that cannot say all that it said."""
    copied: tuple[tuple[Sequence[str], Any], ...] = ()
    """Each path of a moved key, with the value that parsing put there."""


def state_of(model: object) -> State:
    """Return a model's state. A dict has none."""
    return cast(State, getattr(model, "__dict__", {}).get(_STATE, State()))


def set_state(model: Model, **changes: Any) -> None:
    """Change a model's state."""
    vars(model)[_STATE] = replace(state_of(model), **changes)


def chains_of(model: type[Model]) -> Sequence[Chain]:
    """Return the reshapes of a class."""
    history = import_module(f"{PACKAGE}.unified._classes").HISTORY
    return cast(
        "Sequence[Chain]", history.reshapes.get(name_of(generated_class(model)), ())
    )


def as_json(values: Json) -> Json:
    """Return the JSON that the functions see."""
    try:
        return cast(Json, _ANY_RELEASE.json_object(values, ()))
    except Refusal as refusal:
        raise ConversionError("$", refusal.reason, []) from None


def as_fields(model: type[Model], data: Json, function: Function | None) -> Json:
    """Validate some keys, which a function has made, as the fields of a class."""
    layout, fields = layout_of(model), {}
    for key, value in data.items():
        name = layout.python_names[key]
        validate = layout.field_validator(name)
        try:
            arguments = {"by_name": False, "context": FROM_A_PEER}
            fields[key] = silently(partial(validate, **arguments), {name: value})[name]
        except ValidationError as error:
            reason = f"{function} returned what {model.__name__}.{key} refuses"
            raise ConversionError(
                "$", f"{reason}: {error.errors()[0]['msg']}", []
            ) from None
    return fields


def _stored(model: Model, chain: Chain) -> Json:
    keys = keys_of_chain(chain)
    return {key: held for key, held in entries(model).items() if key in keys}


def _position(chain: Chain, data: Json) -> int:
    """Return how many reshapes lie before the form of some keys."""
    later = (at + 1 for at, each in enumerate(chain) if keys_in(data, each.now))
    return max(later, default=0)


def _in_form(data: Json, chain: Chain, position: int) -> tuple[Json, Function | None]:
    """Return some keys in another form, and the last function that had a hand in it."""
    function = None
    for step in steps_to_form(chain, position):
        data, given, _ = cross(data, step)
        function = step.function if given else function
    return data, function


def _view(model: Model, chain: Chain, position: int) -> _View:
    origin, views = as_json(_stored(model, chain)), state_of(model).views
    for view in views:
        if (view.chain, view.position) == (chain, position) and view.origin == origin:
            return view
    values = as_fields(generated_class(type(model)), *_in_form(origin, chain, position))
    view = _View(chain, position, values, deepcopy(as_json(values)), deepcopy(origin))
    set_state(model, views=(*views, view))
    return view


def _store(model: Model, view: _View) -> None:
    """Make a view the stored form. Somebody may still hold the old form, so that is watched."""
    layout, state, old = (
        layout_of(type(model)),
        state_of(model),
        _stored(model, view.chain),
    )
    origin = deepcopy(as_json(old))
    position = _position(view.chain, origin)
    try:
        is_exact = is_same(_in_form(view.made, view.chain, position)[0], origin)
    except ConversionError:
        is_exact = False
    for key in keys_of_chain(view.chain):
        name = layout.python_names[key]
        vars(model)[name] = view.values.get(key, layout.absent[name])
        model.model_fields_set.discard(name)
    model.model_fields_set.update(layout.python_names[key] for key in view.values)
    others = tuple(each for each in state.views if each is not view)
    left = _View(view.chain, position, old, origin, None)
    set_state(model, views=(*others, left), has_lost=state.has_lost or not is_exact)


def settle(model: Any) -> None:
    """Store a view that has been changed. Raises `ConversionError` if two forms have been."""
    for view in state_of(model).views:
        if not is_same(as_json(view.values), view.made):
            if view.origin != as_json(_stored(model, view.chain)):
                names = ", ".join(sorted(keys_of_chain(view.chain)))
                reason = (
                    f"two forms of one thing were changed ({names}); change only one"
                )
                raise ConversionError("$", reason, [])
            _store(model, view)


def _other_form(model: Model, name: str) -> _View | None:
    """Return the view that holds a field, unless the field is of the stored form."""
    key = layout_of(type(model)).wire_names.get(name)
    for chain, position, form in _forms(type(model)):
        if key in form:
            settle(model)
            stored = _stored(model, chain)
            is_stored = not stored or not form.isdisjoint(stored)
            return None if is_stored else _view(model, chain, position)
    return None


def _forms(model: type[Model]) -> Iterator[tuple[Chain, int, set[str]]]:
    """Yield the keys of each form that can have a view."""
    for chain in chains_of(model):
        sides = [(at + 1, each.now) for at, each in enumerate(chain)]
        sides += [(at, each.was) for at, each in enumerate(chain)]
        if not is_move(chain):
            yield from (
                (chain, at, {p[0] for p in form.values()}) for at, form in sides
            )


class _InAnyForm:
    """Reads a field of any form."""

    def __init__(self, name: str, default: object) -> None:
        self._name, self._default = name, default

    def __get__(self, model: Any, owner: type) -> Any:
        if model is None:
            # Pydantic would take a class attribute for a subclass's default.
            raise AttributeError(self._name)
        layout, view = layout_of(owner), _other_form(model, self._name)
        held = entries(model) if view is None else view.values
        return held.get(layout.wire_names[self._name], self._default)

    def __set__(self, model: Any, value: object) -> None:
        vars(model)[self._name] = value


def _take_form_of(model: Model, name: str) -> None:
    """Store the form that a field is of, before that field is changed."""
    if view := _other_form(model, layout_of(type(model)).field_for(name, None)[0]):
        _store(model, view)


class TwoForms:
    """The base of each class that a release has reshaped."""

    if not TYPE_CHECKING:

        @classmethod
        def __pydantic_init_subclass__(cls, **options):
            super().__pydantic_init_subclass__(**options)
            keys = {key for _, _, form in _forms(cls) for key in form}
            for name, info in cls.model_fields.items():
                if (info.alias or name) in keys:
                    marks = (m.value for m in info.metadata if isinstance(m, ReadsAs))
                    setattr(cls, name, _InAnyForm(name, next(marks, None)))

        @model_serializer(mode="wrap")
        def _with_changes(self, dump):
            settle(self)
            return dump(self)

        def __setattr__(self, name, value):
            _take_form_of(self, name)
            super().__setattr__(name, value)

        def __delattr__(self, name):
            _take_form_of(self, name)
            super().__delattr__(name)

        def __eq__(self, other):
            if type(other) is not type(self):
                return super().__eq__(other)
            settle(self)
            other = copy(other)
            for name in self.model_fields_set:
                _take_form_of(other, name)
            return super().__eq__(other) is True and (
                state_of(other).has_lost <= state_of(self).has_lost
            )

        def has_field(self, name):
            view = _other_form(self, name)
            if view is None:
                return super().has_field(name)
            return layout_of(type(self)).wire_names[name] in view.values

        def __repr_args__(self):
            stored = {
                layout_of(type(self)).python_names.get(k, k) for k in entries(self)
            }
            return [(n, v) for n, v in BaseModel.__repr_args__(self) if n in stored]

        def model_copy(self, *, update=None, deep=False):
            made = copy(self)
            for name in update or ():
                _take_form_of(made, name)
            return super(TwoForms, made).model_copy(update=update, deep=deep)
