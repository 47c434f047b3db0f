"""Prints each `_to_*.py`: the writer for one release, or for an extension on one release.

The oldest release's writer has a method for every class. Each later one is a subclass of the
one before it, and holds only the methods that differ.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from codegen.api import names
from codegen.config import Settings
from codegen.emit import formatting
from codegen.emit.imports import ImportBlock
from codegen.emit.unified.class_writers import ClassWriter
from codegen.emit.unified.statements import Lines
from codegen.protocol import conventions, conversions
from codegen.templating import literal, render
from codegen.unify import questions
from codegen.unify.cases import Kind
from codegen.unify.classes import Naming
from codegen.unify.comparison import Comparison, DeclaredKey, Fate, Source
from codegen.unify.fitting import classes_at
from codegen.unify.releases import any_params, module_of
from codegen.unify.run import Unified

Members = dict[str, Lines]
"""The lines of each method and class attribute of a writer, by its name."""

_MCP_RULES = "._runtime.unified.mcp_rules."
_RUNTIME_NAMES = {
    "ABSENT": "fields",
    "Model": "base",
    "BaseWriter": "unified.writer",
    "Choice": "unified.choosing",
    "Json": "unified.scalar_writer",
    "PLAIN_CLASSES": "unified.subclasses",
    "Place": "unified.outcome",
    "Refusal": "unified.outcome",
    "choosing": "unified",
    "mcp_rules": "unified",
    "translation": "unified",
    "UsersFunction": "unified.replacing",
}
_STRING = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")


def model_in(module: str, name: str, naming: Naming) -> str | None:
    """Return the source for a unified class, in a file of the core or of an extension."""
    if name not in naming.attributes:
        return None
    prefix = "models" if module_of(name) == module else "core"
    return f"{prefix}.{naming.of(name).rpartition('.')[2]}"


def imports_for(body: str, module: str) -> ImportBlock:
    """Return the imports of all that some printed code names."""
    imports, up = ImportBlock(), "...." if module else ".."
    used = set(re.findall(r"(?<![.\w])\w+", _STRING.sub("", body)))
    for name in used & _RUNTIME_NAMES.keys():
        imports.take(f"{up}_runtime.{_RUNTIME_NAMES[name]}", name)
    imports.take("typing", *used & {"Any", "ClassVar"})
    for name, home in (("models", "."), ("core", "...")):
        if name in used:
            imports.take_as(home, "_models", name)
    return imports


class _Module:
    """Works out the members of the writer for the core, or for an extension, on one release."""

    def __init__(
        self, comparison: Comparison, naming: Naming, module: str, settings: Settings
    ) -> None:
        self._comparison, self._naming, self._module = comparison, naming, module
        self._unified, self._settings = comparison.unified, settings
        self._wanted: dict[tuple[str, bool], str] = {}

    def _model(self, name: str) -> str | None:
        return model_in(self._module, name, self._naming)

    def _method(self, name: str, is_loose: bool) -> str:
        """Return the name of the method for a class, and remember to print it."""
        if (name, is_loose) not in self._wanted:
            is_loose = is_loose and self._demands_something(name)
            method = "write_" + self._naming.of(name).replace(".", "_")
            self._wanted[name, is_loose] = f"{method}_loosely" if is_loose else method
        return self._wanted[name, is_loose]

    def _demands_something(self, name: str) -> bool:
        keys = (key for key in self._comparison.keys(name).values() if isinstance(key, DeclaredKey))
        return any(key.own.required or key.source is not Source.NOWHERE for key in keys)

    def methods(self, in_core: Members) -> Members:
        """Return the methods. Those that the core's writer has are left to it."""
        schema, found = self._comparison.own, Members()
        order: dict[str, tuple[str, str, bool, int]] = {}
        for name in schema.declarations:
            if schema.object(name) and module_of(name) == self._module:
                self._method(name, False)
        while pending := [
            key for key, n in self._wanted.items() if n not in found and n not in in_core
        ]:
            for name, is_loose in pending:
                writer = ClassWriter(
                    name,
                    self._comparison,
                    self._naming,
                    self._method,
                    self._model,
                    is_loose=is_loose,
                    has_users_bases=bool(self._settings.base_class or self._settings.style.mixins),
                )
                for position, (method, body) in enumerate(writer.print().items()):
                    returned = "Any" if position and method.startswith("write_") else "Json"
                    head = f"def {method}(self, value: Any, at: Place) -> {returned}:"
                    found[method] = [head, *(f"    {line}" for line in body)]
                    order[method] = self._first_name(name), name, is_loose, position
                for attribute, choice in writer.choices.items():
                    found[attribute] = choice
                    order[attribute] = self._first_name(name), name, is_loose, -1
        return {method: found[method] for method in sorted(found, key=order.__getitem__)}

    def _first_name(self, name: str) -> str:
        """Return what a class was called at first, so that renaming it moves no method."""
        return next(
            r.own_names[name] for r in self._unified.restored_releases if name in r.own_names
        )

    def _listed(self, names: Sequence[str]) -> str:
        models = [model for name in names if (model := self._model(name))]
        return f"({', '.join(models)}{',' if len(models) == 1 else ''})"

    def attributes(self) -> Members:
        """Return the class attributes of the core's writer."""
        unified, decisions = self._unified, self._unified.decisions
        sends_all = self._settings.style.send_unknown_keys
        instead = {}
        for name, path in decisions.instead.items():
            is_ours = path.startswith(_MCP_RULES)
            own = f"mcp_rules.{path.removeprefix(_MCP_RULES)}"
            instead[self._model(name)] = own if is_ours else f"UsersFunction({literal(path)})"
        lossless = [
            name
            for path in conversions.LOSSLESS
            for name in unified.paths.types(path)
            if decisions.instead.get(name, "").startswith(_MCP_RULES)
        ]
        why_not = {
            self._model(case.items[0].subject.name): literal(questions.in_a_sentence(case))
            for case in decisions.open
            if case.kind is Kind.ARM
        }
        not_dropped = {
            f"({self._model(name)}, {literal(key)})": (
                "None" if how.fate is Fate.KEPT else literal(how.question or "")
            )
            for (name, key), how in self._comparison.not_dropped_for_stand_ins().items()
        }
        values = {
            "extensible": self._listed(self._extensible()),
            "extension_keys": "()" if sends_all else self._extension_keys(),
            "instead": _mapping(instead),
            "lossless": self._listed(lossless),
            "why_not": _mapping(why_not),
            "not_dropped": _mapping(not_dropped),
        }
        return {
            name: [f"{name}{': ClassVar[Any]' if text[0] == '{' else ''} = {text}"]
            for name, text in values.items()
            if text not in ("()", "{}")
        }

    def _extensible(self) -> list[str]:
        """Return the classes of results, params and `_meta`, without those that a base covers."""
        release, merged = self._comparison.release, self._comparison.merged
        found = [release.carried("result", "result") or ""]
        found += any_params(self._unified.restored_releases).values()
        for holder in self._comparison.own.declarations:
            for key in ("params", conventions.META_KEY):
                if not module_of(holder) and (field := merged.members(holder).get(key)):
                    found += classes_at(merged, field.type)
        return sorted(
            {n for n in found if set(found).isdisjoint(self._naming.ancestors.get(n, ()))}
        )

    def _extension_keys(self) -> str:
        schema = self._comparison.own
        shapes = (schema.members(name) for name in schema.declarations if module_of(name))
        return literal(tuple(sorted({field.name for shape in shapes for field in shape.fields})))


