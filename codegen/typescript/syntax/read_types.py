"""Turns tree-sitter's nodes for types into syntax."""

import re

from tree_sitter import Node

from codegen.model.types import Scalar
from codegen.typescript import limits
from codegen.typescript.syntax import literals
from codegen.typescript.syntax import nodes as ts
from codegen.typescript.syntax.tree import Tree, child, children, has_token, too_deep

_TRANSPARENT = {
    "type_annotation",
    "omitting_type_annotation",
    "adding_type_annotation",
    "opting_type_annotation",
    "parenthesized_type",
    "readonly_type",
    "literal_type",
    "default_type",
    "template_type",
    "computed_property_name",
}
_NAMES = {"type_identifier", "nested_type_identifier", "identifier", "member_expression"}
_OPERATORS: dict[str, ts.Operator] = {
    "array_type": "[]",
    "index_type_query": "keyof",
    "lookup_type": "lookup",
    "conditional_type": "extends",
}
_IMPORT = re.compile(r"""import\s*\(\s*["']([^"']*)["']\s*\)\.""")


class TypeReader:
    """Reads the types of one file."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def type(self, node: Node, depth: int = 0) -> ts.TypeNode:
        """Read a type. What the tool cannot model becomes `Unsupported`."""
        while node.type in _TRANSPARENT:
            node = children(node)[0]
        at, kind = self.tree.at(node), node.type
        if depth > limits.NESTING:
            raise too_deep(at)
        if (scalar := self.scalar(node)) is not None:
            return scalar
        if kind in _NAMES:
            return self.name(node)
        if kind in _OPERATORS:
            operands = tuple(self.type(part, depth + 1) for part in children(node))
            return ts.Operation(at, _OPERATORS[kind], operands)
        match kind:
            case "predefined_type":
                return ts.Keyword(at, self.tree.text(node).split()[-1])
            case "union_type" | "intersection_type":
                return self._chain(node, depth)
            case "generic_type":
                name = self.name(child(node, "name"))
                given = children(child(node, "type_arguments"))
                name.arguments = tuple(self.type(part, depth + 1) for part in given)
                return name
            case "type_query" if children(node)[0].type in _NAMES:
                return self.name(children(node)[0], of_value=True)
            case "object_type" | "interface_body":
                return self._object(node, depth + 1)
            case "tuple_type":
                return ts.TupleNode(at, tuple(self._item(c, depth + 1) for c in children(node)))
            case "template_literal_type":
                holes = [hole for hole in children(node) if hole.type == "template_type"]
                return self.template(node, [(h, self.type(h, depth + 1)) for h in holes])
            case "function_type" | "constructor_type":
                return ts.Code(at, "a function")
            case _:
                return ts.Unsupported(at, f"this {kind.replace('_', ' ')}")

    def scalar(self, node: Node) -> ts.TypeNode | None:
        """Read a literal, which is written the same in a type and in a value."""
        at = self.tree.at(node)
        match node.type:
            case "null" | "undefined":
                return ts.Keyword(at, node.type)
            case "true" | "false":
                return ts.Value(at, node.type == "true")
            case "string":
                return ts.Value(at, self.string(node))
            case "number" if self.tree.text(node).endswith("n"):
                return ts.Keyword(at, "bigint")
            case "number":
                return ts.Value(at, literals.number(self.tree.text(node), at))
            case "unary_expression" if node.children[0].type == "-":
                operand = children(node)[0]
                inner = self.scalar(operand) if operand.type == "number" else None
                if isinstance(inner, ts.Value):
                    return ts.Value(at, literals.calculate("-", [inner.value], at))
                return inner
            case _:
                return None

    def string(self, node: Node) -> str:
        """Read a quoted string, or an identifier as it stands."""
        text = self.tree.text(node)
        return literals.unescape(text[1:-1] if node.type == "string" else text, self.tree.at(node))

    def name(self, node: Node, *, of_value: bool = False) -> ts.Name:
        """Read a dotted name."""
        text = self.tree.text(node)
        module = _IMPORT.match(text)
        dotted = text[module.end() :] if module else text
        parts = tuple(part.strip() for part in dotted.split("."))
        return ts.Name(self.tree.at(node), parts, (), of_value, module[1] if module else None)

    def key(self, node: Node) -> Scalar | ts.TypeNode:
        """Read the name of a member."""
        if node.type == "computed_property_name":
            inner = children(node)[0]
            return self.scalar(inner) or self.name(inner, of_value=True)
        if node.type == "number":
            return literals.number(self.tree.text(node), self.tree.at(node))
        return self.string(node)

    def template(self, node: Node, holes: list[tuple[Node, ts.TypeNode]]) -> ts.Template:
        """Join the holes of a template with the text around them."""
        at, data = self.tree.at(node), self.tree.source.data
        pieces: list[str | ts.TypeNode] = []
        start = node.start_byte + 1
        for hole, type_ in holes:
            pieces += [literals.unescape(data[start : hole.start_byte].decode(), at), type_]
            start = hole.end_byte
        pieces.append(literals.unescape(data[start : node.end_byte - 1].decode(), at))
        return ts.Template(at, tuple(pieces))

    def _chain(self, node: Node, depth: int) -> ts.TypeNode:
        # Unions nest to the left, so a long one must be unrolled without recursion.
        operands, pending = [], [node]
        while pending:
            part = pending.pop()
            if part.type in (node.type, "readonly_type"):
                pending += reversed(children(part))
            else:
                operands.append(self.type(part, depth + 1))
        if len(operands) == 1:
            return operands[0]
        sign: ts.Operator = "|" if node.type == "union_type" else "&"
        return ts.Operation(self.tree.at(node), sign, tuple(operands))

    def _item(self, node: Node, depth: int) -> tuple[ts.Presence, ts.TypeNode]:
        match node.type:
            case "optional_type" | "optional_parameter":
                return "optional", self.type(children(node)[-1], depth)
            case "rest_type" | "required_parameter":
                is_rest = self.tree.text(node).startswith("...")
                return "rest" if is_rest else "required", self.type(children(node)[-1], depth)
            case _:
                return "required", self.type(node, depth)

    def _object(self, node: Node, depth: int) -> ts.TypeNode:
        properties, indexes, has_methods = [], [], False
        members = children(node)
        for member in members:
            at, optional = self.tree.at(member), has_token(member, "?")
            declared = member.child_by_field_name("type")
            if member.type == "index_signature" and declared is not None:
                clause = children(member)[0]
                if clause.type == "mapped_type_clause":
                    return self._mapped(clause, declared, len(members), depth)
                key = self.type(child(member, "index_type"), depth)
                indexes.append((key, self.type(declared, depth)))
                continue
            if member.type in ("call_signature", "construct_signature"):
                has_methods = True
                continue
            if member.type not in ("property_signature", "method_signature"):
                return ts.Unsupported(at, "this member")
            if member.type == "method_signature" and has_token(member, "set"):
                continue
            if has_token(member, "get"):
                declared = member.child_by_field_name("return_type")
            type_: ts.TypeNode = ts.Unsupported(at, "a member without a type")
            if declared is not None:
                type_ = self.type(declared, depth)
            elif member.type == "method_signature":
                type_ = ts.Code(at, "a method")
                has_methods = has_methods or not optional
            name = self.key(child(member, "name"))
            properties.append(ts.Property(at, name, type_, optional, self.tree.comment(member)))
        if properties and all(isinstance(each.type, ts.Code) for each in properties):
            has_methods = True
        return ts.ObjectNode(self.tree.at(node), tuple(properties), tuple(indexes), has_methods)

    def _mapped(self, clause: Node, value: Node, members: int, depth: int) -> ts.TypeNode:
        at = self.tree.at(clause)
        if members > 1 or clause.child_by_field_name("alias") is not None:
            return ts.Unsupported(at, "a mapped type with 'as' or with other members")
        optional = {"type_annotation": None, "omitting_type_annotation": False}
        return ts.Mapped(
            at,
            self.tree.text(child(clause, "name")),
            self.type(child(clause, "type"), depth),
            self.type(value, depth),
            optional.get(value.type, True),
        )
