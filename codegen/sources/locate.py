"""Turns a SOURCE into the files that it names."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from codegen import text
from codegen.errors import InputError, suggest
from codegen.sources import pins
from codegen.sources.trees import InGit, Node, OnDisk, split_git_source

_SCHEMA, _SNAPSHOT = "schema.ts", "snapshot.json"
_NAME = r"\w[\w.+@ -]*"


@dataclass(frozen=True, slots=True)
class Located:
    """One schema's file. A snapshot has no name here unless the user gave it one."""

    name: str | None
    file: Node
    is_snapshot: bool = False
    origin: str | None = None
    """Which copy a revision name was found in."""


def safe_name(name: str) -> str:
    """Make a name fit to stand in a file name, a docstring and a heading."""
    return re.sub(r"[^\w.+@ -]|^\W", "_", name[:100]) or "schema"


def _file(node: Node) -> Located:
    if node.name == _SNAPSHOT:
        return Located(None, node, is_snapshot=True)
    stem = re.sub(r"(\.d)?\.\w+$", "", node.name)
    return Located(safe_name(node.join("..").name if node.name == _SCHEMA else stem), node)


def _held(folder: Node) -> list[Located]:
    files = (folder.join(name) for name in (_SCHEMA, _SNAPSHOT))
    return [_file(file) for file in files if file.is_file()][:1]


def _under(node: Node) -> list[Located]:
    if node.is_file():
        return [_file(node)]
    found = _held(node)
    for folder in (node.join("schema"), node):
        found = found or [each for name in folder.children() for each in _held(folder.join(name))]
    if not found:
        what = (
            "holds no schema.ts, directly or in a folder"
            if node.children()
            else "is missing or empty"
        )
        raise InputError(f"{node} {what}")
    return found


def by_name(name: str, spec: Path | None) -> Located | None:
    """Look a revision or an extension up: in the checkout, the cache, then the snapshots."""
    missed = ""
    if spec is not None and "/" not in name:
        missed = f", because {spec} does not have it"
        if not spec.is_dir():
            raise InputError(f"the specification checkout {spec} is not a folder")
        for path in (spec / pins.revision_path(name), spec / name / _SCHEMA):
            if path.is_file():
                return Located(name, OnDisk(path), origin=f"the checkout {spec}")
    if pins.receipt(name).is_file():
        digest, _, commit = text.read(pins.receipt(name)).strip().partition(" ")
        if text.sha256(text.read(pins.cached(name))) != digest:
            raise InputError(
                f"{pins.cached(name)} has changed since it was fetched; fetch it again"
            )
        origin = f"the cache (commit {commit[:12]}){missed}"
        return Located(name, OnDisk(pins.cached(name)), origin=origin)
    if name in pins.pins():
        snapshot = OnDisk(pins.pins()[name].snapshot)
        return Located(name, snapshot, True, f"the built-in snapshot{missed}")
    return None


def locate(source: str, folder: Path, spec: Path | None) -> list[Located]:
    """Find a SOURCE. Paths and git refs are taken from `folder`."""
    if source and os.path.exists(folder / source):
        return _under(OnDisk(folder / source))
    if given := re.fullmatch(rf"({_NAME})=(.+)", source):
        return [replace(only(locate(given[2], folder, spec), given[2]), name=given[1])]
    if (re.fullmatch(_NAME, source) or source in pins.pins()) and (found := by_name(source, spec)):
        return [found]
    ref_and_path = split_git_source(source)
    if ref_and_path and not re.match(r"\w+://|[A-Za-z]:\\", source):
        return _under(InGit.find(*ref_and_path, folder))
    known = pins.revision_names()
    hint = suggest(source, known) or f"; the revisions are {', '.join(known)}"
    raise InputError(f"{source!r} is no file, folder, GITREF:PATH or revision name{hint}")


def only(found: list[Located], source: str) -> Located:
    """Insist that a SOURCE is one schema."""
    if len(found) > 1:
        names = ", ".join(each.file.join("..").name for each in found)
        raise InputError(f"{source} holds several schemas ({names}); name one of them")
    return found[0]
