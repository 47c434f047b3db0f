"""Finds what a schema's file exports, through its namespaces and re-exports."""

from collections.abc import Iterator
from dataclasses import dataclass

from codegen.errors import InputError
from codegen.typescript.binding.scopes import MEANINGS, Meaning, Program, Scope, Symbol
from codegen.typescript.syntax import nodes as ts


@dataclass(frozen=True, slots=True)
class Export:
    """A type or a value, with the names by which it is reached."""

    path: tuple[str, ...]
    meaning: Meaning
    symbol: Symbol


def _lookup(program: Program, scope: Scope, name: str) -> dict[Meaning, Symbol]:
    try:
        found = {m: s for m in MEANINGS if (s := program.exported(scope, name, m))}
    except InputError as error:
        program.problems += error.problems
        return {}
    link = scope.exports.get(name)
    if not found and link is not None and name != "default":
        missing = (link.original or (name,))[-1]
        program.problems.append(link.at.problem(f"cannot export {missing!r}: it is not declared"))
    return found


def _level(program: Program, scope: Scope) -> list[Export]:
    found = [
        Export((name,), meaning, symbol)
        for name in program.exported_names(scope)
        for meaning, symbol in _lookup(program, scope, name).items()
    ]
    plain = {export.symbol for export in found if export.path != ("default",)}
    return [
        Export(e.symbol.path[-1:], e.meaning, e.symbol) if e.path == ("default",) else e
        for e in found
        if e.path != ("default",) or e.symbol not in plain
    ]


def unwrap(program: Program, scope: Scope) -> Scope:
    """Return the scope of a lone top-level namespace, or else the file's own."""
    data = [
        export.symbol
        for export in _level(program, scope)
        if not any(isinstance(d, ts.Behaviour) for d in export.symbol.declarations)
    ]
    if len(data) == 1 and data[0].members and data[0].declarations:
        return data[0].members
    return scope


def walk(program: Program, scope: Scope, outer: tuple[Scope, ...] = ()) -> Iterator[Export]:
    """Yield the exported types and values."""
    for export in _level(program, scope):
        inner = export.symbol.members
        if export.meaning != "namespace":
            yield export
        elif inner is not None and inner not in (*outer, scope):
            for each in walk(program, inner, (*outer, scope)):
                yield Export(export.path + each.path, each.meaning, each.symbol)
