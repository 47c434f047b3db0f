"""Works out what has to change in an output folder, touching only the tool's own files."""

import difflib
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from codegen import text
from codegen.pipeline import manifest, stamps
from codegen.pipeline.manifest import Manifest, Part, has_hash, read_output


@dataclass(frozen=True, slots=True)
class Job:
    """Makes one part of a folder."""

    name: str
    inputs: object
    """All that the files depend on. The job is skipped while its `repr` stays the same."""
    sources: Mapping[str, str]
    """The hash of each schema, for the manifest."""
    make: Callable[[], Mapping[str, str]]
    """Returns the text of each file, by its path in the folder."""


@dataclass(frozen=True, slots=True)
class Target:
    """What a folder should hold."""

    folder: Path
    jobs: Sequence[Job]
    options: Mapping[str, object]
    """The settings, for the manifest."""
    keep: Sequence[str] = ()
    """Parts that stay as they are if they have no job. Any other part without a job goes."""


@dataclass(slots=True)
class Update:
    """How a folder differs from what it should hold."""

    folder: Path
    changes: dict[str, str | None] = field(default_factory=dict)
    """The new text of each file, or None for one that is to be removed."""
    warnings: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    """Why the changes cannot be made without harm to files of the user's."""
    leftovers: list[Path] = field(default_factory=list)
    """What an interrupted run left behind."""

    @property
    def is_up_to_date(self) -> bool:
        """Whether there is nothing to do."""
        return not self.changes and not self.leftovers

    def summary(self, *, done: bool) -> str:
        """Say in a line what was done, or what would be."""
        if self.is_up_to_date:
            return f"{self.folder}: up to date"
        if not done:
            count = len(self.changes) + len(self.leftovers)
            return f"{self.folder}: {count} out of date; run generate without --check"
        removed = [name for name, content in self.changes.items() if content is None]
        written = len(self.changes) - len(removed)
        line = f"{self.folder}: {written} {'file' if written == 1 else 'files'} written"
        if removed:
            places = sorted({name.partition("/")[0] for name in removed})
            line += f", {len(removed)} removed from {', '.join(places)}"
            inside = (re.search(r"/extensions/(\w+)/", name) for name in removed)
            if extensions := sorted({found[1] for found in inside if found}):
                line += f", with the extensions {', '.join(extensions)}"
        return line

    def differences(self) -> Iterator[str]:
        """Yield the changes as a unified diff."""
        for path in self.leftovers:
            yield f"left by an interrupted run: {path}"
        for name, content in sorted(self.changes.items()):
            path = self.folder / name
            before = read_output(path)
            if before is None:
                yield f"missing: {path}"
            elif content is None:
                yield f"stale: {path}"
            else:
                lines = before.split("\n"), content.split("\n")
                yield from difflib.unified_diff(
                    *lines, str(path), f"{path} (expected)", lineterm=""
                )


@dataclass
class Planner:
    """Plans updates. When a folder is planned again, no job runs a second time."""

    progress: Callable[[str], None]
    check: bool = False
    """Whether to run every job and save no stamp, as `--check` does."""
    _made: dict[tuple[Path, str, str], Mapping[str, str]] = field(default_factory=dict)

    def plan(self, target: Target) -> Update:
        """Compare a folder with what it should hold."""
        folder, before = target.folder, manifest.read(target.folder)
        parts = {name: part for name, part in before.parts.items() if name in target.keep}
        wanted: dict[str, str] = {}
        for job in target.jobs:
            parts[job.name], files = self._run(job, folder, before.parts.get(job.name))
            wanted.update(files)
        after = Manifest(target.options, parts)

        update = Update(folder)
        _plan_writes(update, wanted, before.files)
        _plan_removals(update, before, after)
        # The tool's version is in the manifest too, but another version alone is no drift.
        passes_check = self.check and before == after
        if not passes_check and read_output(folder / manifest.FILE) != after.dumps():
            update.changes[manifest.FILE] = after.dumps()
            if (folder / manifest.FILE).is_dir():
                update.refusals.append(_not_ours(folder / manifest.FILE))
        return update

    def _run(self, job: Job, folder: Path, recorded: Part | None) -> tuple[Part, Mapping[str, str]]:
        """Return a job's part and its files. There are no files if the job could be skipped."""
        inputs_hash = text.sha256(repr(job.inputs))
        if not self.check and recorded is not None:
            if stamps.is_known(folder, job.name, inputs_hash, recorded.files):
                if all(has_hash(folder / name, digest) for name, digest in recorded.files.items()):
                    return Part(job.sources, recorded.files), {}
        key = folder, job.name, inputs_hash
        if key not in self._made:
            self.progress(f"Writing {folder / job.name}")
            self._made[key] = job.make()
        files = self._made[key]
        hashes = {name: text.sha256(content) for name, content in files.items()}
        if not self.check:
            stamps.remember(folder, job.name, inputs_hash, hashes)
        return Part(job.sources, hashes), files


def _not_ours(path: Path) -> str:
    return f"{path} was not written by this tool; move it away, or choose another folder"


def _plan_writes(update: Update, wanted: Mapping[str, str], ours: Mapping[str, str]) -> None:
    """Add the files whose text differs. `ours` has the hashes of those that the tool wrote."""
    for name, content in wanted.items():
        path = update.folder / name
        if read_output(path) == content:
            continue
        update.changes[name] = content
        if not os.path.lexists(path):
            continue
        if name not in ours or not path.is_file():
            update.refusals.append(_not_ours(path))
        elif not has_hash(path, ours[name]):
            update.warnings.append(f"{path} had been edited, and is replaced")


def _plan_removals(update: Update, before: Manifest, after: Manifest) -> None:
    """Add the files that are no longer generated."""
    old_files, new_files = before.files, after.files
    dropped_folders = _folders(old_files) - _folders(new_files)
    for name in sorted(old_files.keys() - new_files.keys()):
        path = update.folder / name
        if has_hash(path, old_files[name]):
            update.changes[name] = None
        elif path.exists():
            update.warnings.append(f"{path} is no longer generated, but was edited, so it stays")
    for folder in sorted(dropped_folders):
        # The user made the link, and something else may use the files behind it.
        if (update.folder / folder).is_symlink():
            update.refusals.append(
                f"{update.folder / folder} is no longer generated, but it is a symbolic link; "
                "remove the link, and run generate again"
            )


def _folders(files: Mapping[str, str]) -> set[Path]:
    found: set[Path] = set()
    for name in files:
        found.update(Path(name).parents[:-1])
    return found
