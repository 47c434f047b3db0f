"""Takes the merged schema apart into the core's module and one for each extension."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from codegen.api.module import PythonApi
from codegen.config.style import Style
from codegen.emit.unified import models
from codegen.emit.unified.earlier import Past
from codegen.model.schema import Schema, core_key, rename_body
from codegen.model.types import Ref, Type, rename
from codegen.protocol.extensions import with_core
from codegen.protocol.lifecycle import Subject
from codegen.unify.classes import Naming
from codegen.unify.releases import module_of, name_in_extension, qualified, renamed_method
from codegen.unify.run import Unified


def core_schema(unified: Unified) -> Schema:
    """Return the merged schema without the declarations of extensions."""
    schema = unified.merged.schema
    own = {name: each for name, each in schema.declarations.items() if not module_of(name)}
    return replace(schema, declarations=own)


def past(unified: Unified) -> Past:
    """Return what the classes have to keep for handlers that were written for earlier releases."""
    in_any_form = {}
    for name in unified.reshapes:
        for key in unified.reshaped_keys(name, with_moves=False):
            fields = (each.schema.members(name).get(key) for each in unified.releases)
            in_any_form[Subject(name, key)] = all(each.required for each in fields if each)
    return Past(unified.merged.earlier_names, in_any_form)


def _in_module(name: str) -> str:
    return name.rpartition(".")[2] if module_of(name) else core_key(name)


def api_of(unified: Unified, module: str, core: PythonApi, style: Style) -> PythonApi:
    """Return the API of `unified.extensions.MODULE`."""
    release = next(each for each in reversed(unified.releases) if module in each.extensions)
    newest, merged_names = release.extensions[module], release.merged_names
    assert newest.extension is not None
    declarations = {
        _in_module(name): replace(
            each, name=_in_module(name), body=rename_body(each.body, _in_module)
        )
        for name, each in unified.merged.schema.declarations.items()
        if module_of(name) == module
    }
    schema = with_core(replace(newest.schema, declarations=declarations), core.schema)

    def retyped(type_: Type) -> Type:
        merged: Callable[[str], str] = partial(name_in_extension, newest, merged_names)
        return rename(type_, lambda name: Ref(_in_module(merged(name))))

    methods = unified.merged.extension_methods[module]
    own = newest.extension
    extension = replace(
        own,
        methods={name: renamed_method(method, _in_module) for name, method in methods.items()},
        results={
            m: {tag: retyped(t) for tag, t in each.items()} for m, each in own.results.items()
        },
        settings=own.settings and retyped(own.settings),
        meta={(merged_names[holder], key): retyped(t) for (holder, key), t in own.meta.items()},
    )
    provided = [each for each in newest.exports.values() if each.source is None]
    api = models.api_of(schema, newest.records, provided, style, past(unified), core, module)
    return replace(api, methods=extension.methods, extension=extension)


def naming(core: PythonApi, extensions: dict[str, PythonApi]) -> Naming:
    """Say what Python calls each merged class, and in which order it looks at its bases."""
    names, ancestors, attributes = {}, {}, {}
    for module, api in {"": core, **extensions}.items():
        for name, owner in api.classes.items():
            names[qualified(module, name)] = qualified(module, api.python_names[name])
            attributes[qualified(module, name)] = owner.attributes
            declarations = map(api.schema.declarations.__getitem__, owner.ancestors)
            ancestors[qualified(module, name)] = [
                each.core_name or qualified(module, each.name) for each in declarations
            ]
    return Naming(names, ancestors, attributes)
