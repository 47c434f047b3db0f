"""Views two versions of an extension with the senders, results and settings of their entries."""

from codegen.diff.side import Label, Side
from codegen.model.schema import Schema
from codegen.model.types import Map, union
from codegen.protocol import extensions
from codegen.protocol.extensions import Entry, Extension, ExtensionVersions
from codegen.protocol.methods import methods

_SETTINGS_PATH = "settings"


def _bound(entry: Entry, schema: Schema, core: Schema) -> tuple[Schema, Extension]:
    whole = extensions.with_core(schema, core)
    return whole, extensions.bind(extensions.fitted(entry, schema, core), whole, core)


def _side(label: Label, schema: Schema, extension: Extension, extended: list[str]) -> Side:
    """`extended` holds the core's requests to which either version adds results."""
    roots = {_SETTINGS_PATH: extension.settings or Map()}
    for method in extended:
        roots[f"{method}.result"] = union(extension.results.get(method, {}).values())
    return Side(label, schema, methods=extension.methods, roots=roots)


def of(versions: ExtensionVersions, old: Schema, new: Schema) -> tuple[Side, Side]:
    """Return the old and the new side."""
    if versions.core is None:
        return (
            Side("old", old, methods=methods(old, extension=True)),
            Side("new", new, methods=methods(new, extension=True)),
        )
    old, before = _bound(versions.old, old, versions.core)
    new, after = _bound(versions.new, new, versions.core)
    extended = sorted({*before.results, *after.results})
    return _side("old", old, before, extended), _side("new", new, after, extended)
