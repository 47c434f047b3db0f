"""Prints each `_methods.py` of `unified`: the table of all releases, and the typed functions."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from codegen.api import names
from codegen.api.module import PythonApi
from codegen.emit import formatting, hints, namespace
from codegen.emit.annotations import annotation
from codegen.emit.method_table import Printer
from codegen.model.types import NULL, Ref, Type, union
from codegen.protocol import conventions, conversions
from codegen.protocol.contract import DeferredResult, contract
from codegen.protocol.methods import Method
from codegen.templating import literal, render
from codegen.unify import questions
from codegen.unify.cases import Kind
from codegen.unify.classes import span
from codegen.unify.fitting import classes_at
from codegen.unify.releases import any_params
from codegen.unify.run import Unified

_OUTCOMES = ("ConversionChange", "ConversionError", "Converted")


@dataclass(frozen=True, slots=True)
class _Row:
    """A method, with its types as Python expressions."""

    method: Method
    message: str
    results: Mapping[str, str]
    deprecation: str | None
    releases: Mapping[str, str]
    """The arguments that say how it differs from release to release."""


@dataclass(frozen=True, slots=True)
class _Signature:
    """What the overloads for one method return."""

    name: str
    message: str
    params: str
    result: str | None
    result_or_deferred: str | None


def _span_source(having: Sequence[str], releases: Sequence[str]) -> str:
    arguments = [f"{key}={literal(value)}" for key, value in span(having, releases).items()]
    return f"releases_in_span(REVISIONS, {', '.join(arguments)})" if arguments else "REVISIONS"


def senders(method: Method) -> str:
    """Return the expression for who sends a method."""
    return f"frozenset({{{', '.join(map(literal, method.senders))}}})"


def _by_release(unified: Unified, name: str, versions: Mapping[str, Method]) -> dict[str, str]:
    releases = [release.name for release in unified.releases]
    found = {"revisions": _span_source(list(versions), releases)}
    if embedded := [release for release, each in versions.items() if each.embedded]:
        found["embedded_in"] = _span_source(embedded, releases)
    spells = itertools.groupby(versions, key=lambda release: senders(versions[release]))
    changes = [f"{literal(next(group))}: {who}" for who, group in spells]
    if len(changes) > 1:
        # In black's layout, which spares it the whole table.
        lines = "".join(f"            {each},\n" for each in changes)
        found["senders_since"] = f"{{\n{lines}        }}"
    if earlier := unified.history.method_names.get(name):
        found["names_until"] = literal(earlier)
    for case in unified.decisions.open:
        if case.kind is Kind.METHODS and any(each.subject.name == name for each in case.items):
            found["question"] = literal(questions.in_a_sentence(case))
    return found


class _Printer(Printer):
    """Works out the values of the templates."""

    def __init__(self, api: PythonApi, unified: Unified) -> None:
        super().__init__(api)
        self._unified, self._merged = unified, unified.merged
        self._up = namespace.path_to_root(api)

    def take(self, module: str, *wanted: str) -> None:
        """Import names from a module of the runtime for `unified`."""
        self.imports.take(f"{self._up}_runtime.unified.{module}", *wanted)

    def unified_rows(self, table: Mapping[str, Method], module: str = "") -> list[_Row]:
        """Return a row for each method of the core, or of an extension."""
        self.need("Mapping")
        self.take("methods", "UnifiedMethod")
        tables = {
            each.name: each.extension_methods.get(module, {}) if module else each.methods
            for each in self._unified.releases
        }
        rows = []
        for name, method in table.items():
            versions = {release: own[name] for release, own in tables.items() if name in own}
            releases = _by_release(self._unified, name, versions)
            if any(text.startswith("releases_in_span") for text in releases.values()):
                self.take("methods", "releases_in_span")
            message, results = self._write(method.message), self._results(method.results)
            rows.append(_Row(method, message, results, self._deprecation(method), releases))
        return rows

    @cached_property
    def _deferred_results(self) -> list[DeferredResult]:
        found = (contract(each.api.schema).deferred_result for each in self._unified.releases)
        return [each for each in found if each]

    def _hint(self, type_: Type) -> str:
        """Write a type that only type checkers read."""
        return self.imports.write(annotation(self._names.only_for_checkers(), type_))

    def _signature(self, method: Method, earlier: str | None = None) -> _Signature:
        fields = [self._merged.schema.members(each).get("params") for each in method.messages]
        types: list[Type] = [each.type for each in fields if each]
        # A parsed message has its params if every release demands them.
        versions = [
            release.schema.members(each).get("params")
            for release in self._unified.releases
            for each in (
                release.methods[method.name].messages if method.name in release.methods else ()
            )
        ]
        types += [] if all(each and each.required for each in versions) else [NULL]
        results = list(method.results.values())
        schema = self._merged.schema
        shapes = [schema.members(arm) for each in types for arm in schema.arms(each)]
        deferred = [
            Ref(each.result)
            for each in self._deferred_results
            if any(shape.get(each.key) for shape in shapes)
        ]
        return _Signature(
            name=earlier or method.name,
            message=self._hint(method.message),
            params=self._hint(union(types)),
            result=self._hint(union(results)) if results else None,
            result_or_deferred=self._hint(union([*results, *deferred])) if results else None,
        )

    def functions(self) -> dict[str, object]:
        """Return what the functions for whole messages need. A schema may have no methods."""
        releases = [release for release in self._unified.releases if release.api.envelopes]
        if not releases:
            return {"known": None, "catalogue": {}}
        self.need("ExtensionModule", "Literal", "Sender", "Sequence", "TypeAlias", "overload")
        self.imports.take("collections.abc", "Callable")
        self.imports.take("typing", "TYPE_CHECKING", "Generic", "TypeVar")
        self.imports.take(".._runtime.unified", "sending")
        methods = self._merged.methods.values()
        known = [name for method in methods if not method.embedded for name in method.messages]
        known += [release.roles[role] for role in ("result", "error") for release in releases]
        any_known = hints.union([annotation(self._names, Ref(name)) for name in known])
        signatures = [self._signature(method) for method in methods]
        for name, earlier in self._unified.history.method_names.items():
            method = self._merged.methods[name]
            signatures += [self._signature(method, each) for each in earlier.values()]
        return {
            "catalogue": self._catalogue(),
            "known": self.imports.write(any_known),
            "signatures": signatures,
            "roles": {role: self._write(Ref(name)) for role, name in releases[-1].roles.items()},
            "batches": any(each.api.envelopes and each.api.envelopes.batches for each in releases),
        }

    def _catalogue(self) -> dict[str, str]:
        newest = [release for release in self._unified.releases if release.api.envelopes][-1]
        schema, params = self._merged.schema, any_params(self._unified.releases).get("request")
        meta = schema.members(params or "").get(conventions.META_KEY)
        classes = {
            "result_response": newest.roles["result"],
            "error_response": newest.roles["error"],
            "any_result": newest.carried("result", "result"),
            "any_error": newest.carried("error", "error"),
            "request_meta": next(iter(classes_at(schema, meta.type)), None) if meta else None,
        }
        found = {key: self._write(Ref(name)) for key, name in classes.items() if name}
        calls = (self._write(Ref(newest.roles[kind])) for kind in ("request", "notification"))
        found["any_calls"] = f"({', '.join(calls)})"
        codes = contract(newest.api.schema).error_codes.constants
        name, usual = conventions.UNSUPPORTED_VERSION
        facts: dict[str, object] = {
            "default_tag": conventions.COMPLETE,
            "unsupported_version": codes.get(name, usual),
        }
        if self._unified.is_mcp:
            facts |= {"version_keys": self._unified.version_keys, "advice": conversions.ADVICE}
        return found | {key: literal(value) for key, value in facts.items()}


def source(unified: Unified, api: PythonApi, extensions: Sequence[PythonApi]) -> str:
    """Return the text of the core's `_methods.py`, whose writers also serve the `extensions`."""
    printer = _Printer(api, unified)
    printer.need("Any", "Final", "ProtocolError", "wire")
    printer.imports.take(".._runtime.unified", "building")
    printer.take("reading", "Reader")
    printer.take("catalogue", "Catalogue")
    printer.take("outcome", *_OUTCOMES)
    printer.take("release", "Releases")
    rows, messages = printer.unified_rows(unified.merged.methods), printer.functions()
    messages |= printer.deprecated_methods(
        [replace(api, methods=unified.merged.methods), *extensions]
    )
    text = render(
        "unified/methods.py",
        imports=printer.imports.source(),
        modules={release.name: names.module_name(release.name) for release in unified.releases},
        outcomes=[*_OUTCOMES, "ProtocolError"],
        rows=rows,
        senders=senders,
        redeclares=True,
        deprecates=bool(api.records),
        **messages,
    )
    return formatting.format_source(text)


def extension_source(unified: Unified, module: str, api: PythonApi) -> str:
    """Return the text of an extension's `_methods.py`."""
    assert api.extension is not None and api.core is not None
    printer = _Printer(api, unified)
    printer.imports.take("..._methods", "REVISIONS")
    rows = printer.unified_rows(api.methods, module)
    values = printer.extension(api.extension, api.core)
    return formatting.render_module(
        "extension_methods",
        name=api.schema.name,
        imports=printer.imports.source(),
        rows=rows,
        senders=senders,
        table="unified/_table.jinja2",
        deprecates=bool(api.records),
        **values,
    )
