"""Sorts a report's changes under headings, and groups those that a reader takes in together."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from codegen.diff.changes import Change, Excuses, Report, Scope, Severity
from codegen.diff.edits.lifecycle import Deprecated
from codegen.diff.edits.methods import MethodAdded, MethodNowEmbedded, MethodRemoved
from codegen.diff.judge.rules import HEADINGS, rules
from codegen.protocol import conventions, features
from codegen.reports.diff import details
from codegen.reports.phrases import Phrase, count, from_backticks, names
from codegen.sources import pins

FEW_METHODS = 3
"""Up to this many methods are named. More are only counted."""

_FATES: dict[type, str] = {
    MethodRemoved: "removed",
    MethodAdded: "added",
    MethodNowEmbedded: "now sent only inside a result",
}
_FEWEST_LISTED = 3


@dataclass(frozen=True, slots=True)
class Item:
    """A change, with those that merely follow from it."""

    change: Change
    details: Sequence[Phrase]
    provider: str | None
    """The pinned extension that has a removed method now."""
    replacement: Phrase
    """What to use in place of something that a pinned release took away."""
    folded: Sequence[Change]
    moved_from: str | None = None
    """The extension that had a method before the core did."""


class MethodTable(NamedTuple):
    """Methods that met the same fate."""

    title: str
    items: Sequence[Item]


class Entries(NamedTuple):
    """Changes that are each told in full. A title that names their methods spares them that."""

    title: Phrase
    items: Sequence[Item]
    names_methods: bool = False


class NameList(NamedTuple):
    """The changes of one row of `NameLists`."""

    label: Phrase
    items: Sequence[Item]


class NameLists(NamedTuple):
    """Changes of which the title says all, so that each needs only its path."""

    title: str
    rows: Sequence[NameList]


Group: TypeAlias = MethodTable | Entries | NameLists


def provider(report: Report, change: Change) -> str | None:
    """Return the pinned extension that provides a method which MCP removed."""
    if not isinstance(change.edit, MethodRemoved) or not conventions.is_mcp(report.old):
        return None
    return pins.providers().get(change.edit.method.name)


def moved_from(report: Report, change: Change) -> str | None:
    """Return the extension that had a method which the core has gained."""
    if not isinstance(change.edit, MethodAdded):
        return None
    name = change.edit.method.name
    pinned = pins.entry_of(pins.providers().get(name, ""))
    if pinned and conventions.is_mcp(report.old) and pinned.is_for(report.old.name):
        return pinned.identifier
    return report.moved_into_core.get(name)


def replacement(report: Report, change: Change) -> str | None:
    """Say what takes the place of something that a pinned release took away."""
    upgrade = features.upgrade(report.old, report.new)
    if upgrade is None or change.scope is not Scope.WIRE:
        return None
    found = (feature.replacements.get(change.path) for feature in upgrade.features)
    return next(filter(None, found), None)


def _item(report: Report, change: Change, folded: Sequence[Change]) -> Item:
    instead = from_backticks(replacement(report, change) or "")
    now_in, was_in = provider(report, change), moved_from(report, change)
    return Item(change, details.of(report, change), now_in, instead, folded, was_in)


def _fold(changes: Sequence[Change]) -> list[tuple[Change, list[Change]]]:
    """Fold each change under its cause. One that is worse than its cause stands by itself."""
    found: list[tuple[Change, list[Change]]] = [(c, []) for c in changes if c.cause is None]
    causes = {leader.as_cause: (leader, folded) for leader, folded in reversed(found)}
    for change in changes:
        if change.cause is None:
            continue
        leader, folded = causes.get(change.cause, (None, []))
        if leader and change.severity.rank >= leader.severity.rank:
            folded.append(change)
        else:
            found.append((change, []))
    return found


def items(report: Report, changes: Sequence[Change]) -> list[Item]:
    """Return some changes of a report, with those that follow from another folded under it."""
    return [_item(report, leader, folded) for leader, folded in _fold(changes)]


def counts_by_itself(folded: Change) -> bool:
    """A wire change that is folded under another is the same edit again. A Python one is a name."""
    return folded.scope is Scope.PYTHON


def counted(report: Report) -> list[Change]:
    """Return the changes that the figures of a report count."""
    found = []
    for leader, folded in _fold(report.changes):
        found += [leader, *filter(counts_by_itself, folded)]
    return found


def is_deprecation(change: Change) -> bool:
    """Tell whether a change announces a deprecation, and does not find fault with its tag."""
    return isinstance(change.edit, Deprecated) and change.severity is Severity.COMPATIBLE


def deprecated_methods(report: Report) -> set[str]:
    """Return the methods whose message the new side deprecates."""
    announced = (announced_method(report, c) for c in report.changes if is_deprecation(c))
    return {method for method in announced if method}


def announced_method(report: Report, change: Change) -> str | None:
    """Return the method that a change deprecates as a whole, if it does."""
    if not isinstance(change.edit, Deprecated) or change.edit.record.subject.field:
        return None
    name = change.edit.record.subject.name
    return next((m for m in change.reach.methods if name in report.new_methods[m].messages), None)


def serves(change: Change, deprecated: Collection[str]) -> list[str]:
    """Return the deprecated methods that a deprecation is only a part of.

    A type is part of any such method that uses it. A field is not, while other methods have it.
    """
    own = [method for method in change.reach.methods if method in deprecated]
    is_field = isinstance(change.edit, Deprecated) and change.edit.record.subject.field
    return [] if is_field and len(own) < len(change.reach.methods) else own


def _heading(change: Change) -> str:
    heading = rules()[change.rule].heading
    if heading == "Extensions" or (change.scope is Scope.PYTHON and heading != "Breaking"):
        return heading
    if change.is_breaking:
        return "Breaking"
    return "Changed" if heading == "Breaking" else heading


def implies_severity(heading: str, change: Change) -> bool:
    """Tell whether a reader can tell a change's severity from the heading that it is under."""
    return change.severity is (Severity.BREAKING if heading == "Breaking" else Severity.COMPATIBLE)


