"""What an expression needs to know of its surroundings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from codegen.model.types import Type
from codegen.typescript.binding.scopes import Scope
from codegen.typescript.evaluate.origins import Origin
from codegen.typescript.syntax import nodes as ts


@dataclass(frozen=True, slots=True)
class Context:
    """Where an expression stands, and what its type parameters are bound to."""

    scope: Scope
    origin: Origin
    bindings: Mapping[str, Type] = field(default_factory=dict)
    depth: int = 0
    """How many generics were instantiated on the way here."""

    def at(self, origin: Origin) -> "Context":
        """Return the same context at another origin."""
        return Context(self.scope, origin, self.bindings, self.depth)

    def part(self, label: str) -> "Context":
        """Return the context of an item, a value or an arm."""
        return self.at(self.origin.part(label))

    def member(self, key: str) -> "Context":
        """Return the context of a field's type."""
        return self.at(self.origin.member(key))

    def bind(self, name: str, type_: Type) -> "Context":
        """Return the context with one more type parameter."""
        return replace(self, bindings={**self.bindings, name: type_})

    def parameter(self, node: ts.TypeNode) -> str | None:
        """Return the name of the type parameter that an expression is, if it is just that."""
        match node:
            case ts.Name(parts=[name], of_value=False) if name in self.bindings:
                return name
            case _:
                return None
