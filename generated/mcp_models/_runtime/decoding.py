"""Decodes, checks and validates a parser's input. Every fault is a `ProtocolError`."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from functools import cache, partial
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from .base import Model, entries
from .deprecation import collect, held_back, release
from .errors import (
    PARSE_ERROR,
    TOO_DEEP,
    ProtocolError,
    Steps,
    fault,
    faults_of,
    refusal,
)
from .fields import ABSENT
from .layout import sent_entries

ENCODED = (bytes, str, bytearray)
# `from_json` stops at this depth too.
DEEPEST = 200
_SCALARS = frozenset([type(None), bool, int, str])
_ALWAYS_JSON = _SCALARS | {type(ABSENT)}
_ANYTHING = TypeAdapter[Any](Any)
_ITERATOR = "an iterator can be read only once; give a list"


def _parse_error(error: Exception) -> ProtocolError:
    is_deep = "recursion limit" in str(error)
    return fault(PARSE_ERROR, TOO_DEEP if is_deep else str(error))


def decode(data: object) -> Any:
    """Return the value in bytes or text. A value that is decoded already is only checked."""
    if not isinstance(data, ENCODED):
        check_json(data)
        return data
    try:
        return from_json(data, allow_inf_nan=False, cache_strings="keys")
    except (ValueError, TypeError) as error:
        raise _parse_error(error) from None


def as_dict(value: object) -> Any:
    """Return the keys of a model, which a parser also takes. Any other value is left as it is."""
    return entries(value) if isinstance(value, Model) else value


def is_plain_json(value: Any, levels: int) -> bool:
    """Tell whether a value is made only of JSON's own types, as nearly all values are."""
    if type(value) is dict and levels:
        for key in value:
            item = value[key]
            if type(key) is not str or not (
                type(item) in _SCALARS or is_plain_json(item, levels - 1)
            ):
                return False
        return True
    if type(value) is list and levels:
        for item in value:
            if type(item) not in _SCALARS and not is_plain_json(item, levels - 1):
                return False
        return True
    return math.isfinite(value) if type(value) is float else type(value) in _SCALARS


def check_json(value: object, *, encode: bool = True) -> None:
    """Refuse what would not come out as it went in. Validation never looks into `unknown`.

    Without `encode`, this leaves out the faults on which dumping fails by itself.
    """
    try:
        found = None if is_plain_json(value, DEEPEST) else _silent_loss(value, 0)
        if encode and not found:
            to_json(value)
    except (ValueError, TypeError) as error:
        raise _parse_error(error) from None
    if found:
        raise refusal(PARSE_ERROR, [found])


def _silent_loss(value: Any, depth: int) -> tuple[Steps, str] | None:
    items: Iterable[object]
    if isinstance(value, dict):
        items = value.values()
    elif isinstance(value, (list, tuple, set, frozenset, deque)):
        items = value
    elif isinstance(value, Model):
        items = (*vars(value).values(), *(value.__pydantic_extra__ or {}).values())
    elif isinstance(value, float):
        return None if math.isfinite(value) else ((), f"JSON has no {value}")
    elif isinstance(value, BaseModel) or is_dataclass(type(value)):
        return _silent_loss(_ANYTHING.dump_python(value), depth + 1)
    else:
        return ((), _ITERATOR) if isinstance(value, Iterator) else None
    if depth > DEEPEST:
        return (), TOO_DEEP
    for item in items:
        if type(item) not in _ALWAYS_JSON and (found := _silent_loss(item, depth + 1)):
            steps, reason = found
            # A model also holds what it never writes, such as an excluded field.
            if (step := _step_to(item, value)) is not None:
                return (step, *steps), reason
    return None


def _step_to(item: object, holder: Any) -> str | int | None:
    held = sent_entries(holder) if isinstance(holder, Model) else holder
    if isinstance(held, dict):
        return next((str(key) for key, each in held.items() if each is item), None)
    return next(index for index, each in enumerate(held) if each is item)


@cache
def validator(type_: Any) -> "partial[Any]":
    """Return the function that validates a type by wire names alone. It is built only once."""
    if isinstance(type_, type(Model)):
        type_.model_rebuild()
    return partial(TypeAdapter(type_).validator.validate_python, by_name=False)


def validate(type_: Any, value: object, code: int, at: Steps = ()) -> Any:
    """Validate a value. It warns once for each deprecated feature, and only if it is valid."""
    try:
        if held_back.get() is not None:
            # A caller holds back the warnings already.
            return validator(type_)(value)
        made, held = collect(validator(type_), value)
        return release(made, held) if held else made
    except ValidationError as error:
        faults = faults_of(error, value, at)
    except RecursionError:
        faults = [(at, TOO_DEEP)]
    raise refusal(code, faults)
