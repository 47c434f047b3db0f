"""The first screen of a report: what went, what came, what to send, and what is deprecated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from codegen.diff.changes import Change, Report, Scope
from codegen.diff.edits import fields, methods, types
from codegen.diff.edits.lifecycle import Deprecated
from codegen.diff.judge.wording import as_written
from codegen.diff.side import Side
from codegen.model.spelling import spell
from codegen.model.types import Ref, Union, references
from codegen.protocol import conventions
from codegen.reports.diff import links, obligations, outline
from codegen.reports.diff.outline import Item
from codegen.reports.phrases import Code, Phrase, names

_OF_METHODS = (
    methods.MethodRemoved,
    methods.SenderRemoved,
    methods.MethodNowEmbedded,
    methods.MethodNoLongerEmbedded,
)
_REMOVALS = (fields.FieldRemoved, types.ArmRemoved, types.VariantRemoved, types.ValueRemoved)
_ADDITIONS = (fields.FieldAdded, types.ArmAdded, types.VariantAdded, types.ValueAdded)


@dataclass(frozen=True, slots=True)
class Statement:
    """One line of the summary, and the sides whose authors it is for."""

    text: Phrase
    roles: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Topic:
    """The statements under one title."""

    title: str
    statements: Sequence[Statement]


def _statement(text: Phrase, changes: Sequence[Change]) -> Statement:
    return Statement(text, tuple(sorted({role for change in changes for role in change.roles})))


def _paths(changes: Sequence[Change]) -> Phrase:
    return names(change.path for change in changes)


def _with_edit(found: Sequence[Item], *kinds: type) -> list[Change]:
    return [item.change for item in found if isinstance(item.change.edit, kinds)]


def _removed_methods(found: Sequence[Item]) -> Iterator[Statement]:
    gone = _with_edit([item for item in found if not item.provider], methods.MethodRemoved)
    handshake = [change for change in gone if change.path in conventions.HANDSHAKE_METHODS]
    if any(change.path == conventions.HANDSHAKE_METHODS[0] for change in handshake):
        yield _statement(("The handshake: ", *_paths(handshake)), handshake)
        gone = [change for change in gone if change.path not in conventions.HANDSHAKE_METHODS]
    if gone:
        yield _statement(_paths(gone), gone)
    for item in found:
        if isinstance(edit := item.change.edit, methods.SenderRemoved):
            text = (Code(edit.method.name), f", but only as sent by {edit.sender}s")
            yield _statement(text, [item.change])


def _carriers(report: Report, embedded: Sequence[Change]) -> list[str]:
    """Return the requests whose results can hold these embedded ones."""
    table = report.new_methods
    messages = {name for change in embedded for name in table[change.path].messages}
    return [
        name
        for name, method in table.items()
        if not method.embedded and messages & report.new.reach(references(method.result))
    ]


def _moved(report: Report, found: Sequence[Item]) -> Iterator[Statement]:
    if embedded := _with_edit(found, methods.MethodNowEmbedded):
        carriers = _carriers(report, embedded)
        where = (" (of ", *names(carriers), ")") if carriers else ()
        verb = "travels" if len(embedded) == 1 else "travel"
        yield _statement((*_paths(embedded), f" now {verb} only inside results", *where), embedded)
    if freed := _with_edit(found, methods.MethodNoLongerEmbedded):
        yield _statement((*_paths(freed), ": no longer inside results"), freed)
    for identifier in dict.fromkeys(item.provider for item in found if item.provider):
        moved = [item.change for item in found if item.provider == identifier]
        yield _statement(("To the extension ", Code(identifier), ": ", *_paths(moved)), moved)


def _added_methods(found: Sequence[Item]) -> Iterator[Statement]:
    if added := _with_edit(found, methods.MethodAdded):
        yield _statement(_paths(added), added)


def _must_send(report: Report, found: Sequence[Item], side: str) -> Iterator[Statement]:
    if report.role not in (None, side):
        return
    changes = [item.change for item in found]
    for text in obligations.of(report, changes, side):
        yield Statement(text, (side,))


def _terms(change: Change) -> str:
    """Say in brief on which terms something is deprecated."""
    if not isinstance(change.edit, Deprecated):
        return ""
    record = change.edit.record
    terms = [record.sep] if record.sep else []
    if record.scheduled:
        terms.append("from the next release")
    if record.earliest_removal:
        terms.append(f"may be removed from {record.earliest_removal}")
    return f" ({'; '.join(terms)})" if terms else ""


def _feature(change: Change) -> str:
    values = change.edit.record.values if isinstance(change.edit, Deprecated) else ()
    return f"{change.path} = {', '.join(map(repr, values))}" if values else change.path


def _deprecated(report: Report) -> Iterator[Statement]:
    """Name the deprecated methods, and what else is deprecated that is no mere part of them."""
    whole = outline.deprecated_methods(report)
    by_terms: dict[str, list[str]] = {}
    for change in filter(outline.is_deprecation, report.changes):
        method = outline.announced_method(report, change)
        if method or not outline.serves(change, whole):
            by_terms.setdefault(_terms(change), []).append(method or _feature(change))
    for terms, features in by_terms.items():
        methods_first = sorted(features, key=lambda name: (name not in whole, name))
        yield Statement((*names(methods_first), terms), conventions.SENDERS)


def _things(side: Side, change: Change) -> list[str]:
    """Name the field, or the union's arms, that only one side has."""
    edit = change.edit
    if not isinstance(edit, types.TypeEdit):
        return [change.path]
    whole, own = (edit.old, edit.lost) if side.label == "old" else (edit.new, edit.gained)
    arms = as_written(side, whole, own)
    things = []
    for arm in arms.arms if isinstance(arms, Union) else [arms]:
        spelt = spell(side.schema, arm)
        things.append(spelt if isinstance(arm, Ref) else f"{change.path} = {spelt}")
    return things


def _in_messages(side: Side, changes: Sequence[Change]) -> Iterator[Statement]:
    if changes:
        things = (thing for change in changes for thing in _things(side, change))
        yield _statement(names(things), changes)


def _other_breaks(found: Sequence[Item]) -> Iterator[Statement]:
    """Name the breaks that no other topic has."""
    told = (*_OF_METHODS, *_REMOVALS, *_ADDITIONS, fields.FieldNowRequired)
    breaks = (item.change for item in found if item.change.is_breaking)
    if changes := [change for change in breaks if not isinstance(change.edit, told)]:
        yield _statement(_paths(changes), changes)


def topics(report: Report) -> list[Topic]:
    """Return the summary, which leaves nothing out. A schema that has no methods gets none."""
    if not (report.old_methods or report.new_methods):
        return []
    found = [item for item in outline.items(report) if item.change.scope is Scope.WIRE]
    old = Side("old", report.old, methods=report.old_methods)
    new = Side("new", report.new, methods=report.new_methods)
    additions = [c for c in _with_edit(found, *_ADDITIONS) if not obligations.demanded_field(c)]
    statements = {
        "Methods removed": _removed_methods(found),
        "Methods moved": _moved(report, found),
        "Methods added": _added_methods(found),
        "Clients must now send": _must_send(report, found, "client"),
        "Servers must now send": _must_send(report, found, "server"),
        "Deprecated": _deprecated(report),
        "Gone from messages": _in_messages(old, _with_edit(found, *_REMOVALS)),
        "New in messages": _in_messages(new, additions),
        "Other breaks": _other_breaks(found),
    }
    addresses = links.pages(report)
    every = (
        Topic(title, [replace(one, text=links.linked(one.text, addresses)) for one in each])
        for title, each in statements.items()
    )
    return [topic for topic in every if topic.statements]
