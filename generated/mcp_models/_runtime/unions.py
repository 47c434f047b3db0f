"""Sends a value to one arm of a union.

Pydantic's own union would validate every arm, keep the errors of each, and warn for deprecated
arms that lose.
"""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import Annotated, Any, NamedTuple, cast

from pydantic import (
    BaseModel,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    ValidationError,
)
from pydantic_core import core_schema as cs

from .deprecation import collect, release
from .errors import has_wrong_shape
from .internals import wrap_validator
from .layout import entries

_OVERLAP = "one of several"
_AS_IT_IS = cs.simple_ser_schema("any")
PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict, BaseModel),
    "array": (list,),
    "string": (str,),
    "number": (int, float),
    "boolean": (bool,),
}
# Arms that share a recursive field would each try its arms again, at every level.
_winners: ContextVar[dict[object, Any] | None] = ContextVar("winners", default=None)


class Arm(NamedTuple):
    """A member of a union, and the kind of JSON value that it takes."""

    hint: Any
    kind: str


@dataclass(frozen=True, eq=False)
class ByTag:
    """Picks an arm by a string. Unlike with `Field(discriminator=...)`, it may be a union."""

    key: str
    arms: Mapping[tuple[str, ...], Any]
    """The hint for each group of tags."""

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> cs.CoreSchema:
        choices: dict[Any, cs.CoreSchema] = {
            tag: handler.generate_schema(hint)
            for tags, hint in self.arms.items()
            for tag in tags
        }
        known = " or ".join(map(repr, choices))
        are_classes = all(isinstance(hint, type) for hint in self.arms.values())
        # Pydantic's own error would copy all of a bad tag, many times.
        return cs.tagged_union_schema(
            choices,
            self.key,
            custom_error_type="union_arm",
            custom_error_message=f"Input should have {known} as its {self.key!r}",
            from_attributes=True,
            serialization=None if are_classes else _AS_IT_IS,
        )


class ByShape:
    """Picks an arm by the value's JSON kind and keys, and tries those that then remain.

    Each arm has a label, which errors show.
    """

    def __init__(self, arms: Sequence[Arm]) -> None:
        self._arms: dict[str, Arm] = {}
        self._by_type: dict[type, list[str]] = {object: []}
        self._declared: dict[str, set[str]] = {}
        self._required: dict[str, set[str]] = {}
        self._wire_names: dict[str, dict[str, str]] = {}
        """For each arm, the wire name of each field, by both of its names."""
        for arm in arms:
            label, types = arm.kind, PYTHON_TYPES[arm.kind]
            fields: dict[str, Any] = {}
            if isinstance(arm.hint, type(BaseModel)):
                label, types = arm.hint.__name__, (*types, arm.hint)
                fields = cast(Any, arm.hint).model_fields
            label = f"{label} {len(self._arms)}" if label in self._arms else label
            self._arms[label] = arm
            for python_type in types:
                self._by_type.setdefault(python_type, []).append(label)
            keys = {name: info.alias or name for name, info in fields.items()}
            self._declared[label] = set(keys.values())
            self._required[label] = {keys[n] for n in keys if fields[n].is_required()}
            # A caller who validates with `by_name` may give a key under its Python name.
            self._wire_names[label] = keys | {key: key for key in keys.values()}
        self._keys = frozenset[str]().union(*self._wire_names.values())
        self._ranked = lru_cache(maxsize=256)(self._rank)

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> cs.CoreSchema:
        choices = self._schemas(handler)
        if any(len(labels) > 1 for labels in self._by_type.values()):
            by_label = Annotated[Any, GetPydanticSchema(self._by_label)]
            choices[_OVERLAP] = wrap_validator(self._try_arms, by_label, handler)
        kinds = dict.fromkeys(f"a valid {arm.kind}" for arm in self._arms.values())
        return cs.tagged_union_schema(
            choices,
            self._choose,
            custom_error_type="union_arm",
            custom_error_message=f"Input should be {', or '.join(kinds)}",
            serialization=_AS_IT_IS,
        )

    def __get_pydantic_json_schema__(
        self, schema: cs.TaggedUnionSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        # Pydantic would write `oneOf`, which is wrong where arms overlap.
        return handler(
            cs.union_schema([schema["choices"][each] for each in self._arms])
        )

    def _schemas(self, handler: GetCoreSchemaHandler) -> dict[Any, cs.CoreSchema]:
        return {
            key: handler.generate_schema(arm.hint) for key, arm in self._arms.items()
        }

    def _by_label(self, source: Any, handler: GetCoreSchemaHandler) -> cs.CoreSchema:
        """Return a schema for a label and a value, which keeps the options of the caller."""
        choices: dict[Any, cs.CoreSchema] = {
            label: cs.no_info_before_validator_function(itemgetter(1), schema)
            for label, schema in self._schemas(handler).items()
        }
        return cs.tagged_union_schema(choices, lambda pair: pair[0])

    def _rank(self, given: frozenset[str]) -> list[str]:
        """List the arms worth trying, first the one that declares most of the keys."""
        found = {
            label: {names[each] for each in given if each in names}
            for label, names in self._wire_names.items()
        }
        ranked = sorted(
            self._by_type.get(dict, []),
            key=lambda each: (-len(found[each]), -len(given & self._declared[each])),
        )
        complete = [each for each in ranked if found[each] >= self._required[each]]
        # If none has its keys, the errors should be those of the arm that was likely meant.
        return complete or ranked[:1]

    def _candidates(self, value: object) -> list[str]:
        if isinstance(value, dict):
            return self._ranked(self._keys.intersection(value))
        if labels := self._by_type.get(type(value)):
            return labels
        if isinstance(value, Sequence) and not isinstance(value, (str, bytes)):
            return self._by_type.get(list, [])
        bases = (each for each in type(value).__mro__ if each in self._by_type)
        return self._by_type[next(bases)]

    def _choose(self, value: Any) -> str | None:
        """Return the label of the arm for a value, or of the way to find it."""
        labels = self._candidates(value)
        if len(labels) < 2:
            return labels[0] if labels else None
        return _OVERLAP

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
            made, held = collect(validate, (label, value))
        except ValidationError as error:
            # The value has this arm's shape, so no other arm may get round the user's validator.
            if not has_wrong_shape(
                error.errors(include_url=False, include_input=False)
            ):
                return label, error
            failed.append((label, error))
            continue
        if not (nulls := _nulls(value)) or _nulls(made) >= nulls:
            return label, (made, held)
        passed.append((label, (made, held)))
    return passed[0] if passed else failed[0]


def _nulls(value: object) -> int:
    value = entries(value) if isinstance(value, BaseModel) else value
    if isinstance(value, (dict, list)):
        return sum(map(_nulls, value.values() if isinstance(value, dict) else value))
    return 1 if value is None else 0
