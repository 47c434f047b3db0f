"""The diff as diagnostics, for GitHub's annotations and for SARIF."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from codegen import text
from codegen.diff.changes import Change, Report, Scope, Severity
from codegen.diff.edits.methods import MethodRemoved
from codegen.diff.judge.rules import rules
from codegen.model.schema import Doc
from codegen.protocol import conventions
from codegen.reports.diagnostics import Diagnostic, Level, Place, Rule, Run, github, sarif
from codegen.reports.diff import obligations, outline, wording
from codegen.reports.diff.outline import Item, MethodTable, NameLists
from codegen.reports.phrases import Phrase, joined, names, plain

_LEVELS = {
    Severity.BREAKING: Level.ERROR,
    Severity.REVIEW: Level.WARNING,
    Severity.COMPATIBLE: Level.NOTE,
}
_UNMATCHED = Rule(
    "unmatched-acceptance", "An entry of the accept file matches no change.", "Remove the entry."
)
_FOLDED_SHOWN = 2


class _Note(NamedTuple):
    """What one annotation says, about one change or about several like it."""

    change: Change
    message: str

    @property
    def level(self) -> Level:
        return Level.NOTE if self.change.excuses.accepted else _LEVELS[self.change.severity]


def _single(item: Item) -> _Note:
    change = item.change
    said: list[Phrase] = [(f"{change.path}: {change.message}",)]
    said += [
        *wording.effects(change, most=_FOLDED_SHOWN),
        *wording.remarks(item),
        *wording.folded(item, _FOLDED_SHOWN),
    ]
    said += item.details
    if proof := wording.witness(change):
        said.append((" ".join(proof),))
    return _Note(change, plain(joined(said, "; ")))


def _together(items: Sequence[Item]) -> Iterator[_Note]:
    """Make one annotation of a group's changes. An accepted one has another level."""
    unaccepted = [item for item in items if not item.change.excuses.accepted]
    yield from (_single(item) for item in items if item.change.excuses.accepted)
    if len(unaccepted) == 1:
        yield _single(unaccepted[0])
    elif unaccepted:
        first = unaccepted[0].change
        fate = outline.fate(first)
        lead = f"{len(unaccepted)} methods {fate}" if fate else first.message
        listed = plain(names(item.change.path for item in unaccepted))
        said = [f"{lead}: {listed}"]
        for item in unaccepted:
            said += [f"{item.change.path}: {plain(each)}" for each in wording.remarks(item)]
        yield _Note(first, "; ".join(said))


def _notes(report: Report) -> Iterator[_Note]:
    for groups in outline.sections(report).values():
        for group in groups:
            if isinstance(group, MethodTable):
                yield from _together(group.items)
            elif isinstance(group, NameLists):
                yield from _together([item for row in group.rows for item in row.items])
            else:
                yield from map(_single, group.items)


def _rank(note: _Note) -> tuple[object, ...]:
    """Put advice on the whole first, then whole methods, then what must now be sent."""
    change = note.change
    return (
        note.level.value,
        not (change.scope is Scope.POLICY and change.edit is None),
        change.scope is Scope.PYTHON,
        outline.fate(change) is None,
        obligations.demanded_field(change) is None,
        -change.reach.width,
    )


def _anchor(report: Report, change: Change) -> Doc | None:
    """Find the place on the new side to point at. A removed method's is the union that had it."""
    if change.place.new:
        return change.place.new.doc
    if isinstance(change.edit, MethodRemoved):
        method = change.edit.method
        for name, role in conventions.MESSAGE_UNIONS.items():
            had_it = role.kind == method.kind and role.sender in method.senders
            if had_it and name in report.new.declarations:
                return report.new.declarations[name].doc
    return None


def _place(report: Report, change: Change, file: Path | None) -> Place | None:
    if file is None:
        return None
    anchor = _anchor(report, change)
    if anchor is None:
        return Place(file)
    return Place(file.parent / anchor.file if anchor.file else file, anchor.line)


def _diagnostic(note: _Note, place: Place | None) -> Diagnostic:
    change = note.change
    record = rules()[change.rule]
    advice = f"`mcp-typegen explain {record.id}` shows an example."
    if record.can_be_accepted:
        advice += " If the change is intended, record it with `mcp-typegen diff --write-accept`."
    rule = Rule(record.id, record.summary, advice)
    title = f"{change.rule} ({change.scope})"
    identity = f"{change.path} {change.fingerprint}"
    return Diagnostic(rule, note.level, place, note.message, title, identity)


def _worth_showing(notes: Iterable[_Note]) -> list[_Note]:
    shown = (
        note
        for note in notes
        if note.change.severity is not Severity.COMPATIBLE or outline.is_deprecation(note.change)
    )
    return sorted(shown, key=_rank)


def _summary(report: Report) -> str:
    return " ".join([wording.verdict(report), *map(plain, wording.conditions(report))])


def as_github(report: Report, new_file: Path | None) -> str:
    """Return annotations. GitHub shows few of them, so like changes share one."""
    notes = _worth_showing(_notes(report))
    found = [_diagnostic(note, _place(report, note.change, new_file)) for note in notes]
    for entry in report.unmatched:
        message = plain(wording.unmatched(report, entry))
        found.append(Diagnostic(_UNMATCHED, Level.WARNING, None, message))
    return github.render(Run(_summary(report), found))


def _with_end(place: Place, lines: Callable[[Path], Sequence[str]]) -> Place:
    """End a place where its line does. Code scanning asks for that column."""
    number = place.line or 1
    line = "".join(lines(place.file)[number - 1 : number])
    return replace(place, end_column=len(line) + 1)


def _lines(file: Path) -> list[str]:
    return text.read(file).split("\n") if file.is_file() else []


def as_sarif(report: Report, new_file: Path | None, configuration: Path | None) -> str:
    """Return a log with a result for each change, so that each can be followed by itself.

    Code scanning refuses a result that has no file. If the new schema is not among the user's
    files, the results point at the configuration, or else at the schema's path in the
    specification's repository.
    """
    fallback = Place(configuration or Path("schema", report.new.name, "schema.ts"))
    lines = cache(_lines)
    found = [
        _diagnostic(note, _with_end(_place(report, note.change, new_file) or fallback, lines))
        for note in _worth_showing(map(_single, outline.items(report, report.changes)))
    ]
    return sarif.render(Run(_summary(report), found))
