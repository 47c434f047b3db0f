"""The entries in `[tool.mcp-typegen.extensions]`."""

import difflib
import json
import re

from codegen.errors import suggest
from codegen.model.schema import is_date
from codegen.model.types import Json
from codegen.protocol import conventions
from codegen.protocol.extensions import AND_LATER, Entry, identifier_fault
from codegen.toml_reader import Table

_KEYS = (
    "source",
    "revisions",
    "settings",
    "client-settings",
    "parties",
    "senders",
    "results",
    "meta",
    "core-since",
)
_META_PATH = re.compile(rf"([^.]+)\.{conventions.META_KEY}\.(.+)")
_PARTY = re.compile(r"[a-z][a-z0-9_-]*")
_WORDS_FOR_BOTH_SIDES = ("all", "any", "both", "either")


def entries(table: Table) -> tuple[Entry, ...]:
    """Read each entry of the table. Problems are left with the table."""
    for identifier in table.data:
        if fault := identifier_fault(identifier):
            table.complain(identifier, fault)
    return tuple(entry(identifier, table.table(identifier)) for identifier in table.data)


def entry(identifier: str, table: Table) -> Entry:
    """Read one entry."""
    table.allow(*_KEYS)
    senders, results, meta = table.table("senders"), table.table("results"), table.table("meta")
    places = {
        name: part.span(name) for part in (table, senders, results, meta) for name in part.data
    }
    return Entry(
        identifier,
        table.get("source", str),
        _revisions(table),
        table.get("settings", str),
        _senders(senders, _parties(table)),
        {method: results.need(method) for method in results.data},
        _meta(meta),
        client_settings=_client_settings(table),
        core_since=_core_since(table),
        places=places,
    )


def _core_since(table: Table) -> str | None:
    release = table.get("core-since", str)
    if release is not None and not is_date(release):
        table.complain("core-since", f"'core-since' is a release's date, not {release!r}")
    return release


def _client_settings(table: Table) -> dict[str, Json] | None:
    settings = table.get("client-settings", dict)
    try:
        json.dumps(settings, allow_nan=False)
    except (TypeError, ValueError):
        message = "'client-settings' is sent as JSON, so it cannot hold a date, a time, inf or nan"
        table.complain("client-settings", message)
    return settings


def _revisions(table: Table) -> tuple[str, ...]:
    names = table.strings("revisions")
    for name in names:
        if name.startswith(AND_LATER) and not is_date(name.removeprefix(AND_LATER)):
            message = f"{name!r} needs a release's date right after {AND_LATER!r}"
            table.complain("revisions", message, name)
    return names


def _parties(table: Table) -> tuple[str, ...]:
    names = table.strings("parties")
    for name in names:
        if not _PARTY.fullmatch(name):
            table.complain("parties", f"a party is one word in lower case, not {name!r}", name)
    return names


def _is_party(name: str, declared: tuple[str, ...]) -> bool:
    """Without a list of parties, any word is one that does not look meant for a side."""
    if name in conventions.SENDERS or name in declared:
        return True
    if declared or name in _WORDS_FOR_BOTH_SIDES or not _PARTY.fullmatch(name):
        return False
    return not difflib.get_close_matches(name, conventions.SENDERS, cutoff=0.7)


def _senders(table: Table, declared: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    found = {method: table.strings(method) for method in table.data}
    known = (*conventions.SENDERS, *declared)
    for method, names in found.items():
        if table.data[method] == []:
            table.complain(method, f"{method!r} needs a sender")
        for name in names:
            if not _is_party(name, declared):
                hint = suggest(name.lower(), known) or f"; the parties are {', '.join(known)}."
                message = f"unknown party {name!r}{hint} To add one, list it in 'parties'"
                table.complain(method, message, name)
    return found


def _meta(table: Table) -> dict[tuple[str, str], str]:
    found = {}
    for path in table.data:
        if parts := _META_PATH.fullmatch(path):
            found[parts[1], parts[2]] = table.need(path)
        else:
            example = f'"Tool.{conventions.META_KEY}.key"'
            table.complain(path, f"a path in 'meta' is written like {example}, with its quotes")
    return found
