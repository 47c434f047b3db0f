"""Assembles the files of the generated package."""

import dataclasses
from collections.abc import Sequence

from codegen.api import build, names
from codegen.api.module import PythonApi
from codegen.config import Docs
from codegen.emit import exports, imports, json_schema, method_table, models, namespace
from codegen.emit.formatting import render_module
from codegen.emit.plan import Module, RevisionPlan, RootPlan
from codegen.emit.runtime_files import with_runtime
from codegen.model import snapshot
from codegen.protocol import conventions
from codegen.protocol.lifecycle import Deprecation

Files = dict[str, str]


def root(plan: RootPlan) -> Files:
    """Return the files that all revisions share."""
    base = imports.of_user(plan.base_class or "pydantic.BaseModel", up="..")
    warning = "UserWarning" if plan.user_warnings else "DeprecationWarning"
    modules = {name: names.module_name(name) for name in plan.revisions}
    settings = render_module(
        "settings",
        module=base.from_,
        base=base.import_,
        warning=warning,
        warn_on_validation=plan.warn_on_validation,
        no_warn_in=plan.no_warn_in,
        send_unknown_keys=plan.send_unknown_keys,
        modules=modules,
        extension_revisions=dict(plan.extension_revisions),
        extensions_in_core=dict(plan.extensions_in_core),
        meta_key=conventions.META_KEY,
        implied={"jsonrpc": "2.0", conventions.RESULT_TAG: conventions.COMPLETE},
    )
    files = {
        "_runtime/settings.py": settings,
        "__init__.py": render_module("root", latest=plan.latest),
        "extensions.py": render_module("extensions"),
        "py.typed": "",
    }
    return with_runtime(files)


def _arguments(record: Deprecation) -> dict[str, object]:
    given = {"feature": record.feature, "message": record.message} | dataclasses.asdict(record)
    return {
        key: value for key, value in given.items() if value and key not in ("subject", "opened")
    }


def deprecations_source(api: PythonApi) -> str:
    """Return the text of a sub-package's `_deprecations.py`."""
    records = {feature: _arguments(record) for feature, record in api.records.items()}
    up = namespace.path_to_root(api)
    return render_module("deprecations", name=api.schema.name, up=up, records=records)


def _sub_package(
    module: Module, api: PythonApi, docs: Docs, extensions: Sequence[PythonApi] = ()
) -> Files:
    return {
        "__init__.py": exports.source(api),
        "_models.py": models.source(api, models.Options(docs)),
        "_methods.py": method_table.source(api, extensions),
        "_deprecations.py": deprecations_source(api),
        "schema.json": json_schema.document(module.schema, module.records),
        "snapshot.json": snapshot.dumps(module.schema),
    }


def revision(plan: RevisionPlan) -> Files:
    """Return the files of one revision's sub-package, its extensions and its runtime."""
    core = build.of_revision(plan.module.schema, plan.module.records)
    apis = [
        build.of_extension(module.schema, module.records, entry, core)
        for entry, module in plan.extensions
    ]
    files = _sub_package(plan.module, core, plan.docs, apis)
    modules = {}
    for (entry, module), api in zip(plan.extensions, apis, strict=True):
        folder = modules[entry.identifier] = names.module_name(module.schema.name)
        for path, text in _sub_package(module, api, plan.docs).items():
            files[f"extensions/{folder}/{path}"] = text
    if modules:
        files["extensions/__init__.py"] = render_module("extension_index", modules=modules)
    home = names.module_name(core.schema.name)
    return with_runtime({f"{home}/{path}": text for path, text in files.items()})
