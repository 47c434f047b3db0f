"""Reads a located schema into the model."""

from dataclasses import replace

from codegen.model import snapshot
from codegen.model.schema import Schema
from codegen.sources.locate import Located, safe_name
from codegen.typescript import limits
from codegen.typescript.resolve import Options, Resolved, adjust, resolve
from codegen.typescript.source import Source

_SNAPSHOT_BYTES = 256 << 20


def read_snapshot(located: Located) -> Schema:
    """Read a snapshot, under the name that the user gave it or else its own."""
    schema = snapshot.loads(located.file.read(_SNAPSHOT_BYTES), str(located.file))
    return replace(schema, name=located.name or safe_name(schema.name))


def name_of(located: Located) -> str:
    """Return a schema's name, which only a snapshot has to be opened for."""
    return located.name or read_snapshot(located).name


def load(located: Located, options: Options) -> Resolved:
    """Resolve a schema's text, or open its snapshot."""
    if located.is_snapshot:
        schema = read_snapshot(located)
        return Resolved(schema) if options == Options() else adjust(schema, options)

    def beside(path: str) -> Source | None:
        file = located.file.join(f"../{path}")
        return Source(file.read(limits.FILE_BYTES), str(file), path) if file.is_file() else None

    text = located.file.read(limits.FILE_BYTES)
    return resolve(name_of(located), text, str(located.file), beside, options)
