"""Aliases that refer to themselves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, cast

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema
from typing_extensions import TypeAliasType


@dataclass(frozen=True)
class _ReadOnUse:
    hint: Callable[[], Any]

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return handler.generate_schema(self.hint())


def alias(name: str, hint: Callable[[], Any]) -> Any:
    """Make an alias whose hint may name the alias, and what is defined after it.

    Pydantic would read a quoted hint among the variables of whoever uses it first.
    """
    return cast(Any, TypeAliasType)(name, Annotated[Any, _ReadOnUse(hint)])


def hint_behind(hint: Any) -> Any:
    """Return what such an alias stands for. Any other hint stands for itself."""
    while isinstance(hint, TypeAliasType):
        hint = hint.__value__.__metadata__[0].hint()
    return hint
