"""Sends a value to one arm of a union, by the data that the generator has worked out.

Pydantic's own union would validate every arm, keep the errors of each, and warn for deprecated
arms that lose. The arms come from functions, because those of a recursive union do not exist yet.
"""

from collections.abc import Callable, Collection, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import Annotated, Any, NamedTuple, Union, cast

import pydantic
from pydantic import GetCoreSchemaHandler, GetPydanticSchema, ValidationError
from pydantic_core import core_schema as cs

from .base import Model, entries
from .containers import with_short_error
from .deprecation import collect, release

_OVERLAP = "one of several"
_AS_IT_IS = cs.simple_ser_schema("any")
_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict, Model),
    "array": (list,),
    "string": (str,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}
# Arms that share a recursive field would each try its arms again, at every level.
_winners: ContextVar[dict[object, Any] | None] = ContextVar("winners", default=None)


class Arm(NamedTuple):
    """A member of a union. Of an object's keys, those that all arms share are left out."""

    hint: Any
    kind: str = "object"
    tags: Collection[str] = ()
    required: Collection[str] = ()
    optional: Collection[str] = ()


@dataclass(frozen=True)
class ByTag:
    """Picks an arm by a string. Unlike with `Field(discriminator=...)`, it may be a union."""

    key: str
    arms: Callable[[], Sequence[Arm]]

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> cs.CoreSchema:
        choices: dict[Any, cs.CoreSchema] = {
            tag: handler.generate_schema(arm.hint)
            for arm in self.arms()
            for tag in arm.tags
        }
        union = cs.tagged_union_schema(
            choices, self.key, from_attributes=True, serialization=_AS_IT_IS
        )
        return with_short_error(union)


@dataclass(frozen=True)
class ByShape:
    """Picks an arm by the value's JSON kind and keys, and tries those that then remain."""

    arms: Callable[[], Sequence[Arm]]
    simple: bool = False
    """True if no arm can warn, recurse, or drop a `null` below its own keys."""
    by_name: tuple[tuple[str, str], ...] = ()
    """Pairs of a Python name and its key, for callers who validate with `by_name`."""

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> cs.CoreSchema:
        chooser = _Chooser(self.arms(), self.simple, dict(self.by_name))
        hints = {label: arm.hint for label, arm in chooser.arms.items()}
        if any(len(labels) > 1 for labels in chooser.by_type.values()):
            hints[_OVERLAP] = chooser.trial()
        for label, name in chooser.shortcuts.items():
            hints[name] = chooser.shortcut(label)
        kinds = dict.fromkeys(f"a valid {arm.kind}" for arm in chooser.arms.values())
        expected = f"Input should be {', or '.join(kinds)}"
        choose = pydantic.Discriminator(chooser.choose, "union_arm", expected)
        choices = tuple(Annotated[hint, pydantic.Tag(k)] for k, hint in hints.items())
        union: Any = Annotated[cast(Any, Union)[choices], choose]
        schema = {**handler.generate_schema(union), "serialization": _AS_IT_IS}
        return cast(cs.CoreSchema, schema)

    def __get_pydantic_json_schema__(
        self, schema: cs.TaggedUnionSchema, handler: pydantic.GetJsonSchemaHandler
    ) -> dict[str, Any]:
        # Pydantic would write `oneOf`, which is wrong where arms overlap.
        choices: list[Any] = list(schema["choices"].values())
        return handler(cs.union_schema(choices[: len(self.arms())]))


