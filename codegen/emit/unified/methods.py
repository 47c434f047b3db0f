"""Prints `unified/_methods.py`: the method table of all releases, and the typed functions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from codegen.api import names
from codegen.api.module import PythonApi
from codegen.emit import formatting, hints
from codegen.emit.annotations import annotation
from codegen.emit.method_table import MethodPrinter
from codegen.model.types import Ref
from codegen.protocol import conventions
from codegen.protocol.methods import Method
from codegen.runtime.unified.rules import ConversionRules
from codegen.templating import render
from codegen.unify.merge import Merged
from codegen.unify.releases import Release, any_params

_ALWAYS = ("Final", "Mapping", "models", "wire")
_OF_THE_RUNTIME = ("Options", "UnifiedMessages", "UnifiedMethod", "silently")
_OUTCOMES = ("ConversionChange", "ConversionError", "Converted", "ProtocolError")
_FOR_MESSAGES = ("Any", "ExtensionModule", "Sender", "Sequence", "TypeAlias")


@dataclass(frozen=True, slots=True)
class _Row:
    """A method, with its types as Python expressions."""

    method: Method
    message: str
    results: Mapping[str, str]
    deprecation: str | None
    revisions: tuple[str, ...]
    embedded_in: tuple[str, ...]


class _Printer(MethodPrinter):
    """Works out the values of the template."""

    def __init__(self, api: PythonApi, merged: Merged, releases: Sequence[Release]) -> None:
        super().__init__(api)
        self._merged, self._releases = merged, releases

    def row(self, method: Method) -> _Row:
        """Return a method's row of the table."""
        versions = {
            r.name: r.methods[method.name] for r in self._releases if method.name in r.methods
        }
        return _Row(
            method=method,
            message=self._write(method.message),
            results=self._results(method.results),
            deprecation=self._deprecation(method),
            revisions=tuple(versions),
            embedded_in=tuple(name for name, each in versions.items() if each.embedded),
        )

    def messages(self) -> dict[str, object]:
        """Return what the functions for whole messages need. A schema may have no methods."""
        releases = [release for release in self._releases if release.api.envelopes]
        if not releases:
            return {"known": None, "any_params": {}, "any_result": None}
        self.need(*_FOR_MESSAGES, "overload")
        methods = self._merged.methods.values()
        if any(method.results for method in methods):
            self.need("Literal")
        known = [name for method in methods if not method.embedded for name in method.messages]
        known += [release.roles[role] for role in ("result", "error") for release in releases]
        any_known = hints.union([annotation(self._names, Ref(name)) for name in known])
        any_result = releases[-1].carried("result", "result")
        # The envelopes of later releases take any object as params, and name no class for it.
        declared = self._merged.schema.declarations
        bases: dict[str, str] = {
            kind: name for kind, name in conventions.BASE_PARAMS.items() if name in declared
        }
        params = {**bases, **any_params(releases)}
        return {
            "any_params": {kind: self._write(Ref(name)) for kind, name in params.items()},
            "any_result": self._write(Ref(any_result)) if any_result else None,
            "known": self.imports.write(any_known),
            "batches": any(each.api.envelopes and each.api.envelopes.batches for each in releases),
        }


def source(
    api: PythonApi, merged: Merged, releases: Sequence[Release], rules: type[ConversionRules]
) -> str:
    """Return the text of `_methods.py`."""
    printer = _Printer(api, merged, releases)
    printer.need(*_ALWAYS, *_OF_THE_RUNTIME, *_OUTCOMES, rules.__name__)
    rows = [printer.row(method) for method in merged.methods.values()]
    messages = printer.messages()
    text = render(
        "unified/methods.py",
        imports=printer.imports.source(),
        modules={release.name: names.module_name(release.name) for release in releases},
        outcomes=list(_OUTCOMES),
        rows=rows,
        rules=rules.__name__,
        deprecates=bool(api.records),
        **messages,
    )
    return formatting.format_source(text)
