"""The base of the printed writers, `unified/_to_*.py`: what they do about a difference.

A printed writer has a method for each class, named as in `write_Tool`. Given a model or a
dict, it returns the JSON that one release gets.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar, TypeAlias

from pydantic import ValidationError

from ..base import Model
from ..decoding import validator
from ..deprecation import silently
from ..errors import faults_of
from ..layout import layout_of
from ..settings import META_KEY
from .catalogue import name_of
from .choosing import Choice, best_fit, equally_good, method_for, more_specific
from .object_writer import Keys, ObjectWriter
from .outcome import Place, Refusal
from .scalar_writer import Json, Write, is_same

Instead: TypeAlias = Callable[[Any, Json, Place, type[Model]], Any]
"""Given a writer, and an object's keys, place and class, returns a class and an object of it."""


class BaseWriter(ObjectWriter):
    """Fills, drops, replaces and refuses, and records what it does."""

    instead: ClassVar[Mapping[type[Model], Instead]] = {}
    """For a class that the release lacks, the function that makes what is sent instead."""
    lossless: ClassVar[Collection[type[Model]]] = ()
    """The classes whose replacement says all that they say."""
    why_not: ClassVar[Mapping[type[Model], str]] = {}
    """For a class that the release lacks, the open question about it."""
    not_dropped: ClassVar[Mapping[tuple[type[Model], str], str | None]] = {}
    """For a key that its class's stand-in lacks, why it is refused. None if it is kept."""

    def filled(self, key: str, at: Place, default: Any = None, hint: str = "") -> Any:
        """Return the value for a required key that is absent: the caller's, or a default."""
        value = self.offered(key, at) if self.fill and key in self.fill else None
        if value is not None:
            return value
        if default is None:
            reason = (
                f"{self.release.name} requires {key!r}; set it, or give it in fill="
            )
            raise Refusal((at, key), f"{reason}; {hint}" if hint else reason)
        if self.notes is not None:
            self.note((at, key), "filled", "it is required, and has a default")
        return default

    def fixed(self, key: str, at: Place, value: Any) -> Any:
        """Return the value for a required key that is absent, and that can have no other."""
        if self.notes is not None:
            self.note((at, key), "filled", "it is required, and has only one value")
        return value

    def offered(self, key: str, at: Place) -> Any:
        """Return what the caller's `fill` has for a key that is absent, or None."""
        value = self.fill.get(key) if self.fill else None
        if value is not None and self.notes is not None:
            self.note((at, key), "filled", "fill= gave it")
        return value

    def put_meta(self, data: Json, meta: Any, at: Place, write: Write) -> None:
        """Write an optional `_meta`, unless nothing is left in it."""
        if meta is None:
            meta = self.offered(META_KEY, at)
        if written := write({} if meta is None else meta, (at, META_KEY)):
            data[META_KEY] = written
        elif meta is None:
            return
        elif not getattr(meta, "__pydantic_fields_set__", meta):
            # It was empty as the caller gave it.
            data[META_KEY] = written
        elif self.notes is not None:
            self.note((at, META_KEY), "dropped", "nothing is left in it")

    def drop(self, value: Any, at: Place, lossy: bool = True) -> None:
        """Leave out a key that the release lacks."""
        if self.notes is not None:
            reason = f"{self.release.name} has no {at[1]!r} here"
            self.note(at, "dropped", reason, lossy and value is not None)

    def refuse(self, value: Any, at: Place, implied: Any = None, why: str = "") -> None:
        """Refuse a key that the release lacks, unless it says what is `implied` there."""
        if value is not None and not is_same(value, implied):
            why = why or "leaving it out would change the meaning"
            why += self.release.catalogue.advice_on(at[1])
            raise Refusal(at, f"{self.release.name} has no {at[1]!r} here, and {why}")
        if self.notes is not None:
            self.drop(value, at, lossy=False)

    def refuse_value(self, value: Any, at: Place, refused: object, why: str) -> None:
        """Refuse a literal value about which a question is open, also inside a list."""
        if isinstance(value, (list, tuple, dict)):
            for item in value.values() if isinstance(value, dict) else value:
                self.refuse_value(item, at, refused, why)
        elif is_same(value, refused):
            raise Refusal(at, why)

    def unconverted(self, value: Any, at: Place) -> Any:
        """Write the result of a method of the user's own, with all of its keys."""
        data = self.json_object(self.keys_of(value, at), at)
        if META_KEY in data:
            self.json_object(data[META_KEY], (at, META_KEY))
        return data

    def drop_null(self, at: Place) -> None:
        """Leave out a `null` that the release would read as an absent key."""
        self.note(at, "dropped", f"{self.release.name} takes no null here")

    def only_here(self, refusal: Refusal, hint: str = "") -> Refusal:
        """Reword the refusal of a value, because other releases take more at its place."""
        if not refusal.is_invalid:
            return refusal
        reason = f"{self.release.name} refuses it: {refusal.reason}"
        return Refusal(refusal.at, f"{reason}; {hint}" if hint else reason)

    def need_one_of(self, data: Json, at: Place, *keys: str) -> None:
        """Refuse an object that has none of some keys."""
        if data.keys().isdisjoint(keys):
            raise Refusal(at, f"this result needs {' or '.join(keys)}", is_invalid=True)

    def validate(self, data: Json, at: Place, name: str, only: str = "") -> None:
        """Have the release's own class judge an object, or `only` one key of it.

        Only that class knows patterns, tuples and what an override has changed.
        """
        own = self.release.own_class(name)
        try:
            silently(validator(own or Any), data)
        except ValidationError as error:
            for steps, reason in faults_of(error, data):
                if not only or steps[:1] == (only,):
                    for step in steps:
                        at = (at, step)
                    raise Refusal(
                        at, f"{self.release.name} refuses it: {reason}"
                    ) from None

    def one_of(self, value: Any, at: Place, choice: Choice) -> Any:
        """Write an object of a union."""
        model: Any = type(value)
        if model not in choice.classes or (choice.lacking and value.__pydantic_extra__):
            model, value = self._classify(value, at, choice)
        if model in choice.methods:
            return getattr(self, choice.methods[model])(value, at)
        if model not in choice.stand_ins:
            return self.replace(value, at, model, choice)
        stand_in = choice.stand_ins[model]
        return self.write(self._as_stand_in(value, at, model, stand_in), at, stand_in)

    def write(self, value: Any, at: Place, model: type[Model]) -> Any:
        """Call the printed method for a class."""
        return getattr(self, method_for(model))(value, at)

    def list_of(self, value: Any, at: Place, choice: Choice) -> Any:
        """Write a list whose items are objects of a union."""
        if type(value) is not list and not isinstance(value, (list, tuple)):
            raise self.invalid(value, at, "a list")
        items: list[Any] = []
        for item in value:
            items.append(self.one_of(item, (at, len(items)), choice))
        return items

    def _classify(self, value: Any, at: Place, choice: Choice) -> tuple[Any, Any]:
        """Return the class of a union that an object is of, and the object or its keys."""
        model, classes = None, choice.classes
        if isinstance(value, dict):
            model = best_fit(value, classes)
            if model is not None and model not in choice.methods:
                model = equally_good(model, value, choice.accepted)
        elif isinstance(value, Model):
            model = next(
                (each for each in type(value).__mro__ if each in classes), None
            )
            if model is None or value.__pydantic_extra__:
                keys = self.keys_of(value, at)
                model = (
                    more_specific(model, keys, classes)
                    if model
                    else best_fit(keys, classes)
                )
                value = keys if model else value
        if model is None:
            raise self.invalid(
                value, at, " or ".join(each.__name__ for each in classes)
            )
        return model, value

    def _as_stand_in(self, value: Any, at: Place, model: Any, stand_in: Any) -> Keys:
        keys = Keys.copy_of(self.keys_of(value, at, model))
        for key in layout_of(model).python_names:
            if key in keys and key not in layout_of(stand_in).python_names:
                if (model, key) not in self.not_dropped:
                    self.drop(keys.pop(key), (at, key))
                elif (why := self.not_dropped[model, key]) is not None:
                    self.refuse(keys.pop(key), (at, key), why=why)
        return keys

    def replace(
        self, value: Any, at: Place, model: type[Model], choice: Choice | None = None
    ) -> Any:
        """Write something in place of an object whose class the release lacks here."""
        release, function = self.release, self.instead.get(model)
        keys = self.keys_of(value, at, model)
        made = function(self, keys, at, model) if function else None
        if made is None:
            why = self.why_not.get(model, "there is no rewrite for it")
            why += release.catalogue.advice_on(name_of(model))
            raise Refusal(at, f"{self._lacks(model)}, and {why}")
        other, value = made
        if self.notes is not None:
            reason = f"{self._lacks(model)}, so it gets a {name_of(other)}"
            self.note(at, "rewritten", reason, lossy=model not in self.lossless)
        try:
            if other in choice.methods if choice else release.has(name_of(other)):
                return self.write(value, at, other)
            if choice:
                return self.one_of(value, at, choice)
            return self.replace(value, at, other)
        except Refusal as refusal:
            name = getattr(function, "__name__", function)
            raise Refusal(refusal.at, f"{refusal.reason}; {name} made it") from None

    def _lacks(self, model: type[Model]) -> str:
        where = " here" if self.release.has(name_of(model)) else ""
        return f"{self.release.name} has no {name_of(model)}{where}"