class _Chooser:
    """Finds the arms that can hold a value. Each has a label, which errors show."""

    def __init__(
        self, arms: Sequence[Arm], simple: bool, by_name: dict[str, str]
    ) -> None:
        self.arms: dict[str, Arm] = {}
        self.by_type: dict[type, list[str]] = {object: []}
        for arm in arms:
            label, types = arm.kind, _PYTHON_TYPES[arm.kind]
            if isinstance(arm.hint, type(Model)):
                label, types = arm.hint.__name__, (*types, arm.hint)
            label = f"{label} {len(self.arms)}" if label in self.arms else label
            self.arms[label] = arm
            for python_type in types:
                self.by_type.setdefault(python_type, []).append(label)
        self._objects = self.by_type.get(dict, [])
        self.shortcuts = {label: f"{label} first" for label in self._objects if simple}
        keys = [key for arm in arms for key in (*arm.required, *arm.optional)]
        self._by_name, self._keys = by_name, frozenset([*keys, *by_name])
        self._ranked = lru_cache(maxsize=256)(self._rank)

    def _rank(self, given: frozenset[str]) -> list[str]:
        """List the arms worth trying, first the one that declares most of the keys."""
        keys = {self._by_name.get(each, each) for each in given}

        def declared(label: str) -> int:
            return len(keys & {*self.arms[label].required, *self.arms[label].optional})

        ranked = sorted(self._objects, key=declared, reverse=True)
        complete = [each for each in ranked if keys >= set(self.arms[each].required)]
        # If none has its keys, the errors should be those of the arm that was likely meant.
        return complete or ranked[:1]

    def _candidates(self, value: object) -> list[str]:
        if isinstance(value, dict):
            return self._ranked(self._keys.intersection(value))
        return self.by_type.get(type(value)) or next(
            self.by_type[each] for each in type(value).__mro__ if each in self.by_type
        )

    def choose(self, value: Any) -> str | None:
        """Return the label of the arm for a value, or of the way to find it."""
        if type(value) is dict:
            # This runs for each object of a list, so it saves the call.
            labels = self._ranked(self._keys.intersection(value))
        else:
            labels = self._candidates(value)
        if len(labels) < 2:
            return labels[0] if labels else None
        if self.shortcuts and isinstance(value, dict) and None not in value.values():
            return self.shortcuts[labels[0]]
        return _OVERLAP

    def shortcut(self, label: str) -> Any:
        """Return a hint that tries the likeliest arm, and a sole rival, outside Python."""
        rivals = [self.arms[each].hint for each in self._objects if each != label]
        other = rivals[0] if len(rivals) == 1 else self.trial()

        def schema(source: Any, handler: GetCoreSchemaHandler) -> cs.CoreSchema:
            rest = cs.custom_error_schema(
                handler.generate_schema(other),
                "union_arm",
                custom_error_message="Input fits no other type of the union either",
            )
            first = handler.generate_schema(self.arms[label].hint)
            return cs.union_schema([first, (rest, "others")], mode="left_to_right")

        return Annotated[Any, GetPydanticSchema(schema)]

    def trial(self) -> Any:
        """Return a hint that tries every candidate, through a schema that takes its label.

        Going through that, and not through each arm's own validator, keeps the caller's options.
        """

        def schema(source: Any, handler: GetCoreSchemaHandler) -> cs.CoreSchema:
            choices: dict[Any, cs.CoreSchema] = {}
            for label, arm in self.arms.items():
                own = handler.generate_schema(arm.hint)
                choices[label] = cs.no_info_before_validator_function(
                    itemgetter("value"), own
                )
            by_label = cs.tagged_union_schema(choices, "arm")
            return cs.no_info_wrap_validator_function(self._try_arms, by_label)

        return Annotated[Any, GetPydanticSchema(schema)]

    def _try_arms(self, value: object, validate: Callable[[Any], Any]) -> Any:
        winners, key = _winners.get(), (self, id(value))
        if winners is None:
            winners = {}
        labels = [winners[key][0]] if key in winners else self._candidates(value)
        token = _winners.set(winners)
        try:
            label, outcome = _best_outcome(labels, value, validate)
        finally:
            _winners.reset(token)
        # The value is kept too, so that no other object can take over its id.
        winners[key] = label, value
        if isinstance(outcome, ValidationError):
            raise outcome
        return release(*outcome)


def _best_outcome(
    labels: list[str], value: object, validate: Callable[[Any], Any]
) -> tuple[str, Any]:
    """Try arms in order. One that would drop a `null` yields to one that keeps it."""
    passed, failed = [], []
    for label in labels:
        try:
            made, held = collect(validate, {"arm": label, "value": value})
        except ValidationError as error:
            failed.append((label, error))
            continue
        if not (nulls := _nulls(value)) or _nulls(made) >= nulls:
            return label, (made, held)
        passed.append((label, (made, held)))
    return passed[0] if passed else failed[0]


def _nulls(value: object) -> int:
    value = entries(value) if isinstance(value, Model) else value
    if isinstance(value, (dict, list)):
        return sum(map(_nulls, value.values() if isinstance(value, dict) else value))
    return 1 if value is None else 0
