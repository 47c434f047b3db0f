"""The diff as GitHub Actions annotations. Few are shown, so the most useful come first."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from codegen.diff.changes import Change, Report
from codegen.diff.edits.methods import MethodRemoved
from codegen.model.schema import Doc
from codegen.protocol import conventions
from codegen.reports import obligations, outline, wording
from codegen.reports.annotations import SHOWN_PER_LEVEL, Level, annotation, repository_path
from codegen.reports.outline import Item, MethodTable, NameLists
from codegen.reports.phrases import Phrase, joined, names, plain

_LEVELS: dict[str, Level] = {"breaking": "error", "review": "warning", "compatible": "notice"}
_FOLDED_SHOWN = 2


class _Note(NamedTuple):
    """What one annotation says, about one change or about several like it."""

    change: Change
    message: str

    @property
    def level(self) -> Level:
        return "notice" if self.change.accepted else _LEVELS[self.change.severity]


def _single(item: Item) -> _Note:
    change = item.change
    said: list[Phrase] = [(f"{change.path}: {change.message}",)]
    said += [*wording.effects(change), *wording.remarks(item), *wording.folded(item, _FOLDED_SHOWN)]
    if proof := wording.witness(change):
        said.append((" ".join(proof),))
    return _Note(change, plain(joined(said, "; ")))


def _together(items: Sequence[Item]) -> Iterator[_Note]:
    """Make one annotation of a group's changes. An accepted one has another level."""
    unaccepted = [item for item in items if not item.change.accepted]
    yield from (_single(item) for item in items if item.change.accepted)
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
        list(_LEVELS.values()).index(note.level),
        not (change.scope == "policy" and change.edit is None),
        change.scope == "python",
        outline.fate(change) is None,
        obligations.demanded_field(change) is None,
        -change.reach,
    )


def _anchor(report: Report, change: Change) -> Doc | None:
    """Find the place on the new side to point at. A removed method's is the union that had it."""
    if change.new:
        return change.new.doc
    if isinstance(change.edit, MethodRemoved):
        method = change.edit.method
        for name, role in conventions.MESSAGE_UNIONS.items():
            had_it = role.kind == method.kind and role.sender in method.senders
            if had_it and name in report.new.declarations:
                return report.new.declarations[name].doc
    return None


def _annotation(report: Report, note: _Note, file: str | None) -> str:
    line = None
    anchor = _anchor(report, note.change)
    if file is not None and anchor is not None:
        line = anchor.line
        if anchor.file:
            file = posixpath.normpath(posixpath.join(file, "..", anchor.file))
    title = f"{note.change.rule} ({note.change.scope})"
    return annotation(note.level, note.message, file=file, line=line, title=title)


def render(report: Report, new_file: Path | None) -> str:
    """Return the verdict, and a line for each thing that needs attention."""
    notes = [
        note
        for note in _notes(report)
        if note.change.severity != "compatible" or outline.is_deprecation(note.change)
    ]
    verdict = [wording.verdict(report), *map(plain, wording.conditions(report))]
    for level, number in Counter(note.level for note in notes).items():
        if number > SHOWN_PER_LEVEL:
            verdict.append(f"All {number} {level}s are in the step's log.")
    file = repository_path(new_file) if new_file else None
    lines = [annotation("notice", " ".join(verdict), title="mcp-typegen")]
    lines += [_annotation(report, note, file) for note in sorted(notes, key=_rank)]
    lines += [annotation("warning", plain(wording.unmatched(report, e))) for e in report.unmatched]
    return "\n".join(lines) + "\n"
