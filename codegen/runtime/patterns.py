"""Strings and keys that have to match a regular expression."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from pydantic import ConfigDict, GetCoreSchemaHandler, GetJsonSchemaHandler, TypeAdapter
from pydantic_core import CoreSchema, PydanticKnownError
from pydantic_core import core_schema as cs

from .hints import LikeAField


@dataclass(frozen=True)
class Pattern:
    """A string in which the regular expression finds a match."""

    regex: str

    def _check(self, value: str) -> str:
        if re.search(self.regex, value, re.ASCII) is None:
            raise PydanticKnownError("string_pattern_mismatch", {"pattern": self.regex})
        return value

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return cs.no_info_after_validator_function(self._check, handler(source))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return {**handler(schema), "pattern": self.regex.replace(r"\Z", "$")}


class Keys:
    """The type of the values under those keys that match a regular expression."""

    def __init__(self, regex: str, value: Any) -> None:
        self._regex = re.compile(regex, re.ASCII)
        self._value = value

    @cached_property
    def _adapter(self) -> TypeAdapter[dict[str, Any]]:
        mapping: Any = dict
        hint: Any = Annotated[mapping[str, self._value], LikeAField()]
        return TypeAdapter(hint, config=ConfigDict(strict=True))

    def check(self, entries: dict[str, Any], context: Any) -> dict[str, Any]:
        """Validate the matching entries in place."""
        matching = {k: v for k, v in entries.items() if self._regex.search(k)}
        entries.update(self._adapter.validate_python(matching, context=context))
        return entries

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return cs.with_info_after_validator_function(
            lambda entries, info: self.check(entries, info.context),
            handler(source),
            serialization=cs.simple_ser_schema("any"),
        )
