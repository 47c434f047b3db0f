"""Resolves a TypeScript file, or a schema that needs changing, into the model."""

import re

from codegen.errors import InputError, Problem
from codegen.model.schema import Constant, Schema
from codegen.model.types import Number, Ref, Type
from codegen.text import sha256
from codegen.typescript.binding import exports
from codegen.typescript.binding.exports import Exports
from codegen.typescript.binding.lookup import Lookup
from codegen.typescript.binding.modules import Modules
from codegen.typescript.binding.scopes import Scope, Symbols
from codegen.typescript.evaluate import resolved_schemas
from codegen.typescript.evaluate.adjustments import Adjustments
from codegen.typescript.evaluate.context import Context
from codegen.typescript.evaluate.declarations import DeclaredTypes
from codegen.typescript.evaluate.origins import Origin
from codegen.typescript.evaluate.store import Store
from codegen.typescript.lower import duplicates, naming, sizes
from codegen.typescript.lower.roots import Roots
from codegen.typescript.options import Options, Reader, Resolved
from codegen.typescript.source import At, Source
from codegen.typescript.syntax import nodes as ts

__all__ = ["Options", "adjust", "resolve"]


def resolve(name: str, text: str, shown: str, reader: Reader, options: Options) -> Resolved:
    """Resolve a file. Raises `InputError` with every problem in it."""
    source = Source(text, shown)
    if shown.endswith(".json") or text.lstrip().startswith("{"):
        raise At(source).error("this is JSON, not TypeScript; give the schema.ts that it came from")
    try:
        return _Run(At(source), reader, options).file(name, source)
    except RecursionError:
        raise At(source).error("aliases or bases are chained too deeply to follow") from None


def adjust(schema: Schema, options: Options) -> Resolved:
    """Apply overrides and exclusions to a resolved schema, or bind it to a core."""
    start = At(Source("", f"snapshot of {schema.name}"))
    return _Run(start, lambda _: None, options).snapshot(schema)


def _position(problem: Problem) -> tuple[str, int, int]:
    span = problem.span
    return (span.file, span.line, span.column) if span else ("", 0, 0)


class _Run:
    """Takes one schema through the stages."""

    def __init__(self, start: At, reader: Reader, options: Options) -> None:
        self._start, self._options = start, options
        self._problems: list[Problem] = []
        self._adjustments = Adjustments(options.overrides, options.exclude, self._override)
        self._store = Store(start, self._adjustments.apply, self._problems)
        core: Symbols = {}
        if options.core is not None:
            core = resolved_schemas.add(self._store, options.core, start, as_core=True)
        self._modules = Modules(reader, options.packages, self._problems)
        self._lookup = Lookup(self._modules, core, options.core.name if options.core else None)

    def file(self, name: str, source: Source) -> Resolved:
        file_name = re.split(r"[/:\\]", source.shown)[-1]
        exported = exports.of_file(self._lookup, self._modules.load_main(source, file_name))
        self._problems += exported.problems
        roots = self._start_evaluating(exported)
        roots.add_exports(exported)
        return self._finish(name, roots, roots.constants, None)

    def snapshot(self, schema: Schema) -> Resolved:
        symbols = resolved_schemas.add(
            self._store, schema, self._start, as_core=False, core=self._options.core
        )
        roots = self._start_evaluating(Exports(Scope(symbols=symbols)))
        for declaration in schema.own():
            if declaration.exported:
                roots.add_entry(Ref(declaration.name), declaration.name)
        return self._finish(schema.name, roots, list(schema.constants), schema)

    def _start_evaluating(self, exported: Exports) -> Roots:
        self._scope = exported.scope
        self._types = DeclaredTypes(self._store, self._lookup, exported.paths())
        return Roots(self._store, self._types, self._adjustments)

    def _override(self, alias: ts.Alias, origin: Origin) -> Type:
        """Evaluate an override among the schema's names, where `integer` is known too."""
        context = Context(self._scope, origin)
        if ("type", "integer") not in self._scope.symbols:
            context = context.bind("integer", Number(integer=True))
        return self._types.evaluator.documented(alias.type, alias.comment, context)

    def _digest(self) -> str:
        """Hash every file that took part. Imports are read on demand, so this comes last."""
        sources = sorted(self._modules.sources, key=lambda source: source.relative)
        return sha256("\0".join(source.data.decode() for source in sources))

    def _finish(
        self, name: str, roots: Roots, constants: list[Constant], snapshot: Schema | None
    ) -> Resolved:
        entries, lowered = self._store.entries, roots.lower()
        if problems := self._problems or sizes.problems(lowered, entries):
            raise InputError(*sorted(problems, key=_position))
        if not lowered:
            message = "no types: this file exports no interface, type or enum of data"
            raise self._start.error(message)
        lowered, origins = duplicates.merge(lowered, entries)
        declarations = naming.name_types(lowered, origins, {each.name for each in constants})

        used = frozenset(self._adjustments.used)
        overrides = dict(snapshot.overrides) if snapshot else {}
        overrides |= {path: text for path, text in self._options.overrides.items() if path in used}
        digest = snapshot.sha256 if snapshot else self._digest()
        named_constants = naming.name_constants(constants, declarations)
        schema = Schema(name, declarations, named_constants, digest, overrides)

        notices = list(dict.fromkeys(self._store.notices))
        notices += self._adjustments.notices()
        notices += [f"{self._start.source.shown}: {notice}" for notice in roots.notices()]
        return Resolved(schema, tuple(notices), used)
