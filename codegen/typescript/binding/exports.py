"""Finds what a schema's file exports, through its namespaces and re-exports."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from codegen.errors import InputError, Problem
from codegen.typescript.binding.lookup import Lookup
from codegen.typescript.binding.scopes import MEANINGS, Meaning, Scope, Symbol
from codegen.typescript.syntax import nodes as ts


@dataclass(frozen=True, slots=True)
class Export:
    """A type or a value, with the names by which it is reached."""

    path: tuple[str, ...]
    meaning: Meaning
    symbol: Symbol


@dataclass(frozen=True, slots=True)
class Exports:
    """All that a schema exports."""

    scope: Scope
    """The file's own scope, or that of its lone top-level namespace."""
    items: tuple[Export, ...] = ()
    problems: tuple[Problem, ...] = ()

    def paths(self) -> dict[Symbol, tuple[str, ...]]:
        """Choose one path for each symbol: that of its declaration, or else its first."""
        chosen: dict[Symbol, tuple[str, ...]] = {}
        for export in self.items:
            if export.symbol not in chosen or export.path == export.symbol.path:
                chosen[export.symbol] = export.path
        return chosen


def of_file(lookup: Lookup, scope: Scope) -> Exports:
    """List a file's exports. A lone top-level namespace stands for the file."""
    walker = _Walker(lookup)
    symbols = [export.symbol for export in walker.directly_in(scope)]
    data = [symbol for symbol in symbols if not symbol.is_declared_as(ts.Behaviour)]
    if len(data) == 1 and data[0].members and data[0].declarations:
        scope = data[0].members
    items = tuple(walker.at_any_depth((scope,)))
    return Exports(scope, items, tuple(walker.problems))


class _Walker:
    def __init__(self, lookup: Lookup) -> None:
        self.problems: list[Problem] = []
        self._lookup = lookup

    def at_any_depth(self, nesting: tuple[Scope, ...]) -> Iterator[Export]:
        """Yield the types and values of the innermost scope, and of the namespaces in it."""
        for export in self.directly_in(nesting[-1]):
            inner = export.symbol.members
            if export.meaning != "namespace":
                yield export
            elif inner is not None and inner not in nesting:
                for each in self.at_any_depth((*nesting, inner)):
                    yield replace(each, path=export.path + each.path)

    def directly_in(self, scope: Scope) -> list[Export]:
        """List one scope's exports. A default export goes by its declared name."""
        by_name = {name: self._meanings(scope, name) for name in self._lookup.exported_names(scope)}
        named = {each.symbol for name in by_name if name != "default" for each in by_name[name]}
        if "default" in by_name:
            by_name["default"] = [
                replace(export, path=export.symbol.path[-1:])
                for export in by_name["default"]
                if export.symbol not in named
            ]
        return [export for exports in by_name.values() for export in exports]

    def _meanings(self, scope: Scope, name: str) -> list[Export]:
        found = []
        try:
            for meaning in MEANINGS:
                if symbol := self._lookup.exported(scope, name, meaning):
                    found.append(Export((name,), meaning, symbol))
        except InputError as error:
            self.problems += error.problems
            return []
        link = scope.exports.get(name)
        if not found and link is not None and name != "default":
            missing = (link.original or (name,))[-1]
            self.problems.append(link.at.problem(f"cannot export {missing!r}: it is not declared"))
        return found
