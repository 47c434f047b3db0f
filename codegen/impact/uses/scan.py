"""Goes through a module's nodes, and lists what each of them uses."""

import ast
from collections.abc import Iterator

from codegen.impact.inference import annotations, members
from codegen.impact.inference.evaluate import Evaluator
from codegen.impact.inference.values import (
    External,
    GeneratedRoot,
    Model,
    ProjectModule,
    ProtocolFunction,
    ProtocolName,
    SdkObject,
    SdkType,
    TypeModule,
    Value,
    Values,
)
from codegen.impact.source.modules import Module
from codegen.impact.source.scopes import Imported, Place, Scope, last_name, string_in
from codegen.impact.uses.calls import CallReader, other_side
from codegen.impact.uses.messages import MessageReader
from codegen.impact.uses.objects import ObjectReader, constants, dict_in
from codegen.impact.uses.receivers import Receivers
from codegen.impact.uses.strings import MethodStrings
from codegen.impact.uses.use import Access, FieldUse, MethodUse, NameUse, Role, Use, use_at
from codegen.model.types import Json

_NAMES_AN_ATTRIBUTE = {"getattr": Access.READS, "hasattr": Access.NAMES, "setattr": Access.WRITES}
_OF_THE_PROTOCOL = (GeneratedRoot, TypeModule, ProtocolName, ProtocolFunction, SdkType)


def scan(module: Module, evaluator: Evaluator) -> list[Use]:
    """Return every use of the protocol in a module."""
    return list(_Scanner(module, evaluator).uses())


def _stored_keys(module: Module) -> set[str]:
    """Return the keys that the module adds to dicts after it has made them."""
    found: set[str | None] = set()
    for node, scope, _ in module.places:
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            found.add(string_in(node.slice))
        elif isinstance(node, ast.Call) and last_name(node.func) in ("setdefault", "update"):
            found.update(each.arg for each in node.keywords)
            for first in node.args[:1]:
                written = dict_in(first, scope)
                found.update(written.keys if written else [string_in(first)])
    return {key for key in found if key is not None}


