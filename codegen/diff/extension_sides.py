"""Views two versions of an extension with the senders, results, settings and `_meta` of their entries."""

from collections.abc import Sequence

from codegen.diff.side import Label, Side
from codegen.model.schema import Schema
from codegen.model.types import UNKNOWN, Map, union
from codegen.protocol import extensions
from codegen.protocol.conventions import META_KEY
from codegen.protocol.extensions import Entry, Extension, ExtensionVersions
from codegen.protocol.methods import methods

_SETTINGS_PATH = "settings"


def _bound(entry: Entry, schema: Schema, core: Schema) -> tuple[Schema, Extension]:
    whole = extensions.with_core(schema, core)
    return whole, extensions.bind(extensions.fitted(entry, schema, core), whole, core)


def _side(label: Label, schema: Schema, extension: Extension, both: Sequence[Extension]) -> Side:
    """View one of `both` versions, with a root for each thing that the other may have too."""
    roots = {_SETTINGS_PATH: extension.settings or Map()}
    for method in sorted({method for each in both for method in each.results}):
        roots[f"{method}.result"] = union(extension.results.get(method, {}).values())
    # A key of `_meta` that only the new version types is like a new optional field.
    for holder, key in both[0].meta:
        roots[f"{holder}.{META_KEY}.{key}"] = extension.meta.get((holder, key), UNKNOWN)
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
    both = before, after
    return _side("old", old, before, both), _side("new", new, after, both)
