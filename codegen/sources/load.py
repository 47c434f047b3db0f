"""Reads a located schema into the model."""

import posixpath
from dataclasses import replace
from pathlib import Path

from codegen.model import snapshot
from codegen.model.schema import Schema
from codegen.protocol import deprecation_tags
from codegen.sources.locate import Located, safe_name
from codegen.sources.trees import Node, OnDisk
from codegen.typescript import limits
from codegen.typescript.options import Options, Package, Reader, Resolved
from codegen.typescript.source import Source

_SNAPSHOT_BYTES = 256 << 20


def read_snapshot(located: Located) -> Schema:
    """Read a snapshot, under the name that the user gave it or else its own."""
    schema = snapshot.loads(located.file.read(_SNAPSHOT_BYTES), str(located.file))
    return replace(schema, name=located.name or safe_name(schema.name))


def name_of(located: Located) -> str:
    """Return a schema's name, which only a snapshot has to be opened for."""
    return located.name or read_snapshot(located).name


def package(name: str, main_file: Path) -> Package:
    """Open a package's declarations. They are on disk, even where the schema is in a commit."""
    # Snapshots name each imported file, so that name must not depend on where the package lies.
    reader = _reader(OnDisk(main_file), folder=f"node_modules/{name}")
    return Package(main_file.name, reader, str(main_file))


def _reader(main_file: Node, folder: str = "") -> Reader:
    """Read the files around a main file. `folder` is what to call the folder that it is in."""

    def read(path: str) -> Source | None:
        file = main_file.join(f"../{path}")
        if not file.is_file():
            return None
        relative = posixpath.normpath(posixpath.join(folder, path))
        return Source(file.read(limits.FILE_BYTES), str(file), relative)

    return read


def load(located: Located, options: Options) -> Resolved:
    """Resolve a schema's text, or open its snapshot."""
    if located.is_snapshot and not options.adjusts:
        return Resolved(read_snapshot(located))
    # Most runs only open snapshots, and the resolver takes megabytes.
    from codegen.typescript.resolve import adjust, resolve

    if located.is_snapshot:
        return adjust(read_snapshot(located), options)
    text = located.file.read(limits.FILE_BYTES)
    resolved = resolve(name_of(located), text, str(located.file), _reader(located.file), options)
    return replace(resolved, schema=deprecation_tags.with_facts(resolved.schema))
