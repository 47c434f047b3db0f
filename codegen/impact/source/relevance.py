"""Tells which files could concern the protocol, so that the others need only be parsed."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from codegen.impact.source.modules import Project, UnreadableError, parse, read_text

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_MCP = re.compile(r"(?<![a-z])(?:fast)?mcp|MCP")
"""Matches `mcp_types`, `FastMCP` and `McpError`, and does not match `memcpy`."""


def mentions_mcp(text: str) -> bool:
    """Tell whether some text has the protocol's name."""
    return "mcp" in text.lower() and ("Mcp" in text or bool(_MCP.search(text)))


@dataclass(frozen=True, slots=True)
class Signs:
    """What the text of a file shows if the file could use the protocol."""

    words: Collection[str]
    """A file that has none of these, and does not mention MCP, has no use by itself."""
    exports: re.Pattern[str]
    """Among the other files, it matches those that could pass a use on to their importers."""


class Relevance:
    """A file is relevant if it has a sign, or if its imports lead to a file that passes one on."""

    def __init__(self, project: Project, signs: Signs) -> None:
        self._project, self._signs = project, signs
        self._passes_on: dict[Path, bool] = {}
        self._imports: dict[Path, list[Path]] = {}
        self._to_read: set[Path] = set()

    def needs_reading(self, file: Path) -> bool:
        """Tell whether a file is relevant, or has a fault that reading it will name."""
        pending, seen = [file], {file}
        for each in pending:
            self._look_at(each)
            if self._passes_on.get(each):
                self._passes_on[file] = True
                return True
            if each not in self._passes_on:
                fresh = [other for other in self._imports[each] if other not in seen]
                seen.update(fresh)
                pending += fresh
        self._passes_on |= dict.fromkeys(seen, False)
        return file in self._to_read

    def _look_at(self, file: Path) -> None:
        if file in self._passes_on or file in self._imports:
            return
        try:
            text = read_text(file)
            if mentions_mcp(text) or any(word in text for word in self._signs.words):
                self._to_read.add(file)
            if file in self._to_read and self._signs.exports.search(text):
                self._passes_on[file] = True
            else:
                self._imports[file] = list(set(self._imported(parse(text), file)))
        except UnreadableError:
            self._to_read.add(file)
            self._passes_on[file] = False

    def _imported(self, tree: ast.Module, file: Path) -> Iterator[Path]:
        """Yield the project's files that a module can take names from."""
        statements: list[ast.AST] = [tree]
        for node in statements:
            locations = []
            if isinstance(node, ast.Import):
                for alias in node.names:
                    locations += self._along(alias.name, 0, file)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    name = f"{node.module}.{alias.name}" if node.module else alias.name
                    locations += self._along(name, node.level, file)[-2:]
            else:
                for block in _BLOCKS:
                    statements += getattr(node, block, ())
            yield from filter(None, map(self._project.file_of, locations))

    def _along(self, name: str, level: int, importer: Path) -> list[Path | None]:
        """Return where each part of a dotted name is, or `None` if it is no module."""
        parts = name.split(".")
        if level:
            found = [importer.parents[level - 1] if level <= len(importer.parents) else None]
        else:
            found = [self._project.top_level(parts.pop(0), importer)]
        for part in parts:
            found.append(self._project.child(found[-1], part) if found[-1] else None)
        return found
