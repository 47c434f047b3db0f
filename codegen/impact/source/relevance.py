"""Tells which files could concern the protocol, so that the others need only be parsed."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from codegen.impact.source.modules import Project, UnreadableError, parse, read_text

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


class Relevance:
    """A file is relevant if it has one of some words, or imports a file that is relevant."""

    def __init__(self, project: Project, words: Iterable[str]) -> None:
        self._project = project
        self._words = re.compile("|".join(re.escape(word.lower()) for word in words))
        self._verdicts: dict[Path, bool] = {}
        self._imports: dict[Path, list[Path]] = {}
        self._unreadable: set[Path] = set()

    def needs_reading(self, file: Path) -> bool:
        """Tell whether a file is relevant, or has a fault that reading it will name."""
        pending, seen = [file], {file}
        for each in pending:
            self._look_at(each)
            if self._verdicts.get(each):
                self._verdicts[file] = True
                return True
            if each not in self._verdicts:
                fresh = [other for other in self._imports[each] if other not in seen]
                seen.update(fresh)
                pending += fresh
        self._verdicts |= dict.fromkeys(seen, False)
        return file in self._unreadable

    def _look_at(self, file: Path) -> None:
        if file in self._verdicts or file in self._imports:
            return
        try:
            text = read_text(file)
            if self._words.search(text.lower()):
                self._verdicts[file] = True
            else:
                self._imports[file] = list(self._imported(parse(text), file))
        except UnreadableError:
            self._unreadable.add(file)
            self._verdicts[file] = False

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