class _Scanner:
    def __init__(self, module: Module, evaluator: Evaluator) -> None:
        self._module, self._evaluator = module, evaluator
        self._protocol = evaluator.libraries.protocol
        self._imports = [each for place in module.places for each in self._imported(place)]
        has_imports = any(
            self._is_of_the_protocol(v) for _, values in self._imports for v in values
        )
        self._objects = ObjectReader(evaluator, self._protocol, _stored_keys(module))
        self._strings = MethodStrings(
            module.places, self._protocol.methods, module.text, has_imports=has_imports
        )
        self._messages = MessageReader(self._objects, self._strings, module.text)
        self._calls = CallReader(self._objects, self._messages)
        self._receivers = Receivers(evaluator, may_guess=has_imports)

    def _imported(self, place: Place) -> Iterator[tuple[ast.alias, Values]]:
        node, file = place.node, place.scope.file
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias, members.imported(self._evaluator, Imported(alias.name), file)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                name = None if alias.name == "*" else alias.name
                origin = Imported(node.module or "", name, node.level)
                yield alias, members.imported(self._evaluator, origin, file)

    def _is_of_the_protocol(self, value: Value) -> bool:
        packages = self._evaluator.libraries.sdk.packages
        if isinstance(value, External):
            return value.name.partition(".")[0] in packages
        if isinstance(value, ProjectModule):
            return value.location.name in packages
        return isinstance(value, _OF_THE_PROTOCOL)

    def uses(self) -> Iterator[Use]:
        for alias, values in self._imports:
            yield from self._names(alias, values)
        for place in self._module.places:
            yield from self._at(place)
        yield from self._strings.uses(self._messages.settled)

    def _at(self, place: Place) -> Iterator[Use]:
        node, scope, parent = place
        match node:
            case ast.Name(ctx=ast.Load()):
                yield from self._names(node, self._evaluator.value(node, scope))
            case ast.Attribute():
                yield from self._names(node, self._evaluator.value(node, scope))
                yield from self._attribute(node, place)
            case ast.Call():
                yield from self._calls.read(node, scope)
                yield from self._messages.read(node, scope)
                yield from self._attribute_by_name(node, scope)
            case ast.Dict():
                yield from self._messages.read(node, scope)
            case ast.Compare(left=left, comparators=[right]) if last_name(left) == "code":
                yield from self._messages.error_code(right, scope)
            case ast.Subscript():
                yield from self._method_table(node, scope)
            case ast.MatchClass():
                yield from self._class_pattern(node, scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef() if scope.kind == "class":
                yield from self._override(node, scope)
            case ast.Constant(value=str()) if parent and _is_annotation(place):
                yield from self._quoted(node, scope)

    def _names(self, node: ast.AST, values: Values) -> Iterator[Use]:
        for value in values:
            if isinstance(value, ProtocolName) and "." not in value.path:
                yield use_at(node, NameUse(value.path, value.library))
            elif isinstance(value, ProtocolName):
                # An SDK's class for an inline object uses each field on the way to it.
                for holder, field in self._protocol.along(value.path):
                    yield use_at(node, FieldUse(holder, field.name, value.library, Access.NAMES))
                yield use_at(node, NameUse(value.path.partition(".")[0], value.library))

    def _quoted(self, node: ast.Constant, scope: Scope) -> Iterator[Use]:
        parsed = annotations.parse_quoted(node)
        for inner in ast.walk(parsed) if parsed else ():
            if isinstance(inner, ast.Name | ast.Attribute):
                yield from self._names(node, self._evaluator.value(inner, scope))

    def _attribute(self, node: ast.Attribute, place: Place) -> Iterator[Use]:
        assert place.parent
        around, outer = place.parent.node, place.parent.parent
        is_called = isinstance(around, ast.Call) and around.func is node
        is_awaited = is_called and outer is not None and isinstance(outer.node, ast.Await)
        receiver = self._receivers.of(node.value, place.scope, node.attr, is_awaited=is_awaited)
        for owner in receiver.objects:
            if isinstance(owner, SdkObject):
                if subject := _helper_use(owner, node.attr):
                    yield use_at(node, subject, is_proved=receiver.is_proved)
            elif not is_called:
                access, values = self._access(node, around, place.scope)
                if field := self._field_use(owner, node.attr, access, values):
                    yield use_at(node, field, is_proved=receiver.is_proved)
                if node.attr == "method" and access is Access.COMPARES and receiver.is_proved:
                    yield from self._compared_methods(around, values)

    def _compared_methods(self, comparison: ast.AST, values: tuple[Json, ...]) -> Iterator[Use]:
        for value in values:
            if isinstance(value, str) and value in self._protocol.methods:
                yield use_at(comparison, MethodUse(value, Role.NAMES))

    def _access(
        self, node: ast.Attribute, around: ast.AST, scope: Scope
    ) -> tuple[Access, tuple[Json, ...]]:
        if isinstance(node.ctx, ast.Store):
            given = [around.value] if isinstance(around, ast.Assign) else []
            access = Access.WRITES
        elif isinstance(around, ast.Compare):
            other = around.comparators[0] if around.left is node else around.left
            given = other.elts if isinstance(other, ast.Tuple | ast.List | ast.Set) else [other]
            access = Access.COMPARES
        else:
            return Access.READS, ()
        return access, tuple(v for each in given for v in constants(self._evaluator, each, scope))

    def _field_use(
        self, model: Model, spelling: str, access: Access, values: tuple[Json, ...] = ()
    ) -> FieldUse | None:
        found = self._protocol.attribute(model.declaration, spelling)
        if found is None:
            return None
        return FieldUse(model.declaration, found[0].field.name, model.library, access, values)

    def _attribute_by_name(self, call: ast.Call, scope: Scope) -> Iterator[Use]:
        access = _NAMES_AN_ATTRIBUTE.get(last_name(call.func))
        if access and call.args[1:] and (name := string_in(call.args[1])):
            receiver = self._receivers.of(call.args[0], scope, name, is_awaited=False)
            for owner in receiver.objects:
                if isinstance(owner, Model) and (field := self._field_use(owner, name, access)):
                    yield use_at(call.args[1], field, is_proved=receiver.is_proved)

    def _method_table(self, node: ast.Subscript, scope: Scope) -> Iterator[Use]:
        """Yield the use in `METHODS["ping"]`."""
        method = string_in(node.slice)
        if method is not None and method in self._protocol.methods:
            tables = self._evaluator.value(node.value, scope)
            if any(isinstance(each, ProtocolFunction) for each in tables):
                yield use_at(node.slice, MethodUse(method, Role.NAMES))

    def _class_pattern(self, node: ast.MatchClass, scope: Scope) -> Iterator[Use]:
        for owner in self._evaluator.annotation(node.cls, scope):
            for name, pattern in zip(node.kwd_attrs, node.kwd_patterns, strict=True):
                if isinstance(owner, Model) and (
                    field := self._field_use(owner, name, Access.READS)
                ):
                    yield use_at(pattern, field)

    def _override(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, owner: Scope
    ) -> Iterator[Use]:
        for base in members.ancestry(self._evaluator, owner):
            if isinstance(base, SdkObject) and (subject := _helper_use(base, node.name)):
                yield use_at(node, subject)


def _helper_use(owner: SdkObject, name: str) -> MethodUse | None:
    entry = owner.entry
    if name in entry.sends:
        return MethodUse(entry.sends[name], Role.SENDS, entry.side)
    if name in entry.handles:
        return MethodUse(entry.handles[name], Role.HANDLES, other_side(entry.side))
    return None


def _is_annotation(place: Place) -> bool:
    """Tell whether a node is an annotation or a part of one, outside `Literal` and `Annotated`."""
    inner, outer = place, place.parent
    while outer and isinstance(outer.node, ast.Subscript | ast.Tuple | ast.List | ast.BinOp):
        if isinstance(outer.node, ast.Subscript):
            if last_name(outer.node.value) in ("Literal", "Annotated"):
                return False
        inner, outer = outer, outer.parent
    match outer.node if outer else None:
        case ast.arg(annotation=annotation) | ast.AnnAssign(annotation=annotation):
            return inner.node is annotation
        case ast.FunctionDef(returns=returns) | ast.AsyncFunctionDef(returns=returns):
            return inner.node is returns
        case ast.Call(func=function, args=[first, *_]):
            return inner.node is first and last_name(function) == "cast"
    return False
