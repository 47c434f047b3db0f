"""The second layer of every writer: it takes models, their subclasses and dicts apart."""

from collections.abc import Collection
from functools import cache, partial
from typing import Any, ClassVar

from pydantic import RootModel

from ..base import Model
from ..dicts import Keyed
from ..layout import layout_of
from ..settings import SEND_UNKNOWN_KEYS
from .base import UnifiedModel
from .choosing import takes_under_key
from .lifting import as_unified
from .outcome import Place, Refusal
from .scalar_writer import Json, ScalarWriter
from .subclasses import Serialization, serialization_of, sources_of


class Keys(dict[str, Any]):
    """Keys and values that come from a model, and not from a dict that a user typed."""

    added: Collection[str] = ()
    """The keys of the fields that a subclass has added."""

    @classmethod
    def copy_of(cls, keys: Json) -> "Keys":
        """Copy some keys, and what is known about them."""
        made = cls(keys)
        if type(keys) is cls:
            made.added = keys.added
        return made


@cache
def _python_names(model: type[Model]) -> dict[str, str]:
    return layout_of(model).python_names


@cache
def _same_in_python(model: type[Model]) -> frozenset[str]:
    """Return the keys of a class whose Python name is their wire name."""
    return frozenset(key for key, name in _python_names(model).items() if key == name)


class ObjectWriter(ScalarWriter):
    """Gives the printed methods the same view of an object, however it was given."""

    extensible: ClassVar[tuple[type[Model], ...]] = ()
    """The results, params and `_meta` objects. Their subclasses exist to add keys."""
    extension_keys: ClassVar[Collection[str]] = ()
    """The keys that extensions add to the classes of the core."""

    def open(self, value: Any, at: Place, model: type[Model]) -> tuple[Json, Any]:
        """Return the fields of a dict or of a subclass by Python name, and its other keys."""
        if type(value) is not dict:
            value = self.keys_of(value, at, model)
        if not value or _same_in_python(model).issuperset(value):
            return value, None
        names, fields, unknown = _python_names(model), {}, None
        for key, held in value.items():
            if key in names:
                fields[names[key]] = held
            elif unknown is None:
                unknown = Keys({key: held})
            else:
                unknown[key] = held
        if unknown and type(value) is Keys:
            unknown.added = value.added
        elif unknown:
            self._refuse_python_names(value, at, model)
        return fields, unknown

    def stored(self, holder: Any, value: Any) -> Any:
        """Mark a dict that a model holds. It may be a peer's, so no key in it is a typo."""
        return (
            Keys(value) if type(value) is dict and type(holder) is not dict else value
        )

    def _refuse_python_names(self, given: Json, at: Place, model: type[Model]) -> None:
        """A peer would take a Python name for an unknown key, and miss the field."""
        for name, key in layout_of(model).renamed.items():
            if (
                name in given
                and key not in given
                and takes_under_key(model, key, given[name])
            ):
                reason = f"a dict holds wire names: write {key!r}, or pass"
                raise Refusal(
                    (at, name), f"{reason} {model.__name__}({name}=...)", True
                )

    def keys_of(self, value: Any, at: Place, model: type = Model) -> Json:
        """Return what an object holds, by wire name. What is inside stays as it is."""
        if isinstance(value, dict):
            return value
        if not isinstance(value, UnifiedModel):
            if not isinstance(value, Model):
                made: Json = self.json_object(value, at)
                return made
            if model is not Model:
                value = as_unified(self.release, value)
        fields, unknown = value.__dict__, value.__pydantic_extra__
        how = serialization_of(type(value))
        is_related = model in how.generated.__mro__ or how.generated in model.__mro__
        if not is_related and not isinstance(value, Keyed):
            raise self.invalid(value, at, f"a {model.__name__}")
        keys = Keys()
        for name, key, absent in how.stored:
            if (held := fields.get(name, absent)) is not absent:
                keys[key] = held
        if how.dumps_all or how.dumped:
            keys.added = how.added
            keys.update(self._dumped(value, at, how))
        if unknown and not how.dumps_all:
            for key, held in unknown.items():
                if key in layout_of(type(value)).python_names:
                    self._drop_misfit((at, key))
                else:
                    keys.setdefault(key, held)
        return keys

    def _dumped(self, value: Any, at: Place, how: Serialization) -> Any:
        """Have Pydantic dump the fields that a user's code affects."""
        dump = value.__pydantic_serializer__.to_python
        dump = partial(dump, value, by_alias=True, warnings=False)
        held, names = value, None
        if not how.dumps_all:
            names = how.dumped
            if how.unaliased and not isinstance(value, self.extensible):
                # Such a field is not sent, so it may hold what has no JSON, such as a function.
                private = names.intersection(how.unaliased.values())
                names = names - private
                if self.notes is not None:
                    left_out = self.serialized(None, at, partial(dump, include=private))
                    self.leave_out_private_fields(left_out, value, at)
            if not names:
                return {}
            held = [*map(value.__dict__.get, names)]
        dumped = self.serialized(held, at, partial(dump, mode="json", include=names))
        dumped = self.json_object(dumped, at)
        self.leave_out_private_fields(dumped, value, at)
        return dumped

    def leave_out_private_fields(self, dumped: Any, given: Any, at: Place) -> None:
        """Remove from a dump, at any depth, the fields that subclasses have for themselves."""
        if given is None or not isinstance(dumped, (dict, list)):
            return
        while isinstance(given, RootModel):
            given = given.root
        is_closed = isinstance(given, Model) and not isinstance(given, self.extensible)
        if is_closed and isinstance(dumped, dict):
            for key in serialization_of(type(given)).unaliased:
                if dumped.pop(key, None) is not None:
                    reason = "a subclass has added this field, and gave it no alias"
                    self.note((at, key), "dropped", reason, lossy=True)
        parts = dumped.items() if isinstance(dumped, dict) else enumerate(dumped)
        inner = {step: held for step, held in parts if isinstance(held, (dict, list))}
        sources = sources_of(dumped, given) if inner else {}
        for step, held in inner.items():
            self.leave_out_private_fields(held, sources.get(step), (at, step))

    def _drop_misfit(self, at: Place) -> None:
        """A parser keeps a value that does not fit its field among the unknown keys."""
        reason = "the key meant nothing where it came from, and fits no release"
        self.note(at, "dropped", reason)

    def add_unknown(self, data: Json, unknown: Any, at: Place, model: Any) -> None:
        """Add the keys that a class does not declare."""
        declared = _python_names(model)
        sends_all = SEND_UNKNOWN_KEYS or issubclass(model, Keyed)
        added = unknown.added if type(unknown) is Keys else ()
        for key, held in self.with_text_keys(unknown, at).items():
            if key in declared or key in data:
                self._drop_misfit((at, key))
            elif sends_all or key in added or key in self.extension_keys:
                data[key] = self.any_json(held, (at, key))
            else:
                reason = "no release declares it, and send-unknown-keys is off"
                self.note((at, key), "dropped", reason, lossy=True)
