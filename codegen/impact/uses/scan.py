"""Goes through a module's nodes, and lists what each of them uses."""

import ast
from collections.abc import Iterator

from codegen.impact.inference import annotations, members
from codegen.impact.inference.evaluate import Evaluator
from codegen.impact.inference.values import (
    Definition,
    External,
    GeneratedRoot,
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
from codegen.impact.source.relevance import mentions_mcp
from codegen.impact.source.scopes import (
    Assigned,
    Defined,
    Imported,
    Origin,
    Place,
    Scope,
    dotted_name,
    last_name,
    start_of,
    string_in,
)
from codegen.impact.uses import transports
from codegen.impact.uses.attributes import AttributeReader
from codegen.impact.uses.calls import CallReader
from codegen.impact.uses.constants import constants_in, error_code
from codegen.impact.uses.handlers import HandlerReader
from codegen.impact.uses.messages import MessageReader, believed
from codegen.impact.uses.namesakes import Namesakes
from codegen.impact.uses.objects import ObjectReader, dict_in
from codegen.impact.uses.receivers import Receivers
from codegen.impact.uses.strings import MethodStrings
from codegen.impact.uses.use import (
    Access,
    FieldUse,
    MethodUse,
    NameUse,
    Role,
    SseTransportUse,
    Use,
    use_at,
)

_IMPORTS = (ast.Import, ast.ImportFrom)
_OF_THE_PROTOCOL = (GeneratedRoot, TypeModule, ProtocolName, ProtocolFunction, SdkType, SdkObject)


def scan(module: Module, evaluator: Evaluator, watched: frozenset[str]) -> list[Use]:
    """Return a module's uses of the protocol. Of attributes, only the `watched` ones are read."""
    return list(_Scanner(module, evaluator, watched).uses())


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


def _type_names(module: Module) -> set[str]:
    """Return the names that could stand for a type anywhere in a module."""
    if module.scope.star_imports:
        return {node.id for node, _, _ in module.places if isinstance(node, ast.Name)}
    scopes = {module.scope, *(place.scope for place in module.places)}
    return {
        name
        for scope in scopes
        for name, bindings in scope.bindings.items()
        if any(_gives_a_name(each.origin) for each in bindings)
    }


class _Scanner:
    def __init__(self, module: Module, evaluator: Evaluator, watched: frozenset[str]) -> None:
        self._module, self._evaluator = module, evaluator
        self._protocol = evaluator.libraries.protocol
        imports = [each for each in module.places if type(each.node) in _IMPORTS]
        self._imports = [each for place in imports for each in self._imported(place)]
        self._type_names = _type_names(module)
        imported = [value for _, values in self._imports for value in values]
        imported += [value for place in imports for value in self._imported_from(place)]
        has_imports = any(map(self._is_of_the_protocol, imported))
        self._objects = ObjectReader(evaluator, self._protocol, _stored_keys(module))
        self._constants = list(constants_in(module.places, evaluator))
        self._strings = MethodStrings(
            self._constants, self._protocol.methods, module.text, has_imports=has_imports
        )
        self._messages = MessageReader(self._objects, self._strings, module.text)
        self._calls = CallReader(self._objects, self._messages)
        self._namesakes = Namesakes(self._protocol, module.scope.file)
        helpers = evaluator.libraries.sdk.members()
        self._callable_members = helpers | members.MAKE_A_MODEL | {"__init__", "model_copy"}
        self._may_guess = has_imports or mentions_mcp(module.text)
        self._handlers = HandlerReader(evaluator) if self._may_guess else None
        receivers = Receivers(evaluator, self._may_guess)
        self._attributes = AttributeReader(evaluator, receivers, helpers | watched)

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

    def _imported_from(self, place: Place) -> Values:
        """Return the module after `from`. It may have names that neither revision has."""
        if not isinstance(place.node, ast.ImportFrom):
            return ()
        origin = Imported(place.node.module or "", None, place.node.level)
        return members.imported(self._evaluator, origin, place.scope.file)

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
            if self._handlers and type(place.node) in HandlerReader.NODES:
                yield from self._handlers.read(place)
        yield from self._strings.uses(self._messages.settled)
        for place, constant in self._constants:
            if isinstance(constant.value, int):
                uses = error_code(place, constant.value)
                yield from believed(uses, self._strings.belief_in_codes())

    def _at(self, place: Place) -> Iterator[Use]:
        node, scope, _ = place
        match node:
            case ast.Name():
                if self._could_be_a_type(node, scope) and isinstance(node.ctx, ast.Load):
                    yield from self._names(node, self._evaluator.value(node, scope))
            case ast.Constant():
                if isinstance(node.value, str) and _is_quoted_name(place):
                    yield from self._quoted(node, scope)
                elif self._may_guess:
                    yield from self._namesakes.in_string(place)
            case ast.Attribute():
                if self._could_be_a_type(node, scope):
                    yield from self._names(node, self._evaluator.value(node, scope))
                yield from self._attributes.read(node, place)
            case ast.Call(func=function):
                if last_name(function) in self._callable_members or self._could_be_a_type(
                    function, scope
                ):
                    yield from self._calls.read(node, scope)
                yield from self._messages.read(node, scope)
                yield from self._attributes.by_name(node, scope)
                if self._may_guess:
                    yield from transports.in_call(node, scope, self._evaluator)
                yield from self._attributes.by_key(node, scope)
            case ast.Dict():
                yield from self._messages.read(node, scope)
            case ast.Subscript():
                yield from self._method_table(node, scope)
                yield from self._attributes.by_key(node, scope)
            case ast.ClassDef() if self._may_guess:
                yield from self._names(
                    node, self._evaluator.bound(scope.bindings.get(node.name, ()))
                )
            case ast.MatchClass():
                yield from self._attributes.in_pattern(node, scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef() if scope.kind == "class":
                yield from self._attributes.overridden(node, scope)

    def _could_be_a_type(self, node: ast.expr, scope: Scope) -> bool:
        """Tell cheaply whether an expression could name a class, a constant or a function.

        Most expressions are variables and their attributes, and evaluating them all is slow.
        """
        match node:
            case ast.Name(id=name) if name in self._type_names:
                bindings = scope.visible(name, start_of(node))
                return not bindings or any(_gives_a_name(each.origin) for each in bindings)
            case ast.Attribute(value=owner, attr=name):
                return bool(self._protocol.export(name)) or self._could_be_a_type(owner, scope)
            case ast.Subscript(value=generic):
                return self._could_be_a_type(generic, scope)
        return False

    def _names(self, node: ast.AST, values: Values) -> Iterator[Use]:
        for value in values:
            if isinstance(value, ProtocolName) and "." not in value.path:
                yield use_at(node, NameUse(value.path, value.library))
            elif isinstance(value, ProtocolName):
                # An SDK's class for an inline object uses each field on the way to it.
                for holder, field in self._protocol.along(value.path):
                    yield use_at(node, FieldUse(holder, field.name, value.library, Access.NAMES))
                yield use_at(node, NameUse(value.path.partition(".")[0], value.library))
            elif transports.names_sse(value, self._evaluator.libraries.sdk):
                yield use_at(node, SseTransportUse())
            elif isinstance(value, Definition) and self._may_guess:
                yield from self._namesakes.of_class(node, value.body)

    def _quoted(self, node: ast.Constant, scope: Scope) -> Iterator[Use]:
        parsed = annotations.parse_quoted(node)
        for inner in ast.walk(parsed) if parsed else ():
            if isinstance(inner, ast.Name | ast.Attribute):
                yield from self._names(node, self._evaluator.value(inner, scope))

    def _method_table(self, node: ast.Subscript, scope: Scope) -> Iterator[Use]:
        """Yield the use in `METHODS["ping"]`."""
        method = string_in(node.slice)
        if method is not None and method in self._protocol.methods:
            tables = self._evaluator.value(node.value, scope)
            if any(isinstance(each, ProtocolFunction) for each in tables):
                yield use_at(node.slice, MethodUse(method, Role.NAMES))


def _gives_a_name(origin: Origin) -> bool:
    """Tell whether a binding is an import, a class, or another name for something."""
    match origin:
        case Imported():
            return True
        case Defined(body=body):
            return body.kind == "class"
        case Assigned(value=value, steps=()):
            return dotted_name(value) is not None or last_name(value) == "revision"
    return False


def _is_quoted_name(place: Place) -> bool:
    """Tell whether a string is in `__all__`, or in an annotation outside `Literal` and `Annotated`."""
    inner, outer = place, place.parent
    while outer and isinstance(outer.node, ast.Subscript | ast.Tuple | ast.List | ast.BinOp):
        if isinstance(outer.node, ast.Subscript):
            if last_name(outer.node.value) in ("Literal", "Annotated"):
                return False
        inner, outer = outer, outer.parent
    match outer.node if outer else None:
        case ast.Assign(targets=[ast.Name(id="__all__")]):
            return True
        case ast.Assign() if isinstance(inner.node, ast.Subscript):
            return last_name(inner.node.value) in ("Callable", "Optional", "Union")
        case ast.arg(annotation=annotation) | ast.AnnAssign(annotation=annotation):
            return inner.node is annotation
        case ast.FunctionDef(returns=returns) | ast.AsyncFunctionDef(returns=returns):
            return inner.node is returns
        case ast.Call(func=function, args=[first, *_]):
            return inner.node is first and last_name(function) == "cast"
    return False
