"""Prints a conversion table as the Python expression that makes it."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

from codegen.emit import formatting
from codegen.emit.imports import ImportBlock
from codegen.templating import literal, render

_WIDTH = 88
# Of these records, the first arguments need no keyword to be understood.
_POSITIONAL = {"Change": 1, "Reshape": 1, "Function": 1}


class _Display(NamedTuple):
    """A call, a list or a dict. Each item is a label, such as `key=`, and a value."""

    opening: str
    items: list[tuple[str, "_Display | str"]]
    closing: str


def _is_default(field: dataclasses.Field[Any], value: object) -> bool:
    default = field.default
    if field.default_factory is not dataclasses.MISSING:
        default = field.default_factory()
    if default == () and value == []:
        return True
    return type(value) is type(default) and value == default


class Printer:
    """Describes the source of values, and gathers the imports that it needs."""

    def __init__(self, imports: ImportBlock, up: str = "..") -> None:
        self._imports, self._up = imports, up

    def _imported(self, module: str, name: str) -> str:
        self._imports.take(module.replace("codegen.runtime", f"{self._up}_runtime", 1), name)
        return name

    def display(self, value: Any) -> _Display | str:
        """Describe the expression that makes a value."""
        if dataclasses.is_dataclass(value):
            return self._record(value)
        if isinstance(value, Mapping):
            return _Display(
                "{", [(f"{literal(k)}: ", self.display(v)) for k, v in value.items()], "}"
            )
        if isinstance(value, list):
            return _Display("[", [("", self.display(item)) for item in value], "]")
        return literal(value)

    def _record(self, record: Any) -> _Display | str:
        kind = type(record)
        fields = [(each, getattr(record, each.name)) for each in dataclasses.fields(record)]
        given = [(at, f.name, v) for at, (f, v) in enumerate(fields) if not _is_default(f, v)]
        items = []
        for position, (at, key, value) in enumerate(given):
            is_bare = position == at < _POSITIONAL.get(kind.__name__, 0)
            items.append(("" if is_bare else f"{key}=", self.display(value)))
        return _Display(f"{self._imported(kind.__module__, kind.__name__)}(", items, ")")


def one_line(display: _Display | str) -> str:
    """Return the text of an expression."""
    if isinstance(display, str):
        return display
    items = ", ".join(label + one_line(value) for label, value in display.items)
    return f"{display.opening}{items}{display.closing}"


def _lines(display: _Display | str, indent: str, before: str, after: str) -> list[str]:
    """Lay a value out as black does. That would take seconds for a statement of this size."""
    line = f"{indent}{before}{one_line(display)}{after}"
    if isinstance(display, str) or len(line) <= _WIDTH or not display.items:
        return [line]
    lines = [f"{indent}{before}{display.opening}"]
    inside = f"{indent}    {one_line(display._replace(opening='', closing=''))}"
    if len(inside) <= _WIDTH and display.closing == ")":
        return [*lines, inside, f"{indent}){after}"]
    for label, value in display.items:
        lines += _lines(value, f"{indent}    ", label, ",")
    return [*lines, f"{indent}{display.closing}{after}"]


def source(summary: str, **named: object) -> str:
    """Return the text of a module that holds some tables."""
    imports = ImportBlock()
    displays = {name: Printer(imports).display(table) for name, table in named.items()}
    statements = []
    for name, each in displays.items():
        # Type checkers cannot tell what an empty table holds.
        hint = ": dict[str, object]" if named[name] == {} else ""
        statements.append("\n".join(_lines(each, "", f"{name}{hint} = ", "")))
    text = render("unified/table.py", summary=summary, imports=imports.source(), tables=statements)
    return formatting.format_source(text)
