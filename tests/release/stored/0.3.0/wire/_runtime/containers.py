"""Keeps the errors of a bad list, map or tag small, however large the value is."""

from typing import Any, cast

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, PydanticKnownError
from pydantic_core import core_schema as cs

from .internals import described_as

_LONG_KEY = 256


class _LongKey:
    """Stands in for a key during validation. Pydantic copies a key into each error below it."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return f"{self.text[:_LONG_KEY]}..."


def _hide_long_keys(value: Any) -> Any:
    try:
        if not isinstance(value, dict) or max(map(len, value), default=0) <= _LONG_KEY:
            return value
    except TypeError:
        return value
    return {_LongKey(k) if len(k) > _LONG_KEY else k: held for k, held in value.items()}


def _restore_key(key: Any) -> str:
    if not isinstance(key, _LongKey) or not isinstance(key.text, str):
        raise PydanticKnownError("string_type")
    return key.text


def with_short_error(union: Any) -> CoreSchema:
    """Keep a bad tag out of a union's error. Pydantic would copy all of it, many times."""
    # A recursive union gets its tags only later.
    message = "Input should have a known tag"
    if union["type"] == "tagged-union":
        tags = " or ".join(map(repr, union["choices"]))
        message = f"Input should have {tags} as its {union['discriminator']!r}"
    error = {"custom_error_type": "union_arm", "custom_error_message": message}
    return cast(CoreSchema, union | error)


class ShortError:
    """Follows `Field(discriminator=...)`, which has no setting for its error."""

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return with_short_error(handler(source))


class FailFast:
    """Stops a list or a map at its first bad item."""

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        schema = cast(Any, {**handler(source), "fail_fast": True})
        if schema["type"] == "list":
            return cast(CoreSchema, schema)
        keys = cs.union_schema(
            [schema["keys_schema"], cs.no_info_plain_validator_function(_restore_key)],
            mode="left_to_right",
            custom_error_type="string_type",
            serialization=cs.simple_ser_schema("str"),
        )
        schema["keys_schema"] = described_as({"type": "string"}, keys)
        return cs.no_info_before_validator_function(_hide_long_keys, schema)
