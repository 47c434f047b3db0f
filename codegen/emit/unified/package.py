"""Assembles the files of the sub-package `unified`."""

from collections.abc import Sequence

from codegen.api import names
from codegen.api.module import Export
from codegen.config import Docs
from codegen.config.style import Style
from codegen.emit import docstrings, exports, package
from codegen.emit.plan import Module
from codegen.emit.runtime_files import with_runtime
from codegen.emit.unified import methods, models, tables
from codegen.protocol import conventions
from codegen.runtime.unified.mcp_rules import McpRules
from codegen.runtime.unified.rules import ConversionRules
from codegen.unify import merge, releases
from codegen.unify.tables import table

_FOR_CONVERSION = (
    Export("DEPRECATIONS", "table"),
    Export("METHODS", "table"),
    Export("REVISIONS", "table"),
    Export("ConversionChange", "class"),
    Export("ConversionError", "class"),
    Export("Converted", "class"),
    Export("ProtocolError", "class"),
    Export("convert", "function"),
)
_FOR_MESSAGES = (
    Export("Message", "alias"),
    Export("build_message", "function"),
    Export("build_response", "function"),
    Export("parse_message", "function"),
    Export("parse_result", "function"),
    Export("revision_of", "function"),
)


def _notes(
    merged: merge.Merged, prepared: Sequence[releases.Release], docs: Docs
) -> dict[str | tuple[str, str], str]:
    """Say in each docstring which releases have the thing."""
    notes: dict[str | tuple[str, str], str] = {}
    for (name, key), having in merged.releases_of.items():
        if having:
            notes[name if key is None else (name, key)] = f"Releases: {', '.join(having)}."
    newest_with = {name: each for each in prepared for name in each.schema.declarations}
    for name, release in newest_with.items():
        own = release.api.schema.declarations[release.own_names[name]]
        url = docstrings.link(release.api.schema, own)
        if url and docs != "none" and not own.doc.prose.text:
            notes[name] += f"\n\n{url}"
    return notes


def files(modules: Sequence[Module], docs: Docs, style: Style) -> package.Files:
    """Return the sub-package's files, for releases that are given oldest first."""
    prepared = releases.releases([(module.schema, module.records) for module in modules])
    is_mcp = any(conventions.is_mcp(module.schema) for module in modules)
    rules = McpRules if is_mcp else ConversionRules
    merged = merge.merge(prepared, rules)
    provided = (*_FOR_CONVERSION, *_FOR_MESSAGES) if merged.methods else _FOR_CONVERSION
    api = models.api_of(merged.schema, merged.records, provided, style)
    models.check_style(style, [api])
    made = {
        "__init__.py": exports.source(api),
        "_models.py": models.source(api, docs, _notes(merged, prepared, docs)),
        "_methods.py": methods.source(api, merged, prepared, rules),
        "_deprecations.py": package.deprecations_source(api),
    }
    for release in prepared:
        path = f"_to_{names.module_name(release.name)}.py"
        made[path] = tables.source(release.name, table(release, merged, api))
    return with_runtime({f"{merge.NAME}/{path}": text for path, text in made.items()})
