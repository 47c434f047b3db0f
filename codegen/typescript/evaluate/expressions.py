"""Gives a meaning to each type expression."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import assert_never

from codegen.errors import InputError
from codegen.model.schema import Field
from codegen.model.types import (
    NEVER,
    UNKNOWN,
    Array,
    Index,
    Literal,
    Number,
    Scalar,
    Tuple,
    Type,
    union,
)
from codegen.typescript.binding.scopes import Meaning, Program, Scope, Symbol
from codegen.typescript.evaluate import builtin, origins, sequences
from codegen.typescript.evaluate.assignability import assignable, members
from codegen.typescript.evaluate.intersections import Intersections
from codegen.typescript.evaluate.operators import ARITIES, Operators
from codegen.typescript.evaluate.origins import Place
from codegen.typescript.evaluate.store import ANY, BROKEN, EMPTY, NotData, Result, Store, compose
from codegen.typescript.evaluate.tags import constrain
from codegen.typescript.syntax import jsdoc, literals
from codegen.typescript.syntax import nodes as ts
from codegen.typescript.syntax.dependencies import computed_from


@dataclass(frozen=True, slots=True)
class Context:
    """Where an expression stands, and what its type parameters are bound to."""

    scope: Scope
    place: Place
    bindings: Mapping[str, Type] = field(default_factory=dict)
    depth: int = 0
    """How many generics were instantiated on the way here."""

    def part(self, label: str) -> "Context":
        """Return the context of an item, a value or an arm."""
        return replace(self, place=self.place.part(label))

    def bind(self, name: str, type_: Type) -> "Context":
        """Return the context with one more type parameter."""
        return replace(self, bindings={**self.bindings, name: type_})


def _only_value(arms: list[Type]) -> Scalar | None:
    return arms[0].value if len(arms) == 1 and isinstance(arms[0], Literal) else None


class Evaluator:
    """Turns syntax into types. Whatever must look inside another type is deferred."""

    def __init__(
        self, store: Store, program: Program, refer: Callable[[Symbol, ts.Name, Context], Type]
    ) -> None:
        self.store = store
        self.intersections = Intersections(store)
        self._program = program
        self._refer = refer

    def type(self, node: ts.TypeNode, context: Context) -> Type:
        """Evaluate an expression, recording its errors rather than raising them."""
        match node:
            case ts.Keyword(at, name):
                return builtin.KEYWORDS.get(name) or self.store.not_data(context.place, at, name)
            case ts.Value(_, value):
                return Literal(value)
            case ts.Code(at, what):
                return self.store.not_data(context.place, at, what)
            case ts.Unsupported(at, what):
                message = f"{what} is not supported; override or exclude {context.place.path}"
                return self.store.report(at.problem(message))
            case ts.Name():
                try:
                    return self._name(node, context)
                except InputError as error:
                    return self.store.recover(error)
            case ts.Operation(operator="|", operands=operands):
                labels = origins.labels(operands, always=context.place.owner is not None)
                return union(map(self.type, operands, map(context.part, labels)))
            case ts.Operation(operator="[]", operands=[item]):
                return Array(self.type(item, context.part("Item")))
            case _:
                return self.store.defer(
                    context.place, node.at, partial(self.compute, node, context)
                )

    def documented(self, node: ts.TypeNode, comment: jsdoc.Comment, context: Context) -> Type:
        """Evaluate an expression, narrowed by the tags of its comment."""
        return constrain(self.store, self.type(node, context), comment, context.place, node.at)

    def compute(self, node: ts.TypeNode, context: Context) -> Result:
        """Evaluate an expression now."""
        store, at = self.store, node.at
        match node:
            case ts.ObjectNode():
                return self._object(node, context)
            case ts.Mapped():
                return self._mapped(node, context)
            case ts.TupleNode(items=items):
                labels = origins.labels((item for _, item in items), always=False)
                typed = [
                    (mark, self.type(item, context.part(f"{label}Item")))
                    for (mark, item), label in zip(items, labels, strict=True)
                ]
                return sequences.tuple_of(store, typed, at)
            case ts.Template(pieces=pieces):
                holes = [p if isinstance(p, str) else self.type(p, context) for p in pieces]
                return sequences.template(store, holes, at)
            case ts.Arithmetic(operator=sign, operands=operands):
                values = [self.literal(operand, context) for operand in operands]
                known = [value for value in values if value is not None]
                if len(known) < len(values):
                    return NotData("a value that only running the code would give", drops=False)
                return Literal(literals.calculate(sign, known, at))
            case ts.Operation():
                return self._operation(node, context)
            case ts.Keyword() | ts.Value() | ts.Name() | ts.Code() | ts.Unsupported():
                return self.type(node, context)
            case _:
                assert_never(node)

    def literal(self, node: ts.TypeNode, context: Context) -> Scalar | None:
        """Return the one value of an expression, if it has just one."""
        return _only_value(self.store.arms(self.type(node, context)))

    def _name(self, node: ts.Name, context: Context) -> Type:
        first, *inner = node.parts
        if first in context.bindings and not inner and not node.of_value:
            return context.bindings[first]
        meaning: Meaning = "value" if node.of_value else "type"
        symbol = self._program.find(context.scope, node, meaning)
        if symbol is not None:
            return self._refer(symbol, node, context)
        if first in builtin.UNSUPPORTED:
            raise node.at.error(
                f"{first} is not supported; override or exclude {context.place.path}"
            )
        if node.of_value and inner:
            whole = self._name(replace(node, parts=node.parts[:-1]), context)
            lookup = Operators(self.store, context.place, node.at).lookup
            return self.store.defer(
                context.place, node.at, partial(lookup, whole, Literal(inner[-1]))
            )
        if first in builtin.NOT_JSON or (meaning == "value" and first in ("NaN", "Infinity")):
            return self.store.not_data(context.place, node.at, first)
        if meaning == "type" and not inner and (found := self._global(node, context)):
            return found
        others = [*builtin.KEYWORDS, *ARITIES, *builtin.ARRAYS, *context.bindings]
        raise InputError(self._program.unknown(context.scope, node, others))

    def _global(self, node: ts.Name, context: Context) -> Type | None:
        name = node.parts[0]
        wanted = ARITIES.get(name, 1 if name in builtin.ARRAYS else None)
        if wanted is None:
            return builtin.GLOBALS.get(name)
        if len(node.arguments) != wanted:
            raise node.at.error(f"{name} takes {wanted} type argument{'s' * (wanted > 1)}")
        if name in builtin.ARRAYS:
            return Array(self.type(node.arguments[0], context.part("Item")))
        subject = self.type(node.arguments[0], context)
        other = self.type(node.arguments[1], context.part("Value")) if wanted > 1 else NEVER
        utility = Operators(self.store, context.place, node.at).utility
        return self.store.defer(context.place, node.at, partial(utility, name, subject, other))

    def _operation(self, node: ts.Operation, context: Context) -> Result:
        if node.operator == "extends":
            return self._conditional(node, context)
        if node.operator in ("|", "[]"):
            return self.type(node, context)
        operands = [self.type(operand, context) for operand in node.operands]
        if node.operator == "&":
            return self.intersections.written(operands, context.place, node.at)
        operators = Operators(self.store, context.place, node.at)
        return (
            operators.keyof(*operands) if node.operator == "keyof" else operators.lookup(*operands)
        )

    def _parameter(self, node: ts.TypeNode, context: Context) -> str | None:
        """Return the name of a bare type parameter, over whose arms operators distribute."""
        if isinstance(node, ts.Name) and len(node.parts) == 1 and not node.of_value:
            return node.parts[0] if node.parts[0] in context.bindings else None
        return None

    def _conditional(self, node: ts.Operation, context: Context) -> Type:
        checked, wanted, if_so, if_not = node.operands
        cases = [context]
        if name := self._parameter(checked, context):
            arms = members(self.store, context.bindings[name])
            labels = [self.store.label(arm) * (len(arms) > 1) for arm in arms]
            cases = [context.bind(name, a).part(b) for a, b in zip(arms, labels, strict=True)]
        found = []
        for case in cases:
            subject, target = self.type(checked, case), self.type(wanted, case)
            branches = [if_so if assignable(self.store, subject, target) else if_not]
            if any(arm is ANY for arm in self.store.arms(subject)):
                branches = [if_so] if UNKNOWN in self.store.arms(target) else [if_so, if_not]
            found += [self.type(branch, case) for branch in branches]
        return union(found)

    def _mapped(self, node: ts.Mapped, context: Context) -> Result:
        store, operators = self.store, Operators(self.store, context.place, node.at)

        def value(context: Context, key: Type) -> Type:
            store.count_instance(node.at)
            place = context.place.part("Value")
            if isinstance(key, Literal):
                place = context.place.member(literals.as_text(key.value))
            return self.type(node.value, replace(context.bind(node.parameter, key), place=place))

        if not (isinstance(node.keys, ts.Operation) and node.keys.operator == "keyof"):
            keys = store.arms(self.type(node.keys, context))
            return operators.mapped(keys, partial(value, context), None, node.optional)
        name = self._parameter(node.keys.operands[0], context)

        def over(operators: Operators, subject: Type) -> Result:
            inner = replace(context.bind(name, subject) if name else context, place=operators.place)
            if name and isinstance(subject, Array):
                return replace(subject, item=value(inner, Number()))
            if name and isinstance(subject, Tuple):
                raise node.at.error("a mapped type over a tuple is not supported")
            if (name and store.shape(subject) is None) or store.obstacle(store.arms(subject)):
                return subject
            shape = operators.apparent(subject)
            return operators.mapped(
                operators.own_keys(shape), partial(value, inner), shape, node.optional
            )

        subject = self.type(node.keys.operands[0], context)
        return operators.each(subject, over) if name else over(operators, subject)

    def _key(self, member: ts.Property, context: Context) -> Scalar | None:
        """Return a member's key, or say why it has none that JSON could hold."""
        if not isinstance(member.name, ts.Node):
            return member.name
        arms = self.store.arms(self.type(member.name, context))
        if (value := _only_value(arms)) is not None:
            return value
        if self.store.is_built_in(arms, "symbol", "Symbol"):
            self.store.notice(member.at, "a member whose key is a symbol is left out")
        elif BROKEN not in arms:
            self.store.report(
                member.at.problem("a computed key must be a constant string or number")
            )
        return None

    def _object(self, node: ts.ObjectNode, context: Context) -> Result:
        if node.has_methods:
            return NotData("an object with methods")
        if not node.properties and not node.indexes:
            return EMPTY
        store, fields, indexes = self.store, {}, []
        for member in node.properties:
            key = self._key(member, context)
            if key is None:
                continue
            name = literals.as_text(key)
            if name in fields and not isinstance(member.type, ts.Code):
                store.report(member.at.problem(f"the member {name!r} is declared twice"))
            if not isinstance(key, str):
                store.numeric_keys.add((context.place.path, name))
            inner = replace(context, place=context.place.member(name))
            typed = partial(self.documented, member.type, member.comment, inner)
            doc = jsdoc.document(member.comment, member.at.source.relative, member.at.line)
            doc = replace(doc, computed_from=computed_from(member.type))
            type_ = store.defer(inner.place, member.at, typed)
            fields[name] = Field(name, type_, not member.optional, context.place.path, doc)
        for key_node, value_node in node.indexes:
            inner = context.part("Value")
            value = store.defer(inner.place, value_node.at, partial(self.type, value_node, inner))
            keys = [
                arm for arm in store.arms(self.type(key_node, context)) if not store.obstacle([arm])
            ]
            indexes += [Index(value, sequences.key_pattern(arm, key_node.at)) for arm in keys]
        return compose(fields.values(), indexes)
