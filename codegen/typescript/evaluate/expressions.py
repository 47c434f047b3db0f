"""Gives a meaning to each type expression."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import assert_never

from codegen.errors import InputError
from codegen.model.schema import Field
from codegen.model.types import (
    Array,
    Index,
    Literal,
    Number,
    Scalar,
    Tuple,
    Type,
)
from codegen.typescript.binding.lookup import Lookup
from codegen.typescript.binding.scopes import Meaning, Symbol
from codegen.typescript.evaluate import builtin, labels, tags, templates, tuples, utilities
from codegen.typescript.evaluate.assignability import cases, outcomes
from codegen.typescript.evaluate.compiler_types import EMPTY_OBJECT, union
from codegen.typescript.evaluate.context import Context
from codegen.typescript.evaluate.intersections import Intersections
from codegen.typescript.evaluate.operators import Operators, own_keys
from codegen.typescript.evaluate.store import BROKEN, NotData, Result, Store, object_or_map
from codegen.typescript.syntax import jsdoc, literals
from codegen.typescript.syntax import nodes as ts
from codegen.typescript.syntax.dependencies import computed_from
from codegen.typescript.syntax.documentation import document

# Looking for a similar name is slow, so a file full of errors gets hints only for the first ones.
_MOST_HINTS = 30


def _only_value(arms: list[Type]) -> Scalar | None:
    return arms[0].value if len(arms) == 1 and isinstance(arms[0], Literal) else None


class Evaluator:
    """Turns syntax into types. Whatever must look inside another type is deferred."""

    def __init__(
        self, store: Store, lookup: Lookup, refer: Callable[[Symbol, ts.Name, Context], Type]
    ) -> None:
        self.store = store
        self._intersections = Intersections(store)
        self._lookup = lookup
        self._refer = refer

    def type(self, node: ts.TypeNode, context: Context) -> Type:
        """Evaluate an expression, recording its errors rather than raising them."""
        match node:
            case ts.Keyword(_, name):
                return builtin.KEYWORDS.get(name) or self._builtin_not_data(name, node, context)
            case ts.Value(_, value):
                return Literal(value)
            case ts.Code(at, what):
                return self.store.defer(context.origin, at, partial(NotData, what))
            case ts.Unsupported(at, what):
                message = f"{what} is not supported; override or exclude {context.origin.path}"
                return self.store.report(at.problem(message))
            case ts.Name():
                try:
                    return self._name(node, context)
                except InputError as error:
                    return self.store.recover(error)
            case ts.Operation(operator="|", operands=operands):
                words = labels.of_written(operands, always=context.origin.defines is not None)
                labelled = zip(operands, words, strict=True)
                return union(self.type(arm, context.part(word)) for arm, word in labelled)
            case ts.Operation(operator="[]", operands=[item]):
                return Array(self.type(item, context.part("Item")))
            case _:
                return self.store.defer(
                    context.origin, node.at, partial(self.compute, node, context)
                )

    def documented(self, node: ts.TypeNode, comment: jsdoc.Comment, context: Context) -> Type:
        """Evaluate an expression, narrowed by the tags of its comment."""
        return tags.apply(self.store, self.type(node, context), comment, context.origin, node.at)

    def compute(self, node: ts.TypeNode, context: Context) -> Result:
        """Evaluate an expression now."""
        store, at = self.store, node.at
        match node:
            case ts.ObjectNode():
                return self._object(node, context)
            case ts.Mapped():
                return self._mapped(node, context)
            case ts.TupleNode(items=items):
                words = labels.of_written((item for _, item in items), always=False)
                typed = [
                    (presence, self.type(item, context.part(f"{word}Item")))
                    for (presence, item), word in zip(items, words, strict=True)
                ]
                return tuples.build(store, typed, at)
            case ts.Template(pieces=pieces):
                holes = [p if isinstance(p, str) else self.type(p, context) for p in pieces]
                return templates.expand(store, holes, at)
            case ts.Arithmetic(operator=sign, operands=operands):
                values = [
                    _only_value(store.flatten(self.type(operand, context))) for operand in operands
                ]
                known = [value for value in values if value is not None]
                if len(known) < len(values):
                    return NotData(
                        "a value that only running the code would give", can_be_dropped=False
                    )
                return Literal(literals.calculate(sign, known, at))
            case ts.Operation():
                return self._operation(node, context)
            case ts.Keyword() | ts.Value() | ts.Name() | ts.Code() | ts.Unsupported():
                return self.type(node, context)
            case _:
                assert_never(node)

    def _operators(self, node: ts.TypeNode, context: Context) -> Operators:
        return Operators(self.store, context.origin, node.at)

    def _builtin_not_data(self, name: str, node: ts.TypeNode, context: Context) -> Type:
        return self.store.defer(context.origin, node.at, partial(NotData, name, builtin=name))

    def _name(self, node: ts.Name, context: Context) -> Type:
        first, *inner = node.parts
        if first in context.bindings and not inner and not node.of_value:
            return context.bindings[first]
        meaning: Meaning = "value" if node.of_value else "type"
        symbol = self._lookup.find(context.scope, node, meaning)
        if symbol is not None:
            return self._refer(symbol, node, context)
        if first in builtin.UNSUPPORTED:
            raise node.at.error(
                f"{first} is not supported; override or exclude {context.origin.path}"
            )
        if node.of_value and inner:
            whole = self._name(replace(node, parts=node.parts[:-1]), context)
            operators = self._operators(node, context)
            return operators.defer(partial(operators.lookup, whole, Literal(inner[-1])))
        if first in builtin.NOT_JSON or (meaning == "value" and first in ("NaN", "Infinity")):
            return self._builtin_not_data(first, node, context)
        if meaning == "type" and not inner and (found := self._global(node, context)):
            return found
        others = [*builtin.KEYWORDS, *utilities.ARGUMENT_COUNTS, *builtin.ARRAYS]
        others += context.bindings
        with_hint = len(self.store.problems) < _MOST_HINTS
        raise InputError(self._lookup.why_unknown(context.scope, node, others, with_hint=with_hint))

    def _global(self, node: ts.Name, context: Context) -> Type | None:
        """Evaluate a name that needs no declaration, such as `Array` or `Partial`."""
        name = node.parts[0]
        wanted = 1 if name in builtin.ARRAYS else utilities.ARGUMENT_COUNTS.get(name)
        if wanted is None:
            return builtin.GLOBALS.get(name)
        if len(node.arguments) != wanted:
            noun = "type argument" if wanted == 1 else "type arguments"
            raise node.at.error(f"{name} takes {wanted} {noun}")
        subject, *others = node.arguments
        if name in builtin.ARRAYS:
            return Array(self.type(subject, context.part("Item")))
        arguments = [self.type(subject, context)]
        arguments += [self.type(other, context.part("Value")) for other in others]
        operators = self._operators(node, context)
        return operators.defer(partial(utilities.apply, operators, name, *arguments))

    def _operation(self, node: ts.Operation, context: Context) -> Result:
        operands = (self.type(operand, context) for operand in node.operands)
        match node.operator:
            case "|" | "[]":
                return self.type(node, context)
            case "&":
                return self._intersections.written(list(operands), context.origin, node.at)
            case "keyof":
                return self._operators(node, context).keyof(*operands)
            case "lookup":
                return self._operators(node, context).lookup(*operands)
            case "extends":
                return self._conditional(node, context)
            case _:
                assert_never(node.operator)

    def _conditional(self, node: ts.Operation, context: Context) -> Type:
        checked, wanted, if_so, if_not = node.operands
        found = []
        for each in self._distributed(checked, context):
            subject, target = self.type(checked, each), self.type(wanted, each)
            for extends in outcomes(self.store, subject, target):
                found.append(self.type(if_so if extends else if_not, each))
        return union(found)

    def _distributed(self, checked: ts.TypeNode, context: Context) -> list[Context]:
        """Return a context for each arm of a bare type parameter, which is checked arm by arm."""
        name = context.parameter(checked)
        if name is None:
            return [context]
        arms = cases(self.store, context.bindings[name])
        if len(arms) == 1:
            return [context.bind(name, arms[0])]
        return [context.bind(name, arm).part(labels.of_type(self.store, arm)) for arm in arms]

    def _mapped(self, node: ts.Mapped, context: Context) -> Result:
        operators = self._operators(node, context)
        if not (isinstance(node.keys, ts.Operation) and node.keys.operator == "keyof"):
            keys = self.store.flatten(self.type(node.keys, context))
            value = partial(self._mapped_value, node, context)
            return operators.mapped(keys, value, None, node.optional)
        subject = self.type(node.keys.operands[0], context)
        parameter = context.parameter(node.keys.operands[0])
        if parameter is None:
            return self._mapped_object(node, context, subject)

        # Over a type parameter, each arm is mapped by itself, and a primitive stays as it is.
        def map_arm(inner: Operators, arm: Type) -> Result:
            bound = context.bind(parameter, arm).at(inner.origin)
            if isinstance(arm, Array):
                return replace(arm, item=self._mapped_value(node, bound, Number()))
            if isinstance(arm, Tuple):
                raise node.at.error("a mapped type over a tuple is not supported")
            return arm if self.store.shape(arm) is None else self._mapped_object(node, bound, arm)

        return operators.each_arm(subject, map_arm)

    def _mapped_object(self, node: ts.Mapped, context: Context, subject: Type) -> Result:
        if self.store.first_not_data(self.store.flatten(subject)):
            return subject
        operators = self._operators(node, context)
        shape, value = operators.common_members(subject), partial(self._mapped_value, node, context)
        return operators.mapped(own_keys(shape), value, shape, node.optional)

    def _mapped_value(self, node: ts.Mapped, context: Context, key: Type) -> Type:
        self.store.count_instance(node.at)
        bound = context.bind(node.parameter, key)
        if isinstance(key, Literal):
            return self.type(node.value, bound.member(literals.as_text(key.value)))
        return self.type(node.value, bound.part("Value"))

    def _key(self, member: ts.Property, context: Context) -> Scalar | None:
        """Return a member's key, or say why it has none that JSON could hold."""
        if not isinstance(member.name, ts.Node):
            return member.name
        arms = self.store.flatten(self.type(member.name, context))
        if (value := _only_value(arms)) is not None:
            return value
        if self.store.is_builtin(arms, "symbol", "Symbol"):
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
            return EMPTY_OBJECT
        store, fields, indexes = self.store, {}, []
        for member in node.properties:
            key = self._key(member, context)
            if key is None:
                continue
            name = literals.as_text(key)
            if name in fields and not isinstance(member.type, ts.Code):
                store.report(member.at.problem(f"the member {name!r} is declared twice"))
            if not isinstance(key, str):
                store.numeric_keys.add((context.origin.path, name))
            inner = context.member(name)
            typed = partial(self.documented, member.type, member.comment, inner)
            doc = document(member.comment, member.at, computed_from(member.type))
            type_ = store.defer(inner.origin, member.at, typed)
            fields[name] = Field(name, type_, not member.optional, context.origin.path, doc)
        for key_node, value_node in node.indexes:
            inner = context.part("Value")
            value = store.defer(inner.origin, value_node.at, partial(self.type, value_node, inner))
            for arm in store.flatten(self.type(key_node, context)):
                if not store.first_not_data([arm]):
                    indexes.append(Index(value, templates.key_pattern(arm, key_node.at)))
        return object_or_map(fields.values(), indexes)
