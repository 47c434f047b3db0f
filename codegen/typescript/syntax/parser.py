"""Turns a file's statements into declarations, imports and exports."""

from collections.abc import Iterator

from tree_sitter import Node

from codegen.errors import InputError, Problem
from codegen.typescript import limits
from codegen.typescript.source import At, Source
from codegen.typescript.syntax import nodes as ts
from codegen.typescript.syntax import read_values
from codegen.typescript.syntax.jsdoc import Comment
from codegen.typescript.syntax.read_types import TypeReader
from codegen.typescript.syntax.tree import Tree, child, children, has_token, too_deep

_FUNCTIONS = {"function_declaration", "function_signature", "generator_function_declaration"}
_CLASSES = {"class_declaration", "abstract_class_declaration"}
# What a misspelt keyword or a stray word parses as. Real code is a call or an assignment.
_NOT_STATEMENTS = {"labeled_statement", "statement_block"}


def parse(source: Source) -> ts.Block:
    """Parse a file. Raises `InputError` with every syntax error in it."""
    parser = _Parser(Tree(source))
    block = parser.block(parser.tree.root, source.shown.endswith(".d.ts"), 0)
    if parser.problems:
        raise InputError(*parser.problems)
    return block


class _Parser(TypeReader):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.problems: list[Problem] = []

    def block(self, node: Node, ambient: bool, depth: int) -> ts.Block:
        if depth > limits.NESTING:
            raise too_deep(self.tree.at(node))
        block = ts.Block()
        exports = [s for s in node.children if s.type == "export_statement"]
        lists_exports = any(s.child_by_field_name("declaration") is None for s in exports)
        block.exports_all = not exports or (ambient and not lists_exports)
        for statement in children(node):
            try:
                self._statement(statement, block, ambient, depth)
            except InputError as error:
                self.problems += error.problems
        return block

    def _statement(self, node: Node, block: ts.Block, ambient: bool, depth: int) -> None:
        at, comment = self.tree.at(node), self.tree.comment(node)
        exported = node.type == "export_statement"
        if exported:
            declaration = node.child_by_field_name("declaration")
            if declaration is None:
                self._export(node, block)
                return
            if has_token(node, "default") and (name := declaration.child_by_field_name("name")):
                block.exports.append(ts.Link(at, "default", (self.tree.text(name),), None))
            node = declaration
        if node.type == "ambient_declaration":
            node, ambient = children(node)[0], True
            if node.type == "statement_block":
                block.declarations += self.block(node, True, depth + 1).declarations
                return
        if node.type == "expression_statement":
            node = children(node)[0]
        if node.type in _NOT_STATEMENTS or node.type == "identifier":
            raise at.error("syntax error: expected a declaration")
        if node.type == "import_statement":
            self._import(node, block)
        elif node.type == "import_alias":
            alias, target = children(node)
            link = ts.Link(at, self.tree.text(alias), self.name(target).parts, None)
            block.imports.append(link)
            if exported:
                block.exports.append(link)
        elif node.type in ("module", "internal_module"):
            block.declarations.append(self._namespace(node, at, comment, exported, ambient, depth))
        else:
            block.declarations += self._declarations(node, comment, exported)

    def _declarations(self, node: Node, comment: Comment, exported: bool) -> Iterator[ts.Named]:
        if node.type in ("lexical_declaration", "variable_declaration"):
            for part in children(node):
                if child(part, "name").type == "identifier":
                    yield self._variable(part, comment, exported, has_token(node, "const"))
            return
        name = node.child_by_field_name("name")
        if name is None:
            return
        head = (self.tree.at(name), self.string(name), comment, exported)
        if node.type == "interface_declaration":
            clauses = [part for part in node.children if part.type == "extends_type_clause"]
            bases = tuple(self.type(base) for clause in clauses for base in children(clause))
            yield ts.Interface(*head, self._parameters(node), bases, self.type(child(node, "body")))
        elif node.type == "type_alias_declaration":
            yield ts.Alias(*head, self._parameters(node), self.type(child(node, "value")))
        elif node.type == "enum_declaration":
            yield ts.Enum(*head, tuple(self._enum_members(child(node, "body"))))
        elif node.type in _FUNCTIONS:
            yield ts.Behaviour(*head, "function", True)
        elif node.type in _CLASSES:
            members = children(child(node, "body"))
            yield ts.Behaviour(*head, "class", any("method" in m.type for m in members))

    def _parameters(self, node: Node) -> tuple[ts.Parameter, ...]:
        listed = node.child_by_field_name("type_parameters")
        found = []
        for part in children(listed) if listed else ():
            default = part.child_by_field_name("value")
            name = self.tree.text(child(part, "name"))
            found.append(ts.Parameter(name, self.type(default) if default else None))
        return tuple(found)

    def _variable(self, node: Node, comment: Comment, exported: bool, constant: bool) -> ts.Named:
        at = self.tree.at(node)
        declared, given = node.child_by_field_name("type"), node.child_by_field_name("value")
        type_: ts.TypeNode = ts.Code(at, "a variable")
        if declared is not None:
            type_ = self.type(declared)
        elif given is not None:
            type_ = read_values.inferred(self, given, constant=constant)
        value = type_ if given is None else read_values.exact(self, given)
        value = value if constant else ts.Code(at, "a variable")
        return ts.Variable(at, self.string(child(node, "name")), comment, exported, type_, value)

    def _enum_members(self, body: Node) -> Iterator[ts.Variable]:
        # A member without a value is one more than the member before it, and the first is 0.
        value: ts.TypeNode = ts.Value(self.tree.at(body), -1)
        previous = ""
        for member in children(body):
            at, name = self.tree.at(member), member
            if member.type == "enum_assignment":
                name = child(member, "name")
                value = read_values.exact(self, child(member, "value"))
            elif isinstance(value, ts.Value) and isinstance(value.value, str):
                raise at.error("an enum member that follows a string needs a value")
            elif isinstance(value, ts.Value) and not isinstance(value.value, str):
                value = ts.Value(at, value.value + 1)
            else:
                # Subtracting -1 fails on a string, where adding 1 would append to it.
                before = ts.Name(at, (previous,), of_value=True)
                value = ts.Arithmetic(at, "-", (before, ts.Value(at, -1)))
            previous = self.string(name)
            yield ts.Variable(at, previous, self.tree.comment(member), True, value, value)

    def _namespace(
        self, node: Node, at: At, comment: Comment, exported: bool, ambient: bool, depth: int
    ) -> ts.Namespace:
        name, body = child(node, "name"), node.child_by_field_name("body")
        is_module = name.type == "string"
        first, *inner = [self.string(name)] if is_module else self.name(name).parts
        block = self.block(body, ambient, depth + 1 + len(inner)) if body else ts.Block()
        for part in reversed(inner):
            block = ts.Block([ts.Namespace(at, part, comment, True, block)])
        return ts.Namespace(at, first, comment, exported or is_module, block, is_module)

    def _specifiers(self, node: Node, module: str | None) -> Iterator[ts.Link]:
        for part in children(node):
            original = child(part, "name")
            name = self.string(part.child_by_field_name("alias") or original)
            yield ts.Link(self.tree.at(original), name, (self.string(original),), module)

    def _module(self, node: Node) -> str | None:
        source = node.child_by_field_name("source")
        return self.string(source) if source else None

    def _import(self, node: Node, block: ts.Block) -> None:
        clause = children(node)[0]
        if clause.type == "string":
            module_name = ts.ModuleName(self.tree.at(clause), self.string(clause))
            block.imported_for_effects.append(module_name)
            return
        module = self._module(node) or self._module(clause)
        for part in children(clause):
            at = self.tree.at(part)
            if part.type == "named_imports":
                block.imports += self._specifiers(part, module)
            elif part.type == "namespace_import":
                block.imports.append(ts.Link(at, self.tree.text(children(part)[0]), None, module))
            elif part.type == "identifier":
                # The other form is `import name = require("m")`, which takes the whole module.
                original = ("default",) if clause.type == "import_clause" else None
                block.imports.append(ts.Link(at, self.tree.text(part), original, module))

    def _export(self, node: Node, block: ts.Block) -> None:
        at, module, first = self.tree.at(node), self._module(node), children(node)[0]
        if first.type == "export_clause":
            block.exports += self._specifiers(first, module)
        elif first.type == "namespace_export":
            block.exports.append(ts.Link(at, self.string(children(first)[0]), None, module))
        elif module is not None:
            block.reexported.append(ts.ModuleName(at, module))
        elif first.type == "identifier" and not has_token(node, "namespace"):
            block.exports.append(ts.Link(at, "default", (self.tree.text(first),), None))
