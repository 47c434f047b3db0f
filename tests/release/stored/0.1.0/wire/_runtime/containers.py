"""Arrays whose positions have types, and objects whose keys select one."""

import re
from functools import cached_property
from typing import Any, cast

from pydantic import ConfigDict, GetCoreSchemaHandler, TypeAdapter
from pydantic_core import CoreSchema
from pydantic_core import core_schema as cs

STRICT = ConfigDict(strict=True)


class Items:
    """A TypeScript tuple. It stays a `list`, as it is on the wire.

    The last `optional` items may be missing. The item at index `rest` repeats.
    """

    def __init__(self, *items: Any, optional: int = 0, rest: int | None = None) -> None:
        self._items = items
        self._optional = optional
        self._rest = rest

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        items = [handler.generate_schema(item) for item in self._items]
        longest = len(items) - (self._rest is not None)
        shortest = longest - self._optional
        by_length: dict[Any, CoreSchema] = {
            length: cs.tuple_schema(items[:length], strict=False)
            for length in range(shortest, longest)
        }
        by_length[longest] = cs.tuple_schema(
            items, variadic_item_index=self._rest, strict=False
        )

        def length(value: object) -> int | None:
            if isinstance(value, list):
                return max(shortest, min(longest, len(cast("list[object]", value))))
            return None

        return cs.no_info_after_validator_function(
            list,
            cs.tagged_union_schema(by_length, length, custom_error_type="list_type"),
            serialization=cs.simple_ser_schema("any"),
        )


class Keys:
    """The type of the values under those keys that match a regular expression."""

    def __init__(self, regex: str, value: Any) -> None:
        self._regex = re.compile(regex, re.ASCII)
        self._value = value

    @cached_property
    def _adapter(self) -> TypeAdapter[dict[str, Any]]:
        mapping: Any = dict
        return TypeAdapter(mapping[str, self._value], config=STRICT)

    def check(self, entries: dict[str, Any]) -> dict[str, Any]:
        """Validate the matching entries in place."""
        matching = {k: v for k, v in entries.items() if self._regex.search(k)}
        entries.update(self._adapter.validate_python(matching))
        return entries

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return cs.no_info_after_validator_function(
            self.check, handler(source), serialization=cs.simple_ser_schema("any")
        )
