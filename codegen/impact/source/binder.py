"""Walks a module once, to build its scopes and to list the nodes that could use a protocol."""

import ast
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from codegen.impact.source.scopes import (
    Assigned,
    Binding,
    Declared,
    Defined,
    Imported,
    Narrowed,
    Origin,
    Passed,
    Place,
    Position,
    Receiver,
    Scope,
    Step,
    dotted_name,
    end_of,
    last_name,
    start_of,
)

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
_LISTED = frozenset(
    [
        *(ast.Name, ast.Attribute, ast.Call, ast.Constant, ast.Dict, ast.Compare, ast.Subscript),
        *(ast.keyword, ast.UnaryOp, ast.ClassDef),
        *(ast.ImportFrom, ast.Import, ast.FunctionDef, ast.AsyncFunctionDef, ast.MatchClass),
    ]
)
_LEAVES = (ast.Name, ast.Constant, ast.alias, ast.operator, ast.cmpop)
_BIND_NOTHING = (
    *(ast.Attribute, ast.Call, ast.keyword, ast.Expr, ast.Subscript, ast.arg, ast.BinOp),
    *(ast.Compare, ast.Tuple, ast.List, ast.Await, ast.arguments, ast.FormattedValue),
)
"""The commonest nodes, which need not be matched against every kind of binding."""
_LEAVES_THE_BLOCK = (ast.Return, ast.Raise, ast.Continue, ast.Break)
_END_OF_FILE: Position = (sys.maxsize, 0)


def bind(tree: ast.Module, file: Path) -> tuple[Scope, list[Place]]:
    """Return a module's scope, and the nodes in it that are worth a look."""
    binder = _Binder()
    top = Place(tree, Scope("module", file), None)
    for statement in tree.body:
        binder.visit(statement, top.scope, top, _END_OF_FILE)
    for node, scope, _ in binder.places:
        if isinstance(node, ast.Call) and (node.args or node.keywords):
            top.scope.calls.setdefault(last_name(node.func), []).append((node, scope))
    return top.scope, binder.places


class _Binder:
    def __init__(self) -> None:
        self.places: list[Place] = []

    def visit(self, node: ast.AST, scope: Scope, parent: Place, block_end: Position) -> None:
        place = Place(node, scope, parent)
        if type(node) in _LISTED:
            self.places.append(place)
        if isinstance(node, _LEAVES):
            return
        if isinstance(node, _BIND_NOTHING):
            self._children(place, scope, block_end)
        elif isinstance(node, _Function | ast.Lambda):
            self._function(node, place, block_end)
        elif isinstance(node, ast.ClassDef):
            self._class(node, place, block_end)
        elif isinstance(node, _Comprehension):
            self._comprehension(node, place)
        else:
            _bind_names(node, scope, block_end)
            _narrow(node, scope, parent.node, block_end)
            self._children(place, scope, block_end)

    def _children(self, place: Place, scope: Scope, block_end: Position) -> None:
        for name in place.node._fields:
            child = getattr(place.node, name, None)
            if isinstance(child, list):
                self._each(child, scope, place, block_end)
            elif isinstance(child, ast.AST) and not isinstance(child, ast.expr_context):
                self.visit(child, scope, place, block_end)

    def _each(self, nodes: Sequence[object], scope: Scope, parent: Place, end: Position) -> None:
        if nodes and isinstance(nodes[-1], ast.stmt):
            end = end_of(nodes[-1])
        for node in nodes:
            if isinstance(node, ast.AST):
                self.visit(node, scope, parent, end)

    def _function(self, node: _Function | ast.Lambda, place: Place, block_end: Position) -> None:
        outer = place.scope
        inner = Scope("function", outer.file, outer)
        if not isinstance(node, ast.Lambda):
            inner.name, inner.returns = node.name, node.returns
            inner.decorators = node.decorator_list
            _add(outer, node.name, Defined(inner), start_of(node), block_end)
        self._each([*inner.decorators, node.args, inner.returns], outer, place, block_end)
        _bind_parameters(node, inner, outer)
        body = [node.body] if isinstance(node, ast.Lambda) else node.body
        self._each(body, inner, place, end_of(node))

    def _class(self, node: ast.ClassDef, place: Place, block_end: Position) -> None:
        outer = place.scope
        inner = Scope("class", outer.file, outer, node.name, bases=node.bases)
        self._each([*node.decorator_list, *node.bases, *node.keywords], outer, place, block_end)
        _add(outer, node.name, Defined(inner), end_of(node), block_end)
        self._each(node.body, inner, place, block_end)

    def _comprehension(self, node: _Comprehension, place: Place) -> None:
        inner = Scope("function", place.scope.file, place.scope)
        start, end = start_of(node), end_of(node)
        for loop in node.generators:
            _assign(loop.target, Assigned(loop.iter, (Step.ITERATE,)), inner, start, end)
            for condition in loop.ifs:
                for name, proof in _proved(condition, holds=True):
                    _add(inner, name, proof, start, end)
        self._children(place, inner, end)


def _add(scope: Scope, name: str, origin: Origin, start: Position, end: Position) -> None:
    home = scope.outer_names.get(name, scope)
    # Nobody knows when another function runs, so its assignment hides nothing.
    binding = Binding(origin, scope, start, end if home is scope else start)
    home.bind(name, binding)
    receiver, _, attribute = name.partition(".")
    if attribute and not isinstance(origin, Narrowed):
        for each in scope.visible(receiver, start):
            if isinstance(each.origin, Receiver):
                each.origin.owner.instance_attributes.setdefault(attribute, []).append(binding)


