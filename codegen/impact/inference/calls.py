"""What a call returns."""

import ast
from itertools import takewhile

from codegen.impact.inference import annotations, containers
from codegen.impact.inference.evaluation import Evaluation
from codegen.impact.inference.values import (
    UNRELATED,
    Constant,
    Container,
    Definition,
    External,
    Helper,
    Instance,
    Model,
    ProtocolFunction,
    Returning,
    Row,
    SdkObject,
    TypeVariable,
    Value,
    Values,
    joined,
)
from codegen.impact.source.scopes import Passed, Scope, Step, last_name, string_in
from codegen.model.types import Ref
from codegen.protocol import conventions

_ENTER_THEIR_ARGUMENT = frozenset(["enter_async_context", "enter_context"])
_RETURN_THEIR_ARGUMENT = frozenset(["aclosing", "closing", "deepcopy", "shield", "wait_for"])
_KEEP_THE_ITEMS = frozenset(["iter", "list", "reversed", "set", "sorted", "tuple"])


def result(evaluator: Evaluation, node: ast.Call, scope: Scope) -> Values:
    """Return what a call can give."""
    standard = _standard(evaluator, node, scope)
    if standard is not None:
        return standard
    functions = evaluator.value(node.func, scope)
    return joined(_result(evaluator, function, node, scope) for function in functions)


def returned_by(evaluator: Evaluation, body: Scope) -> Values:
    """Return what a function of the user's gives: what it says it does, or else what it does."""

    def work() -> Values:
        declared = (
            annotations.instances(evaluator, body.returns, body.parent or body)
            if body.returns
            else ()
        )
        if declared:
            return declared
        if not body.yielded:
            return evaluator.any_of(body.returned, body)
        yielded = evaluator.any_of(body.yielded, body)
        return (Container(yielded),)

    return evaluator.once(("returned", body), work)


def passed(evaluator: Evaluation, parameter: Passed) -> Values:
    """Return the protocol's objects that the calls in its own module give to a parameter."""
    function = parameter.function
    callee = function.parent if function.name == "__init__" and function.parent else function
    given: list[Value] = []
    for call, scope in function.module().calls.get(callee.name, ()):
        argument = _argument(call, parameter)
        if argument and Definition(callee) in evaluator.value(call.func, scope):
            given += evaluator.value(argument, scope)
    found = tuple(filter(_is_of_the_protocol, given))
    # A function that is also given other things may tell them apart in ways that cannot be seen.
    return joined([found, UNRELATED if 0 < len(found) < len(given) else ()])


def _argument(call: ast.Call, parameter: Passed) -> ast.expr | None:
    placed = list(takewhile(lambda each: not isinstance(each, ast.Starred), call.args))
    if parameter.index is not None and parameter.index < len(placed):
        return placed[parameter.index]
    return next((each.value for each in call.keywords if each.arg == parameter.name), None)


def _is_of_the_protocol(value: Value) -> bool:
    if isinstance(value, Container):
        return any(map(_is_of_the_protocol, value.items))
    return isinstance(value, Model | SdkObject)


def _standard(evaluator: Evaluation, node: ast.Call, scope: Scope) -> Values | None:
    """Return the result of a standard function that passes a value on."""
    name = last_name(node.func)
    if name == "super" and (owner := scope.enclosing_class()):
        # What the class itself overrides does not matter here: the library's member is found too.
        return (Instance(owner),)
    if name in ("__aenter__", "__enter__") and isinstance(node.func, ast.Attribute):
        return containers.after(Step.ENTER, evaluator.value(node.func.value, scope))
    if name == "TypeVar":
        return (TypeVariable(),)
    if not node.args:
        return None
    first = node.args[0]
    if name == "import_module" and (module := string_in(first)):
        top, *parts = module.split(".")
        values: Values = (evaluator.libraries.top_level(top, scope.file),) if top else ()
        for part in parts:
            values = evaluator.member(values, part)
        return values
    if name == "cast":
        return annotations.instances(evaluator, first, scope)
    if name in _ENTER_THEIR_ARGUMENT:
        return containers.after(Step.ENTER, evaluator.value(first, scope))
    if name in _RETURN_THEIR_ARGUMENT or (
        name in _KEEP_THE_ITEMS and isinstance(node.func, ast.Name)
    ):
        return evaluator.value(first, scope)
    if name in ("next", "enumerate"):
        item = containers.after(Step.ITERATE, evaluator.value(first, scope))
        return item if name == "next" else (Container((Row((UNRELATED, item)),)),)
    if name == "getattr" and node.args[1:] and (attribute := string_in(node.args[1])):
        return evaluator.member(evaluator.value(first, scope), attribute)
    return None


def _result(evaluator: Evaluation, function: Value, node: ast.Call, scope: Scope) -> Values:
    libraries = evaluator.libraries
    match function:
        case Returning(values):
            return values
        case Helper():
            return libraries.result_of(function)
        case Definition(body) if body.kind == "function":
            return returned_by(evaluator, body)
        case ProtocolFunction("parse_message", library):
            unions = (*conventions.MESSAGE_UNIONS, conventions.ANY_MESSAGE)
            return joined(libraries.models(Ref(name), library) for name in unions)
        case ProtocolFunction("parse_result", library):
            methods = first_strings(evaluator, node, scope)
            return joined(libraries.results(method, library) for method in methods)
        case External(name) if name.endswith(".revision"):
            revisions = first_strings(evaluator, node, scope)
            return joined(libraries.revision_named(function, each) for each in revisions)
    return annotations.instances_of(evaluator, (function,))


def first_strings(evaluator: Evaluation, node: ast.Call, scope: Scope) -> list[str]:
    """Return the strings that a call's first argument can be."""
    values = evaluator.any_of(node.args[:1], scope)
    return [str(each.value) for each in values if isinstance(each, Constant)]
