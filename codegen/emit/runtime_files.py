"""Finds the modules of the runtime that some generated files need."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cache

from codegen import text
from codegen.templating import PACKAGE

FOLDER = "_runtime/"
_GENERATED = f"{FOLDER}settings.py"
_RELATIVE_IMPORT = re.compile(r"^ *from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _sources() -> dict[str, str]:
    """Return the text of each module that is copied as it is, by its path in a package."""
    home = PACKAGE / "runtime"
    paths = {FOLDER + path.relative_to(home).as_posix(): path for path in home.rglob("*.py")}
    del paths[_GENERATED]
    return {name: path.read_text(encoding="utf-8") for name, path in paths.items()}


def _imported(path: str, source: str) -> Iterator[str]:
    """Yield each path that a file's relative imports could mean."""
    yield posixpath.join(posixpath.dirname(path), "__init__.py")
    for dots, module, names in _RELATIVE_IMPORT.findall(source):
        steps = [".."] * len(dots) + module.split(".")
        target = posixpath.normpath(posixpath.join(path, *steps))
        for each in (target, *(f"{target}/{name}" for name in re.findall(r"\w+", names))):
            yield f"{each}.py"
            yield f"{each}/__init__.py"


def with_runtime(files: Mapping[str, str]) -> dict[str, str]:
    """Add the runtime modules that the files import, directly or through one another.

    Paths are from the package's root. Several parts of a package may bring the same module.
    """
    found = dict(files)
    pending = [path for path in files if path.endswith(".py")]
    while pending:
        path = pending.pop()
        for needed in _imported(path, found[path]):
            if needed in _sources() and needed not in found:
                found[needed] = _sources()[needed]
                pending.append(needed)
    return found


def is_current(hashes: Mapping[str, str]) -> bool:
    """Tell whether a part of a package, given its files' hashes, was written for this runtime."""
    carried = {path: digest for path, digest in hashes.items() if path.startswith(FOLDER)}
    return bool(carried) and all(
        text.sha256(_sources().get(path, "")) == digest for path, digest in carried.items()
    )
