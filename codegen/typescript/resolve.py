"""Resolves a TypeScript file, or a schema that needs changing, into the model."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from codegen.errors import InputError
from codegen.model.schema import Constant, Schema
from codegen.model.types import NULL, Json, Literal, Number, Ref, Tuple, Type
from codegen.text import sha256
from codegen.typescript import limits
from codegen.typescript.binding import exports
from codegen.typescript.binding.exports import Export
from codegen.typescript.binding.scopes import Program, Reader, Scope, Symbol
from codegen.typescript.evaluate import origins
from codegen.typescript.evaluate.adjustments import Adjustments
from codegen.typescript.evaluate.declarations import Symbols, doc_of, parameters
from codegen.typescript.evaluate.expressions import Context
from codegen.typescript.evaluate.origins import Place
from codegen.typescript.evaluate.resolved_schemas import restore
from codegen.typescript.evaluate.store import FAILED, NotData, Store
from codegen.typescript.lower import naming
from codegen.typescript.lower.declarations import Lowering
from codegen.typescript.source import At, Source
from codegen.typescript.syntax import nodes as ts

_NAMES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Options:
    """What changes a schema as it is resolved."""

    core: Schema | None = None
    """Supplies every imported name that it exports, whichever module the import names."""
    overrides: Mapping[str, str] = field(default_factory=dict)
    exclude: Collection[str] = ()


@dataclass(frozen=True, slots=True)
class Resolved:
    """A schema, what the user should know about it, and which adjustments matched."""

    schema: Schema
    notices: tuple[str, ...] = ()
    adjusted: frozenset[str] = frozenset()


def resolve(name: str, text: str, shown: str, reader: Reader, options: Options) -> Resolved:
    """Resolve a file. Raises `InputError` with every problem in it."""
    source = Source(text, shown)
    if shown.endswith(".json") or text.lstrip().startswith("{"):
        raise At(source).error("this is JSON, not TypeScript; give the schema.ts that it came from")
    try:
        return _Resolver(At(source), reader, options).file(name, source)
    except RecursionError:
        raise At(source).error("aliases or bases are chained too deeply to follow") from None


def adjust(schema: Schema, options: Options) -> Resolved:
    """Apply overrides and exclusions to a resolved schema, or bind it to a core."""
    start = At(Source("", f"snapshot of {schema.name}"))
    return _Resolver(start, lambda _: None, options).snapshot(schema)


class _Resolver:
    def __init__(self, start: At, reader: Reader, options: Options) -> None:
        self._start, self._options = start, options
        self._adjustments = Adjustments(options.overrides, options.exclude, self._override)
        self._store = Store(start, self._adjustments.apply)
        provided = restore(self._store, options.core, start, as_core=True) if options.core else {}
        self._program = Program(reader, provided)
        self._program.problems = self._store.problems
        self._scope = Scope()
        self._paths: dict[Symbol, tuple[str, ...]] = {}
        self._symbols = Symbols(self._store, self._program, self._paths)
        self._lowering = Lowering(self._store, self._symbols.evaluator.intersections)
        self._left_out: list[tuple[str, str]] = []

    def _override(self, alias: ts.Alias, place: Place) -> Type:
        declared = ("type", "integer") in self._scope.symbols
        context = Context(self._scope, place, {} if declared else {"integer": Number(True)})
        return self._symbols.evaluator.documented(alias.type, alias.comment, context)

    def snapshot(self, schema: Schema) -> Resolved:
        self._scope.symbols |= restore(self._store, schema, self._start, as_core=False)
        for declaration in schema.own():
            if declaration.exported:
                self._root(Ref(declaration.name), declaration.name)
        return self._finish(schema.name, schema.sha256, list(schema.constants), schema.overrides)

    def file(self, name: str, source: Source) -> Resolved:
        main = self._program.add(source, re.split(r"[/:\\]", source.shown)[-1])
        self._scope = exports.unwrap(self._program, main)
        found = list(exports.walk(self._program, self._scope))
        for export in sorted(found, key=lambda export: export.path != export.symbol.path):
            self._paths.setdefault(export.symbol, export.path)
        constants = []
        for export in found:
            if export.meaning == "value":
                constants += self._constant(export)
            elif not any(
                isinstance(d, ts.Variable | ts.Behaviour) for d in export.symbol.declarations
            ):
                self._type(export)
        done = self._finish(name, "", constants, {})
        # Imports are read on demand, so only now is it known which files took part.
        read = sorted(self._program.sources, key=lambda each: each.relative)
        digest = sha256("\0".join(each.data.decode() for each in read))
        return replace(done, schema=replace(done.schema, sha256=digest))

    def _type(self, export: Export) -> None:
        symbol, name = export.symbol, ".".join(export.path)
        if symbol.resolved is not None:
            return
        if any(parameter.default is None for parameter in parameters(symbol)):
            self._left_out.append(("generic without defaults", name))
            return
        try:
            ref = self._symbols.instance(symbol, [])
        except InputError as error:
            self._store.recover(error)
            return
        if self._paths[symbol] != export.path:
            place, at, target = origins.declared(export.path), symbol.declarations[0].at, ref
            ref = self._store.declare(place, at, lambda: target, doc_of(symbol))
        self._store.entries[ref.name].exported = True
        self._root(ref, name)

    def _root(self, ref: Ref, name: str) -> None:
        obstacle = self._lowering.obstacle(ref)
        if obstacle is None:
            self._lowering.want(ref.name)
        elif obstacle is not FAILED and name not in self._options.exclude:
            self._left_out.append(("not data", name))

    def _constant(self, export: Export) -> list[Constant]:
        symbol, place = export.symbol, origins.declared(export.path)
        first = symbol.declarations[0] if symbol.declarations else None
        if first is None or isinstance(first, ts.Enum):
            return []
        if place.path in self._options.exclude:
            self._adjustments.used.add(place.path)
            return []
        if isinstance(first, ts.Variable):
            context = Context(symbol.scope, place)
            compute = partial(self._symbols.evaluator.type, first.value, context)
            value = self._value(self._store.defer(place, first.at, compute), [limits.INSTANCES])
            if not isinstance(value, NotData):
                return [Constant(place.name, value, doc_of(symbol))]
        self._left_out.append(("not data", place.path))
        return []

    def _value(self, type_: Type, budget: list[int], depth: int = 0) -> "Json | NotData":
        """Return the only value of a type, if it has just one."""
        arms = self._store.arms(type_)
        budget[0] -= 1
        if len(arms) != 1 or budget[0] < 0 or depth > limits.NESTING:
            return FAILED
        if isinstance(arms[0], Literal) or arms[0] == NULL:
            return arms[0].value if isinstance(arms[0], Literal) else None
        shape = self._store.shape(arms[0])
        if isinstance(arms[0], Tuple) and arms[0].shortest == len(arms[0].items):
            types = arms[0].items
        elif shape is not None and shape.fields and all(f.required for f in shape.fields):
            types = tuple(member.type for member in shape.fields)
        else:
            return FAILED
        found = [self._value(each, budget, depth + 1) for each in types]
        values = [value for value in found if not isinstance(value, NotData)]
        if len(values) < len(found):
            return FAILED
        return dict(zip((f.name for f in shape.fields), values, strict=True)) if shape else values

    def _finish(
        self, name: str, digest: str, constants: list[Constant], earlier: Mapping[str, str]
    ) -> Resolved:
        store, used = self._store, self._adjustments.used
        lowered = self._lowering.declarations()
        if store.problems:
            where = [
                (p.span.file, p.span.line, p.span.column) if p.span else ("", 0, 0)
                for p in store.problems
            ]
            order = sorted(range(len(where)), key=where.__getitem__)
            raise InputError(*(store.problems[at] for at in order))
        if not lowered:
            raise self._start.error(
                "no types: this file exports no interface, type or enum of data"
            )
        taken = {constant.name for constant in constants}
        declarations = naming.named(store, lowered, taken)
        constants = naming.distinct(constants, set(declarations))
        notices = list(dict.fromkeys(store.notices))
        for reason, count in Counter(reason for reason, _ in self._left_out).items():
            names = [each for why, each in self._left_out if why == reason]
            shown = ", ".join(names[:_NAMES_SHOWN]) + ", ..." * (count > _NAMES_SHOWN)
            plural = "s" * (count > 1)
            notices.append(
                f"{self._start.source.shown}: left out {count} declaration{plural} ({reason}): {shown}"
            )
        overrides = {**earlier, **{p: t for p, t in self._options.overrides.items() if p in used}}
        schema = Schema(name, declarations, tuple(constants), digest, overrides)
        return Resolved(schema, tuple(notices), frozenset(used))
