"""Works out what each side must now send: which keys, and in which messages."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from codegen.diff.changes import Change, Report
from codegen.diff.edits.fields import FieldAdded, FieldNowRequired
from codegen.diff.side import answerers
from codegen.model.schema import Field
from codegen.protocol.methods import Method
from codegen.reports.diff import keys
from codegen.reports.diff.keys import Keys
from codegen.reports.phrases import Code, Phrase, joined, names


class _Message(NamedTuple):
    """A method's request or notification, or its result."""

    part: Literal["request", "notification", "result"]
    method: str


def demanded_field(change: Change) -> Field | None:
    """Return the field that a change makes required, if it does."""
    edit = change.edit
    if isinstance(edit, FieldAdded | FieldNowRequired) and edit.field.required:
        return edit.field
    return None


def _written_by(side: str, method: Method) -> Iterator[_Message]:
    if side in method.senders:
        yield _Message(method.kind, method.name)
    if method.kind == "request" and side in answerers(method):
        yield _Message("result", method.name)


def _demands(report: Report, changes: Sequence[Change], side: str) -> dict[_Message, list[Keys]]:
    """For each message that a side writes, find the keys that it did not need before."""
    found: dict[_Message, list[Keys]] = {}
    for change in changes:
        field = demanded_field(change)
        if field is None or side not in change.roles:
            continue
        holders = {holder.new for holder in change.place.holders if holder.new}
        for method in filter(None, map(report.new_methods.get, change.reach.methods)):
            for message in _written_by(side, method):
                start = method.result if message.part == "result" else method.message
                route = keys.shortest(report.new, start, holders)
                if route is not None:
                    found.setdefault(message, []).append((*route, field.name))
    return found


def _innermost(paths: Sequence[Keys]) -> list[Keys]:
    """Leave out each path that only leads to another."""
    outer = {path[:length] for path in paths for length in range(len(path))}
    return [path for path in paths if path not in outer]


def _where(report: Report, side: str, part: str, methods: Sequence[str]) -> Phrase:
    kept = (method for name, method in report.new_methods.items() if name in report.old_methods)
    written = (message for method in kept for message in _written_by(side, method))
    every = {message.method for message in written if message.part == part}
    if len(methods) > 1 and every <= set(methods):
        return (f"In every {part}",)
    listed = names(sorted(methods))
    if part != "result":
        return ("In ", *listed)
    return ("In the result of " if len(methods) == 1 else "In the results of ", *listed)


def _what(paths: Sequence[Keys]) -> Phrase:
    """Write paths. Keys that would blur into their parent's path are set apart from it."""
    by_parent: dict[Keys, list[str]] = {}
    for path in paths:
        by_parent.setdefault(path[:-1], []).append(path[-1])
    phrases = []
    for parent, last_keys in by_parent.items():
        if parent and not all(map(keys.is_plain, last_keys)):
            phrases.append((Code(keys.written(parent)), " with ", *names(last_keys)))
        else:
            phrases.append(names(keys.written((*parent, key)) for key in last_keys))
    return joined(phrases, "; ")


def of(report: Report, changes: Sequence[Change], side: str) -> list[Phrase]:
    """Say what a side must now send. What the most messages need comes first."""
    methods_by_path: dict[tuple[str, Keys], list[str]] = {}
    for message, paths in _demands(report, changes, side).items():
        for path in _innermost(paths):
            methods_by_path.setdefault((message.part, path), []).append(message.method)
    paths_by_place: dict[tuple[str, tuple[str, ...]], list[Keys]] = {}
    for (part, path), methods in methods_by_path.items():
        paths_by_place.setdefault((part, tuple(sorted(methods))), []).append(path)
    places = sorted(paths_by_place.items(), key=lambda place: -len(place[0][1]))
    return [
        (*_where(report, side, part, methods), ", send ", *_what(paths))
        for (part, methods), paths in places
    ]
