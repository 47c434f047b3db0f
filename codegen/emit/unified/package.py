"""Assembles the files of the sub-package `unified`."""

from collections.abc import Sequence

from codegen.api.module import Export, PythonApi
from codegen.config import Settings
from codegen.config.conversions import of_mcp
from codegen.emit import exports, package
from codegen.emit.formatting import render_module
from codegen.emit.plan import RevisionPlan
from codegen.emit.runtime_files import with_runtime
from codegen.emit.unified import extensions, methods, models, screens, tables, writers
from codegen.emit.unified import style as styling
from codegen.emit.unified.notes import notes
from codegen.protocol import conventions, conversions
from codegen.unify import merge, questions
from codegen.unify.classes import classes, history, table, wire_names
from codegen.unify.releases import Source
from codegen.unify.run import Unified, unify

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
    Export("ResponseWith", "class"),
    Export("build_message", "function"),
    Export("build_response", "function"),
    Export("encode_message", "function"),
    Export("encode_response", "function"),
    Export("parse_message", "function"),
    Export("parse_params", "function"),
    Export("parse_response", "function"),
    Export("parse_result", "function"),
    Export("revision_of", "function"),
)


def _sources(plans: Sequence[RevisionPlan]) -> list[Source]:
    return [
        Source(
            plan.module.schema,
            plan.module.records,
            [(entry, each.schema, each.records) for entry, each in plan.extensions],
        )
        for plan in plans
    ]


def _module(
    unified: Unified, api: PythonApi, settings: Settings, module: str = ""
) -> package.Files:
    noted = notes(unified, settings.docs, module)
    has_renames = bool(unified.merged.earlier_names)
    return {
        "__init__.py": exports.source(api),
        "_models.py": models.source(api, settings.docs, noted, has_renames=has_renames),
        "_deprecations.py": package.deprecations_source(api),
    }


def files(
    plans: Sequence[RevisionPlan],
    unadjusted: Sequence[RevisionPlan],
    settings: Settings,
    *,
    is_whole: bool,
) -> package.Files:
    """Return the sub-package's files, for releases that are given oldest first.

    `unadjusted` are the same releases without their overrides, if there are any.
    """
    is_mcp = any(conventions.is_mcp(plan.module.schema) for plan in plans)
    answers = (*(of_mcp() if is_mcp else ()), *settings.conversions)
    unified = unify(_sources(plans), _sources(unadjusted), answers, is_whole=is_whole)
    merged, style = unified.merged, settings.style
    provided = (*_FOR_CONVERSION, *_FOR_MESSAGES) if merged.methods else _FOR_CONVERSION
    schema = extensions.core_schema(unified)
    core = models.api_of(schema, merged.records, provided, style, extensions.past(unified))
    apis = {
        each: extensions.api_of(unified, each, core, style) for each in merged.extension_methods
    }
    styling.check(style, [core, *apis.values()])

    made = _module(unified, core, settings)
    made["_methods.py"] = methods.source(unified, core, list(apis.values()))
    for module, api in apis.items():
        own = _module(unified, api, settings, module)
        own["_methods.py"] = methods.extension_source(unified, module, api)
        made |= {f"extensions/{module}/{path}": text for path, text in own.items()}
    if apis:
        modules = {api.extension.identifier: each for each, api in apis.items() if api.extension}
        made["extensions/__init__.py"] = render_module("extension_index", modules=modules)
    naming = extensions.naming(core, apis)
    renamed = history(unified, naming)
    made["_classes.py"] = tables.source(
        "Which release has which unified class, and under which name.",
        CLASSES=classes(unified, naming),
        WIRE_NAMES=wire_names(unified),
        RELEASES={release.name: table(unified, release, naming) for release in unified.releases},
        **({"HISTORY": renamed} if renamed.changes or renamed.reshapes else {}),
    )
    made |= writers.files(unified, naming, settings) | screens.files(unified, naming)
    if unified.decisions.open:
        made[conversions.QUESTIONS_FILE] = questions.listing(unified.decisions.open)
    return with_runtime({f"{merge.NAME}/{path}": text for path, text in made.items()})
