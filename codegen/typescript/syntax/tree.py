"""Runs tree-sitter, after masking the valid TypeScript that its grammar trips on.

A mask has the length of what it hides, and all text is read from the original.
"""

import itertools
import re
from collections.abc import Iterator

import tree_sitter
import tree_sitter_typescript
from tree_sitter import Node

from codegen.errors import InputError, Problem
from codegen.typescript import limits
from codegen.typescript.source import At, Source
from codegen.typescript.syntax import jsdoc

_LANGUAGE = tree_sitter.Language(tree_sitter_typescript.language_typescript())
_TOKEN = re.compile(
    rb"""(?=\S)(?:
    (?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))
    |(?P<text>"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?)
    |(?P<template>`[^`\\]*(?:\\.[^`\\]*)*`?)
    |(?P<module>import\s*\(\s*["'][^"'\n]*["']\s*\)(?=\.))
    |(?P<member>(?:abstract|in|in[_$0-9\x80-\xff][\w$\x80-\xff]*|instanceof[\w$]*)(?=\s*+\??\s*+:))
    |(?P<modifier>(?:in|out)(?=\s+(?!extends\b)[A-Za-z_])|type(?=\s*\*))
    |[\w$\x80-\xff]+|\S)""",
    re.VERBOSE | re.DOTALL,
)
_CODE = {"function_declaration", "function_signature", "class_body", "arrow_function"}
_MOST_ERRORS = 100


class Tree:
    """The syntax tree of a source, with the JSDoc comment before each token."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._comments: dict[int, bytes] = {}
        self.root = tree_sitter.Parser(_LANGUAGE).parse(self._masked()).root_node
        problems = list(itertools.islice(self._errors(), _MOST_ERRORS))
        if problems:
            raise InputError(*problems)

    def _masked(self) -> bytes:
        """Return the text to parse. The same pass finds the comments and the nesting depth."""
        masked = bytearray(self.source.data)
        comment, previous, depth = None, b"", 0
        for match in _TOKEN.finditer(self.source.data):
            token, kind, (start, end) = match[0], match.lastgroup, match.span()
            if kind == "comment":
                if token.startswith(b"/**") and token != b"/**/":
                    comment = token
                continue
            if comment is not None:
                self._comments[start], comment = comment, None
            is_modifier = kind == "modifier" and previous in (b"<", b",", b"export")
            is_spare_semicolon = token == b";" and previous in (b";", b",", b"{")
            if kind in ("member", "module"):
                masked[start:end] = b"x" * len(token)
            elif kind == "template":
                masked[start:end] = re.sub(rb"\\[ -~]", b"xx", token)
            elif is_modifier or is_spare_semicolon:
                masked[start:end] = b" " * len(token)
                continue
            elif token in b"([{":
                depth += 1
                if depth > 4 * limits.NESTING:
                    raise too_deep(At(self.source, start))
            elif token in b")]}":
                depth = max(0, depth - 1)
            previous = token
        return bytes(masked)

    def _errors(self) -> Iterator[Problem]:
        """Yield the syntax errors. One inside a function or a class is of no concern."""
        pending = [(self.root, False)] if self.root.has_error else []
        while pending:
            node, in_code = pending.pop()
            if node.is_missing and (not in_code or node.type == "}"):
                wanted = node.type.replace("_", " ") if node.is_named else repr(node.type)
                yield self.at(node).problem(f"syntax error: expected {wanted}")
            elif node.is_error and not in_code:
                yield self._unexpected(node)
            elif not node.is_error:
                broken = [child for child in node.children if child.has_error]
                in_code = in_code or node.type in _CODE
                if not broken and not in_code:
                    yield self.at(node).problem("syntax error: incomplete declaration")
                pending += [(child, in_code) for child in reversed(broken)]

    def _unexpected(self, node: Node) -> Problem:
        # An error can swallow the sound statements before it; point past them.
        sound = ("comment", "_statement", "_declaration")
        node = next((c for c in node.children if c.has_error or not c.type.endswith(sound)), node)
        near = self.source.data[node.start_byte : node.start_byte + 40].decode(errors="ignore")
        first_line = near.partition("\n")[0]
        return self.at(node).problem(f"syntax error near {first_line!r}")

    def at(self, node: Node) -> At:
        """Return the position of a node."""
        return At(self.source, node.start_byte)

    def text(self, node: Node) -> str:
        """Return the original text of a node."""
        return self.source.data[node.start_byte : node.end_byte].decode(errors="replace")

    def comment(self, node: Node) -> jsdoc.Comment:
        """Return the last JSDoc block between a node and the token before it."""
        raw = self._comments.get(node.start_byte)
        return jsdoc.NO_COMMENT if raw is None else jsdoc.parse(raw.decode())


def too_deep(at: At) -> InputError:
    """Return the refusal of input that is nested past the limit."""
    return at.error(
        f"nested more than {limits.NESTING} levels deep, which is the limit; "
        "give an inner part a name of its own"
    )


def children(node: Node) -> list[Node]:
    """Return the named children, without comments."""
    # The grammar takes the keyword `const` for a type anywhere, but gives it no named node.
    bare = "const" if "type" in node.type else None
    return [c for c in node.children if c.type == bare or (c.is_named and c.type != "comment")]


def child(node: Node, field: str) -> Node:
    """Return a child that the grammar guarantees."""
    found = node.child_by_field_name(field)
    assert found is not None, (node.type, field)
    return found


def has_token(node: Node, token: str) -> bool:
    """Tell whether a keyword or a sign is among a node's own children."""
    return any(child.type == token for child in node.children)
