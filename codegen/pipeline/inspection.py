"""Loads what the commands that only read need: an extension's core, or a history."""

from collections.abc import Sequence
from pathlib import Path

from codegen import errors
from codegen.model.schema import Schema, is_date
from codegen.pipeline import recognition
from codegen.pipeline.loading import Loader
from codegen.protocol import lifecycle
from codegen.protocol.extensions import Entry
from codegen.sources import pins
from codegen.sources.locate import Located


def core(loader: Loader, source: str | None, entry: Entry | None = None) -> Schema:
    """Load an extension's core: the given one, or else the newest release that it is for."""
    if source is not None:
        return loader.load(loader.one(source))
    known = loader.configured() or loader.find(pins.revision_names())
    wanted = [name for name in known if entry and entry.is_for(name)]
    return loader.load(known[max(wanted or known, key=lambda name: (is_date(name), name))])


def own_file(located: Located) -> Path | None:
    """Return the file that an annotation can point at, if the schema is a user's own."""
    if located.is_snapshot or located.origin:
        return None
    return recognition.working_path(located.file)


def _configured_extensions(loader: Loader, revisions: Sequence[Schema]) -> dict[str, Schema]:
    """Load each configured extension against the newest of these revisions that it is for."""
    found = {}
    for entry in loader.settings.extensions:
        cores = [schema for schema in revisions if entry.is_for(schema.name)]
        _, found[entry.identifier] = loader.extension(entry, lifecycle.newest(cores or revisions))
    return found


def history(loader: Loader, source: str | None) -> tuple[list[Schema], dict[str, Schema]]:
    """Load the revisions and the extensions whose deprecations a SOURCE asks for.

    No SOURCE means the whole configuration. A pinned revision's name brings the releases before
    it along.
    """
    if source is None:
        found = loader.configured() or loader.find(pins.revision_names())
        schemas = errors.each(loader.load, found.values())
        return schemas, _configured_extensions(loader, schemas)
    found = loader.find([source])
    if len(found) == 1 and (entry := recognition.recognise(loader, list(found.values()))):
        base = core(loader, None, entry)
        return [loader.load(located, base) for located in found.values()], {}
    schemas = errors.each(loader.load, found.values())
    if source in pins.revision_names() and found[source].origin:
        earlier = loader.find(name for name in pins.revision_names() if name < source)
        schemas += [loader.load(each, quiet=True) for each in earlier.values()]
    return schemas, {}
