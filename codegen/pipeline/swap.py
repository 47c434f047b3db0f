"""Changes many files at once: all of them, or on any failure none."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from codegen.errors import InputError


def _make_folder(folder: Path, undo: contextlib.ExitStack) -> None:
    for missing in reversed([each for each in (folder, *folder.parents) if not each.is_dir()]):
        undo.callback(_quietly, missing.rmdir)
        missing.mkdir()


def _quietly(step: Callable[[], object]) -> None:
    """Undo a step that an interruption may have kept from happening."""
    with contextlib.suppress(OSError):
        step()


def _prune(folder: Path, top: Path) -> None:
    """Remove folders that held only the tool's files, and Python's caches of them."""
    while (
        folder != top and folder.is_dir() and all(p.name == "__pycache__" for p in folder.iterdir())
    ):
        shutil.rmtree(folder)
        folder = folder.parent


def apply(changes: Mapping[Path, Mapping[str, str | None]]) -> None:
    """Write the files of each folder, and remove those given as None.

    Everything is staged first, and then moved into place.
    """
    try:
        with contextlib.ExitStack() as staging, contextlib.ExitStack() as undo:
            moves = []
            for folder, files in changes.items():
                if not files:
                    continue
                _make_folder(folder, staging)
                stage = Path(
                    staging.enter_context(
                        tempfile.TemporaryDirectory(dir=folder, prefix=".staged-")
                    )
                )
                for at, (name, content) in enumerate(files.items()):
                    if content is not None:
                        (stage / f"new-{at}").write_bytes(content.encode(errors="backslashreplace"))
                    moves.append((folder / name, stage / f"old-{at}", stage / f"new-{at}"))
            for target, old, new in moves:
                if target.exists():
                    undo.callback(_quietly, partial(old.replace, target))
                    target.replace(old)
                if new.exists():
                    _make_folder(target.parent, undo)
                    undo.callback(_quietly, target.unlink)
                    new.replace(target)
            undo.pop_all()
    except OSError as error:
        raise InputError(
            f"cannot write {error.filename}: {error.strerror}; nothing was changed"
        ) from None
    for folder, files in changes.items():
        for name in (name for name, content in files.items() if content is None):
            _prune((folder / name).parent, folder)
        # Python trusts a cache whose source kept its size and its second of modification.
        for name in (name for name in files if name.endswith(".py")):
            for cache in (folder / name).parent.glob(f"__pycache__/{Path(name).stem}.*.pyc"):
                _quietly(cache.unlink)
