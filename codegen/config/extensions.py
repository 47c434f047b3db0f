"""The entries in `[tool.mcp-typegen.extensions]`."""

from codegen.protocol import conventions
from codegen.protocol.extensions import Entry, identifier_fault
from codegen.toml_reader import Table


def entries(table: Table) -> tuple[Entry, ...]:
    """Read each entry of the table. Problems are left with the table."""
    return tuple(_entry(table, identifier) for identifier in table.data)


def _entry(parent: Table, identifier: str) -> Entry:
    if fault := identifier_fault(identifier):
        parent.complain(identifier, fault)
    table = parent.table(identifier).allow("source", "revisions", "settings", "senders", "results")
    senders, results = table.table("senders"), table.table("results")
    for method in senders.data:
        if senders.data[method] == []:
            senders.complain(method, f"{method!r} needs a sender")
    return Entry(
        identifier,
        table.get("source", str),
        table.strings("revisions"),
        table.get("settings", str),
        {method: senders.strings(method, conventions.SENDERS) for method in senders.data},
        {method: results.need(method) for method in results.data},
    )
