"""Turns what a caller gave into plain JSON, or says why it is none."""

from typing import Any

from pydantic_core import SchemaSerializer, core_schema, from_json

from ..decoding import check_json
from ..errors import ProtocolError
from .outcome import ConversionError

_ANYTHING = SchemaSerializer(core_schema.any_schema())


def refuse_non_json(value: object, *, encode: bool = False) -> None:
    """Raise `ConversionError` at the place of a NaN, an iterator or the like."""
    try:
        check_json(value, encode=encode)
    except ProtocolError as error:
        path, reason = error.violations[0]
        raise ConversionError(path, reason, []) from None


def json_of(value: object, *, is_checked: bool = False) -> Any:
    """Return a copy of a value as plain JSON. A part of the wrong type is written as it is."""
    if not is_checked:
        refuse_non_json(value)
    try:
        dumped = _ANYTHING.to_json(value, by_alias=True, warnings=False)
        return from_json(dumped, allow_inf_nan=False)
    except ValueError as error:
        refuse_non_json(value, encode=True)
        raise ConversionError("$", str(error), []) from None
