"""Finds where the specification describes what a report names."""

from collections.abc import Mapping
from dataclasses import replace

from codegen.diff.changes import Report
from codegen.emit.docstrings import link
from codegen.model.schema import Schema
from codegen.protocol.methods import Method
from codegen.reports.phrases import Code, Phrase


def _pages(schema: Schema, methods: Mapping[str, Method]) -> dict[str, str]:
    """Return the address of each type, field and method that the published reference has."""
    found = {}
    for declaration in schema.own():
        url = link(schema, declaration)
        if url and "#" in url:
            found[declaration.path] = url
            for field in schema.members(declaration.name).fields:
                found[f"{declaration.path}.{field.name}"] = url
                # The field of a base that is not published shows on the pages of its heirs.
                found.setdefault(field.path, url)
    for name, method in methods.items():
        if url := found.get(method.messages[0]):
            found[name] = url
    return found


def pages(report: Report) -> dict[str, str]:
    """Return the addresses by wire path: the new side's, or else the old side's."""
    return _pages(report.old, report.old_methods) | _pages(report.new, report.new_methods)


def linked(phrase: Phrase, addresses: Mapping[str, str]) -> Phrase:
    """Link the names in a phrase. `path = value` goes by its path."""
    return tuple(
        replace(part, url=addresses.get(part.text.partition(" = ")[0]))
        if isinstance(part, Code)
        else part
        for part in phrase
    )
