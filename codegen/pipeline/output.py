"""Works out what has to change in an output folder, touching only the tool's own files."""

import difflib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from codegen import __version__, text
from codegen.errors import InputError
from codegen.pipeline import manifest
from codegen.pipeline.manifest import Manifest, Part
from codegen.templating import PACKAGE, TEMPLATES


@dataclass(frozen=True, slots=True)
class Job:
    """Makes one part of a folder from a value whose `repr` says all about it."""

    name: str
    inputs: object
    sources: Mapping[str, str]
    make: Callable[[], Mapping[str, str]]


@dataclass(slots=True)
class Update:
    """The files of a folder that differ from what they should be. None removes one."""

    folder: Path
    changes: dict[str, str | None] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def summary(self, *, done: bool) -> str:
        """Say in a line what was done, or what would be."""
        if not self.changes:
            return f"{self.folder}: up to date"
        if not done:
            return f"{self.folder}: {len(self.changes)} out of date; run generate without --check"
        gone = [name for name, content in self.changes.items() if content is None]
        places = ", ".join(sorted({name.partition("/")[0] for name in gone}))
        removed = f", {len(gone)} removed from {places}" if gone else ""
        return f"{self.folder}: {len(self.changes) - len(gone)} files written{removed}"

    def differences(self) -> Iterator[str]:
        """Yield the changes as a unified diff."""
        for name, content in sorted(self.changes.items()):
            path = self.folder / name
            before = _current(path)
            if before is None or content is None:
                yield f"{'missing' if before is None else 'stale'}: {path}"
            else:
                lines = before.split("\n"), content.split("\n")
                yield from difflib.unified_diff(
                    *lines, str(path), f"{path} (expected)", lineterm=""
                )


@cache
def _tool_hash() -> str:
    """Hash the code that decides the output's bytes, so that an upgrade rewrites them."""
    folders = [
        PACKAGE / name for name in ("model", "protocol", "emit", "runtime", "diff", "reports")
    ]
    files = [p for folder in folders for kind in ("*.py", "*.toml") for p in folder.glob(kind)]
    files += TEMPLATES.rglob("*.jinja2")
    return text.sha256(__version__ + "".join(sorted(text.read(path) for path in files)))


def _current(path: Path) -> str | None:
    """Read an output file, whatever line ends a checkout gave it."""
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else None


def _intact(folder: Path, name: str, digest: str) -> bool:
    content = _current(folder / name)
    return content is not None and text.sha256(content) == digest


def plan(
    folder: Path,
    jobs: Sequence[Job],
    options: Mapping[str, object],
    *,
    keep: Sequence[str] = (),
    trust: bool = True,
    progress: Callable[[str], None] = lambda name: None,
) -> Update:
    """Run the jobs whose inputs or files changed, or with `trust` off all of them.

    The parts named in `keep` stay as they are; all other parts without a job go.
    """
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is a file, so it cannot be the output folder")
    before = manifest.read(folder)
    parts = {name: part for name, part in before.parts.items() if name in keep}
    made: dict[str, str] = {}
    for job in jobs:
        key, known = text.sha256(_tool_hash() + repr(job.inputs)), before.parts.get(job.name)
        if (
            trust
            and known
            and known.key == key
            and all(_intact(folder, *f) for f in known.files.items())
        ):
            parts[job.name] = known
            continue
        progress(f"Writing {folder / job.name}")
        files = job.make()
        made |= files
        parts[job.name] = Part(key, job.sources, {name: text.sha256(files[name]) for name in files})
    after, ours = Manifest(options, parts), before.files
    update, foreign = Update(folder), []
    for name, content in (made | {manifest.FILE: after.dumps()}).items():
        if _current(folder / name) != content:
            update.changes[name] = content
            if name != manifest.FILE and os.path.lexists(folder / name):
                if name not in ours or not (folder / name).is_file():
                    foreign.append(
                        f"{folder / name} was not written by this tool; "
                        "move it away, or choose another folder"
                    )
                elif not _intact(folder, name, ours[name]):
                    update.warnings.append(f"{folder / name} had been edited, and is replaced")
    if foreign and trust:
        raise InputError(*foreign)
    for name in sorted(ours.keys() - after.files.keys()):
        if _intact(folder, name, ours[name]):
            update.changes[name] = None
        elif (folder / name).exists():
            update.warnings.append(
                f"{folder / name} is no longer generated, but was edited, so it stays"
            )
    return update
