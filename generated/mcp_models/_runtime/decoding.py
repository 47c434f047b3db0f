"""Decodes, checks and validates a parser's input. Every fault is a `ProtocolError`."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from .base import Model, entries
from .deprecation import collect, release
from .errors import PARSE_ERROR, TOO_DEEP, Steps, fault, faults_of, refusal

# `from_json` stops at this depth too.
_DEEPEST = 200
_ALWAYS_JSON = frozenset([type(None), bool, int])


def decode(data: object) -> Any:
    """Return the value in bytes or text. A value that is decoded already is left as it is."""
    if not isinstance(data, (bytes, str, bytearray)):
        return data
    try:
        return from_json(data, allow_inf_nan=False)
    except (ValueError, TypeError) as error:
        reason = TOO_DEEP if "recursion limit" in str(error) else str(error)
        raise fault(PARSE_ERROR, reason) from None


def check_json(value: Any, steps: Steps = ()) -> None:
    """Refuse what would not come out as it went in. Validation never looks into `unknown`."""
    items: Iterable[tuple[Any, Any]]
    if isinstance(value, dict):
        items = value.items()
    elif isinstance(value, (list, tuple)):
        items = enumerate(value)
    elif isinstance(value, Model):
        items = entries(value).items()
    else:
        return _check_other(value, steps)
    if len(steps) > _DEEPEST:
        raise fault(PARSE_ERROR, TOO_DEEP)
    for step, held in items:
        if not (step.isascii() if type(step) is str else type(step) is int):
            _check_other({step: None}, steps)
        if not (held.isascii() if type(held) is str else type(held) in _ALWAYS_JSON):
            check_json(held, (*steps, step))


def _check_other(value: object, steps: Steps) -> None:
    if isinstance(value, float) and not math.isfinite(value):
        raise fault(PARSE_ERROR, f"JSON has no {value}", *steps)
    if isinstance(value, Iterator):
        raise fault(
            PARSE_ERROR, "an iterator can be read only once; give a list", *steps
        )
    try:
        to_json(value)
    except (ValueError, TypeError) as error:
        raise fault(PARSE_ERROR, str(error), *steps) from None


@cache
def _validator(type_: Any) -> Callable[[object], Any]:
    if isinstance(type_, type(Model)):
        type_.model_rebuild()
    return TypeAdapter(type_).validator.validate_python


def validate(type_: Any, value: object, code: int, at: Steps = ()) -> Any:
    """Validate a value. It warns once for each deprecated feature, and only if it is valid."""
    try:
        return release(*collect(_validator(type_), value))
    except ValidationError as error:
        faults = faults_of(error, value, at)
    except RecursionError:
        faults = [(at, TOO_DEEP)]
    raise refusal(code, faults)
