"""Sends a value to one arm of a union, by the data that the generator has worked out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any, Union, cast

from pydantic import (
    BeforeValidator,
    Discriminator,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    Tag,
    ValidationError,
    WrapValidator,
)
from pydantic_core.core_schema import CoreSchema, union_schema

from .base import Model, entries
from .deprecation import collect, release

_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}
_OVERLAP = "one of several"
_UNKNOWN_TAG = object()
# Arms that share a recursive field would each try its arms again, at every level.
_tried: ContextVar[dict[tuple[int, int], Any] | None] = ContextVar(
    "tried", default=None
)


@dataclass(frozen=True)
class Arm:
    """A member of a union. Of an object's tags and keys, only those that decide are given."""

    hint: Any
    kind: str = "object"
    tags: Mapping[str, Collection[object]] = field(default_factory=dict)
    required: Collection[str] = ()
    optional: Collection[str] = ()


class Dispatch:
    """Picks an arm by the value's JSON kind, then by its tags, then by its keys.

    Pydantic's own union would validate every arm, keep the errors of each, and warn for
    deprecated ones that lose.
    """

    def __init__(self, arms: Callable[[], Sequence[Arm]]) -> None:
        # A function, because the arms of a recursive union do not exist yet.
        self._arms = arms

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        chooser = _Chooser(self._arms())
        hints = {label: arm.hint for label, arm in chooser.arms.items()}
        if any(len(labels) > 1 for labels in chooser.by_type.values()):
            # A trial validates `(label, value)`, and so names the arm that it wants.
            unpack = BeforeValidator(lambda pair: pair[1])
            by_pair = {label: Annotated[hint, unpack] for label, hint in hints.items()}
            trial = _tagged(by_pair, Discriminator(lambda pair: pair[0]))
            hints[_OVERLAP] = Annotated[trial, WrapValidator(chooser.try_arms)]
        choice = Discriminator(chooser.label, "union_arm", chooser.expectation())
        schema = handler.generate_schema(_tagged(hints, choice))
        return cast(CoreSchema, {**schema, "serialization": {"type": "any"}})

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        # Pydantic would write `oneOf`, which is wrong where arms overlap.
        choices = cast(Any, schema)["choices"]
        return handler(union_schema([choices[k] for k in choices if k != _OVERLAP]))


def _tagged(hints: Mapping[str, Any], discriminator: Discriminator) -> Any:
    arms = tuple(Annotated[hint, Tag(label)] for label, hint in hints.items())
    return Annotated[cast(Any, Union)[arms], discriminator]


def _nulls(value: object) -> int:
    value = entries(value) if isinstance(value, Model) else value
    if isinstance(value, (dict, list)):
        items = value.values() if isinstance(value, dict) else value
        return sum(_nulls(item) for item in items if type(item) is not str)
    return 1 if value is None else 0


class _Chooser:
    """Finds the arms that can hold a value. Each has a label, which errors show."""

    def __init__(self, arms: Sequence[Arm]) -> None:
        self.arms: dict[str, Arm] = {}
        # The labels for a value, by its class or the nearest base of that.
        self.by_type: dict[type, list[str]] = {}
        self._tags: dict[str, dict[object, None]] = {}
        self._keys = frozenset(
            key for arm in arms for key in (*arm.required, *arm.optional)
        )
        for arm in arms:
            is_class = isinstance(arm.hint, type(Model))
            label = arm.hint.__name__ if is_class else arm.kind
            label = f"{label} {len(self.arms)}" if label in self.arms else label
            self.arms[label] = arm
            for python_type in (
                (*_TYPES[arm.kind], arm.hint) if is_class else _TYPES[arm.kind]
            ):
                self.by_type.setdefault(python_type, []).append(label)
            for key, values in arm.tags.items():
                self._tags.setdefault(key, {}).update(dict.fromkeys(values))
        self._objects = {k: arm for k, arm in self.arms.items() if arm.kind == "object"}
        shared = (
            k
            for k in self._tags
            if all(k in arm.tags for arm in self._objects.values())
        )
        self._main_tag = next(shared, None)
        self._for_object = lru_cache(maxsize=256)(self._rank)

    def expectation(self) -> str:
        """Say what a value should be, for one that no arm can hold."""
        wanted = {arm.kind: f"a valid {arm.kind}" for arm in self.arms.values()}
        if self._main_tag is not None:
            tags = ", ".join(map(repr, self._tags[self._main_tag]))
            wanted["object"] = f"an object with a {self._main_tag!r} among {tags}"
        return f"Input should be {', or '.join(wanted.values())}"

    def _rank(self, keys: frozenset[str], *tags: object) -> list[str]:
        """List the arms that are worth trying, first the one that declares most of the keys."""
        given = {key: tag for key, tag in zip(self._tags, tags) if tag is not None}
        declared: dict[str, int] = {}
        possible: set[str] = set()
        for label, arm in self._objects.items():
            wrong = [k for k in arm.tags if k in given and given[k] not in arm.tags[k]]
            if self._main_tag not in wrong:
                declared[label] = len(keys & {*arm.required, *arm.optional})
            if not wrong and keys.issuperset(arm.required):
                possible.add(label)
        ranked = sorted(declared, key=declared.__getitem__, reverse=True)
        # If none can pass, the errors should be those of the arm that was likely meant.
        return [label for label in ranked if label in possible] or ranked[:1]

    def _candidates(self, value: object) -> list[str]:
        if isinstance(value, dict):
            tags = []
            for key, known in self._tags.items():
                tag = value.get(key)
                is_known = tag is None or (
                    isinstance(tag, (str, int, float)) and tag in known
                )
                tags.append(tag if is_known else _UNKNOWN_TAG)
            return self._for_object(self._keys.intersection(value), *tags)
        for python_type in type(value).__mro__:
            if python_type in self.by_type:
                return self.by_type[python_type]
        return list(self._objects) if isinstance(value, Model) else []

    def label(self, value: object) -> str | None:
        """Return the label of the arm for a value."""
        labels = self._candidates(value)
        if len(labels) > 1:
            return _OVERLAP
        return labels[0] if labels else None

    def try_arms(self, value: object, validate: Callable[[Any], Any]) -> Any:
        """Return what the best arm that accepts a value makes of it."""
        tried, key = _tried.get(), (id(self), id(value))
        token = _tried.set(tried := {} if tried is None else tried)
        try:
            _, labels = tried.get(key) or (value, self._candidates(value))
            label, outcome = _first_to_pass(labels, value, validate)
            # The value is kept too, so that no other object can take over its id.
            tried[key] = value, [label]
        finally:
            _tried.reset(token)
        if isinstance(outcome, ValidationError):
            raise outcome
        return release(*outcome)


def _first_to_pass(
    labels: list[str], value: object, validate: Callable[[Any], Any]
) -> tuple[str, Any]:
    """Try arms in order. One that would drop a `null` yields to one that keeps it."""
    passed, failed = [], []
    for label in labels:
        try:
            made, held = collect(validate, (label, value))
        except ValidationError as error:
            failed.append((label, error))
            continue
        if not (nulls := _nulls(value)) or _nulls(made) >= nulls:
            return label, (made, held)
        passed.append((label, (made, held)))
    return passed[0] if passed else failed[0]
