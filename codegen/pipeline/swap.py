"""Changes many files of a folder at once: all of them or none.

The new files are first written into a staging folder, with a journal of where they will go. Then
each old file is moved into the staging folder, and the new one takes its place. Removing the
journal makes the change final. Until then it can be undone, by this process or the next.

A folder that another process may use is changed only inside `exclusive`.
"""

import contextlib
import dataclasses
import glob
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from codegen import text
from codegen.errors import InputError
from codegen.pipeline import folder_lock, manifest

_JOURNAL = "journal.json"
_UNFINISHED_JOURNAL = "journal.part"
_STAGING_FOLDER = re.compile(r"\.staged-[a-z0-9_]{8}")
_STAGED_FILE = re.compile(r"(old|new)-\d+|journal\.(json|part)")


@dataclass(frozen=True, slots=True)
class _Move:
    """One file's entry in the journal."""

    name: str
    """The file's path in the output folder."""
    existed: bool
    new_hash: str | None
    """None if the file is to be removed."""


@contextlib.contextmanager
def exclusive(folder: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Wait for a folder's lock and hold it, after undoing what a killed run left there."""
    with folder_lock.held(folder, say):
        _recover(folder)
        yield


def apply(changes: Mapping[Path, Mapping[str, str | None]]) -> None:
    """Write the files of each folder, and remove those that are given as None."""
    staged = {}
    try:
        for folder, files in changes.items():
            if files:
                stage = folder / f".staged-{os.urandom(4).hex()}"
                staged[stage] = _stage(stage, files)
        for stage, moves in staged.items():
            _move_into_place(stage, moves)
        for stage in staged:
            (stage / _JOURNAL).unlink()
    finally:
        for folder in changes:
            _recover(folder)


def leftovers(folder: Path) -> list[Path]:
    """List the staging folders in a folder, except those that hold only someone else's files."""
    found = []
    for path in sorted(folder.glob(".staged-*")):
        if _STAGING_FOLDER.fullmatch(path.name) and path.is_dir() and not path.is_symlink():
            # A caller without the lock may see a folder that another run is removing.
            with contextlib.suppress(FileNotFoundError):
                if _staged_files(path) or not os.listdir(path):
                    found.append(path)
    return found


def _recover(folder: Path) -> None:
    """Undo a change that did not finish, and remove its staging folder."""
    for stage in leftovers(folder):
        try:
            if (stage / _JOURNAL).exists():
                _undo(stage, _read_journal(stage))
                (stage / _JOURNAL).unlink()
            for path in _staged_files(stage):
                path.unlink()
            _remove_if_empty(stage)
        except OSError as error:
            raise InputError(
                f"cannot clean up {stage}: {error.strerror}; the next run will try again"
            ) from None


def _staged_files(stage: Path) -> list[Path]:
    return [path for path in stage.iterdir() if _STAGED_FILE.fullmatch(path.name)]


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Blame a failure on the file that the user knows. A full disk's error names no file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; nothing was changed") from None


def _stage(stage: Path, files: Mapping[str, str | None]) -> list[_Move]:
    """Write the new files and the journal into a new staging folder."""
    folder = stage.parent
    with writing(folder / next(iter(files))):
        # A folder from `tempfile` is for its owner only. On Windows, files made in it stay so.
        stage.mkdir(parents=True)
    moves = []
    for number, (name, content) in enumerate(files.items()):
        new_hash = None
        if content is not None:
            new_hash = text.sha256(content)
            with writing(folder / name):
                (stage / f"new-{number}").write_bytes(content.encode(errors="backslashreplace"))
        moves.append(_Move(name, os.path.lexists(folder / name), new_hash))
    journal = json.dumps([dataclasses.asdict(move) for move in moves])
    with writing(stage / _JOURNAL):
        (stage / _UNFINISHED_JOURNAL).write_bytes(journal.encode())
        (stage / _UNFINISHED_JOURNAL).replace(stage / _JOURNAL)
    return moves


def _read_journal(stage: Path) -> list[_Move]:
    path = stage / _JOURNAL
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        moves = [_Move(**entry) for entry in json.loads(text.read(path))]
        if all(manifest.is_inside_folder(move.name) for move in moves):
            return moves
    raise InputError(f"{path} is damaged; remove its folder, and run generate again")


def _move_into_place(stage: Path, moves: list[_Move]) -> None:
    for number, move in enumerate(moves):
        target = stage.parent / move.name
        with writing(target):
            if move.existed:
                target.replace(stage / f"old-{number}")
            if move.new_hash is not None:
                target.parent.mkdir(parents=True, exist_ok=True)
                (stage / f"new-{number}").replace(target)
    _tidy(stage.parent, moves)


def _undo(stage: Path, moves: list[_Move]) -> None:
    """Put the old files back. This may itself be interrupted, and then run again."""
    for number, move in enumerate(moves):
        target, old = stage.parent / move.name, stage / f"old-{number}"
        if move.existed and not os.path.lexists(old):
            continue  # The old file was never moved, or is back already.
        # Any other content is what someone has put there since, and it stays.
        if move.new_hash is not None and manifest.has_hash(target, move.new_hash):
            target.unlink()
        if move.existed and not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            old.replace(target)
    _tidy(stage.parent, moves)


def _tidy(folder: Path, moves: list[_Move]) -> None:
    """Remove Python's caches of the moved files, and the folders that are now empty."""
    for move in moves:
        path = Path(move.name)
        if path.suffix == ".py":
            # Python would trust a cache whose source kept its size and its second of change.
            caches = folder / path.parent / "__pycache__"
            with contextlib.suppress(OSError):
                for cache in caches.glob(f"{glob.escape(path.stem)}.*.pyc"):
                    cache.unlink()
                caches.rmdir()
        for parent in path.parents[:-1]:
            _remove_if_empty(folder / parent)


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
