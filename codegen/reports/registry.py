"""The deprecation registry: what is on its way out, and what was removed when."""

import dataclasses
import itertools
import json
from collections.abc import Sequence
from dataclasses import dataclass

from codegen.errors import printable
from codegen.model.schema import Schema
from codegen.protocol import conventions, lifecycle
from codegen.protocol.lifecycle import Deprecation
from codegen.protocol.methods import methods
from codegen.reports import markup

FORMAT = 1
_ACTIVE = ("Feature", "Since", "SEP", "Earliest removal")
_REMOVED = ("Feature", "Removed in", "Deprecated since", "SEP")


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


def _feature(record: Deprecation) -> str:
    values = ", ".join(json.dumps(value, ensure_ascii=False) for value in record.values)
    return f"{record.feature} = {values}" if values else record.feature


def collect(schemas: Sequence[Schema]) -> Registry:
    """Read the newest release, with what its draft schedules and what led up to it."""
    ordered, history = lifecycle.in_order(schemas), lifecycle.history(schemas)
    current = lifecycle.newest(ordered)
    records = dict(history[current.name])
    for feature, record in history.get(conventions.DRAFT, {}).items():
        records.setdefault(feature, record)
    removed = []
    for old, new in itertools.pairwise(schema for schema in ordered if schema.date):
        known, kept = history[old.name], methods(new)
        gone = {_feature(r): r for r in known.values() if not lifecycle.carried_over(r, old, new)}
        lost = {n: known.get(m.messages[0]) for n, m in methods(old).items() if n not in kept}
        removed += [
            Removed(n, new.name, r.since if r else None, r.sep if r else None)
            for n, r in (lost | gone).items()
        ]
    url = next((record.url for record in records.values()), None)
    return Registry(current.name, url, sorted(records.values(), key=_feature), removed)


def _rows(registry: Registry) -> tuple[list[list[str]], list[list[str]]]:
    active = [
        [
            _feature(r),
            "scheduled" if r.scheduled else r.since or "-",
            r.sep or "-",
            r.earliest_removal or "-",
        ]
        for r in registry.deprecations
    ]
    return active, [
        [r.feature, r.removed_in, r.since or "-", r.sep or "-"] for r in registry.removed
    ]


def _advice(registry: Registry) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for record in registry.deprecations:
        if record.advice:
            found.setdefault(record.advice, []).append(record.feature)
    return found


def as_text(registry: Registry) -> str:
    """Return the registry as aligned columns."""
    lines = [f"{len(registry.deprecations)} deprecated in {registry.revision}."]
    for head, rows in zip((_ACTIVE, _REMOVED), _rows(registry), strict=True):
        widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
        lines += [
            "",
            *("  ".join(map(str.ljust, row, widths)).rstrip() for row in (head, *rows)),
        ] * bool(rows)
    for advice, features in _advice(registry).items():
        more = f" and {len(features) - 1} more" * (len(features) > 1)
        lines += ["", f"{features[0]}{more}: {advice}"]
    lines += ["", f"Migration paths, and features with no schema type: {registry.url}"] * bool(
        registry.url
    )
    return "\n".join(map(printable, lines)) + "\n"


def as_markdown(registry: Registry) -> str:
    """Return the registry as two tables."""
    lines = [f"# Deprecations in {markup.text(registry.revision)}"]
    if registry.url:
        link = f"[upstream's registry]({registry.url})"
        lines += ["", f"Migration paths, and features with no schema type, are in {link}."]
    for title, head, rows in zip(
        ("Deprecated", "Removed"), (_ACTIVE, _REMOVED), _rows(registry), strict=True
    ):
        cells = [
            [markup.code(row[0]), *(c if c == "-" else markup.text(c) for c in row[1:])]
            for row in rows
        ]
        lines += ["", f"## {title}", "", *(markup.table(head, cells) if rows else ["Nothing."])]
    if advice := _advice(registry):
        lines += [
            "",
            "## Advice",
            "",
            *(f"- {markup.codes(f)}: {markup.text(a)}" for a, f in advice.items()),
        ]
    return "\n".join(lines) + "\n"


def as_json(registry: Registry) -> str:
    """Return the registry for programs."""
    data = {"format": FORMAT, **dataclasses.asdict(registry)}
    data["deprecations"] = [
        {key: value for key, value in dataclasses.asdict(record).items() if key != "subject"}
        for record in registry.deprecations
    ]
    return json.dumps(data, indent=2) + "\n"
