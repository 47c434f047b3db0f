"""Tells whether a project is on a version of the SDK that cannot speak the new revision."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from codegen.impact import sdk
from codegen.impact.findings import Note
from codegen.model.schema import Schema
from codegen.protocol import conventions

_REQUIREMENTS = ("pyproject.toml", "requirements*.txt", "setup.py", "setup.cfg", "*.lock")


def note_on_1x(new: Schema, paths: Sequence[Path], sources: Sequence[Path]) -> Iterator[Note]:
    """Yield one note, at the first requirement or line of the sources that shows `mcp` 1.x."""
    signs = sdk.table().first_generation
    if not conventions.is_as_new_as(new, signs.cannot_speak):
        return
    folders = dict.fromkeys(path if path.is_dir() else path.parent for path in paths)
    declared = [(file, signs.requirements) for each in folders for file in _requirements(each)]
    for file, patterns in [*dict(declared).items(), *((file, signs.code) for file in sources)]:
        text = file.read_text("utf-8-sig", errors="replace") if os.access(file, os.R_OK) else ""
        if found := re.search("|".join(patterns), text, re.MULTILINE):
            message = (
                f"This project is on `mcp` 1.x, which cannot speak {new.name}. Move to `mcp` 2.x "
                "first. The SDK's own renames are not checked here."
            )
            yield Note(file, text.count("\n", 0, found.start()) + 1, message)
            return


def _requirements(folder: Path) -> list[Path]:
    """Return the nearest files that list dependencies, up to the root of the repository."""
    while True:
        files = [file for name in _REQUIREMENTS for file in sorted(folder.glob(name))]
        is_top = (folder / ".git").exists() or not Path(os.path.abspath(folder)).name
        if files or is_top:
            return [file for file in files if file.is_file()]
        folder = Path(os.path.normpath(folder / ".."))
