"""Aliases that refer to themselves, and whose text is read among their own module's names."""

import sys
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

import typing_extensions
from pydantic import GetPydanticSchema

__all__ = ["TypeAliasType"]

if TYPE_CHECKING:
    from typing_extensions import TypeAliasType
else:

    def TypeAliasType(name, text):
        """Pydantic would read the text among the variables of whoever uses the alias first."""
        names = sys._getframe(1).f_globals

        def schema(source, handler):
            holder = SimpleNamespace(__annotations__={name: text})
            hints = get_type_hints(holder, names, include_extras=True)
            return handler.generate_schema(hints[name])

        value = Annotated[Any, GetPydanticSchema(schema)]
        return typing_extensions.TypeAliasType(name, value)
