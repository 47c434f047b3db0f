"""The deprecation registry: what is on its way out, and what was removed when."""

import dataclasses
import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from codegen.align.subjects import Follower
from codegen.errors import printable
from codegen.model.schema import Schema
from codegen.protocol import conventions, lifecycle
from codegen.protocol.lifecycle import Deprecation, Records
from codegen.protocol.methods import methods
from codegen.reports import markup

FORMAT = 1
_DEPRECATED_COLUMNS = ("Feature", "Since", "SEP", "Earliest removal")
_REMOVED_COLUMNS = ("Feature", "Removed in", "Deprecated since", "SEP")
_UNKNOWN = "-"


@dataclass(frozen=True, slots=True)
class Removed:
    """A method, or a deprecated feature, that a release removed."""

    feature: str
    removed_in: str
    since: str | None
    sep: str | None


@dataclass(frozen=True, slots=True)
class Registry:
    """The state of the lifecycle at one revision."""

    revision: str
    url: str | None
    deprecations: Sequence[Deprecation]
    removed: Sequence[Removed]
    of_extensions: Mapping[str, Sequence[Deprecation]]
    """The deprecations of each extension that has any, by its identifier."""


def _feature(record: Deprecation) -> str:
    values = ", ".join(json.dumps(value, ensure_ascii=False) for value in record.values)
    return f"{record.feature} = {values}" if values else record.feature


def _removed(old: Schema, records: Records, new: Schema, follow: Follower) -> Iterator[Removed]:
    kept = methods(new)
    gone = {
        name: records.get(old.declarations[method.messages[0]].path)
        for name, method in methods(old).items()
        if name not in kept
    }
    for each in records.values():
        if lifecycle.carried_over(each, old, new, follow) is None:
            gone[_feature(each)] = each
    for feature, record in gone.items():
        since, sep = (record.since, record.sep) if record else (None, None)
        yield Removed(feature, new.name, since, sep)


def collect(schemas: Sequence[Schema], extensions: Mapping[str, Schema]) -> Registry:
    """Read the newest release, with what its draft schedules and what led up to it."""
    ordered, follow = lifecycle.in_order(schemas), Follower(schemas)
    history, current = lifecycle.history(ordered, follow), lifecycle.newest(ordered)
    records = list(history[current.name].values())
    for draft in ordered:
        if draft.name == conventions.DRAFT and draft.name != current.name:
            released = lifecycle.continued(current, history[current.name], draft, follow)
            records += [r for r in history[draft.name].values() if r.feature not in released]
    removed: list[Removed] = []
    for old, new in itertools.pairwise(schema for schema in ordered if schema.date):
        removed += _removed(old, history[old.name], new, follow)
    of_extensions = {}
    for identifier, schema in extensions.items():
        if own := lifecycle.records(schema):
            of_extensions[identifier] = sorted(own.values(), key=_feature)
    url = records[0].url if records else None
    return Registry(current.name, url, sorted(records, key=_feature), removed, of_extensions)


def _deprecated_rows(records: Sequence[Deprecation]) -> list[list[str]]:
    rows = []
    for record in records:
        since = "scheduled" if record.scheduled else record.since
        facts = (since, record.sep, record.earliest_removal)
        rows.append([_feature(record), *(fact or _UNKNOWN for fact in facts)])
    return rows


def _removed_rows(removed: Sequence[Removed]) -> list[list[str]]:
    return [[r.feature, r.removed_in, r.since or _UNKNOWN, r.sep or _UNKNOWN] for r in removed]


def _features_by_advice(registry: Registry) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for record in itertools.chain(registry.deprecations, *registry.of_extensions.values()):
        if record.advice:
            found.setdefault(record.advice, []).append(record.feature)
    return found


def _columns(head: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Lay a table out after an empty line. One without rows takes no room."""
    if not rows:
        return []
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    return ["", *("  ".join(map(str.ljust, row, widths)).rstrip() for row in (head, *rows))]


def as_text(registry: Registry) -> str:
    """Return the registry as aligned columns."""
    lines = [f"{len(registry.deprecations)} deprecated in {registry.revision}."]
    lines += _columns(_DEPRECATED_COLUMNS, _deprecated_rows(registry.deprecations))
    lines += _columns(_REMOVED_COLUMNS, _removed_rows(registry.removed))
    for identifier, records in registry.of_extensions.items():
        lines += ["", f"{len(records)} deprecated in the extension {identifier}."]
        lines += _columns(_DEPRECATED_COLUMNS, _deprecated_rows(records))
    for advice, (first, *others) in _features_by_advice(registry).items():
        features = f"{first} and {len(others)} more" if others else first
        lines += ["", f"{features}: {advice}"]
    if registry.url:
        lines += ["", f"Migration paths, and features with no schema type: {registry.url}"]
    return "\n".join(map(printable, lines)) + "\n"


def _section(title: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    cells = []
    for feature, *facts in rows:
        shown = (fact if fact == _UNKNOWN else markup.text(fact) for fact in facts)
        cells.append([markup.code(feature), *shown])
    return ["", f"## {title}", "", *(markup.table(head, cells) if rows else ["Nothing."])]


def as_markdown(registry: Registry) -> str:
    """Return the registry as tables."""
    lines = [f"# Deprecations in {markup.text(registry.revision)}"]
    if registry.url:
        link = f"[upstream's registry]({registry.url})"
        lines += ["", f"Migration paths, and features with no schema type, are in {link}."]
    lines += _section("Deprecated", _DEPRECATED_COLUMNS, _deprecated_rows(registry.deprecations))
    lines += _section("Removed", _REMOVED_COLUMNS, _removed_rows(registry.removed))
    for identifier, records in registry.of_extensions.items():
        title = f"Deprecated in the extension {markup.code(identifier)}"
        lines += _section(title, _DEPRECATED_COLUMNS, _deprecated_rows(records))
    if by_advice := _features_by_advice(registry):
        lines += ["", "## Advice", ""]
        for advice, features in by_advice.items():
            lines.append(f"- {markup.codes(features)}: {markup.text(advice)}")
    return "\n".join(lines) + "\n"


def _record_as_json(record: Deprecation, extension: str | None) -> dict[str, object]:
    data = dataclasses.asdict(record)
    del data["subject"], data["opened"]
    return data | {"extension": extension}


def as_json(registry: Registry) -> str:
    """Return the registry for programs."""
    records = [_record_as_json(record, None) for record in registry.deprecations]
    for identifier, own in registry.of_extensions.items():
        records += [_record_as_json(record, identifier) for record in own]
    data = {
        "format": FORMAT,
        "revision": registry.revision,
        "url": registry.url,
        "deprecations": records,
        "removed": [dataclasses.asdict(each) for each in registry.removed],
    }
    return json.dumps(data, indent=2) + "\n"
