"""Parses each file once, and finds the file that an import names."""

import ast
import importlib.util
import os
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from codegen.impact.source.binder import bind
from codegen.impact.source.files import SUFFIXES
from codegen.impact.source.scopes import Place, Scope

_MOST_MEGABYTES = 8
TOO_DEEP = "it is nested too deeply"


@dataclass(frozen=True, slots=True)
class Module:
    """A parsed file."""

    text: str
    scope: Scope
    places: Sequence[Place]


class UnreadableError(Exception):
    """A file is not Python that this interpreter can read. The message says why."""


def read_text(file: Path) -> str:
    """Read a file as Python would, with its encoding line or its byte order mark."""
    try:
        if file.exists() and not file.is_file():
            raise UnreadableError("it is not a regular file")
        if file.stat().st_size > _MOST_MEGABYTES << 20:
            raise UnreadableError(f"it is larger than the limit of {_MOST_MEGABYTES} MiB")
        data = file.read_bytes()
        # A notebook is JSON, which would pass for Python that uses nothing.
        if file.suffix.lower() not in ("", ".pyw", *SUFFIXES) and not data.startswith(b"#!"):
            raise UnreadableError("it is not a Python file")
        return importlib.util.decode_source(data)
    except OSError as error:
        raise UnreadableError(error.strerror) from None
    except (SyntaxError, ValueError, LookupError) as error:
        raise UnreadableError(str(error)) from None


def parse(text: str) -> ast.Module:
    """Parse with the grammar of the running Python."""
    try:
        # Warnings about the user's code, such as for an invalid escape, are not our business.
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        where = f"line {error.lineno}: " if error.lineno else ""
        version = f"Python {sys.version_info.major}.{sys.version_info.minor}"
        raise UnreadableError(f"{where}{error.msg} (read as {version})") from None
    except ValueError as error:
        raise UnreadableError(str(error)) from None
    except (RecursionError, MemoryError):
        raise UnreadableError(TOO_DEEP) from None


def _load(file: Path) -> Module:
    text = read_text(file)
    try:
        return Module(text, *bind(parse(text), file))
    except RecursionError:
        raise UnreadableError(TOO_DEEP) from None


class Project:
    """The files of a run, and any others that they import. All paths are absolute."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files
        self._has_word: dict[tuple[Path, str], bool] = {}
        self._scopes: dict[Path, Scope | None] = {}
        self._imported_early: dict[Path, Module] = {}
        self._roots: dict[Path, list[Path]] = {}
        self._children: dict[tuple[Path, str], Path | None] = {}

    def read(self, file: Path) -> Module:
        """Return a module for its one scan. Only its scope is kept afterwards."""
        module = self._imported_early.pop(file, None) or _load(file)
        self._scopes[file] = module.scope
        return module

    def scope(self, location: Path) -> Scope | None:
        """Return the scope of a file or of a package's folder, if it can be read."""
        file = self.file_of(location)
        if file is None:
            return None
        if file not in self._scopes:
            try:
                self._imported_early[file] = _load(file)
                self._scopes[file] = self._imported_early[file].scope
            except UnreadableError:
                self._scopes[file] = None
        return self._scopes[file]

    def spells(self, word: str) -> bool:
        """Tell whether a word is in a file of the run, or in one that was imported so far."""
        return any(self._has(file, word) for file in (*self._scopes, *self._files))

    def _has(self, file: Path, word: str) -> bool:
        if (file, word) not in self._has_word:
            try:
                self._has_word[file, word] = word in read_text(file)
            except UnreadableError:
                self._has_word[file, word] = False
        return self._has_word[file, word]

    def file_of(self, location: Path | None) -> Path | None:
        """Return a module's own file, or a package's `__init__.py`."""
        if location is None or location.suffix in SUFFIXES:
            return location
        return self.child(location, "__init__")

    def child(self, folder: Path, name: str) -> Path | None:
        """Return the file or the folder of a module in a folder, in Python's order of choice."""
        if (folder, name) not in self._children:
            files = [folder / f"{name}{suffix}" for suffix in SUFFIXES]
            found = next(filter(os.path.isfile, files), None)
            package = folder / name
            if os.path.isdir(package) and (found is None or self.is_package(package)):
                found = package
            self._children[folder, name] = found
        return self._children[folder, name]

    def is_package(self, folder: Path) -> bool:
        """Tell whether a folder has an `__init__.py`."""
        return self.child(folder, "__init__") is not None

    def top_level(self, name: str, importer: Path) -> Path | None:
        """Return what `import name` means in a file, if that is part of the project."""
        if name in sys.stdlib_module_names:
            return None
        candidates = (self.child(root, name) for root in self._import_roots(importer.parent))
        return next((each for each in candidates if each not in (None, importer)), None)

    def _import_roots(self, folder: Path) -> list[Path]:
        """Return the folders that could be on `sys.path`, from a file's own to its project's."""
        if folder not in self._roots:
            roots = [] if self.is_package(folder) else [folder, folder / "src"]
            is_last = folder in (folder.parent, Path.cwd()) or os.path.exists(folder / ".git")
            if not (is_last and roots) and folder != folder.parent:
                roots += self._import_roots(folder.parent)
            self._roots[folder] = roots
        return self._roots[folder]
