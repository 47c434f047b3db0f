"""Gives a type to each declared name: interfaces, aliases, enums and constants."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from codegen.model.schema import Doc, Field, Object
from codegen.model.types import Array, Index, Ref, Tuple, Type, rename
from codegen.typescript import limits
from codegen.typescript.binding.lookup import Lookup
from codegen.typescript.binding.scopes import Symbol
from codegen.typescript.evaluate import labels, tags
from codegen.typescript.evaluate.compiler_types import on_the_wire, union
from codegen.typescript.evaluate.context import Context
from codegen.typescript.evaluate.expressions import Evaluator
from codegen.typescript.evaluate.origins import Origin
from codegen.typescript.evaluate.store import NotData, Result, Store, object_or_map
from codegen.typescript.syntax import nodes as ts
from codegen.typescript.syntax.dependencies import computed_from
from codegen.typescript.syntax.documentation import document
from codegen.typescript.syntax.jsdoc import NO_COMMENT

_Arguments: TypeAlias = tuple[Type, ...]


def doc_of(symbol: Symbol) -> Doc:
    """Return what the first commented declaration of a symbol says."""
    comments = (item.comment for item in symbol.declarations if item.comment != NO_COMMENT)
    written: list[ts.TypeNode] = []
    for item in symbol.declarations:
        if isinstance(item, ts.Alias):
            written.append(item.type)
        elif isinstance(item, ts.Interface):
            written += [*item.bases, item.body]
    return document(next(comments, NO_COMMENT), symbol.declarations[0].at, computed_from(*written))


class DeclaredTypes:
    """Makes one entry for each declaration, and for each instance of a generic one."""

    def __init__(
        self, store: Store, lookup: Lookup, exported_as: Mapping[Symbol, tuple[str, ...]]
    ) -> None:
        self.evaluator = Evaluator(store, lookup, self._refer)
        self._store = store
        self._exported_as = exported_as
        self._instances: dict[tuple[Symbol, _Arguments], Ref] = {}
        self._first_lookalikes: dict[tuple[Symbol, _Arguments], Ref] = {}
        self._defaults: dict[Symbol, _Arguments] = {}
        self._defaults_under_way: set[Symbol] = set()
        self._values: dict[Symbol, Ref] = {}

    def instance(self, symbol: Symbol, given: Sequence[Type] = (), depth: int = 0) -> Ref:
        """Return a declared type. A generic one with its defaults keeps its plain name."""
        if symbol.resolved is not None:
            return Ref(symbol.resolved)
        defaults = self._default_arguments(symbol)
        arguments = self._fill_in(symbol, given) if given else defaults or ()
        if (symbol, arguments) in self._instances:
            return self._instances[symbol, arguments]
        at, origin = symbol.declarations[0].at, self._origin(symbol)
        exact_origin = origin
        if arguments == defaults:
            depth = 0
        else:
            self._store.count_instance(at)
            exact_origin = origin.part(self._suffix(given, exact=True))
        on_wire = self._on_the_wire(arguments)
        lookalike = self._first_lookalikes.get((symbol, on_wire))
        if lookalike is not None:
            origin = self._store.entries[lookalike.name].origin
        elif defaults is None or on_wire != self._on_the_wire(defaults):
            origin = origin.part(self._suffix(given, exact=False))
        names = [parameter.name for parameter in symbol.parameters]
        bindings = dict(zip(names, arguments, strict=True))

        def compute(whole: Origin) -> Result:
            return self._body(symbol, Context(symbol.scope, whole, bindings, depth))

        ref = self._store.declare(origin, at, compute, doc_of(symbol))
        entry = self._store.entries[ref.name]
        entry.exact_origin = exact_origin
        entry.lookalike_of = None if lookalike is None else lookalike.name
        self._instances[symbol, arguments] = ref
        self._first_lookalikes.setdefault((symbol, on_wire), ref)
        return ref

    def _origin(self, symbol: Symbol) -> Origin:
        return Origin.of_declaration(self._exported_as.get(symbol, symbol.path))

    def _suffix(self, given: Sequence[Type], *, exact: bool) -> str:
        return "Of" + "And".join(labels.of_type(self._store, each, exact=exact) for each in given)

    def _on_the_wire(self, arguments: _Arguments) -> _Arguments:
        """Make arguments equal where they differ only as `any` and `unknown` do."""

        def first_lookalike(key: str) -> Ref:
            return Ref(self._store.entries[key].lookalike_of or key)

        return tuple(on_the_wire(rename(argument, first_lookalike)) for argument in arguments)

    def _refer(self, symbol: Symbol, name: ts.Name, context: Context) -> Type:
        """Return the type that a name stands for, now that its symbol is known."""
        if name.of_value or symbol.is_declared_as(ts.Variable):
            return self._typeof(symbol)
        parameters = symbol.parameters
        least, most = sum(each.default is None for each in parameters), len(parameters)
        if not symbol.is_declared_as(ts.Behaviour) and not least <= len(name.arguments) <= most:
            count = str(least) if least == most else f"{least} to {most}"
            raise name.at.error(f"{name.parts[-1]} takes {count} type arguments")
        given = []
        for parameter, argument in zip(parameters, name.arguments, strict=False):
            label = parameter.name if most > 1 else "Item"
            given.append(self.evaluator.type(argument, context.part(label)))
        if given and context.depth >= limits.GENERIC_DEPTH:
            raise symbol.declarations[0].at.error(
                f"the generic {name.parts[-1]!r} expands without end, "
                f"or more than {limits.GENERIC_DEPTH} levels deep, which is the limit"
            )
        return self.instance(symbol, given, context.depth + 1)

    def _fill_in(self, symbol: Symbol, given: Sequence[Type]) -> _Arguments:
        """Add the defaults of the parameters that were given no argument."""
        context, arguments = Context(symbol.scope, self._origin(symbol)), []
        for position, parameter in enumerate(symbol.parameters):
            if position < len(given):
                arguments.append(given[position])
            elif parameter.default is not None:
                inner = context.part(parameter.name)
                arguments.append(self.evaluator.type(parameter.default, inner))
            else:
                message = f"the type parameter {parameter.name} follows a default, so it needs one"
                raise symbol.declarations[0].at.error(message)
            context = context.bind(parameter.name, arguments[-1])
        return tuple(arguments)

    def _default_arguments(self, symbol: Symbol) -> _Arguments | None:
        if symbol.needs_arguments:
            return None
        if symbol not in self._defaults:
            if symbol in self._defaults_under_way:
                raise symbol.declarations[0].at.error("a type parameter has a circular default")
            self._defaults_under_way.add(symbol)
            self._defaults[symbol] = self._fill_in(symbol, [])
        return self._defaults[symbol]

    def _typeof(self, symbol: Symbol) -> Ref:
        """Return the type of a constant, an enum member or an enum."""
        if symbol.resolved is not None:
            return Ref(symbol.resolved)
        if symbol not in self._values:
            first, origin = symbol.declarations[0], self._origin(symbol).part("Type")
            compute = partial(self._value_type, symbol, Context(symbol.scope, origin))
            self._values[symbol] = self._store.defer(origin, first.at, compute)
        return self._values[symbol]

    def _enum_members(self, symbol: Symbol) -> dict[str, Ref]:
        found = symbol.members.symbols.items() if symbol.members else ()
        return {name: self._typeof(each) for (meaning, name), each in found if meaning == "type"}

    def _value_type(self, symbol: Symbol, context: Context) -> Result:
        first = symbol.declarations[0]
        if isinstance(first, ts.Variable):
            return self.evaluator.type(first.type, context)
        if isinstance(first, ts.Enum):
            members, owner = self._enum_members(symbol), context.origin.path
            return object_or_map((Field(name, members[name], True, owner) for name in members), ())
        return NotData("a function")

    def _body(self, symbol: Symbol, context: Context) -> Result:
        for item in symbol.declarations:
            if isinstance(item, ts.Behaviour):
                return NotData(f"the class {item.name}", can_be_dropped=item.has_methods)
            if isinstance(item, ts.Alias):
                return self.evaluator.documented(item.type, item.comment, context)
            tags.notice_unapplied(self._store, item.comment, context.origin, item.at)
        interfaces = [item for item in symbol.declarations if isinstance(item, ts.Interface)]
        if interfaces:
            return self._interface(interfaces, context)
        return union(self._enum_members(symbol).values())

    def _interface(self, declarations: Sequence[ts.Interface], context: Context) -> Result:
        store, own = self._store, []
        for item in declarations:
            body = self.evaluator.compute(item.body, context)
            if isinstance(body, NotData):
                return replace(body, description=f"{item.name}, an interface with methods")
            if isinstance(body, Ref):
                return body
            own.append(body if isinstance(body, Object) else store.members(body))
        inherited, bases = [], []
        for node in (base for item in declarations for base in item.bases):
            arms = store.flatten(self.evaluator.type(node, context.part("Base")))
            if not_data := store.first_not_data(arms):
                return not_data
            if len(arms) == 1 and isinstance(arms[0], Array | Tuple):
                if any(shape.fields for shape in own):
                    return NotData(f"{context.origin.path}, an array with members")
                return arms[0]
            shape = store.shape(arms[0]) if len(arms) == 1 else None
            if shape is None:
                raise node.at.error("a base must be one object type")
            inherited.append(shape)
            if isinstance(arms[0], Ref):
                bases.append(arms[0].name)
        return _extend(inherited, own, bases)


def _extend(inherited: Sequence[Object], own: Sequence[Object], bases: Sequence[str]) -> Result:
    """Gather an interface's members. Its own win over inherited ones, and an earlier base's too."""
    fields: dict[str, Field] = {}
    indexes: dict[str | None, Index] = {}
    for shape in inherited:
        for field in shape.fields:
            fields.setdefault(field.name, field)
        indexes = {index.pattern: index for index in shape.indexes} | indexes
    for shape in own:
        fields |= {field.name: field for field in shape.fields}
        indexes |= {index.pattern: index for index in shape.indexes}
    return object_or_map(fields.values(), indexes.values(), bases, named=True)
