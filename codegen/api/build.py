"""Works out the Python API of a revision, of an extension, or of a schema's types alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from codegen.api import names, order
from codegen.api.classes import class_for
from codegen.api.module import Class, Export, ExportKind, PythonApi
from codegen.model.schema import Declaration, Schema, rename_body
from codegen.protocol import envelope, extensions, rules
from codegen.protocol.lifecycle import Records, Subject
from codegen.protocol.methods import methods

_TABLES = (Export("DEPRECATIONS", "table"), Export("METHODS", "table"))
_EXTENSION_TABLE = Export("EXTENSION", "table")
_META_FUNCTIONS = (Export("meta_of", "function"), Export("with_meta", "function"))
_MESSAGE_FUNCTIONS = (
    Export("build_message", "function"),
    Export("build_response", "function"),
    Export("parse_message", "function"),
    Export("parse_result", "function"),
)


def message_aliases(schema: Schema) -> list[str]:
    """Name the return types of `parse_message`. A name that the schema has stays the schema's."""
    own = [*schema.declarations, *(constant.name for constant in schema.constants)]
    taken = set(names.type_names(own).values())
    return [names.unused(name, name, taken) for name in ("Message", "AnyMessage")]


def of_revision(schema: Schema, records: Records) -> PythonApi:
    """Return the API of a revision's sub-package."""
    table = methods(schema)
    if not table:
        return of_types(schema, records, _TABLES)
    envelopes = envelope.envelopes(schema, table.values())
    aliases = [Export(name, "alias") for name in message_aliases(envelopes.schema)]
    provided = (*_TABLES, *_MESSAGE_FUNCTIONS, *aliases)
    api = _build(envelopes.schema, records, provided, _added_types(schema, envelopes))
    return replace(api, methods=table, envelopes=envelopes)


def of_extension(
    schema: Schema, records: Records, entry: extensions.Entry, core: PythonApi
) -> PythonApi:
    """Return the API of an extension's sub-package. Raises `InputError` for a wrong entry."""
    schema = extensions.with_core(schema, core.schema)
    extension = extensions.bind(entry, schema, core.schema)
    schema = rules.with_request_meta(schema, extension.methods.values())
    envelopes = envelope.envelopes(schema, extension.methods.values())
    provided = (*_TABLES, _EXTENSION_TABLE, *(_META_FUNCTIONS if extension.meta else ()))
    api = _build(envelopes.schema, records, provided, _added_types(schema, envelopes), core)
    return replace(api, methods=extension.methods, envelopes=envelopes, extension=extension)


def of_types(
    schema: Schema,
    records: Records,
    provided: Sequence[Export] = (),
    core: PythonApi | None = None,
) -> PythonApi:
    """Return the API of a schema's types and constants, with no envelope types and no methods.

    `provided` are the functions and tables that the package exports beside them.
    """
    return _build(schema, records, provided, {}, core)


def of_imported_core(extension_schemas: Iterable[Schema]) -> PythonApi:
    """Return the API of as much of a core revision as some extensions import from it."""
    imported: dict[str, Declaration] = {}
    for schema in extension_schemas:
        imported |= {name: each for name, each in schema.declarations.items() if each.core_name}

    def in_core(name: str) -> str:
        return imported[name].written_name

    declarations = {}
    for name, declaration in imported.items():
        body = rename_body(declaration.body, in_core)
        own = replace(declaration, name=in_core(name), body=body, core_name=None)
        declarations[own.name] = own
    return of_types(Schema("core", declarations), {})


def _added_types(written: Schema, envelopes: envelope.Envelopes) -> dict[str, str | None]:
    messages = {whole: message for message, whole in envelopes.whole_messages.items()}
    added = (name for name in envelopes.schema.declarations if name not in written.declarations)
    return {name: messages.get(name) for name in added}


def _build(
    schema: Schema,
    records: Records,
    provided: Sequence[Export],
    added_types: Mapping[str, str | None],
    core: PythonApi | None = None,
) -> PythonApi:
    declarations, recursive_aliases = order.ordered(schema)
    constants = [constant.name for constant in schema.constants]
    exports = {export.name: export for export in provided}
    python_names = names.type_names([*declarations, *constants], reserved=exports)
    deprecations = {record.subject: record for record in records.values()}
    classes: dict[str, Class] = {}
    # Each step below looks up what the steps before it have put into these three mappings.
    api = PythonApi(
        schema=schema,
        exports=exports,
        python_names=python_names,
        classes=classes,
        order=tuple(declarations),
        recursive_aliases=frozenset(recursive_aliases),
        records=records,
        deprecations=deprecations,
        methods={},
        added_types=added_types,
        core=core,
    )
    for whole, message in added_types.items():
        if message and (record := api.deprecation_of(message)):
            deprecations[Subject(whole)] = record
    type_names = {python_names[name] for name in declarations}
    for name in declarations:
        if shape := schema.object(name):
            classes[name] = class_for(api, schema.declarations[name], shape, type_names)
    for name, python_name in python_names.items():
        exports[python_name] = Export(python_name, _kind(api, name), name, api.deprecation_of(name))
    return api


def _kind(api: PythonApi, name: str) -> ExportKind:
    if name in api.classes:
        return "class"
    return "alias" if name in api.schema.declarations else "constant"
