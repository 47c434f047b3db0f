"""The first screen of a report: what went, what came, what to send, and what is deprecated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codegen.diff.changes import Change, Report
from codegen.diff.edits import fields, methods, types
from codegen.diff.edits.lifecycle import Deprecated
from codegen.model.spelling import spell
from codegen.model.types import Ref, references
from codegen.protocol import conventions
from codegen.reports import obligations, outline
from codegen.reports.outline import Item
from codegen.reports.phrases import Code, Phrase, names

_MOST_METHODS = 12
_MOST_NAMES = 3
_MOST_STATEMENTS = 4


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


def _paths(changes: Sequence[Change], most: int = _MOST_METHODS) -> Phrase:
    return names((change.path for change in changes), most)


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
        where = (" (of ", *names(carriers, _MOST_NAMES), ")") if carriers else ()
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
    groups: dict[str, tuple[list[str], list[str]]] = {}
    for change in filter(outline.is_deprecation, report.changes):
        if method := outline.announced_method(report, change):
            groups.setdefault(_terms(change), ([], []))[0].append(method)
        elif not outline.serves(change, whole):
            groups.setdefault(_terms(change), ([], []))[1].append(_feature(change))
    for terms, (own_methods, features) in groups.items():
        listed = names([*sorted(own_methods), *sorted(features)], _MOST_METHODS)
        yield Statement((*listed, terms), conventions.SENDERS)


def _things(report: Report, change: Change) -> list[str]:
    """Name the fields and union arms that came or went with a change."""
    edit = change.edit
    if not isinstance(edit, types.TypeEdit):
        return [change.path]
    schema, arms = (report.old, edit.lost) if edit.lost else (report.new, edit.gained)
    named = [spell(schema, arm) for arm in arms if isinstance(arm, Ref)]
    return named or [f"{change.path} = {spell(schema, arm)}" for arm in arms]


def _smaller(report: Report, found: Sequence[Item], *kinds: type) -> Iterator[Statement]:
    changes = [c for c in _with_edit(found, *kinds) if not obligations.demanded_field(c)]
    if changes:
        things = (thing for change in changes for thing in _things(report, change))
        yield _statement(names(things, _MOST_NAMES), changes)


def _limited(statements: Iterator[Statement]) -> list[Statement]:
    listed = list(statements)
    if len(listed) <= _MOST_STATEMENTS + 1:
        return listed
    rest = listed[_MOST_STATEMENTS:]
    roles = tuple(sorted({role for statement in rest for role in statement.roles}))
    return [*listed[:_MOST_STATEMENTS], Statement((f"and {len(rest)} more, below",), roles)]


def topics(report: Report) -> list[Topic]:
    """Return the summary. A schema that has no methods gets none."""
    if not (report.old_methods or report.new_methods):
        return []
    found = [item for item in outline.items(report) if item.change.scope == "wire"]
    removals = fields.FieldRemoved, types.ArmRemoved, types.VariantRemoved, types.ValueRemoved
    additions = fields.FieldAdded, types.ArmAdded, types.VariantAdded, types.ValueAdded
    statements = {
        "Methods removed": _removed_methods(found),
        "Methods moved": _moved(report, found),
        "Methods added": _added_methods(found),
        "Clients must now send": _must_send(report, found, "client"),
        "Servers must now send": _must_send(report, found, "server"),
        "Deprecated": _deprecated(report),
        "Gone from messages": _smaller(report, found, *removals),
        "New in messages": _smaller(report, found, *additions),
    }
    listed = {title: _limited(each) for title, each in statements.items()}
    return [Topic(title, each) for title, each in listed.items() if each]
