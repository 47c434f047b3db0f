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


def python_files(
    paths: Sequence[Path], skipped: Sequence[str], on_error: Callable[[OSError], None]
) -> list[Path]:
    """Return each file once, in a fixed order. `on_error` hears of a folder that cannot be listed.

    A path that is given by name is read even if git ignores it or an environment holds it.
    """
    missing = [path for path in paths if not os.path.lexists(path)]
    if missing:
        raise InputError(*(f"there is no file or folder {str(path)!r}" for path in missing))
    own = [path for path in paths if not _is_left_out(path, skipped)]
    found: dict[str, Path] = {}
    for path in own:
        for file in _walk(path, skipped, on_error) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(file), file)
    # A hook may be given only files that are left out, and that is no mistake.
    if own and not found and all(os.access(path, os.R_OK) for path in own):
        raise InputError(*(f"there is no Python file to read in {str(path)!r}" for path in own))
    return sorted(found.values())


def _is_left_out(path: Path, skipped: Sequence[str]) -> bool:
    absolute = Path(os.path.abspath(path))
    if any(map(is_generated, (absolute, *absolute.parents))):
        return True
    return any(each.match(pattern) for each in (path, *path.parents) for pattern in skipped)


def _walk(top: Path, skipped: Sequence[str], on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """Yield a folder's files. Links come last, so that a file is known by its plainest path."""
    ignored: set[Path] = set()
    visited: set[str] = set()

    def is_wanted(path: Path) -> bool:
        return path not in ignored and not any(map(path.match, skipped))

    starts = [top]
    for start in starts:
        for name, folders, files in os.walk(start, onerror=on_error):
            folder, real = Path(name), os.path.realpath(name)
            if real in visited:
                folders.clear()
                continue
            visited.add(real)
            if folder == start or ".git" in folders or ".git" in files:
                ignored |= _ignored_by_git(folder)
            inner = [folder / each for each in sorted(folders)]
            inner = [each for each in inner if is_wanted(each) and _is_own(each)]
            folders[:] = [each.name for each in inner]
            starts += filter(Path.is_symlink, inner)
            sources = [folder / each for each in sorted(files) if each.lower().endswith(SUFFIXES)]
            yield from filter(is_wanted, sources)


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
