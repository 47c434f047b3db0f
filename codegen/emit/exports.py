"""Prints a sub-package's `__init__.py`."""

from functools import partial

from codegen.api.module import PythonApi
from codegen.emit import formatting, namespace
from codegen.emit.imports import name_order


def source(api: PythonApi) -> str:
    """Return the text of `__init__.py`.

    The schema's names come from `_models`, `DEPRECATIONS` from `_deprecations`, and the other
    tables and the functions from `_methods`.
    """
    from_models, from_methods = [], []
    # A class warns when it is used. An alias or a constant can only warn when it is imported.
    warns_on_import: dict[str, str] = {}
    for name, export in api.exports.items():
        record = export.deprecation
        if record and not record.values and export.kind != "class":
            warns_on_import[name] = record.feature
        elif export.source is not None:
            from_models.append(name)
        elif name != "DEPRECATIONS":
            from_methods.append(name)
    import_order = partial(name_order, ignore_case=True)
    return formatting.render_module(
        "exports",
        name=api.schema.name,
        up=namespace.path_to_root(api),
        functions=sorted(from_methods, key=import_order),
        names=sorted(from_models, key=import_order),
        warning=dict(sorted(warns_on_import.items())),
        everything=sorted([*from_models, *from_methods, "DEPRECATIONS"], key=name_order),
        deprecates=bool(api.records),
    )
