"""Chooses among the arms of a union that one string tag cannot tell apart."""

import sys
import types
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cached_property
from typing import (
    Annotated,
    Any,
    Literal,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic import GetCoreSchemaHandler, TypeAdapter, ValidationError
from pydantic_core import CoreSchema, PydanticCustomError, to_json
from pydantic_core import core_schema as cs

from .base import Model, layout
from .building import FailFast
from .containers import STRICT
from .deprecation import Deprecation, collect, release

_UNIONS = (Union, types.UnionType)
_Outcome = tuple[Any, list[Deprecation]] | ValidationError
# Arms that share a recursive field would each validate it again, at every level.
_decided: ContextVar[dict[tuple[int, int], tuple[object, _Outcome]] | None] = (
    ContextVar("decided", default=None)
)


def _bare(annotation: Any) -> Any:
    return (
        get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation
    )


def arms_of(annotation: Any) -> Iterator[Any]:
    """Yield the members of a union, and of the unions among them."""
    bare = _bare(annotation)
    if isinstance(getattr(bare, "__value__", None), str):
        # A recursive alias holds its definition as text.
        holder = types.SimpleNamespace(__annotations__={"value": bare.__value__})
        names = vars(sys.modules[bare.__module__])
        yield from arms_of(get_type_hints(holder, names, include_extras=True)["value"])
    elif get_origin(bare) in _UNIONS and set(get_args(bare)) != {int, float}:
        for arm in get_args(bare):
            yield from arms_of(arm)
    else:
        yield annotation


def _literals(annotation: Any) -> list[object] | None:
    """Return all values of a type that is made of literals, leaving out `None`."""
    arms = [_bare(arm) for arm in arms_of(annotation) if arm is not type(None)]
    if arms and all(get_origin(arm) is Literal for arm in arms):
        return [value for arm in arms for value in get_args(arm)]
    return None


class _Arm:
    """What an object must look like to be worth validating as one member of a union."""

    def __init__(self, annotation: Any) -> None:
        bare = _bare(annotation)
        self.kind: Any = get_origin(bare) or bare
        self.keys: set[str] = set()
        self.required: set[str] = set()
        self.tags: dict[str, list[object]] = {}
        self.validate: Callable[[Any], Any]
        self.is_model = isinstance(self.kind, type) and issubclass(self.kind, Model)
        if not self.is_model:
            checked: Any = Annotated[annotation, FailFast()]
            self.validate = TypeAdapter(checked, config=STRICT).validate_python
            return
        for name, key in layout(bare).keys.items():
            info = bare.model_fields[name]
            self.keys.add(key)
            if info.is_required():
                self.required.add(key)
            if (values := _literals(info.annotation)) is not None:
                self.tags[key] = values
        self.validate = bare.__pydantic_validator__.validate_python

    def wrong_tag(self, value: dict[str, Any]) -> str | None:
        for key, values in self.tags.items():
            if value.get(key) is not None and value[key] not in values:
                return key
        return None

    def rank(self, value: dict[str, Any]) -> tuple[bool, int]:
        """Order arms, best first."""
        return not value.keys() >= self.required, -len(value.keys() & self.keys)


def _nulls(value: object) -> int:
    return to_json(value, serialize_unknown=True).count(b"null")


def _best(arms: list[_Arm], value: object) -> _Outcome:
    """Try arms in order. One that would drop a `null` yields to one that keeps it."""
    outcomes: list[_Outcome] = []
    for arm in arms:
        try:
            made = collect(arm.validate, value)
        except ValidationError as error:
            outcomes.append(error)
            continue
        if not (nulls := _nulls(value)) or _nulls(made[0]) >= nulls:
            return made
        outcomes.append(made)
    return min(outcomes, key=lambda outcome: isinstance(outcome, ValidationError))


class _Chooser:
    def __init__(self, union: Any) -> None:
        self._union = union

    @cached_property
    def _arms(self) -> list[_Arm]:
        # Lazy, because the members of a recursive union are not complete when it is built.
        return [_Arm(arm) for arm in arms_of(self._union)]

    def _for_object(self, value: dict[str, Any]) -> list[_Arm]:
        objects = [arm for arm in self._arms if arm.is_model or arm.kind is dict]
        fitting = [arm for arm in objects if arm.wrong_tag(value) is None]
        if objects and not fitting:
            wrong = [(arm, cast(str, arm.wrong_tag(value))) for arm in objects]
            key = wrong[0][1]
            if any(other != key for _, other in wrong):
                return [min(objects, key=lambda arm: arm.rank(value))]
            tags = dict.fromkeys(repr(tag) for arm in objects for tag in arm.tags[key])
            raise PydanticCustomError(
                "union_tag_invalid",
                "Input should have a {discriminator} among {expected_tags}",
                {"discriminator": repr(key), "expected_tags": ", ".join(tags)},
            )
        if len(fitting) < 2:
            return fitting
        complete = [arm for arm in fitting if value.keys() >= arm.required]
        # If none has its keys, the error should be that of the arm that was likely meant.
        ranked = sorted(complete or objects, key=lambda arm: arm.rank(value))
        return ranked if complete else ranked[:1]

    def _candidates(self, value: object) -> list[_Arm]:
        if isinstance(value, dict):
            return self._for_object(cast("dict[str, Any]", value))
        if isinstance(value, Model | list):
            whole = [arm for arm in self._arms if arm.is_model or arm.kind is list]
            return [arm for arm in whole if isinstance(value, arm.kind)]
        scalars = [arm for arm in self._arms if arm.kind not in (dict, list)]
        return [arm for arm in scalars if not arm.is_model]

    def choose(self, value: object, _every_arm: object) -> Any:
        """Return the best arm that accepts the value, or raise the best arm's error."""
        arms = self._candidates(value) or self._arms[:1]
        if len(arms) == 1:
            return release(*collect(arms[0].validate, value))
        known, key = _decided.get(), (id(self), id(value))
        token = _decided.set(known := {} if known is None else known)
        try:
            if key not in known:
                known[key] = value, _best(arms, value)
        finally:
            _decided.reset(token)
        if isinstance(outcome := known[key][1], ValidationError):
            raise outcome
        return release(*outcome)


class BestFit:
    """Dispatches on literal tags; among the arms left, the one that declares most keys wins.

    Pydantic's own unions validate every arm, and so warn for deprecated ones that lose.
    """

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return cs.no_info_wrap_validator_function(
            _Chooser(source).choose,
            handler(source),
            serialization=cs.simple_ser_schema("any"),
        )
