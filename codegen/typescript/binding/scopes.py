"""Name resolution across namespaces, imports and re-exports."""

import contextlib
import posixpath
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from codegen.errors import InputError, Problem, suggest
from codegen.typescript import limits
from codegen.typescript.source import At, Source
from codegen.typescript.syntax import nodes as ts
from codegen.typescript.syntax import parser

Meaning: TypeAlias = Literal["type", "value", "namespace"]
MEANINGS: tuple[Meaning, ...] = ("type", "value", "namespace")
Reader: TypeAlias = Callable[[str], Source | None]
"""Reads a file by its path relative to the schema's folder; None if there is none."""


@dataclass(eq=False)
class Symbol:
    """What one name means. An interface or a namespace may have several declarations."""

    path: tuple[str, ...]
    scope: "Scope"
    declarations: list[ts.Named] = field(default_factory=list)
    members: "Scope | None" = None
    resolved: str | None = None
    """The key of a declaration that came from a resolved schema, not from text."""


@dataclass(eq=False)
class Scope:
    """The names of a file, a namespace or an enum."""

    parent: "Scope | None" = None
    path: tuple[str, ...] = ()
    symbols: dict[tuple[Meaning, str], Symbol] = field(default_factory=dict)
    imports: dict[str, ts.Link] = field(default_factory=dict)
    exports: dict[str, ts.Link] = field(default_factory=dict)
    stars: list[ts.Link] = field(default_factory=list)

    def names(self) -> Iterator[str]:
        """Yield every name that is visible here."""
        yield from (name for _, name in self.symbols)
        yield from self.imports
        yield from self.parent.names() if self.parent else ()


