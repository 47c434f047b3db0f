"""The names that a file declares, namespace by namespace."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from codegen.errors import Problem
from codegen.typescript.syntax import nodes as ts

Meaning: TypeAlias = Literal["type", "value", "namespace"]
"""In TypeScript, one name can mean a type, a value and a namespace at once."""
MEANINGS: tuple[Meaning, ...] = ("type", "value", "namespace")


@dataclass(eq=False)
class Symbol:
    """What one name means. An interface or a namespace may have several declarations."""

    path: tuple[str, ...]
    scope: "Scope"
    declarations: list[ts.Named] = field(default_factory=list)
    members: "Scope | None" = None
    resolved: str | None = None
    """The key of a declaration that came from a resolved schema, not from text."""

    @property
    def parameters(self) -> tuple[ts.Parameter, ...]:
        """The type parameters, if it is a generic type."""
        first = self.declarations[0] if self.declarations else None
        return first.parameters if isinstance(first, ts.Interface | ts.Alias) else ()

    @property
    def needs_arguments(self) -> bool:
        """Whether it has a type parameter without a default."""
        return any(parameter.default is None for parameter in self.parameters)

    def is_declared_as(self, *kinds: type[ts.Named]) -> bool:
        """Tell whether one of its declarations is of one of these kinds."""
        return any(isinstance(declaration, kinds) for declaration in self.declarations)


Symbols: TypeAlias = dict[tuple[Meaning, str], Symbol]


@dataclass(eq=False)
class Scope:
    """The names of a file, a namespace or an enum."""

    parent: "Scope | None" = None
    path: tuple[str, ...] = ()
    symbols: Symbols = field(default_factory=dict)
    imports: dict[str, ts.Link] = field(default_factory=dict)
    exports: dict[str, ts.Link] = field(default_factory=dict)
    reexported: list[ts.ModuleName] = field(default_factory=list)

    def names(self) -> Iterator[str]:
        """Yield every name that is visible here."""
        yield from (name for _, name in self.symbols)
        yield from self.imports
        if self.parent is not None:
            yield from self.parent.names()

    def import_of(self, name: str) -> ts.Link | None:
        """Return the import that brings a name into this scope or one around it."""
        if name in self.imports or self.parent is None:
            return self.imports.get(name)
        return self.parent.import_of(name)


def declare(block: ts.Block, scope: Scope, problems: list[Problem]) -> None:
    """Add the names of a block to a scope, and any clash between them to `problems`."""
    scope.imports |= {link.name: link for link in block.imports}
    for item in block.declarations:
        if item.exported or block.exports_all:
            scope.exports.setdefault(item.name, ts.Link(item.at, item.name, (item.name,), None))
        match item:
            case ts.Namespace():
                declare(item.block, _members(scope, item, problems), problems)
            case ts.Enum():
                members = _members(scope, item, problems)
                declare(ts.Block(list(item.members)), members, problems)
                for member in item.members:
                    members.symbols["type", member.name] = members.symbols["value", member.name]
                _add(scope, "type", item, problems).members = members
                _add(scope, "value", item, problems).members = members
            case ts.Variable():
                _add(scope, "value", item, problems)
            case ts.Behaviour():
                symbol = _add(scope, "value", item, problems)
                if item.kind == "class":
                    scope.symbols.setdefault(("type", item.name), symbol)
            case _:
                _add(scope, "type", item, problems)
    scope.reexported += block.reexported
    scope.exports |= {link.name: link for link in block.exports}


def _can_merge(first: ts.Named, second: ts.Named, meaning: Meaning) -> bool:
    kinds = {type(first), type(second)}
    if meaning == "namespace" or ts.Behaviour in kinds:
        return True
    return kinds in ({ts.Interface}, {ts.Enum})


def _add(scope: Scope, meaning: Meaning, item: ts.Named, problems: list[Problem]) -> Symbol:
    symbol = scope.symbols.setdefault((meaning, item.name), Symbol((*scope.path, item.name), scope))
    if symbol.declarations and not _can_merge(symbol.declarations[0], item, meaning):
        line = symbol.declarations[0].at.line
        problems.append(item.at.problem(f"{item.name!r} is already declared on line {line}"))
    else:
        symbol.declarations.append(item)
    return symbol


def _members(scope: Scope, item: ts.Named, problems: list[Problem]) -> Scope:
    """Return the scope inside a namespace or an enum, which all its declarations share."""
    symbol = _add(scope, "namespace", item, problems)
    symbol.members = symbol.members or Scope(scope, symbol.path)
    return symbol.members
