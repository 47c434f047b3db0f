"""Loads what `validate` judges by: the revisions, their deprecations and their extensions."""

from collections.abc import Sequence
from functools import cache, partial

from codegen import errors
from codegen.errors import InputError
from codegen.model.schema import Schema
from codegen.pipeline.loading import Loader
from codegen.protocol import conventions, lifecycle, marks
from codegen.protocol.extensions import Entry
from codegen.protocol.methods import methods
from codegen.sources import pins
from codegen.traffic.checks.catalogue import Addition, Catalogue, Revision
from codegen.traffic.checks.releases import Releases


def catalogue(loader: Loader, source: str | None) -> Catalogue:
    """Load SOURCE, if there is one, and the other revisions of its protocol."""
    configured = loader.configured()
    chosen = None
    if source is not None:
        chosen = loader.load(configured.get(source) or loader.one(source))
        if not methods(chosen):
            raise InputError(
                f"{chosen.name} declares no methods, so there is no traffic to check against it"
            )
    others = [each for name, each in configured.items() if chosen is None or name != chosen.name]
    own = errors.each(lambda each: loader.load(each, quiet=True), others)
    own += [chosen] if chosen else []
    schemas = _with_pinned_releases(loader, own, chosen)
    entries = _configured_extensions(loader, schemas, own or schemas, chosen)
    releases = Releases(schemas)
    records = lifecycle.history(schemas, releases.follow)
    later = schemas if loader.settings.forward_deprecations else []
    found = [
        Revision(
            schema,
            marks.with_forward(schema, later, records, releases.follow),
            _additions(loader, schema, entries.get(schema.name, [])),
        )
        for schema in schemas
    ]
    return Catalogue(tuple(found), releases, chosen.name if chosen else None)


def _with_pinned_releases(
    loader: Loader, own: Sequence[Schema], chosen: Schema | None
) -> list[Schema]:
    """Keep the user's schemas that are of one protocol. If that is MCP, add its other releases."""
    own = [schema for schema in own if methods(schema)]
    is_mcp = conventions.is_mcp(chosen) if chosen else not own or any(map(conventions.is_mcp, own))
    kept = [schema for schema in own if conventions.is_mcp(schema) == is_mcp]
    if is_mcp:
        present = {conventions.DRAFT, *(schema.name for schema in kept)}
        missing = loader.find(name for name in pins.revision_names() if name not in present)
        kept += [loader.load(each, quiet=True) for each in missing.values()]
    return lifecycle.in_order(kept)


def _configured_extensions(
    loader: Loader, schemas: Sequence[Schema], own: Sequence[Schema], chosen: Schema | None
) -> dict[str, list[Entry]]:
    """Sort the user's extensions by revision."""
    known = [schema.name for schema in (*schemas, *own)]
    found: dict[str, list[Entry]] = {}
    for entry in loader.settings.extensions:
        among = own
        if entry.identifier in loader.asked_for:
            among = [chosen] if chosen else schemas
        for name in loader.revisions_of(entry, among, known):
            if chosen is None or name == chosen.name:
                found.setdefault(name, []).append(entry)
    return found


def _additions(loader: Loader, core: Schema, entries: Sequence[Entry]) -> tuple[Addition, ...]:
    """Load the user's extensions, and the pinned ones that a client of this revision may declare."""
    found = []
    for entry in entries:
        load = cache(partial(loader.extension, entry, core))
        found.append(Addition(load()[0], load, is_on=True))
    taken = {entry.identifier for entry in entries}
    for entry in pins.entries() if conventions.is_mcp(core) else ():
        if entry.is_for(core.name) and entry.identifier not in taken:
            load = cache(partial(loader.extension, Entry(entry.identifier), core, quiet=True))
            found.append(Addition(entry, load, is_on=False))
    return tuple(found)
