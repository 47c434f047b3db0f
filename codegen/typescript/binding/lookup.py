"""Looks names up, through namespaces, imports and re-exports."""

from collections.abc import Collection
from typing import TypeAlias

from codegen.errors import InputError, Problem, suggest
from codegen.typescript.binding.modules import Modules
from codegen.typescript.binding.scopes import MEANINGS, Meaning, Scope, Symbol, Symbols
from codegen.typescript.syntax import nodes as ts

_Trail: TypeAlias = frozenset[tuple[ts.Link, Meaning]]
"""The links that a lookup is in the middle of following. One that comes up again is a cycle."""
_START: _Trail = frozenset()


class Lookup:
    """Finds symbols. `core` holds the names that an extension imports without any file."""

    def __init__(self, modules: Modules, core: Symbols, core_name: str | None = None) -> None:
        self._modules = modules
        self._core, self._core_name = core, core_name

    def find(
        self, scope: Scope, name: ts.Name, meaning: Meaning, trail: _Trail = _START
    ) -> Symbol | None:
        """Resolve a dotted name, as it is written in a scope."""
        *namespaces, last = name.parts
        if self._is_member_of_module(scope, name):
            if any((each, last) in self._core for each in MEANINGS):
                return self._core.get((meaning, last))
        steps: list[tuple[str, Meaning]] = [(part, "namespace") for part in namespaces]
        (first, first_meaning), *inner = [*steps, (last, meaning)]
        if name.module is None:
            symbol = self._visible(scope, first, first_meaning, trail)
        else:
            module = self._load(name.module, name)
            symbol = self.exported(module, first, first_meaning, trail)
        for part, wanted in inner:
            if symbol is None or symbol.members is None:
                return None
            symbol = self.exported(symbol.members, part, wanted, trail)
        return symbol

    def _load(self, module: str, name: ts.Name) -> Scope:
        """Load the module that a name is imported from, because the core has no such name."""
        try:
            return self._modules.load(module, name.at)
        except InputError as error:
            problem = error.problems[0]
            if self._core_name is None or problem.span != name.at.problem("").span:
                raise
            lack = f"the core revision {self._core_name} has no {name.parts[0]!r}"
            advice = "If only other revisions have it, list those in the extension's 'revisions'"
            raise name.at.error(f"{lack}. {advice}. Otherwise: {problem.message}") from None

    def exported(
        self, scope: Scope, name: str, meaning: Meaning, trail: _Trail = _START
    ) -> Symbol | None:
        """Look a name up among a scope's exports."""
        for each in [scope] if name in scope.exports else self._with_reexported(scope):
            if name in each.exports:
                return self._follow(each.exports[name], each, meaning, trail)
        return None

    def exported_names(self, scope: Scope) -> list[str]:
        """Return the names that a scope exports."""
        names = (name for each in self._with_reexported(scope) for name in each.exports)
        return list(dict.fromkeys(names))

    def why_unknown(
        self, scope: Scope, name: ts.Name, also_known: Collection[str], *, with_hint: bool
    ) -> Problem:
        """Explain why a name was not found."""
        *namespaces, last = name.parts
        link = scope.import_of(last)
        if not namespaces and link is not None and link.module is not None and link.original:
            known = self.exported_names(self._modules.load(link.module, link.at))
            wanted = link.original[0]
            hint = suggest(wanted, set(known) - {wanted})
            return link.at.problem(f"{link.module!r} exports no such name as {wanted!r}{hint}")
        known = [*scope.names(), *also_known]
        if namespaces:
            outer = ts.Name(name.at, tuple(namespaces), module=name.module)
            parent = self.find(scope, outer, "namespace")
            known = list(parent.members.exports) if parent and parent.members else []
        if last in known and not name.of_value:
            return name.at.problem(f"{last!r} is not a type; for a constant, write 'typeof {last}'")
        hint = suggest(last, set(known) - {last}) if with_hint else ""
        what = "constant" if name.of_value else "type"
        return name.at.problem(f"unknown {what} {'.'.join(name.parts)!r}{hint}")

    def _is_member_of_module(self, scope: Scope, name: ts.Name) -> bool:
        """Tell whether a name is `import("m").A`, or `m.A` after `import * as m`."""
        if len(name.parts) == 1:
            return name.module is not None
        link = scope.import_of(name.parts[0])
        return len(name.parts) == 2 and link is not None and link.original is None

    def _visible(self, scope: Scope, name: str, meaning: Meaning, trail: _Trail) -> Symbol | None:
        if (meaning, name) in scope.symbols:
            return scope.symbols[meaning, name]
        if name in scope.imports:
            return self._follow(scope.imports[name], scope, meaning, trail)
        return None if scope.parent is None else self._visible(scope.parent, name, meaning, trail)

    def _follow(
        self, link: ts.Link, scope: Scope, meaning: Meaning, trail: _Trail
    ) -> Symbol | None:
        if (link, meaning) in trail:
            return None
        if link.original is not None:
            name = ts.Name(link.at, link.original, module=link.module)
            return self.find(scope, name, meaning, trail | {(link, meaning)})
        if link.module is not None and meaning == "namespace":
            return Symbol((link.name,), scope, members=self._modules.load(link.module, link.at))
        return None

    def _with_reexported(self, scope: Scope) -> list[Scope]:
        """Return a scope and all those whose exports it passes on."""
        found = [scope]
        for current in found:
            for module in current.reexported:
                loaded = self._modules.load(module.text, module.at)
                if loaded not in found:
                    found.append(loaded)
        return found