def has_breaking_removals(report: Report) -> bool:
    """Tell whether something that was removed is listed under Breaking instead."""
    under_breaking = (change for change in report.changes if _heading(change) == "Breaking")
    return any(rules()[change.rule].heading == "Removed" for change in under_breaking)


def fate(change: Change) -> str | None:
    """Say what became of a whole method, if a change is one that reports put in a table."""
    return _FATES.get(type(change.edit)) if change.scope is Scope.WIRE else None


def _method_tables(found: Sequence[Item]) -> Iterator[MethodTable]:
    groups: dict[tuple[str | None, str], list[Item]] = {}
    for item in found:
        groups.setdefault((fate(item.change), item.change.severity), []).append(item)
    for (what, _), rows in groups.items():
        yield MethodTable(f"{count(len(rows), 'method')} {what}", rows)


def _deprecation_lists(report: Report, found: Sequence[Item]) -> Iterator[NameLists]:
    """Group deprecations by what their tags say, and then under the methods that use them."""
    deprecated = deprecated_methods(report)
    groups: dict[str, dict[Phrase, list[Item]]] = {}
    for item in found:
        methods = serves(item.change, deprecated) or item.change.reach.methods
        label = names(methods) if len(methods) <= FEW_METHODS else ("in many methods",)
        groups.setdefault(item.change.message, {}).setdefault(label, []).append(item)
    for status, rows in sorted(groups.items(), key=lambda group: -len(group[1])):
        by_size = sorted(rows.items(), key=lambda row: -len(row[1]))
        yield NameLists(status, [NameList(label, row) for label, row in by_size])


def _by_place(found: Sequence[Item]) -> Iterator[Entries]:
    """Group wire changes by the methods that they reach. A lone change gets no group."""
    by_methods: dict[tuple[str, ...], list[Item]] = {}
    widest = []
    for item in found:
        change = item.change
        if change.reach.width > FEW_METHODS:
            widest.append(item)
        else:
            by_methods.setdefault(change.reach.methods, []).append(item)
    if widest:
        yield Entries(("In many methods",), widest)
    others = []
    for methods, rows in by_methods.items():
        if methods and len(rows) > 1:
            yield Entries(("In ", *names(methods)), rows, names_methods=True)
        else:
            others += rows
    if others:
        is_all = len(others) == len(found)
        yield Entries(("On the wire" if is_all else "Elsewhere on the wire",), others)


def _in_python(found: Sequence[Item]) -> Iterator[Entries | NameLists]:
    """Group changes to Python names. Many that read alike become one list."""
    alike: dict[tuple[str, str], list[Item]] = {}
    singles = []
    for item in found:
        change = item.change
        if change.excuses != Excuses() or item.folded:
            singles.append(item)
        else:
            alike.setdefault((change.message, change.severity), []).append(item)
    lists = []
    for (message, _), rows in alike.items():
        if len(rows) < _FEWEST_LISTED:
            singles += rows
        else:
            lists.append(NameLists(f"in Python: {message} ({len(rows)})", [NameList((), rows)]))
    if singles:
        yield Entries(("In Python",), singles)
    yield from lists


def groups(report: Report, found: Sequence[Item]) -> list[Group]:
    """Group the items that a reader takes in together."""
    tabled, deprecations = [], []
    by_scope: dict[Scope, list[Item]] = {scope: [] for scope in Scope}
    for item in found:
        if fate(item.change):
            tabled.append(item)
        elif is_deprecation(item.change) and not item.change.excuses.accepted:
            deprecations.append(item)
        else:
            by_scope[item.change.scope].append(item)
    made: list[Group] = [*_method_tables(tabled), *_deprecation_lists(report, deprecations)]
    made += _by_place(by_scope[Scope.WIRE])
    if by_scope[Scope.POLICY]:
        made.append(Entries(("Policy",), by_scope[Scope.POLICY]))
    made += _in_python(by_scope[Scope.PYTHON])
    match made:
        case [Entries(_, only)]:
            # The section's heading is title enough.
            return [Entries((), only)]
    return made


def sections(report: Report) -> dict[str, list[Group]]:
    """Sort the changes under their headings. What breaks a peer is always under Breaking."""
    found: dict[str, list[Item]] = {heading: [] for heading in HEADINGS}
    for item in items(report, report.changes):
        found[_heading(item.change)].append(item)
    return {heading: groups(report, each) for heading, each in found.items()}