class Program:
    """A schema's file and the files that it imports, each parsed when first needed."""

    def __init__(self, reader: Reader, provided: Mapping[tuple[Meaning, str], Symbol]) -> None:
        self.problems: list[Problem] = []
        self.sources: list[Source] = []
        self._reader = reader
        self._provided = provided
        self._files: dict[str, Scope | InputError] = {}
        self._following: set[tuple[ts.Link, str]] = set()

    def add(self, source: Source, path: str) -> Scope:
        """Parse a file and declare its names."""
        if len(self.sources) >= limits.FILES:
            raise At(source).error(f"more than {limits.FILES} files, which is the limit")
        self.sources.append(source)
        try:
            block = parser.parse(source)
        except InputError as error:
            self._files[path] = error
            raise
        scope = self._files[path] = Scope()
        self._declare(block, scope)
        for link in (link for link in block.imports if not link.name):
            # A file that is imported for its effects may add to another, or be no TypeScript.
            with contextlib.suppress(InputError):
                self._module(link.module or "", link.at)
        return scope

    def _declare(self, block: ts.Block, scope: Scope) -> None:
        scope.imports |= {link.name: link for link in block.imports if link.name}
        for item in block.declarations:
            if isinstance(item, ts.Namespace) and item.name.startswith("."):
                message = (
                    "adding to another file is not supported; declare the members in that file"
                )
                self.problems.append(item.at.problem(message))
                continue
            if item.exported or block.exports_all:
                scope.exports.setdefault(item.name, ts.Link(item.at, item.name, (item.name,), None))
            match item:
                case ts.Namespace():
                    self._declare(item.block, self._members(scope, item))
                case ts.Enum():
                    members = self._members(scope, item)
                    self._declare(ts.Block(list(item.members)), members)
                    for member in item.members:
                        members.symbols["type", member.name] = members.symbols["value", member.name]
                    self._symbol(scope, "type", item).members = members
                    self._symbol(scope, "value", item).members = members
                case ts.Variable():
                    self._symbol(scope, "value", item)
                case ts.Behaviour():
                    symbol = self._symbol(scope, "value", item)
                    if item.kind == "class":
                        scope.symbols.setdefault(("type", item.name), symbol)
                case _:
                    self._symbol(scope, "type", item)
        scope.stars += [link for link in block.exports if link.name == "*"]
        scope.exports |= {link.name: link for link in block.exports if link.name != "*"}

    def _symbol(self, scope: Scope, meaning: Meaning, item: ts.Named) -> Symbol:
        fresh = Symbol((*scope.path, item.name), scope)
        symbol = scope.symbols.setdefault((meaning, item.name), fresh)
        first = symbol.declarations[0] if symbol.declarations else item
        clash = type(first) is not type(item) or isinstance(item, ts.Alias | ts.Variable)
        merges = meaning == "namespace" or ts.Behaviour in (type(first), type(item))
        if first is not item and clash and not merges:
            message = f"{item.name!r} is already declared on line {first.at.line}"
            self.problems.append(item.at.problem(message))
        else:
            symbol.declarations.append(item)
        return symbol

    def _members(self, scope: Scope, item: ts.Named) -> Scope:
        symbol = self._symbol(scope, "namespace", item)
        symbol.members = symbol.members or Scope(scope, symbol.path)
        return symbol.members

    def _module(self, specifier: str, at: At) -> Scope:
        if not specifier.startswith("."):
            raise at.error(
                f"cannot read the package {specifier!r}: only relative imports are followed; "
                "override or exclude what needs it"
            )
        path = posixpath.normpath(posixpath.join(posixpath.dirname(at.source.relative), specifier))
        stem, suffix = posixpath.splitext(path)
        endings = {".js": "ts", ".ts": "ts", ".mjs": "mts", ".mts": "mts", ".cjs": "cts"}
        stems = [stem] if suffix in endings else [path, posixpath.normpath(f"{path}/index")]
        ending = endings.get(suffix, "ts")
        for candidate in (f"{s}{dot}{ending}" for s in stems for dot in (".", ".d.")):
            known = self._files.get(candidate)
            if isinstance(known, InputError):
                raise known
            if known is not None:
                return known
            if (source := self._reader(candidate)) is not None:
                return self.add(source, candidate)
        raise at.error(f"cannot find {specifier!r}: there is no {stems[0]}.{ending}")

    def _follow(self, link: ts.Link, scope: Scope, meaning: Meaning) -> Symbol | None:
        if (link, meaning) in self._following:
            return None
        self._following.add((link, meaning))
        try:
            if link.module is None:
                return self.find(scope, ts.Name(link.at, link.original or ()), meaning)
            if link.original is not None:
                name = ts.Name(link.at, link.original, module=link.module)
                return self.find(scope, name, meaning)
            if meaning != "namespace":
                return None
            return Symbol((link.name,), scope, members=self._module(link.module, link.at))
        finally:
            self._following.discard((link, meaning))

    def _stars(self, scope: Scope) -> list[Scope]:
        """Return a scope and all those whose exports it passes on."""
        found = [scope]
        for current in found:
            modules = (self._module(star.module or "", star.at) for star in current.stars)
            found += [module for module in dict.fromkeys(modules) if module not in found]
        return found

    def exported_names(self, scope: Scope) -> list[str]:
        """Return the names that a scope exports."""
        return list(dict.fromkeys(name for each in self._stars(scope) for name in each.exports))

    def exported(self, scope: Scope, name: str, meaning: Meaning) -> Symbol | None:
        """Look a name up among a scope's exports."""
        for each in [scope] if name in scope.exports else self._stars(scope):
            if name in each.exports:
                return self._follow(each.exports[name], each, meaning)
        return None

    def _visible(self, scope: Scope | None, name: str, meaning: Meaning) -> Symbol | None:
        while scope is not None:
            if (meaning, name) in scope.symbols:
                return scope.symbols[meaning, name]
            if name in scope.imports:
                return self._follow(scope.imports[name], scope, meaning)
            scope = scope.parent
        return None

    def _import_of(self, scope: Scope, name: str) -> ts.Link | None:
        if name in scope.imports or scope.parent is None:
            return scope.imports.get(name)
        return self._import_of(scope.parent, name)

    def find(self, scope: Scope, name: ts.Name, meaning: Meaning) -> Symbol | None:
        """Resolve a dotted name. An imported name that is provided needs no file."""
        *outer, last = name.parts
        link = self._import_of(scope, outer[0]) if len(outer) == 1 else None
        if (name.module is not None and not outer) or (link and link.original is None):
            if (meaning, last) in self._provided:
                return self._provided[meaning, last]
            if any((other, last) in self._provided for other in MEANINGS):
                return None
        inside = None if name.module is None else self._module(name.module, name.at)
        symbol = None
        for at, part in enumerate(name.parts):
            wanted: Meaning = meaning if at == len(outer) else "namespace"
            if inside is not None:
                symbol = self.exported(inside, part, wanted)
            else:
                symbol = None if at else self._visible(scope, part, wanted)
            inside = symbol.members if symbol else None
        return symbol

    def unknown(self, scope: Scope, name: ts.Name, others: list[str]) -> Problem:
        """Explain why a name was not found."""
        *outer, last = name.parts
        link = self._import_of(scope, last)
        if not outer and link is not None and link.module is not None and link.original:
            known = self.exported_names(self._module(link.module, link.at))
            wanted = link.original[0]
            hint = suggest(wanted, set(known) - {wanted})
            return link.at.problem(f"{link.module!r} exports no such name as {wanted!r}{hint}")
        known = [*scope.names(), *others]
        if outer:
            parent = self.find(
                scope, ts.Name(name.at, tuple(outer), module=name.module), "namespace"
            )
            known = list(parent.members.exports) if parent and parent.members else []
        if last in known and not name.of_value:
            return name.at.problem(f"{last!r} is not a type; for a constant, write 'typeof {last}'")
        hint = suggest(last, set(known) - {last}) if len(self.problems) < 30 else ""
        what = "constant" if name.of_value else "type"
        return name.at.problem(f"unknown {what} {'.'.join(name.parts)!r}{hint}")
