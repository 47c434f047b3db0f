"""Files on disk and files in a git commit, behind one interface."""

import os
import posixpath
import subprocess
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


@dataclass(frozen=True, slots=True)
class InGit:
    """A path from the root of a commit's tree. Refs reach git on its input, never as options."""

    root: Path
    ref: str
    path: str

    @classmethod
    def parse(cls, source: str, folder: Path) -> "InGit":
        """Read `GITREF:PATH`. As in git, a path that starts with a dot is from `folder`."""
        ref, _, path = source.partition(":")
        where = _git(folder, "rev-parse", "--show-toplevel", "--show-prefix")
        root, prefix = os.fsdecode(where).split("\n")[:2]
        top = cls(Path(root), ref, ".")
        if ref and not top._describe():
            raise InputError(f"git knows no commit {ref!r} in {root}")
        return top.join(prefix + path if path.split("/")[0] in (".", "..") else path)

    def __str__(self) -> str:
        return f"{self.ref}:{self.path}"

    def _describe(self) -> list[str]:
        """Return the object's hash, kind and size; nothing if it is missing."""
        if self.path.startswith(("..", "/")):
            return []
        given = f"{self.ref}:{'' if self.path == '.' else self.path}\n"
        words = os.fsdecode(_git(self.root, "cat-file", "--batch-check", given=given)).split()
        return words if len(words) == 3 and words[2].isdigit() else []

    @property
    def name(self) -> str:
        """The last part of the path."""
        return self.root.name if self.path == "." else posixpath.basename(self.path)

    def join(self, path: str) -> "InGit":
        """Return a relative of this node."""
        return InGit(self.root, self.ref, posixpath.normpath(posixpath.join(self.path, path)))

    def is_file(self) -> bool:
        """Tell whether it is a file."""
        return self._describe()[1:2] == ["blob"]

    def children(self) -> list[str]:
        """List a folder; anything else is empty."""
        found = self._describe()
        if found[1:2] != ["tree"]:
            return []
        return os.fsdecode(_git(self.root, "ls-tree", "--name-only", "-z", found[0])).split("\0")[
            :-1
        ]

    def read(self, limit: int) -> str:
        """Return a file's text."""
        digest, _, size = self._describe()
        text.check_size(int(size), limit, str(self))
        return text.decode(_git(self.root, "cat-file", "blob", digest), str(self))
