"""Turns a SOURCE into the files that it names."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from codegen import text
from codegen.errors import InputError, suggest
from codegen.model.schema import is_date
from codegen.sources import pins
from codegen.sources.trees import InGit, Node, OnDisk, split_git_source

_SCHEMA = "schema.ts"
_SNAPSHOT = "snapshot.json"
_NAME = r"\w[\w.+@ -]*"
_URL_OR_WINDOWS_PATH = r"\w+://|[A-Za-z]:\\"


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


def _schema_file(node: Node) -> Located:
    """Name a file for its stem, or a `schema.ts` for its folder."""
    if node.name == _SNAPSHOT:
        return Located(None, node, is_snapshot=True)
    if node.name == _SCHEMA:
        return Located(safe_name(node.join("..").name), node)
    if node.name.endswith((".py", ".pyi", ".jsonl")):
        raise InputError(f"{node} stands where a schema belongs; check the order of the arguments")
    stem = re.sub(r"(\.d)?\.\w+$", "", node.name)
    return Located(safe_name(stem), node)


def _schema_in(folder: Node) -> Located | None:
    """Return a folder's `schema.ts`, or else its snapshot."""
    for name in (_SCHEMA, _SNAPSHOT):
        if folder.join(name).is_file():
            return _schema_file(folder.join(name))
    return None


def _schemas_under(node: Node) -> list[Located]:
    """Find the schemas of a file, a folder, a specification checkout or a folder of folders."""
    if node.is_file():
        return [_schema_file(node)]
    if own := _schema_in(node):
        return [own]
    for parent in (node.join("schema"), node):
        candidates = [_schema_in(parent.join(name)) for name in parent.children()]
        found = [each for each in candidates if each is not None]
        if found:
            return found
    if node.children():
        raise InputError(f"{node} holds no schema.ts, directly or in a folder")
    raise InputError(f"{node} is missing or empty")


def _in_checkout(name: str, spec: Path) -> Located | None:
    if not spec.is_dir():
        raise InputError(f"the specification checkout {spec} is not a folder")
    for path in (spec / pins.revision_path(name), spec / name / _SCHEMA):
        if path.is_file():
            return Located(name, OnDisk(path), origin=f"the checkout {spec}")
    return None


def _in_cache(name: str) -> Located | None:
    receipt, path = pins.receipt(name), pins.cached(name)
    if not receipt.is_file():
        return None
    digest, _, commit = text.read(receipt).strip().partition(" ")
    if not path.is_file() or text.sha256(text.read(path)) != digest:
        raise InputError(f"{path} has changed since it was fetched; fetch it again")
    return Located(name, OnDisk(path), origin=f"the cache (commit {commit[:12]})")


def _built_in(name: str) -> Located | None:
    pin = pins.pins().get(name)
    if pin is None:
        return None
    return Located(name, OnDisk(pin.snapshot), is_snapshot=True, origin="the built-in snapshot")


def by_name(name: str, spec: Path | None) -> Located | None:
    """Look a revision or an extension up: in the checkout, the cache, then the snapshots."""
    if spec is None or pins.is_extension(name):
        return _in_cache(name) or _built_in(name)
    if found := _in_checkout(name, spec):
        return found
    if found := _in_cache(name) or _built_in(name):
        return replace(found, origin=f"{found.origin}, because {spec} does not have it")
    return None


def locate(source: str, folder: Path, spec: Path | None) -> list[Located]:
    """Find a SOURCE. Paths and git refs are taken from `folder`."""
    if source and os.path.exists(folder / source):
        return _schemas_under(OnDisk(folder / source))
    if named := re.fullmatch(rf"({_NAME})=(.+)", source):
        name, inner = named.groups()
        return [replace(only(locate(inner, folder, spec), inner), name=name)]
    if re.fullmatch(_NAME, source) or source in pins.pins():
        if found := by_name(source, spec):
            return [found]
    ref_and_path = split_git_source(source)
    if ref_and_path and not re.match(_URL_OR_WINDOWS_PATH, source):
        return _schemas_under(InGit.find(*ref_and_path, folder))
    raise InputError(_not_found(source))


def _not_found(source: str) -> str:
    """Say why a SOURCE was not found, going by what it looks like."""
    known = pins.revision_names()
    if is_date(source):
        typos = [name for name in known if sum(a != b for a, b in zip(name, source)) == 1]
        hint = f"; did you mean {typos[0]!r}? Otherwise," if typos else ";"
        return (
            f"{source} is not among the pinned revisions{hint} get it with "
            f"'mcp-typegen fetch {source} --ref COMMIT', or give the path of its schema.ts"
        )
    if source.endswith((".ts", ".json")) or "/" in source or "\\" in source:
        hint = "; download it first" if "://" in source else ""
        return f"no such file or folder: {source!r}{hint}"
    hint = suggest(source, known) or f"; the revisions are {', '.join(known)}"
    return f"{source!r} is no file, folder, GITREF:PATH or revision name{hint}"


def only(found: list[Located], source: str) -> Located:
    """Insist that a SOURCE is one schema."""
    if len(found) > 1:
        names = ", ".join(each.file.join("..").name for each in found)
        raise InputError(f"{source} holds several schemas ({names}); name one of them")
    return found[0]
