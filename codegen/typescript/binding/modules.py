"""Finds the file that an import names, and parses each file once."""

import contextlib
import json
import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from codegen.errors import InputError, Problem, suggest
from codegen.typescript import limits
from codegen.typescript.binding.scopes import Scope, declare
from codegen.typescript.options import Package, Reader
from codegen.typescript.source import At, Source
from codegen.typescript.syntax import nodes as ts
from codegen.typescript.syntax import parser

# An import may name the JavaScript file that a TypeScript file compiles to.
_SOURCE_ENDINGS = {".js": "ts", ".ts": "ts", ".mjs": "mts", ".mts": "mts", ".cjs": "cts"}


class _File(NamedTuple):
    """A file of a package, or with None one of the schema's own."""

    package: str | None
    path: str


def _is_relative(module: str) -> bool:
    return module.startswith(".")


def _candidates(path: str) -> list[str]:
    """List the files that a relative import may mean, in the compiler's order."""
    stem, suffix = posixpath.splitext(path)
    if suffix in _SOURCE_ENDINGS:
        ending = _SOURCE_ENDINGS[suffix]
        return [f"{stem}.{ending}", f"{stem}.d.{ending}"]
    index = posixpath.normpath(f"{path}/index")
    return [f"{path}.ts", f"{path}.d.ts", f"{index}.ts", f"{index}.d.ts"]


class Modules:
    """A schema's file and the files that it imports."""

    def __init__(
        self, reader: Reader, packages: Mapping[str, Package], problems: list[Problem]
    ) -> None:
        self._reader = reader
        self._packages = packages
        self._problems = problems
        self._files: dict[Source, _File] = {}
        self._outcomes: dict[_File, Scope | InputError] = {}

    @property
    def sources(self) -> list[Source]:
        """Every file that has been read so far."""
        return list(self._files)

    def load_main(self, source: Source, file_name: str) -> Scope:
        """Parse the schema's own file."""
        return self._parse(source, _File(None, file_name))

    def load(self, module: str, at: At) -> Scope:
        """Return the scope of the module that an import at this position names."""
        if not _is_relative(module):
            return self._load_package(module, at)
        importer = self._files.get(at.source, _File(None, ""))
        path = posixpath.normpath(posixpath.join(posixpath.dirname(importer.path), module))
        candidates = _candidates(path)
        for candidate in candidates:
            if scope := self._load_file(_File(importer.package, candidate)):
                return scope
        raise at.error(f"cannot find {module!r}: there is no {candidates[0]}")

    def _load_package(self, name: str, at: At) -> Scope:
        if name not in self._packages:
            example = f"{json.dumps(name)} = {json.dumps(f'node_modules/{name}/index.d.ts')}"
            raise at.error(
                f"cannot read the package {name!r}: give the path of its declarations under "
                f"[tool.mcp-typegen.imports] in the configuration, like {example}"
                f"{suggest(name, self._packages)}"
            )
        package = self._packages[name]
        scope = self._load_file(_File(name, package.main_file))
        if scope is None:
            raise at.error(
                f"cannot read the package {name!r}: 'imports' maps it to {package.shown}, "
                "which is not a file"
            )
        # A file may wrap a package's declarations in `declare module "name"`.
        wrapper = scope.symbols.get(("namespace", name))
        if wrapper is not None and wrapper.members is not None:
            if any(isinstance(d, ts.Namespace) and d.is_module for d in wrapper.declarations):
                return wrapper.members
        return scope

    def _load_file(self, file: _File) -> Scope | None:
        known = self._outcomes.get(file)
        if isinstance(known, InputError):
            raise known
        if known is not None:
            return known
        reader = self._reader if file.package is None else self._packages[file.package].reader
        source = reader(file.path)
        return None if source is None else self._parse(source, file)

    def _parse(self, source: Source, file: _File) -> Scope:
        if len(self._files) >= limits.FILES:
            raise At(source).error(f"more than {limits.FILES} files, which is the limit")
        self._files[source] = file
        try:
            block = parser.parse(source)
        except InputError as error:
            self._outcomes[file] = error
            raise
        for item in block.declarations:
            if self._adds_to_another_file(item, file):
                cause = "adding to another file is not supported; declare the members in that file"
                self._problems.append(item.at.problem(cause))
        block.declarations = [
            item for item in block.declarations if not self._adds_to_another_file(item, file)
        ]
        scope = self._outcomes[file] = Scope()
        declare(block, scope, self._problems)
        for module in block.imported_for_effects:
            # Such a file may add to another, which has to be noticed, or be no TypeScript at all.
            with contextlib.suppress(InputError):
                self.load(module.text, module.at)
        return scope

    def _adds_to_another_file(self, item: ts.Named, file: _File) -> bool:
        if not isinstance(item, ts.Namespace) or not item.is_module:
            return False
        return _is_relative(item.name) or (file.package is None and item.name in self._packages)
