"""Arrays whose positions have types."""

from typing import Any

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema
from pydantic_core import core_schema as cs


def _from_list(schema: CoreSchema) -> CoreSchema:
    """A lax schema would take the list too, but not under a caller's `strict=True`."""
    return cs.no_info_before_validator_function(tuple, schema)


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
        longest = len(items) if self._rest is None else len(items) - 1
        shortest = longest - self._optional
        by_length: dict[Any, CoreSchema] = {
            length: _from_list(cs.tuple_schema(items[:length]))
            for length in range(shortest, longest)
        }
        by_length[longest] = _from_list(
            cs.tuple_schema(items, variadic_item_index=self._rest, fail_fast=True)
        )

        def length(value: object) -> int | None:
            if isinstance(value, list):
                return max(shortest, min(longest, len(value)))
            return None

        return cs.no_info_after_validator_function(
            list,
            cs.tagged_union_schema(by_length, length, custom_error_type="list_type"),
            serialization=cs.simple_ser_schema("any"),
        )
