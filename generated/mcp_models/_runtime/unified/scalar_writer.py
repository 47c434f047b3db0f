"""The first layer of every writer: it checks scalars, lists, maps and free-form JSON.

Each checking method takes a value and its place. It returns the value as plain JSON, or
raises `Refusal`.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from pydantic_core import to_jsonable_python

from ..base import Model
from ..decoding import DEEPEST, check_json, is_plain_json
from ..errors import TOO_DEEP, ProtocolError
from ..fields import ABSENT
from .outcome import (
    Action,
    ConversionChange,
    Note,
    Place,
    Refusal,
    changes_of,
    steps_to,
)
from .subclasses import PLAIN_CLASSES

if TYPE_CHECKING:
    from .release import Release

Json: TypeAlias = dict[str, Any]
Write: TypeAlias = Callable[[Any, Place], Any]

# Of the levels that a parser reads, one is for the envelope, and one for the value itself.
_DEEPEST = DEEPEST - 2
_DEEPEST_AT_A_GLANCE = 100
_IN_WORDS = {str: "a string", int: "a number", float: "a number", bool: "a boolean"}


def is_same(value: Any, other: Any) -> bool:
    """Compare two JSON values. In JSON, unlike in Python, `true` is not `1`."""
    if value != other or type(value) is str:
        return bool(value == other)
    if isinstance(value, dict):
        return all(map(is_same, value.values(), map(other.get, value)))
    if isinstance(value, list):
        return all(map(is_same, value, other))
    return (type(value) is bool) == (type(other) is bool)


@dataclass(eq=False)
class ScalarWriter:
    """Writes for one release, with the options of one caller."""

    release: "Release"
    fill: Mapping[str, object] | None = None
    strict: bool = False
    notes: list[Note] | None = None
    """The list to which changes are added, if the caller is strict or wants to know them."""
    on_change: Callable[[ConversionChange], object] | None = None
    extensions: tuple[Any, ...] = ()

    def report(self) -> None:
        """Tell the caller each change, once it is certain that the conversion has succeeded."""
        if self.notes and self.on_change is not None:
            for change in changes_of(self.notes):
                self.on_change(change)

    def note(self, at: Place, action: Action, reason: str, lossy: bool = False) -> None:
        """Record a change, or refuse it if it loses something and the caller is strict."""
        if lossy and self.strict:
            raise Refusal(at, f"{reason}, and strict=True allows no loss")
        if self.notes is not None:
            self.notes.append((at, action, lossy, reason))

    def invalid(self, value: object, at: Place, expected: str) -> Refusal:
        """Return the refusal of a value that has the wrong type, or is missing."""
        if value is None or value is ABSENT:
            return Refusal(at, f"{expected} is required here", is_invalid=True)
        shown = repr(value) if type(value) in (bool, int, float) else None
        found = shown or f"this {type(value).__name__}"
        return Refusal(at, f"expected {expected}, not {found}", is_invalid=True)

    def keys_of(self, value: Any, at: Place) -> Json:
        """Return what a model holds, by wire name. The next layer knows how."""
        raise NotImplementedError

    def leave_out_private_fields(self, dumped: Any, given: Any, at: Place) -> None:
        """Remove from a dump what is not meant for a peer. The next layer knows how."""
        raise NotImplementedError

    def any_json(self, value: Any, at: Place) -> Any:
        """Check a value of any type."""
        if is_plain_json(value, _DEEPEST_AT_A_GLANCE):
            return value
        return self._as_json(value, at, len(steps_to(at)))

    def _as_json(self, value: Any, at: Place, depth: int) -> Any:
        """Turn the models, tuples, dates and the like in a value into JSON."""
        if depth > _DEEPEST:
            raise Refusal(at, TOO_DEEP, is_invalid=True)
        if is_plain_json(value, 0):
            return value
        if isinstance(value, Model):
            value = self.keys_of(value, at)
        if isinstance(value, dict):
            items = self.with_text_keys(value, at).items()
            return {k: self._as_json(v, (at, k), depth + 1) for k, v in items}
        if isinstance(value, (list, tuple)):
            return [self._as_json(v, (at, i), depth + 1) for i, v in enumerate(value)]
        if value is ABSENT:
            raise self.invalid(value, at, "a value")
        made = self.serialized(value, at)
        self.leave_out_private_fields(made, value, at)
        return self._as_json(made, at, depth)

    def serialized(
        self, value: Any, at: Place, dump: Callable[[], Any] | None = None
    ) -> Any:
        """Have Pydantic make JSON of a value. It would let NaN and iterators through."""
        try:
            check_json(value, encode=False)
            return dump() if dump else to_jsonable_python(value, by_alias=True)
        except ProtocolError as error:
            raise Refusal(at, error.violations[0].reason, is_invalid=True) from None
        except (ValueError, TypeError) as error:
            raise Refusal(at, str(error), is_invalid=True) from error

    def with_text_keys(self, value: Mapping[Any, Any], at: Place) -> Json:
        """Return a dict whose keys are strings, as JSON will have them."""
        found: Json = {}
        for key, item in value.items():
            if type(key) is not str:
                (key,) = self.serialized({key: None}, at)
            if key in found:
                reason = f"two of its keys are both {key!r} in JSON"
                raise Refusal(at, reason, is_invalid=True)
            found[key] = item
        return found

    def _as_one_of(
        self, value: Any, at: Place, kinds: Sequence[type], name: str
    ) -> Any:
        """Take a value whose JSON has the right type, such as a member of an enum."""
        made = None if value is ABSENT else self.any_json(value, at)
        if type(made) not in kinds:
            raise self.invalid(value, at, name)
        return made

    def json_object(self, value: Any, at: Place) -> Any:
        """Check an object that may hold anything."""
        if type(value) is dict and is_plain_json(value, _DEEPEST_AT_A_GLANCE):
            return value
        if type(value) in PLAIN_CLASSES and not value.__dict__:
            # A class without fields, such as that of a capability, has only unknown keys.
            return self.json_object(cast(Model, value).__pydantic_extra__ or {}, at)
        return self._as_one_of(value, at, [dict], "an object")

    def string(self, value: Any, at: Place) -> Any:
        """Check a string."""
        if type(value) is str:
            return value
        return self._as_one_of(value, at, [str], "a string")

    def scalar(self, value: Any, at: Place, kinds: Sequence[type]) -> Any:
        """Check a value that may be of several types, such as a string or a number."""
        if type(value) in kinds and type(value) is not float:
            return value
        expected = " or ".join(dict.fromkeys(_IN_WORDS[kind] for kind in kinds))
        return self._as_one_of(value, at, kinds, expected)

    def nothing(self, value: Any, at: Place) -> Any:
        """Refuse a value at a place that allows none."""
        raise self.invalid(value, at, "no value")

    def boolean(self, value: Any, at: Place) -> Any:
        """Check `true` or `false`."""
        if type(value) is bool:
            return value
        raise self.invalid(value, at, "a boolean")

    def number(
        self,
        value: Any,
        at: Place,
        minimum: float | None = None,
        maximum: float | None = None,
    ) -> Any:
        """Check a number. `3` and `3.0` each keep their form."""
        if type(value) is not int and not (
            type(value) is float and math.isfinite(value)
        ):
            value = self._as_one_of(value, at, [int, float], "a number")
        if minimum is not None and value < minimum:
            raise self.invalid(value, at, f"at least {minimum}")
        if maximum is not None and value > maximum:
            raise self.invalid(value, at, f"at most {maximum}")
        return value

    def integer(self, value: Any, at: Place, **bounds: float) -> Any:
        """Check a number that has no fraction."""
        value = self.number(value, at, **bounds)
        if value != int(value):
            raise self.invalid(value, at, "an integer")
        return value

    def identifier(self, value: Any, at: Place) -> Any:
        """Check the id of a request, which is a string or an integer."""
        if type(value) is int or type(value) is str:
            return value
        made = self._as_one_of(value, at, [str, int, float], "a string or an integer")
        return self.integer(made, at) if type(made) is float else made

    def literal(self, value: Any, at: Place, allowed: tuple[object, ...]) -> Any:
        """Check that a value is one of a few."""
        if type(value) is str and value in allowed:
            return value
        made = None if value is ABSENT else self.any_json(value, at)
        if not any(is_same(made, each) for each in allowed):
            raise self.invalid(value, at, " or ".join(map(repr, allowed)))
        return made

    def strings(self, value: Any, at: Place) -> Any:
        """Check a list of strings."""
        if type(value) is list:
            for item in value:
                if type(item) is not str:
                    break
            else:
                return value
        return self.each_item(value, at, self.string)

    def objects_by_key(self, value: Any, at: Place) -> Any:
        """Check an object whose values are objects that may hold anything."""
        data = self.json_object(value, at)
        for key in data:
            if type(data[key]) is not dict:
                raise self.invalid(data[key], (at, key), "an object")
        return data

    def each_item(
        self, value: Any, at: Place, write: Write, max_items: int | None = None
    ) -> Any:
        """Check a list, and write each of its items."""
        if type(value) is not list and not isinstance(value, (list, tuple)):
            raise self.invalid(value, at, "a list")
        if max_items is not None and len(value) > max_items:
            raise self.invalid(value, at, f"at most {max_items} items")
        items: list[Any] = []
        for item in value:
            items.append(write(item, (at, len(items))))
        return items

    def each_value(self, value: Any, at: Place, write: Write) -> Any:
        """Check an object that has no fixed keys, and write each of its values."""
        if type(value) is not dict:
            value = self.keys_of(value, at)
        data: Json = {}
        for key, item in value.items():
            if type(key) is not str:
                return self.each_value(self.with_text_keys(value, at), at, write)
            data[key] = write(item, (at, key))
        return data
