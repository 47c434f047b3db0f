"""Prints `_methods.py`: the method table, and the typed functions that parse and build messages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from codegen.api import build
from codegen.api.module import PythonApi
from codegen.emit import formatting, hints, method_marks, namespace
from codegen.emit.annotations import annotation, standalone
from codegen.emit.imports import ImportBlock
from codegen.model.schema import Schema, core_key
from codegen.model.types import Ref, Type, union
from codegen.protocol import deprecated_features, rules
from codegen.protocol.contract import contract
from codegen.protocol.envelope import Envelopes
from codegen.protocol.extensions import Extension
from codegen.protocol.methods import Method


@dataclass(frozen=True, slots=True)
class _Row:
    """A method, with its types as Python expressions."""

    method: Method
    message: str
    whole: str | None
    results: Mapping[str, str]
    deprecation: str | None
    base_params: str | None
    untagged: Sequence[tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class _MetaSignature:
    """The classes that have one type under one key of their `_meta`."""

    holders: list[str]
    type: str
    key: str | None
    """The key, if a caller has to name it because the classes have others too."""


class Printer:
    """Writes the types and records of methods, and gathers the imports that they need."""

    def __init__(self, api: PythonApi) -> None:
        self.imports = ImportBlock()
        self._api, self._names = api, namespace.of_methods(api)
        self._whole_names = api.envelopes.whole_messages if api.envelopes else {}

    def need(self, *helpers: str) -> None:
        """Import the helpers that a template's own text uses."""
        self.imports.add(map(self._names.helper, helpers))

    def _write(self, type_: Type) -> str:
        return self.imports.write(standalone(self._names, type_))

    def _results(self, results: Mapping[str, Type]) -> dict[str, str]:
        return {tag: self._write(type_) for tag, type_ in results.items()}

    def _deprecation(self, method: Method) -> str | None:
        record = self._api.deprecation_of(method.messages[0])
        return self.imports.write(self._names.record(record)) if record else None

    def _whole_messages(self, method: Method) -> list[Type]:
        return [Ref(self._whole_names.get(name, name)) for name in method.messages]

    def rows(self) -> list[_Row]:
        """Return a row of the table for each method."""
        self.need("Mapping", "Method")
        rows = []
        for method in self._api.methods.values():
            whole = union(self._whole_messages(method))
            base = rules.base_params(self._api.schema, method)
            row = _Row(
                method=method,
                message=self._write(method.message),
                whole=None if whole == method.message else self._write(whole),
                results=self._results(method.results),
                deprecation=self._deprecation(method),
                base_params=self._write(base) if base else None,
                untagged=tuple(rules.untagged(self._api.schema, method)),
            )
            rows.append(row)
        return rows

    def extension(self, extension: Extension, core: PythonApi) -> dict[str, object]:
        """Return what an extension's module says beside its table."""
        self.need("Extension")
        return {
            "identifier": extension.identifier,
            "core": core.schema.name,
            "settings": self._write(extension.settings) if extension.settings else None,
            "results": {name: self._results(each) for name, each in extension.results.items()},
            "client_settings": dict(extension.client_settings),
            "flat_keys": deprecated_features.flat_keys(self._api.schema),
            "declared_at": rules.declared_at(core.schema),
            "meta": [
                (self._write(Ref(core_key(holder))), key, self._write(type_))
                for (holder, key), type_ in extension.meta.items()
            ],
            "signatures": self._meta_signatures(extension, core.schema),
        }

    def _meta_signatures(self, extension: Extension, core: Schema) -> list[_MetaSignature]:
        """Return the overloads of `meta_of` and `with_meta`, with heirs before their bases."""
        found: dict[tuple[str, str | None], _MetaSignature] = {}
        for holder, key in sorted(extension.meta, key=lambda each: -len(core.ancestors(each[0]))):
            family = (holder, *core.ancestors(holder))
            is_alone = all(other == key for name, other in extension.meta if name in family)
            kind = self._write(extension.meta[holder, key]), None if is_alone else key
            signature = found.setdefault(kind, _MetaSignature([], *kind))
            signature.holders.append(self._write(Ref(core_key(holder))))
        if found:
            self.imports.take(f"{namespace.path_to_root(self._api)}_runtime", "metadata")
            self.imports.take("typing", "TypeVar")
        if len(found) > 1:
            self.need("Any", "overload")
        if any(each.key for each in found.values()):
            self.need("Literal")
        return list(found.values())

    def deprecated_methods(self, apis: Sequence[PythonApi]) -> dict[str, object]:
        """Return the marks for the functions that write a call, and for those of a response."""
        if of_calls := method_marks.marks(apis):
            self.need("TYPE_CHECKING", "Literal", "deprecated", "overload", "wire")
        of_responses = method_marks.marks(apis, only_requests=True)
        return {"deprecated_methods": of_calls, "deprecated_requests": of_responses}

    def messages(self, envelopes: Envelopes) -> dict[str, object]:
        """Return what a revision's module says beside its table."""
        methods = self._api.methods.values()
        self.need("Any", "Sequence", "TypeAlias", "overload")
        self.need("ExtensionModule", "Messages", "ProtocolError", "Rules", "Sender", "wire")
        if any(method.results for method in methods):
            self.need("Literal")
        known: list[Type] = []
        for method in methods:
            if not method.embedded:
                known += self._whole_messages(method)
        known += [Ref(envelopes.roles["result"]), Ref(envelopes.roles["error"])]
        any_known = hints.union([annotation(self._names, each) for each in known])
        message, any_message = build.message_aliases(self._api.schema)
        return {
            "message": message,
            "any_message": any_message,
            "contract": contract(self._api.schema),
            "class_named": lambda name: self._write(Ref(name)),
            "roles": {role: self._write(Ref(name)) for role, name in envelopes.roles.items()},
            "known": self.imports.write(any_known),
        }


def source(api: PythonApi, extensions: Sequence[PythonApi] = ()) -> str:
    """Return the text of `_methods.py`. A revision's builders also know its `extensions`."""
    printer = Printer(api)
    rows = printer.rows()
    if api.extension and api.core:
        template, values = "extension_methods", printer.extension(api.extension, api.core)
    elif api.envelopes:
        template, values = "messages", printer.messages(api.envelopes)
        values |= printer.deprecated_methods([api, *extensions])
    else:
        template, values = "methods", {}
    return formatting.render_module(
        template,
        name=api.schema.name,
        imports=printer.imports.source(),
        rows=rows,
        deprecates=bool(api.records),
        **values,
    )
