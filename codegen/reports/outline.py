"""What every format for people says, and in which order."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from codegen.diff.changes import Change, Report
from codegen.diff.judge.rules import HEADINGS, rules
from codegen.protocol.extensions import extensions_fields

BLIND_SPOTS = (
    "A schema diff cannot see transports, authorization, or rules that only the "
    "specification's prose gives. Read its changelog too."
)
_METHODS_SHOWN = 3
_TABLED = {
    "method-removed": "removed",
    "method-added": "added",
    "method-now-embedded": "now sent only inside a result",
}
_LISTED = ("deprecated", "type-added", "type-removed")


@dataclass(frozen=True, slots=True)
class Item:
    """A change, with the types that came or went because of it."""

    change: Change
    folded: list[Change] = field(default_factory=list)


def count(number: int, noun: str) -> str:
    """Write a number with its noun."""
    return f"{number} {noun}{'s' * (number != 1)}"


def _heading(change: Change) -> str:
    heading = rules()[change.rule].heading
    if change.scope == "python" or heading == "Extensions":
        return heading
    if change.severity == "breaking":
        return "Breaking"
    return "Changed" if heading == "Breaking" else heading


def sections(report: Report) -> dict[str, list[Item]]:
    """Sort the changes under their headings. What breaks a peer is always under Breaking."""
    items = [Item(change) for change in report.changes if change.under is None]
    causes: dict[tuple[str, str], Item] = {}
    for item in items:
        if item.change.scope == "wire":
            causes.setdefault((item.change.rule, item.change.path), item)
    for change in report.changes:
        if change.cause is not None:
            causes[change.cause].folded.append(change)
    found: dict[str, list[Item]] = {heading: [] for heading in HEADINGS}
    for item in items:
        found[_heading(item.change)].append(item)
    return found


def verdict(report: Report) -> str:
    """Sum a report up in one sentence."""
    if not report.changes:
        return "No changes."
    breaking = [c for c in report.changes if c.severity == "breaking"]
    scopes = Counter(c.scope for c in breaking if not c.accepted)
    places = {"wire": "on the wire", "policy": "against policy", "python": "for Python imports"}
    said = ", ".join(f"{scopes[scope]} {place}" for scope, place in places.items() if scopes[scope])
    others = Counter(c.severity for c in report.changes)
    rest = {
        "accepted": sum(bool(c.accepted) for c in breaking),
        "to review": others["review"],
        "compatible": others["compatible"],
    }
    more = ", ".join(f"{number} {what}" for what, number in rest.items() if number)
    return (f"Breaking: {said}." if said else "Nothing breaks.") + (
        f" Also {more}." if more else ""
    )


def who(change: Change) -> str:
    """Say who breaks."""
    return " and ".join(change.who).replace(" and old ", " and ")


def reach(change: Change) -> str:
    """Name the methods that a change reaches, unless the change is a method's own."""
    if not change.methods:
        return "every message" if change.reach else ""
    if change.methods == (change.path.removesuffix(".result"),):
        return ""
    few = len(change.methods) <= _METHODS_SHOWN
    return ", ".join(change.methods) if few else count(len(change.methods), "method")


def witness(change: Change) -> tuple[str, str] | None:
    """Return what a change's witness shows, and its JSON."""
    if change.witness is None:
        return None
    shown = f"only the {change.witness.valid_in} {change.witness.type} accepts"
    return shown, json.dumps(change.witness.value, ensure_ascii=False)


class Blocks(NamedTuple):
    """A heading's items, in the three forms that reports show them in."""

    tables: dict[str, list[Item]]
    """Methods that met the same fate, under a title."""
    singles: list[Item]
    lists: dict[str, list[Change]]
    """Changes that need no more than their path, by message; the longest list first."""


def blocks(items: list[Item]) -> Blocks:
    """Group the items that say the same thing."""
    tables: dict[str, list[Item]] = {}
    lists: dict[str, list[Change]] = {}
    singles = []
    for item in items:
        if item.change.rule in _TABLED:
            tables.setdefault(_TABLED[item.change.rule], []).append(item)
        elif item.change.rule in _LISTED and not item.change.accepted:
            lists.setdefault(item.change.message, []).append(item.change)
        else:
            singles.append(item)
    return Blocks(
        {f"{count(len(rows), 'method')} {fate}": rows for fate, rows in tables.items()},
        singles,
        dict(sorted(lists.items(), key=lambda group: -len(group[1]))),
    )


def kind(change: Change) -> str:
    """Cut a tabled change's message down to what the method is: `client request`."""
    return re.split(" removed| now ", change.message.removeprefix("new "))[0]


def negotiation(report: Report) -> list[str]:
    """Return the new side's fields that negotiate extensions."""
    return extensions_fields(report.new)
