"""Aliases that refer to themselves."""

from collections.abc import Callable
from typing import Annotated, Any, cast

from pydantic import GetPydanticSchema
from typing_extensions import TypeAliasType


def alias(name: str, hint: Callable[[], Any]) -> Any:
    """Make an alias whose hint may name the alias, and what is defined after it.

    Pydantic would read a quoted hint among the variables of whoever uses it first.
    """
    on_use = GetPydanticSchema(lambda _, handler: handler.generate_schema(hint()))
    return cast(Any, TypeAliasType)(name, Annotated[Any, on_use])
