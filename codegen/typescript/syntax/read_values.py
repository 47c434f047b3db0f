"""Reads the value of a constant as the type that holds that value alone."""

import re
from dataclasses import replace

from tree_sitter import Node

from codegen.typescript import limits
from codegen.typescript.syntax import literals
from codegen.typescript.syntax import nodes as ts
from codegen.typescript.syntax.read_types import TypeReader
from codegen.typescript.syntax.tree import child, children, too_deep

_DOTTED = re.compile(r"[\w$]+(\s*\.\s*[\w$]+)*")
_WRAPPERS = {"parenthesized_expression", "satisfies_expression", "template_substitution"}


def _assertion(reader: TypeReader, node: Node) -> tuple[Node, Node | None] | None:
    """Split `value as Type` or `<Type>value`. The type is None for `const`."""
    parts = children(node)
    if node.type == "as_expression":
        return parts[0], parts[1] if len(parts) > 1 else None
    if node.type == "type_assertion":
        is_const = reader.tree.text(parts[0]).strip("<> ") == "const"
        return parts[1], None if is_const else children(parts[0])[0]
    return None


def exact(reader: TypeReader, node: Node, depth: int = 0) -> ts.TypeNode:
    """Read an expression as `as const` would."""
    at = reader.tree.at(node)
    if depth > limits.NESTING:
        raise too_deep(at)

    def inner(part: Node) -> ts.TypeNode:
        return exact(reader, part, depth + 1)

    if (scalar := reader.scalar(node)) is not None:
        return scalar
    if asserted := _assertion(reader, node):
        return inner(asserted[0])
    parts = children(node)
    match node.type:
        case kind if kind in _WRAPPERS:
            return inner(parts[0])
        case "identifier" | "member_expression" if _DOTTED.fullmatch(reader.tree.text(node)):
            return reader.name(node, of_value=True)
        case "unary_expression" | "binary_expression":
            sign = child(node, "operator").type
            if sign in literals.OPERATORS:
                return ts.Arithmetic(at, sign, tuple(map(inner, parts)))
        case "template_string":
            holes = [part for part in parts if part.type == "template_substitution"]
            return reader.template(node, [(hole, inner(hole)) for hole in holes])
        case "array":
            return ts.TupleNode(at, tuple(_item(reader, part, depth + 1) for part in parts))
        case "object" if all(p.type in ("pair", "shorthand_property_identifier") for p in parts):
            return ts.ObjectNode(at, tuple(_property(reader, part, depth + 1) for part in parts))
    return ts.Code(at, "a value that only running the code would give")


def _item(reader: TypeReader, node: Node, depth: int) -> tuple[ts.Presence, ts.TypeNode]:
    if node.type == "spread_element":
        return "rest", exact(reader, children(node)[0], depth)
    return "required", exact(reader, node, depth)


def _property(reader: TypeReader, node: Node, depth: int) -> ts.Property:
    """Read `key: value`, or its short form `key`."""
    if node.type == "pair":
        key, value = reader.key(child(node, "key")), exact(reader, child(node, "value"), depth)
    else:
        key, value = reader.key(node), reader.name(node, of_value=True)
    return ts.Property(reader.tree.at(node), key, value, False, reader.tree.comment(node))


def _widened(node: ts.TypeNode) -> ts.TypeNode:
    """Return the type that a value has without `as const`: `string` for `"a"`."""
    match node:
        case ts.Value(at, value):
            name = {bool: "boolean", str: "string"}.get(type(value), "number")
            return ts.Keyword(at, name)
        case ts.TupleNode(at, items) if all(presence == "required" for presence, _ in items):
            arms = ts.Operation(at, "|", tuple(_widened(item) for _, item in items))
            return ts.Operation(at, "[]", (arms,))
        case ts.ObjectNode(at, properties):
            return ts.ObjectNode(at, tuple(replace(p, type=_widened(p.type)) for p in properties))
        case _:
            return ts.Unsupported(node.at, "the type of this value without 'as const'")


def inferred(reader: TypeReader, node: Node, *, constant: bool) -> ts.TypeNode:
    """Return the type that the compiler infers for a variable with this value."""
    while node.type in _WRAPPERS:
        node = children(node)[0]
    value = exact(reader, node)
    if asserted := _assertion(reader, node):
        return value if asserted[1] is None else reader.type(asserted[1])
    stays_exact = isinstance(value, ts.Value | ts.Name | ts.Keyword | ts.Template | ts.Code)
    return value if constant and stays_exact else _widened(value)