def _assign(
    target: ast.expr, value: Assigned, scope: Scope, start: Position, end: Position
) -> None:
    if isinstance(target, ast.Tuple | ast.List):
        for index, item in enumerate(target.elts):
            _assign(item, Assigned(value.value, (*value.steps, index)), scope, start, end)
    elif name := dotted_name(target):
        _add(scope, name, value, start, end)


def _bind_parameters(node: _Function | ast.Lambda, inner: Scope, outer: Scope) -> None:
    arguments, start, end = node.args, start_of(node), end_of(node)
    positional = [*arguments.posonlyargs, *arguments.args]
    is_method = outer.kind == "class" and not inner.is_decorated("staticmethod")
    if is_method and positional:
        receiver = Receiver(outer, is_class=inner.is_decorated("classmethod"))
        inner.bind(positional.pop(0).arg, Binding(receiver, outer, start, end))
    for index, parameter in enumerate([*positional, *arguments.kwonlyargs]):
        if parameter.annotation:
            inner.bind(parameter.arg, Binding(Declared(parameter.annotation), outer, start, end))
        passed = Passed(inner, parameter.arg, index if index < len(positional) else None)
        inner.bind(parameter.arg, Binding(passed, outer, start, end))
    for rest in (arguments.vararg, arguments.kwarg):
        if rest:
            _add(inner, rest.arg, None, start, end)


def _bind_names(node: ast.AST, scope: Scope, end: Position) -> None:
    """Record the names that a node binds, in a block that goes on until `end`."""
    match node:
        case ast.Assign(targets=targets, value=value):
            for target in targets:
                _assign(target, Assigned(value), scope, end_of(node), end)
        case ast.NamedExpr(target=target, value=value):
            _assign(target, Assigned(value), scope, end_of(node), end)
        case ast.AnnAssign(target=target, annotation=annotation, value=given):
            # A constant's value says more than its type.
            if not (last_name(target).isupper() and isinstance(given, ast.Constant | ast.UnaryOp)):
                _add(scope, dotted_name(target) or "", Declared(annotation), end_of(node), end)
            if given:
                _assign(target, Assigned(given), scope, end_of(node), end)
        case ast.For(target=target, iter=items) | ast.AsyncFor(target=target, iter=items):
            _assign(target, Assigned(items, (Step.ITERATE,)), scope, end_of(items), end_of(node))
        case ast.withitem(context_expr=manager, optional_vars=ast.expr() as target):
            _assign(target, Assigned(manager, (Step.ENTER,)), scope, end_of(manager), end)
        case ast.ExceptHandler(name=str(name), body=body):
            _add(scope, name, None, start_of(body[0]), end_of(body[-1]))
        case ast.MatchAs(name=str(name), pattern=ast.MatchClass(cls=classes)):
            _add(scope, name, Narrowed(classes), end_of(node), end)
        case ast.MatchAs(name=str(name)):
            _add(scope, name, None, end_of(node), end)
        case ast.Import() | ast.ImportFrom():
            _bind_imports(node, scope, end)
        case ast.Global(names=names) | ast.Nonlocal(names=names):
            home = scope.module() if isinstance(node, ast.Global) else scope.parent or scope
            scope.outer_names |= dict.fromkeys(names, home)
        case ast.Return(value=ast.expr() as value):
            scope.returned.append(value)
        case ast.Yield(value=ast.expr() as value):
            scope.yielded.append(value)


def _bind_imports(node: ast.Import | ast.ImportFrom, scope: Scope, end: Position) -> None:
    start = start_of(node)
    for alias in node.names:
        if isinstance(node, ast.Import):
            module = alias.name if alias.asname else alias.name.partition(".")[0]
            _add(scope, alias.asname or module, Imported(module), start, end)
        elif alias.name == "*":
            scope.star_imports.append(Imported(node.module or "", None, node.level))
        else:
            origin = Imported(node.module or "", alias.name, node.level)
            _add(scope, alias.asname or alias.name, origin, start, end)


def _narrow(node: ast.AST, scope: Scope, parent: ast.AST, block_end: Position) -> None:
    """Record what a test proves, for the code that runs only after it has passed."""

    def record(test: ast.expr, start: Position, end: Position, *, holds: bool = True) -> None:
        for name, proof in _proved(test, holds=holds):
            _add(scope, name, proof, start, end)

    match node:
        case ast.If(test=test, body=body):
            record(test, start_of(body[0]), end_of(body[-1]))
            if isinstance(body[-1], _LEAVES_THE_BLOCK):
                record(test, end_of(body[-1]), block_end, holds=False)
        case ast.IfExp(test=test, body=chosen):
            record(test, start_of(chosen), end_of(chosen))
        case ast.BoolOp(op=ast.And(), values=[first, *_]):
            record(first, end_of(first), end_of(node))
        case ast.Assert(test=test):
            record(test, end_of(node), block_end)
        case ast.match_case(pattern=ast.MatchClass(cls=classes), body=body):
            if isinstance(parent, ast.Match) and (name := dotted_name(parent.subject)):
                _add(scope, name, Narrowed(classes), end_of(classes), end_of(body[-1]))


def _proved(test: ast.expr, *, holds: bool) -> Iterator[tuple[str, Narrowed]]:
    """Yield the names whose class is known once a test has come out true, or false."""
    match test:
        case ast.Call(func=function, args=[subject, classes]):
            if holds and last_name(function) == "isinstance" and (name := dotted_name(subject)):
                yield name, Narrowed(classes)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield from _proved(operand, holds=not holds)
        case ast.BoolOp(op=operator, values=parts) if isinstance(operator, ast.And) == holds:
            for part in parts:
                yield from _proved(part, holds=holds)
