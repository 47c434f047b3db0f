"""Reads a type expression as the instances that it allows."""

import ast
import warnings

from codegen.impact.inference import containers
from codegen.impact.inference.evaluation import Evaluation
from codegen.impact.inference.values import (
    UNRELATED,
    Alias,
    Definition,
    External,
    Instance,
    ProtocolName,
    SdkObject,
    SdkType,
    TypeVariable,
    Value,
    Values,
    joined,
)
from codegen.impact.source.scopes import Scope, last_name

_SAY_NOTHING = frozenset(["Any", "Final", "TypeAlias", "Callable"])
_BUILT_IN = frozenset(["bool", "bytes", "dict", "float", "int", "list", "set", "str", "tuple"])


def parse_quoted(node: ast.Constant) -> ast.expr | None:
    """Return the expression in a quoted annotation, placed where the string is."""
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = ast.parse(f"({node.value!s})", mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        return None
    for inner in ast.walk(parsed):
        ast.copy_location(inner, node)
    return parsed


def is_type(values: Values) -> bool:
    """Tell whether any of the values could be a class."""
    return any(isinstance(each, Definition | External | SdkType | Alias) for each in values)


def instances(evaluator: Evaluation, node: ast.expr, scope: Scope) -> Values:
    """Return the instances of an annotation, or of the classes that `isinstance` takes."""
    match node:
        case ast.Constant(value=str()):
            quoted = parse_quoted(node)
            return instances(evaluator, quoted, scope) if quoted else ()
        case ast.BinOp(left=left, right=right):
            return joined(instances(evaluator, each, scope) for each in (left, right))
        case ast.Tuple(elts=parts):
            return joined(instances(evaluator, each, scope) for each in parts)
        case ast.Subscript(value=outer, slice=inner):
            parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            if last_name(outer) == "Literal":
                return UNRELATED
            if last_name(outer) in ("type", "Type"):
                return evaluator.value(inner, scope)
            arguments = [instances(evaluator, part, scope) for part in parts]
            classes = evaluator.value(outer, scope)
            if all(isinstance(each, External) for each in classes):
                standard = containers.generic(last_name(outer), arguments)
                if standard is not None:
                    return standard
            return instances_of(evaluator, classes, arguments[0] if arguments else ())
    name = last_name(node)
    if name == "Self" and (owner := scope.enclosing_class()):
        return (Instance(owner),)
    if name in _SAY_NOTHING:
        return ()
    if name in _BUILT_IN:
        return UNRELATED
    return instances_of(evaluator, evaluator.value(node, scope))


def instances_of(evaluator: Evaluation, classes: Values, argument: Values = ()) -> Values:
    """Return the instances of classes, which may have been given a type argument."""
    return joined(_instances_of(evaluator, each, argument) for each in classes)


def _instances_of(evaluator: Evaluation, value: Value, argument: Values) -> Values:
    match value:
        case ProtocolName():
            return evaluator.libraries.instances(value)
        case SdkType(entry):
            return (SdkObject(entry, argument),)
        case Definition(body) if body.kind == "class":
            return (Instance(body, argument),)
        case Alias(allowed):
            return allowed
        case TypeVariable():
            return (value,)
        case External():
            return UNRELATED
    return ()
