"""Works out the values of names and expressions."""

import ast
from collections.abc import Callable, Hashable, Sequence
from typing import assert_never

from codegen.impact.inference import annotations, calls, containers, members
from codegen.impact.inference.libraries import Libraries
from codegen.impact.inference.values import (
    UNRELATED,
    Alias,
    Constant,
    Container,
    Definition,
    Instance,
    Model,
    Row,
    Values,
    joined,
)
from codegen.impact.source.modules import Project
from codegen.impact.source.scopes import (
    Assigned,
    Binding,
    Declared,
    Defined,
    Imported,
    Narrowed,
    Passed,
    Receiver,
    Scope,
    dotted_name,
    start_of,
)

_MOST_VALUES = 200


class Evaluator:
    """Evaluates on demand, and remembers the value of each binding."""

    def __init__(self, project: Project, libraries: Libraries) -> None:
        self.project, self.libraries = project, libraries
        self._known: dict[Hashable, Values] = {}

    def once(self, key: Hashable, work: Callable[[], Values]) -> Values:
        """Do a piece of work once. Where it depends on itself, that part is unknown."""
        if key not in self._known:
            self._known[key] = ()
            self._known[key] = work()[:_MOST_VALUES]
        return self._known[key]

    def value(self, node: ast.AST, scope: Scope) -> Values:
        """Return what an expression can stand for."""
        match node:
            case ast.Name():
                return self.name(node.id, node, scope)
            case ast.Attribute():
                return self._attribute(node, scope)
            case ast.Call():
                return calls.result(self, node, scope)
            case ast.Constant(value=str(text)):
                return (Constant(text, scope),)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
                return (Constant(-number, scope),)
            case ast.Await(value=inner) | ast.NamedExpr(value=inner):
                return self.value(inner, scope)
            case ast.IfExp(body=first, orelse=second):
                return self.any_of([first, second], scope)
            case ast.BoolOp(values=parts):
                return self.any_of(parts, scope)
            case ast.List(elts=parts) | ast.Set(elts=parts):
                return (Container(self.any_of(parts, scope)),)
            case ast.Tuple(elts=parts):
                return (Row(tuple(self.value(part, scope) for part in parts)),)
            case ast.Dict(values=parts):
                return (Container(self.any_of(parts, scope), is_mapping=True),)
            case ast.Subscript():
                return self._subscript(node, scope)
            case ast.BinOp(op=ast.BitOr()):
                return (Alias(self.annotation(node, scope)),)
        return ()

    def any_of(self, nodes: Sequence[ast.expr], scope: Scope) -> Values:
        """Return the values of all these expressions."""
        return joined(self.value(node, scope) for node in nodes)

    def annotation(self, node: ast.expr, scope: Scope) -> Values:
        """Return the instances that an annotation allows."""
        return annotations.instances(self, node, scope)

    def member(self, owners: Values, name: str) -> Values:
        """Return an attribute of any of the values."""
        return joined(members.member(self, owner, name) for owner in owners)

    def name(self, name: str, node: ast.expr, scope: Scope) -> Values:
        """Return what a name stands for at the place of a node."""
        if bindings := scope.visible(name, start_of(node)):
            return self.bound(bindings)
        return members.from_star_imports(self, scope.module(), name)

    def bound(self, bindings: Sequence[Binding]) -> Values:
        """Return the values of a name's bindings. An annotation that says anything decides."""
        declared = [each for each in bindings if isinstance(each.origin, Declared)]
        return joined(map(self._binding, declared)) or joined(map(self._binding, bindings))

    def _binding(self, binding: Binding) -> Values:
        return self.once(binding, lambda: self._origin(binding))

    def _origin(self, binding: Binding) -> Values:
        origin, scope = binding.origin, binding.scope
        match origin:
            case None:
                return ()
            case Imported():
                return members.imported(self, origin, scope.file)
            case Assigned(value=node, steps=steps):
                values = self.value(node, scope)
                for step in steps:
                    values = containers.after(step, values)
                return values
            case Declared(annotation=node):
                return self.annotation(node, scope)
            case Narrowed(classes=node):
                return self.annotation(node, scope) or UNRELATED
            case Defined(body=body):
                return (Definition(body), *members.as_sdk_types(self, body))
            case Receiver(owner=owner, is_class=is_class):
                return (Definition(owner) if is_class else Instance(owner),)
            case Passed():
                return calls.passed(self, origin)
            case _:
                assert_never(origin)

    def _attribute(self, node: ast.Attribute, scope: Scope) -> Values:
        """Return `a.b`: what a test has proved of it, what its owner has, or what it was given."""
        bindings = scope.visible(dotted_name(node) or "", start_of(node))
        if bindings and isinstance(bindings[-1].origin, Narrowed):
            return self.bound(bindings)
        owners = self.value(node.value, scope)
        is_model = any(isinstance(owner, Model) for owner in owners)
        return self.member(owners, node.attr) or (() if is_model else self.bound(bindings))

    def _subscript(self, node: ast.Subscript, scope: Scope) -> Values:
        outer = self.value(node.value, scope)
        if isinstance(node.slice, ast.Slice):
            return outer
        if any(isinstance(each, Container) for each in outer):
            return containers.items(outer)
        if isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, int):
            return containers.after(node.slice.value, outer)
        if annotations.is_type(outer):
            return (Alias(self.annotation(node, scope)),)
        return ()
