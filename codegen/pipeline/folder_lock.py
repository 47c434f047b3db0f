"""Lets one process at a time change a folder.

The lock is a file inside the folder, so every user and container that can write there shares it.
The file is removed afterwards. If its holder is killed, the system releases the lock, and the next
holder removes the file.
"""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from codegen.errors import InputError

FILE = ".mcp-typegen.lock"


@contextlib.contextmanager
def held(folder: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Hold a folder's lock. A folder that has to be made for it is removed if it stays empty."""
    missing = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
    try:
        descriptor = _acquire(folder, say)
        try:
            yield
        finally:
            _release(folder / FILE, descriptor)
    finally:
        for each in missing:
            with contextlib.suppress(OSError):
                each.rmdir()


def wait(folder: Path, say: Callable[[str], None]) -> None:
    """Return when no process holds a folder's lock. This writes nothing."""
    is_abandoned = False
    while not is_abandoned:
        try:
            descriptor = os.open(folder / FILE, os.O_RDONLY)
        except OSError:
            return
        is_abandoned = _lock(folder, descriptor, say)
        if is_abandoned:
            os.close(descriptor)


def _acquire(folder: Path, say: Callable[[str], None]) -> int:
    """Create and lock the file, and return its descriptor."""
    while True:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(str(folder / FILE), os.O_RDWR | os.O_CREAT, 0o666)
        except FileExistsError as error:
            raise InputError(f"{error.filename} is not a folder") from None
        except OSError as error:
            if error.filename == str(folder / FILE) and not os.path.lexists(folder):
                continue  # The last holder has just removed the folder that it made.
            raise InputError(f"cannot write in {folder}: {error.strerror}") from None
        if _lock(folder, descriptor, say):
            return descriptor


def _lock(folder: Path, descriptor: int, say: Callable[[str], None]) -> bool:
    """Wait for the lock. If its last holder removed the file, close it and return False."""
    # Importing this would add a tenth to a run that has nothing to write.
    import filelock

    is_locked = False
    try:
        # Some network file systems have no locks, and a run alone is still safe there.
        with contextlib.suppress(OSError):
            if not filelock.lock_descriptor(descriptor, blocking=False):
                say(f"{folder}: waiting for another run to finish")
                filelock.lock_descriptor(descriptor)
        with contextlib.suppress(FileNotFoundError):
            is_locked = os.path.samestat(os.fstat(descriptor), os.stat(folder / FILE))
    finally:
        if not is_locked:
            os.close(descriptor)
    return is_locked


def _release(path: Path, descriptor: int) -> None:
    """Remove the file without taking it from under the next holder."""
    if os.name == "nt":
        # Windows removes no file that is open, so this fails if another run is waiting for it.
        os.close(descriptor)
        with contextlib.suppress(OSError):
            path.unlink()
    else:
        try:
            path.unlink(missing_ok=True)
        finally:
            os.close(descriptor)
