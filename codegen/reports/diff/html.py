"""The diff as one self-contained page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, assert_never

from codegen import templating
from codegen.diff.changes import Change, Report, Site
from codegen.model import spelling
from codegen.model.schema import Schema
from codegen.reports.diff import outline, plan, wording
from codegen.reports.diff.outline import Entries, Group, Item, MethodTable, NameLists
from codegen.reports.phrases import Code, Phrase, capitalised, joined, names

_LONGEST_SHAPE = 60


class _ShapeLine(NamedTuple):
    text: str
    differs: bool


@dataclass(frozen=True, slots=True)
class _Shape:
    """The declaration of a change on one side."""

    name: str
    line: int | None
    lines: Sequence[_ShapeLine]


@dataclass(frozen=True, slots=True)
class _Row:
    """A change: one line that opens to show the rest."""

    change: Change
    message: str
    brief: Phrase
    facts: Sequence[Phrase]
    python_names: Sequence[Change]
    """The folded changes that the page's figures count."""
    successor: Phrase
    """What to show where the new side has no declaration."""
    witness: wording.Proof | None
    old: _Shape
    new: _Shape


def _declaration(schema: Schema, site: Site | None) -> list[str]:
    return spelling.outline(schema, site.declaration) if site and site.declaration else []


def _shape(name: str, site: Site | None, own: Sequence[str], other: Sequence[str]) -> _Shape:
    """Mark the lines that the other side lacks. Of a long shape, only those are kept."""
    shared = set(other)
    lines = [_ShapeLine(text, text not in shared) for text in own]
    if len(lines) > _LONGEST_SHAPE:
        differing = [line for line in lines[1:] if line.differs]
        lines = [lines[0], *differing[:_LONGEST_SHAPE], _ShapeLine("  ...", False)]
    return _Shape(name, site.doc.line if site else None, lines)


def _successor(item: Item) -> Phrase:
    if item.provider:
        return ("Now in the extension ", Code(item.provider), ".")
    if item.replacement:
        return ("In its place: ", *item.replacement, ".")
    return ("Not in this revision.",)


def _row(report: Report, item: Item, message: str, *, with_reach: bool = True) -> _Row:
    change = item.change
    brief = wording.breaks(change)
    if with_reach:
        brief += wording.reach(change)
    brief += wording.remarks(item)
    facts: list[Phrase] = []
    if change.reach.methods:
        facts.append(("Methods: ", *names(change.reach.methods)))
    if change.place.heirs:
        facts.append(("Inherited by ", *names(change.place.heirs)))
    for each in item.folded:
        if not outline.counts_by_itself(each):
            facts.append((*names([each.path]), f": {each.message}"))
    facts += item.details
    old, new = (
        _declaration(report.old, change.place.old),
        _declaration(report.new, change.place.new),
    )
    old_name, new_name = report.labels or (report.old.name, report.new.name)
    return _Row(
        change,
        message,
        joined(brief, " · "),
        facts,
        list(filter(outline.counts_by_itself, item.folded)),
        _successor(item),
        wording.witness(change),
        _shape(old_name, change.place.old, old, new),
        _shape(new_name, change.place.new, new, old),
    )


def _titled_rows(report: Report, group: Group) -> Iterator[tuple[Phrase, list[_Row]]]:
    match group:
        case MethodTable(title, items):
            yield (title,), [_row(report, i, wording.method_kind(i.change)) for i in items]
        case Entries(title, items, names_methods):
            rows = [_row(report, i, i.change.message, with_reach=not names_methods) for i in items]
            yield title, rows
        case NameLists(title, lists):
            items = [item for each in lists for item in each.items]
            yield capitalised((title,)), [_row(report, item, "") for item in items]
        case _:
            assert_never(group)


def render(report: Report, index: str | None = None) -> str:
    """Return the page. `index` is the address of the page that lists it, if there is one."""
    features = []
    for entry in plan.entries(report):
        groups = outline.groups(report, entry.items)
        features.append((entry, [each for group in groups for each in _titled_rows(report, group)]))
    return templating.render(
        "reports/diff.html",
        report=report,
        features=features,
        index=index,
        plan=plan,
        wording=wording,
    )
