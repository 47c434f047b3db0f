"""Finds the strings and the error codes that a module spells out, or takes from a constant."""

import ast
from collections.abc import Iterable, Iterator

from codegen.impact.inference.evaluate import Evaluator
from codegen.impact.inference.values import Constant
from codegen.impact.source.scopes import Place, last_name, string_in
from codegen.impact.uses.use import Access, ErrorCodeUse, Use, use_at
from codegen.protocol import conventions

_WRAPPERS = (ast.Tuple, ast.List, ast.Set, ast.MatchValue, ast.MatchOr, ast.IfExp)
_MAKES_AN_ERROR = ("err", "exception", "fail", "reply", "respon")


def constants_in(places: Iterable[Place], evaluator: Evaluator) -> Iterator[tuple[Place, Constant]]:
    """Yield what each literal, each name in capitals and each member of an enum stands for."""
    for place in places:
        if _could_be_a_constant(place.node):
            values = evaluator.value(place.node, place.scope)
            yield from ((place, each) for each in values if isinstance(each, Constant))


def _could_be_a_constant(node: ast.AST) -> bool:
    if isinstance(node, ast.Name):
        return node.id.isupper() and isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Attribute):
        is_of_a_class = last_name(node.value)[:1].isupper()
        return node.attr.isupper() or (is_of_a_class and node.attr != "value")
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str) and " " not in node.value
    return isinstance(node, ast.UnaryOp)


def unwrapped(place: Place) -> Place:
    """Return the expression that stands for a value, such as the tuple of `in ("a", "b")`."""
    while place.parent and _wraps(place.parent.node):
        place = place.parent
    return place


def _wraps(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript):
        return last_name(node.value) == "Literal"
    return isinstance(node, _WRAPPERS) or (isinstance(node, ast.Attribute) and node.attr == "value")


def error_code(place: Place, code: int) -> Iterator[Use]:
    """Yield the use of a negative number, if it is an error's code by its size or by its place."""
    node, _, outer = unwrapped(place)
    access, name = Access.NAMES, ""
    match outer.node if outer else None:
        case ast.Compare(left=left):
            access, name = Access.COMPARES, last_name(left)
        case ast.match_case():
            access = Access.COMPARES
        case ast.keyword(arg=str(name)) if name.endswith("code"):
            access = Access.WRITES
        case ast.Dict(keys=keys, values=values) if node in values:
            name = string_in(keys[values.index(node)]) or ""
            access = Access.WRITES if name == "code" else access
        case ast.Call(func=function) if node is place.node:
            if any(word in last_name(function).lower() for word in _MAKES_AN_ERROR):
                access = Access.WRITES
    if name == "code" or code in conventions.PROTOCOL_CODES:
        yield use_at(place.node, ErrorCodeUse(code, access))
