"""The vocabulary of the conversion tables. Each release has one table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Slot:
    """What a release accepts at one place. Classes go by their unified names."""

    models: Sequence[str] = ()
    """The classes that it accepts."""
    stand_ins: Mapping[str, str] = field(default_factory=dict[str, str])
    """Classes that only other releases have here, each with the one to write instead."""
    items: "Slot | str | None" = None
    """What a list may hold, if it accepts a list. A name is that of a recursive slot."""
    values: "Slot | str | None" = None
    """What a map may hold, if it accepts an object that declares no keys."""
    scalars: Sequence[str] = ()
    """Which of "string", "number", "boolean" and "null" it accepts."""
    anything: bool = False

    @cached_property
    def leads_to_models(self) -> bool:
        """Whether a value here can hold a model, at any depth."""
        for inner in (self.items, self.values):
            if isinstance(inner, str) or (inner and inner.leads_to_models):
                return True
        return bool(self.models)

    def takes(self, value: object) -> bool:
        """Tell whether the place accepts JSON of the same kind as a value."""
        if self.anything:
            return True
        if isinstance(value, dict):
            return bool(self.models) or self.values is not None
        if isinstance(value, list):
            return self.items is not None
        return _SCALAR_KINDS.get(type(value)) in self.scalars


_SCALAR_KINDS: dict[type, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
}

ANYTHING = Slot(anything=True)
BOOLEAN = Slot(scalars=["boolean"])
NUMBER = Slot(scalars=["number"])
OBJECT = Slot(values=ANYTHING)
STRING = Slot(scalars=["string"])


@dataclass(frozen=True)
class Shape:
    """How a release writes one unified class."""

    model: str
    """The name of the release's own class."""
    keys: Mapping[str, Slot] = field(default_factory=dict[str, Slot])
    """The keys that the release declares."""
    required: Sequence[str] = ()
    constants: Mapping[str, object] = field(default_factory=dict[str, object])
    """The required keys that can have only one value."""
    drops: Sequence[str] = ()
    """The keys that only other releases declare."""
    implied: Sequence[str] = ()
    """Those of `drops` that have only one value, so that nothing is lost with them."""
    keeps: Sequence[str] = ()
    """The keys that only other releases declare, and that stay all the same."""
    whole: str | None = None
    """The release's class with the JSON-RPC envelope, where `model` leaves that out."""


@dataclass(frozen=True)
class Table:
    """How one release writes the unified classes. It lacks those that are not listed."""

    shapes: Mapping[str, Shape]
    recursive_slots: Mapping[str, Slot] = field(default_factory=dict[str, Slot])
    null_is_absent: Sequence[str] = ()
    """The fields in which this release reads null as absent, and a unified model keeps it."""
