"""Recognises what has the name of one of the protocol's types, without being imported as one."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from codegen.api.names import snake_case
from codegen.impact.inference.values import Library
from codegen.impact.protocol import Protocol
from codegen.impact.source.relevance import mentions_mcp
from codegen.impact.source.scopes import Place, Scope, last_name, string_in
from codegen.impact.uses.constants import unwrapped
from codegen.impact.uses.use import NameUse, Use, use_at


@dataclass(frozen=True, slots=True)
class Namesakes:
    """Reads a file that has to do with the protocol. A name makes a use likely, and no more."""

    protocol: Protocol
    file: Path

    def _declaration(self, name: str) -> str | None:
        """Return the type that a name spells. One word, such as `Task`, says too little."""
        export = self.protocol.export(name) or self.protocol.export(name.removeprefix("MCP"))
        return export.source if export and "_" in snake_case(export.source or "") else None

    def of_class(self, node: ast.AST, body: Scope) -> Iterator[Use]:
        """Yield the use of a class that is written by hand, with a type's name and its fields."""
        if holder := self._declaration(body.name):
            shared = [each for each in body.declarations if self.protocol.attribute(holder, each)]
            is_near = body.file == self.file or any(map(mentions_mcp, body.file.parts[-3:]))
            if is_near and 2 * len(shared) > len(body.declarations):
                yield use_at(node, NameUse(holder, Library.NONE), is_proved=False)

    def in_string(self, place: Place) -> Iterator[Use]:
        """Yield the use in `type(x).__name__ == "Name"`, or in `getattr(types, "Name")`."""
        if holder := self._declaration(string_in(place.node) or ""):
            outer = unwrapped(place).parent
            around = outer.node if outer else None
            if isinstance(around, ast.Compare | ast.match_case) or last_name(around) == "getattr":
                yield use_at(place.node, NameUse(holder, Library.NONE), is_proved=False)
