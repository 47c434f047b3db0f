"""Finds the user's own Python files under the paths that were given."""

import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from codegen.errors import InputError

SUFFIXES = (".py", ".pyi")
_MANIFEST = "mcp-typegen.json"
_MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
_NEVER_SOURCE = frozenset([".git", "__pycache__", "node_modules", "site-packages"])


def is_generated(folder: Path) -> bool:
    """Tell whether a folder is the root of a package that this tool wrote."""
    return os.path.isfile(folder / _MANIFEST) and os.path.isfile(folder / "__init__.py")


def python_files(paths: Sequence[Path], on_error: Callable[[OSError], None]) -> list[Path]:
    """Return each file once, in a fixed order. `on_error` hears of a folder that cannot be listed.

    A path that is given by name is read even if git ignores it or an environment holds it.
    """
    missing = [path for path in paths if not os.path.lexists(path)]
    if missing:
        raise InputError(*(f"there is no file or folder {str(path)!r}" for path in missing))
    found: dict[str, Path] = {}
    for path in paths:
        absolute = Path(os.path.abspath(path))
        if any(is_generated(folder) for folder in (absolute, *absolute.parents)):
            continue
        for file in _walk(path, on_error) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(file), file)
    return sorted(found.values())


def _walk(top: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    ignored: set[Path] = set()
    for name, folders, files in os.walk(top, onerror=on_error):
        folder = Path(name)
        if folder == top or ".git" in folders or ".git" in files:
            ignored |= _ignored_by_git(folder)
        folders[:] = sorted(
            each for each in folders if folder / each not in ignored and _is_own(folder / each)
        )
        for file in sorted(files):
            if file.endswith(SUFFIXES) and folder / file not in ignored:
                yield folder / file


def _is_own(folder: Path) -> bool:
    if folder.name in _NEVER_SOURCE or is_generated(folder):
        return False
    return not any(os.path.exists(folder / mark) for mark in _MARKS_OF_AN_ENVIRONMENT)


def _ignored_by_git(folder: Path) -> set[Path]:
    """Return what git ignores in a folder. Outside a repository, that is nothing."""
    # A repository's configuration can name a program as its file monitor, which must not run.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--directory"]
    command += ["--others", "--ignored", "--exclude-standard"]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    except OSError:
        return set()
    return {folder / os.fsdecode(name) for name in done.stdout.split(b"\0") if name}
