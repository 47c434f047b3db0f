"""Prints a conversion table as the Python expression that makes it."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

from codegen.emit import formatting
from codegen.emit.imports import name_order
from codegen.runtime.unified import tables
from codegen.templating import literal, render

_WIDTH = 88


class _Display(NamedTuple):
    """A call, a list or a dict. Each item is a label, such as `key=`, and a value."""

    opening: str
    items: list[tuple[str, "_Display | str"]]
    closing: str


def _default(field: dataclasses.Field[Any]) -> object:
    if field.default_factory is dataclasses.MISSING:
        return field.default
    return field.default_factory()


def _display(value: object, imported: set[str]) -> _Display | str:
    """Describe a value's source, and add the names that it uses to `imported`."""
    if dataclasses.is_dataclass(value):
        arguments = _arguments(value)
        for name, named in _NAMED_SLOTS.items():
            if isinstance(value, tables.Slot) and arguments == named:
                imported.add(name)
                return name
        imported.add(type(value).__name__)
        items = [(f"{key}=", _display(held, imported)) for key, held in arguments.items()]
        return _Display(f"{type(value).__name__}(", items, ")")
    if isinstance(value, Mapping):
        items = [(f"{literal(key)}: ", _display(held, imported)) for key, held in value.items()]
        return _Display("{", items, "}")
    if isinstance(value, list):
        return _Display("[", [("", _display(item, imported)) for item in value], "]")
    return literal(value)


def _arguments(record: Any) -> dict[str, object]:
    """Return a record's fields, without those that may be left out."""
    given = {}
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        if _default(field) is dataclasses.MISSING or (value != _default(field) and value != []):
            given[field.name] = value
    return given


_NAMED_SLOTS = {
    name: _arguments(slot) for name, slot in vars(tables).items() if isinstance(slot, tables.Slot)
}


def _one_line(display: _Display | str) -> str:
    if isinstance(display, str):
        return display
    items = ", ".join(label + _one_line(value) for label, value in display.items)
    return f"{display.opening}{items}{display.closing}"


def _lines(display: _Display | str, indent: str, before: str, after: str) -> list[str]:
    """Lay a value out as black does. That would take seconds for a statement of this size."""
    line = f"{indent}{before}{_one_line(display)}{after}"
    if isinstance(display, str) or len(line) <= _WIDTH:
        return [line]
    lines = [f"{indent}{before}{display.opening}"]
    for label, value in display.items:
        lines += _lines(value, f"{indent}    ", label, ",")
    return [*lines, f"{indent}{display.closing}{after}"]


def source(release: str, table: tables.Table) -> str:
    """Return the text of the module that holds a release's table."""
    imported: set[str] = set()
    statement = "\n".join(_lines(_display(table, imported), "", "TABLE = ", ""))
    names = sorted(imported, key=name_order)
    text = render("unified/table.py", name=release, imported=names, table=statement)
    return formatting.format_source(text)
