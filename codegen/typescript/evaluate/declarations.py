"""Gives a type to each declared name: interfaces, aliases, enums and constants."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from codegen.model.schema import Doc, Field, Object
from codegen.model.types import Array, Index, Ref, Tuple, Type, union
from codegen.typescript import limits
from codegen.typescript.binding.scopes import Program, Symbol
from codegen.typescript.evaluate import origins
from codegen.typescript.evaluate.expressions import Context, Evaluator
from codegen.typescript.evaluate.origins import Place
from codegen.typescript.evaluate.store import NotData, Result, Store, compose
from codegen.typescript.syntax import jsdoc
from codegen.typescript.syntax import nodes as ts
from codegen.typescript.syntax.dependencies import computed_from


def parameters(symbol: Symbol) -> tuple[ts.Parameter, ...]:
    """Return the type parameters of a declaration."""
    first = symbol.declarations[0] if symbol.declarations else None
    return first.parameters if isinstance(first, ts.Interface | ts.Alias) else ()


def doc_of(symbol: Symbol) -> Doc:
    """Return what the first commented declaration of a symbol says."""
    item = next((d for d in symbol.declarations if d.comment.text or d.comment.tags), None)
    first = symbol.declarations[0]
    doc = jsdoc.document((item or first).comment, first.at.source.relative, first.at.line)
    written: list[ts.TypeNode] = []
    for each in symbol.declarations:
        if isinstance(each, ts.Alias):
            written.append(each.type)
        elif isinstance(each, ts.Interface):
            written += [*each.bases, each.body]
    return replace(doc, computed_from=computed_from(*written))


class Symbols:
    """One entry for each declaration, and for each instance of a generic one."""

    def __init__(
        self, store: Store, program: Program, paths: Mapping[Symbol, tuple[str, ...]]
    ) -> None:
        self.evaluator = Evaluator(store, program, self._refer)
        self._store = store
        self._paths = paths
        self._instances: dict[tuple[Symbol, tuple[Type, ...]], Ref] = {}
        self._defaults: dict[Symbol, tuple[Type, ...] | None] = {}
        self._values: dict[Symbol, Ref] = {}

    def place(self, symbol: Symbol) -> Place:
        """Return a fresh place for a symbol, under the name that it is exported by."""
        return origins.declared(self._paths.get(symbol, symbol.path))

    def _refer(self, symbol: Symbol, name: ts.Name, context: Context) -> Type:
        wanted = parameters(symbol)
        if name.of_value or any(isinstance(d, ts.Variable) for d in symbol.declarations):
            return self.typeof(symbol)
        least = sum(parameter.default is None for parameter in wanted)
        is_class = any(isinstance(d, ts.Behaviour) for d in symbol.declarations)
        if not is_class and not least <= len(name.arguments) <= len(wanted):
            count = str(least) if least == len(wanted) else f"{least} to {len(wanted)}"
            raise name.at.error(f"{name.parts[-1]} takes {count} type arguments")
        given = [
            self.evaluator.type(
                argument, context.part(parameter.name if len(wanted) > 1 else "Item")
            )
            for parameter, argument in zip(wanted, name.arguments, strict=False)
        ]
        if given and context.depth >= limits.GENERIC_DEPTH:
            raise symbol.declarations[0].at.error(
                f"the generic {name.parts[-1]!r} expands without end, "
                f"or more than {limits.GENERIC_DEPTH} levels deep, which is the limit"
            )
        return self.instance(symbol, given, context.depth + 1)

    def _arguments(self, symbol: Symbol, given: list[Type]) -> tuple[Type, ...]:
        context, arguments = Context(symbol.scope, self.place(symbol)), []
        for at, parameter in enumerate(parameters(symbol)):
            if at < len(given):
                arguments.append(given[at])
            elif parameter.default is not None:
                arguments.append(
                    self.evaluator.type(parameter.default, context.part(parameter.name))
                )
            context = context.bind(parameter.name, arguments[-1])
        return tuple(arguments)

    def _default_arguments(self, symbol: Symbol) -> tuple[Type, ...] | None:
        if any(parameter.default is None for parameter in parameters(symbol)):
            return None
        if symbol not in self._defaults:
            self._defaults[symbol] = None
            self._defaults[symbol] = self._arguments(symbol, [])
        if self._defaults[symbol] is None:
            raise symbol.declarations[0].at.error("a type parameter has a circular default")
        return self._defaults[symbol]

    def instance(self, symbol: Symbol, given: list[Type], depth: int = 0) -> Ref:
        """Return a declared type. A generic one with its defaults keeps its plain name."""
        if symbol.resolved is not None:
            return Ref(symbol.resolved)
        defaults = self._default_arguments(symbol)
        arguments = self._arguments(symbol, given) if given else defaults or ()
        if (symbol, arguments) not in self._instances:
            place, at = self.place(symbol), symbol.declarations[0].at
            if arguments != defaults:
                self._store.count_instance(at)
                place = place.part("Of" + "And".join(map(self._store.label, given)))
            names = [parameter.name for parameter in parameters(symbol)]
            bindings = dict(zip(names, arguments, strict=True))
            context = Context(symbol.scope, place, bindings, depth * (arguments != defaults))
            compute = partial(self._body, symbol, context)
            self._instances[symbol, arguments] = self._store.declare(
                place, at, compute, doc_of(symbol)
            )
        return self._instances[symbol, arguments]

    def typeof(self, symbol: Symbol) -> Ref:
        """Return the type of a constant, an enum member or an enum."""
        if symbol.resolved is not None:
            return Ref(symbol.resolved)
        if symbol not in self._values:
            first, place = symbol.declarations[0], self.place(symbol).part("Type")
            compute = partial(self._value_type, symbol, Context(symbol.scope, place))
            self._values[symbol] = self._store.defer(place, first.at, compute)
        return self._values[symbol]

    def _enum_members(self, symbol: Symbol) -> dict[str, Ref]:
        found = symbol.members.symbols.items() if symbol.members else ()
        return {name: self.typeof(s) for (meaning, name), s in found if meaning == "type"}

    def _value_type(self, symbol: Symbol, context: Context) -> Result:
        first = symbol.declarations[0]
        if isinstance(first, ts.Variable):
            return self.evaluator.type(first.type, context)
        if isinstance(first, ts.Enum):
            members = self._enum_members(symbol).items()
            return compose((Field(n, t, True, context.place.path) for n, t in members), ())
        return NotData("a function")

    def _body(self, symbol: Symbol, context: Context) -> Result:
        for item in symbol.declarations:
            if isinstance(item, ts.Behaviour):
                return NotData(f"the class {item.name}", drops=item.has_methods)
            if isinstance(item, ts.Alias):
                return self.evaluator.documented(item.type, item.comment, context)
        interfaces = [item for item in symbol.declarations if isinstance(item, ts.Interface)]
        if interfaces:
            return self._interface(interfaces, context)
        return union(self._enum_members(symbol).values())

    def _interface(self, declarations: list[ts.Interface], context: Context) -> Result:
        store, evaluator = self._store, self.evaluator
        own = []
        for item in declarations:
            body = evaluator.compute(item.body, context)
            if isinstance(body, NotData):
                return replace(body, what=f"{item.name}, an interface with methods")
            if isinstance(body, Ref):
                return body
            own.append(body if isinstance(body, Object) else store.shape(body) or Object())
        fields: dict[str, Field] = {}
        indexes: dict[str | None, Index] = {}
        bases = []
        for node in (base for item in declarations for base in item.bases):
            arms = store.arms(evaluator.type(node, context.part("Base")))
            if obstacle := store.obstacle(arms):
                return obstacle
            if len(arms) == 1 and isinstance(arms[0], Array | Tuple):
                if any(shape.fields for shape in own):
                    return NotData(f"{context.place.path}, an array with members")
                return arms[0]
            shape = store.shape(arms[0]) if len(arms) == 1 else None
            if shape is None:
                raise node.at.error("a base must be one object type")
            bases += [arms[0].name] if isinstance(arms[0], Ref) else []
            for field in shape.fields:
                fields.setdefault(field.name, field)
            indexes = {index.pattern: index for index in shape.indexes} | indexes
        for shape in own:
            fields |= {field.name: field for field in shape.fields}
            indexes |= {index.pattern: index for index in shape.indexes}
        return compose(fields.values(), indexes.values(), bases, named=True)
