"""Keeps the errors of a bad list or map small, however large it is."""

from typing import Any, cast

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema
from pydantic_core import core_schema as cs

_LONG_KEY = 256


class _LongKey:
    """Stands in for a key during validation. Pydantic copies a key into each error below it."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return f"{self.text[:_LONG_KEY]}..."


def _is_long(key: object) -> bool:
    return isinstance(key, str) and len(key) > _LONG_KEY


def _hide_long_keys(value: object) -> object:
    if not isinstance(value, dict) or not any(map(_is_long, value)):
        return value
    return {
        _LongKey(key) if _is_long(key) else key: held for key, held in value.items()
    }


def _restore_key(key: object) -> object:
    return key.text if isinstance(key, _LongKey) else key


class FailFast:
    """Stops a list or a map at its first bad item."""

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        schema = cast(Any, {**handler(source), "fail_fast": True})
        if schema["type"] == "list":
            return cast(CoreSchema, schema)
        keys = cs.no_info_before_validator_function(_restore_key, schema["keys_schema"])
        schema["keys_schema"] = keys
        return cs.no_info_before_validator_function(_hide_long_keys, schema)
