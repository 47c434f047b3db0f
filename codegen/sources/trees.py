"""Files on disk and files in a git commit, behind one interface."""

import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from codegen import text
from codegen.errors import InputError


class Node(Protocol):
    """A file or a folder that may not exist. `str` gives it as the user would write it."""

    @property
    def name(self) -> str:
        """The last part of the path."""

    def join(self, path: str) -> "Node":
        """Return a relative of this node."""

    def is_file(self) -> bool:
        """Tell whether it is a file."""

    def children(self) -> list[str]:
        """List a folder; anything else is empty."""

    def read(self, limit: int) -> str:
        """Return a file's text."""


@dataclass(frozen=True, slots=True)
class OnDisk:
    """A path."""

    path: Path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        """The last part of the path, even where that was written as `.`."""
        return os.path.basename(os.path.abspath(self.path))

    def join(self, path: str) -> "OnDisk":
        """Return a relative of this node."""
        return OnDisk(Path(os.path.normpath(self.path / path)))

    def is_file(self) -> bool:
        """Tell whether it is a file, or a pipe that reads like one."""
        return os.path.exists(self.path) and not os.path.isdir(self.path)

    def children(self) -> list[str]:
        """List a folder; anything else is empty."""
        return sorted(os.listdir(self.path)) if os.path.isdir(self.path) else []

    def read(self, limit: int) -> str:
        """Return a file's text."""
        return text.read(self.path, limit)


def _git(folder: Path, *arguments: str, given: str = "") -> bytes:
    import subprocess

    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            input=os.fsencode(given),
            capture_output=True,
            check=False,
        )
    except OSError as error:
        raise InputError(f"cannot run git: {error.strerror}") from None
    if done.returncode:
        raise InputError(f"git: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def split_git_source(source: str) -> tuple[str, str] | None:
    """Split `GITREF:PATH` where git does, or return None if it has no such form.

    A colon inside braces belongs to the ref, as in `main@{2030-01-01 09:00}` and `main^{/fix: x}`.
    So does the first of `:2:PATH`, which names a stage of the index.
    """
    if re.match(r":[0-3]:", source):
        return source[:2], source[3:]
    depth = 0
    for at, character in enumerate(source):
        if character == "{" and (depth > 0 or source[:at].endswith(("@", "^"))):
            depth += 1
        elif character == "}" and depth > 0:
            depth -= 1
        elif character == ":" and depth == 0:
            return source[:at], source[at + 1 :]
    return None


@dataclass(frozen=True, slots=True)
class _GitObject:
    """What git says of a file or a folder."""

    hash: str
    kind: str
    size: int


@dataclass(frozen=True, slots=True)
class InGit:
    """A path from the root of a commit's tree. Refs reach git on its input, never as options."""

    root: Path
    ref: str
    path: str

    @classmethod
    def find(cls, ref: str, path: str, folder: Path) -> "InGit":
        """Open a path in `folder`'s repository. As in git, `./` and `../` start from `folder`."""
        where = _git(folder, "rev-parse", "--show-toplevel", "--show-prefix")
        root, prefix = os.fsdecode(where).split("\n")[:2]
        top = cls(Path(root), ref, ".")
        is_index = ref == "" or ref.startswith(":")
        if not is_index and top._look_up() is None:
            raise InputError(f"git knows no commit {ref!r} in {root}")
        is_relative = path.split("/")[0] in (".", "..")
        return top.join(prefix + path if is_relative else path)

    def __str__(self) -> str:
        return f"{self.ref}:{self.path}"

    def _look_up(self) -> _GitObject | None:
        """Ask git about this path. None means that it is missing."""
        if self.path.startswith(("..", "/")):
            return None
        path = "" if self.path == "." else self.path
        answer = _git(self.root, "cat-file", "--batch-check", given=f"{self.ref}:{path}\n")
        found = re.fullmatch(r"([0-9a-f]+) (\w+) (\d+)\n", os.fsdecode(answer))
        if found is None:
            return None
        return _GitObject(found[1], found[2], int(found[3]))

    @property
    def name(self) -> str:
        """The last part of the path."""
        return self.root.name if self.path == "." else posixpath.basename(self.path)

    def join(self, path: str) -> "InGit":
        """Return a relative of this node."""
        return InGit(self.root, self.ref, posixpath.normpath(posixpath.join(self.path, path)))

    def is_file(self) -> bool:
        """Tell whether it is a file."""
        found = self._look_up()
        return found is not None and found.kind == "blob"

    def children(self) -> list[str]:
        """List a folder; anything else is empty."""
        found = self._look_up()
        if found is None or found.kind != "tree":
            return []
        listing = os.fsdecode(_git(self.root, "ls-tree", "--name-only", "-z", found.hash))
        return [name for name in listing.split("\0") if name]

    def read(self, limit: int) -> str:
        """Return a file's text."""
        found = self._look_up()
        if found is None:
            raise InputError(f"{self} is missing")
        text.check_size(found.size, limit, str(self))
        return text.decode(_git(self.root, "cat-file", "blob", found.hash), str(self))
