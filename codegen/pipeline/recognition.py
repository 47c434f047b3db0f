"""Recognises a schema as a version of a configured extension, and finds that version's entry."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from codegen import text
from codegen.api.names import module_name
from codegen.errors import InputError
from codegen.pipeline.loading import Loader, entries_in
from codegen.protocol.extensions import Entry
from codegen.sources import pins
from codegen.sources.locate import Located
from codegen.sources.trees import InGit, Node, OnDisk


def working_path(file: Node) -> Path:
    """Return where a file is, or where it would be if its commit were checked out."""
    path = file.root / file.path if isinstance(file, InGit) else Path(str(file))
    return Path(os.path.realpath(path))


def _describes(entry: Entry, folder: Path, located: Located) -> bool:
    """Tell whether a schema is an entry's source, its pinned file or its generated snapshot."""
    file = working_path(located.file)
    if located.origin:
        return located.name == entry.identifier
    if located.is_snapshot and file.parent.parent.name == "extensions":
        return file.parent.name == module_name(entry.identifier.rpartition("/")[2])
    if entry.source is None:
        return False
    source = Path(os.path.realpath(folder / entry.source))
    return file in (source, source / "schema.ts")


def _matching(entries: Sequence[Entry], folder: Path, located: Located) -> list[Entry]:
    return [entry for entry in entries if _describes(entry, folder, located)]


def configured_entries(loader: Loader, located: Located) -> list[Entry]:
    """Return the entries of today's configuration, or else of the pins, that describe a schema."""
    settings = loader.settings
    pinned = pins.entries() if located.origin else []
    return _matching(settings.extensions, settings.folder, located) or _matching(
        pinned, settings.folder, located
    )


def _configuration_beside(loader: Loader, located: Located) -> Node | None:
    """Find the configuration that a schema was written under: in its commit, or its checkout."""
    file, own = located.file, loader.settings.file
    if isinstance(file, InGit):
        if own is None:
            return None
        path = text.path_from(os.path.realpath(file.root), os.path.realpath(own))
        at_commit = InGit(file.root, file.ref, path)
        return at_commit if at_commit.is_file() else None
    nearest = (OnDisk(folder / "pyproject.toml") for folder in working_path(file).parents)
    return next((each for each in nearest if each.is_file()), None)


def own_entries(loader: Loader, located: Located) -> list[Entry]:
    """Return the entries that describe a schema as it was: a commit's are in that commit."""
    if not isinstance(located.file, InGit):
        entries = configured_entries(loader, located)
        if entries or located.origin:
            return entries
    file = _configuration_beside(loader, located)
    if file is None:
        return []
    try:
        published = entries_in(file)
    except InputError as error:
        # Failing here would block the very change that mends an older configuration.
        loader.say(f"warning: {file} is left unread: {error.problems[0].message}")
        return []
    return _matching(published, working_path(file).parent, located)


def _only(entries: Sequence[Entry], located: Located, flag: str) -> Entry | None:
    if len(entries) > 1:
        names = " and ".join(entry.identifier for entry in entries)
        raise InputError(f"{located.file} is the source of {names}; choose one with {flag}")
    return entries[0] if entries else None


def entry_of(
    loader: Loader, located: Located, identifier: str | None, otherwise: Entry, flag: str
) -> Entry:
    """Return the entry for one version of an extension, whose identifier a flag may have given.

    A version that no configuration describes shares `otherwise`, the entry of another version.
    """
    own = own_entries(loader, located)
    if identifier is None:
        same = [entry for entry in own if entry.identifier == otherwise.identifier]
        return pins.with_defaults(_only(same or own, located, flag) or otherwise)
    named = [e for e in (*own, *loader.settings.extensions) if e.identifier == identifier]
    entry = next(iter([*named, *own]), otherwise)
    return pins.with_defaults(replace(entry, identifier=identifier))


def recognise(loader: Loader, versions: Sequence[Located]) -> Entry | None:
    """Return the entry of the first of these schemas that is an extension's, ours or its author's."""
    for entries in (configured_entries, own_entries):
        for located in versions:
            if entry := _only(entries(loader, located), located, "--extension-id"):
                return entry
    return None