def _mapping(items: Mapping[str | None, str] | Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{key}: {value}" for key, value in items.items() if key) + "}"


def _class_body(members: Members) -> str:
    texts = []
    for lines in members.values():
        indented = [f"    {line}" for line in lines]
        # A `Choice` is one statement on several lines, and is laid out already.
        is_laid_out = lines[0].endswith("Choice(")
        texts.append("\n".join(indented if is_laid_out else map(formatting.format_line, indented)))
    return "\n\n".join(texts)


def _source(release: str, module: str, earlier: str | None, members: Members) -> str:
    """Return a writer's file. `earlier` is the release whose writer it builds on."""
    body = _class_body(members)
    bases = ["EarlierWriter"] if earlier else []
    bases += ["CoreWriter"] if module else []
    imports = imports_for(f"{body} {'' if bases else 'BaseWriter'}", module)
    if earlier:
        imports.take_as(f"._to_{names.module_name(earlier)}", "Writer", "EarlierWriter")
    if module:
        imports.take_as(f"..._to_{names.module_name(release)}", "Writer", "CoreWriter")
    head = render(
        "unified/writer.py",
        release=release,
        earlier=earlier,
        imports=imports.source(),
        bases=bases or ["BaseWriter"],
        deprecates=True,
    )
    return formatting.format_source(head) + (f"\n{body}\n" if body else "")


def _modules(
    comparison: Comparison, naming: Naming, settings: Settings
) -> Iterator[tuple[str, Members]]:
    core = _Module(comparison, naming, "", settings)
    in_core = core.attributes() | core.methods({})
    yield "", in_core
    for module in comparison.release.modules:
        yield module, _Module(comparison, naming, module, settings).methods(in_core)


def files(unified: Unified, naming: Naming, settings: Settings) -> dict[str, str]:
    """Return the text of each writer, by its path in `unified`."""
    found = {}
    inherited: dict[str, Members] = {}
    earlier: dict[str, str] = {}
    for position, release in enumerate(unified.restored_releases):
        for module, members in _modules(Comparison(unified, position), naming, settings):
            before = inherited.setdefault(module, {})
            own = {name: lines for name, lines in members.items() if before.get(name) != lines}
            folder = f"extensions/{module}/" if module else ""
            path = f"{folder}_to_{names.module_name(release.name)}.py"
            found[path] = _source(release.name, module, earlier.get(module), own)
            before |= members
            earlier[module] = release.name
    return found
