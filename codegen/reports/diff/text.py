"""The diff for a terminal: the verdict, the plan, and then the changes of each feature."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import assert_never

from codegen.diff.changes import Change, Report, Severity
from codegen.errors import printable
from codegen.reports.diff import outline, plan, wording
from codegen.reports.diff.outline import Entries, Group, Item, MethodTable, NameLists
from codegen.reports.diff.wrapping import Line, fitted
from codegen.reports.phrases import capitalised, joined, names, plain, with_backticks

_COLOURS = {Severity.BREAKING: "red", Severity.REVIEW: "yellow", Severity.COMPATIBLE: "green"}
_WIDEST = 100
_FOLDED_SHOWN = 1
_HEIRS_SHOWN = 4


def _style(change: Change) -> str:
    return "dim" if change.excuses.accepted else _COLOURS[change.severity]


def _tags(change: Change) -> tuple[str, str]:
    return f" [{change.rule}, {change.severity}]", _style(change)


def _title(entry: plan.Entry) -> Line:
    return [(entry.title, "bold"), (f" ({entry.sep.text})" if entry.sep else "", "dim")]


@dataclass(frozen=True, slots=True)
class _Page:
    """Lays a report out, with its sentences wrapped at `width`."""

    report: Report
    width: int

    def lines(self) -> Iterator[Line]:
        report = self.report
        colour = "red" if report.failures() else "green"
        yield [(wording.verdict(report), f"bold {colour}"), (f" ({wording.title(report)})", "")]
        for sentence in wording.conditions(report):
            yield from self._paragraph(plain(sentence), 0)
        entries = plan.entries(report)
        yield from self._plan([entry for entry in entries if entry.work])
        if outside := plan.outside(report):
            yield [(plan.OUTSIDE, "bold")]
            for line in outside:
                yield from self._labelled("  - ", plain(line.text))
        for entry in entries:
            yield from self._details(entry)
        yield []
        for unmatched in report.unmatched:
            yield from self._paragraph(plain(wording.unmatched(report, unmatched)), 0, "yellow")
        yield from self._paragraph(plain(plan.further_reading(report)), 0, "dim")

    def _wrap(self, text: str, indent: int) -> list[str]:
        room = max(self.width - indent, 1)
        if 0 < len(text) <= room and text.isprintable():
            return [text]
        return textwrap.wrap(text, room, break_on_hyphens=False, break_long_words=False)

    def _paragraph(self, text: str, indent: int, style: str = "") -> Iterator[Line]:
        for line in self._wrap(text, indent):
            yield [(" " * indent + line, style)]

    def _labelled(self, label: str, text: str, style: str = "") -> Iterator[Line]:
        """Set a text to the right of its label."""
        for line in self._wrap(text, len(label)):
            yield [(label, "dim"), (line, style)]
            label = " " * len(label)

    def _plan(self, entries: Sequence[plan.Entry]) -> Iterator[Line]:
        if entries:
            yield []
        for entry in entries:
            yield _title(entry)
            for side, work in entry.work.items():
                label = "  " if self.report.role else f"  {side.capitalize()}s: "
                yield from self._labelled(label, with_backticks(work))

    def _details(self, entry: plan.Entry) -> Iterator[Line]:
        if entry.items or entry.examples:
            yield []
            yield [(f"Changes: {entry.title}", "bold underline")]
        for heading, messages in entry.examples.items():
            yield [(f"  {heading}", "bold")]
            for message in messages:
                yield from self._labelled(f"    {message.sender}: ", message.json, "cyan")
        for group in outline.groups(self.report, entry.items):
            yield from self._group(group)

    def _group(self, group: Group) -> Iterator[Line]:
        match group:
            case MethodTable():
                yield from self._method_table(group)
            case Entries(title, items):
                if title:
                    yield [(f"  {plain(title)}", "bold")]
                for item in items:
                    yield from self._change(item, group)
            case NameLists():
                yield from self._name_lists(group)
            case _:
                assert_never(group)

    def _method_table(self, table: MethodTable) -> Iterator[Line]:
        yield [(f"  {table.title}", "bold"), _tags(table.items[0].change)]
        for item in table.items:
            change = item.change
            yield [(f"    {change.path}", _style(change)), (f": {wording.method_kind(change)}", "")]
            for remark in wording.remarks(item):
                yield from self._paragraph(plain(remark), 8)
            folded = joined(wording.folded(item, _FOLDED_SHOWN), "; ")
            yield from self._paragraph(plain(folded), 8, "dim")

    def _change(self, item: Item, group: Entries) -> Iterator[Line]:
        change = item.change
        indent = 4 if group.title else 2
        inner = indent + 4
        notes = wording.effects(change, with_reach=not group.names_methods, most=_HEIRS_SHOWN)
        notes += wording.folded(item, _FOLDED_SHOWN)
        path = " " * indent + change.path
        yield [(path, _style(change)), (f": {change.message}", ""), _tags(change)]
        yield from self._paragraph(plain(joined(notes, "; ")), inner, "dim")
        for remark in wording.remarks(item):
            yield from self._paragraph(plain(remark), inner)
        if proof := wording.witness(change):
            yield [(f"{' ' * inner}{proof.claim} ", "dim"), (proof.value, "cyan")]
        for detail in item.details:
            yield from self._paragraph(plain(detail), inner, "dim")

    def _name_lists(self, lists: NameLists) -> Iterator[Line]:
        title = plain(capitalised((lists.title,)))
        yield [(f"  {title}", "bold"), _tags(lists.rows[0].items[0].change)]
        for row in lists.rows:
            listed = plain(names(item.change.path for item in row.items))
            first, *rest = self._wrap(f"{plain(row.label)}: {listed}" if row.label else listed, 6)
            yield [(f"    {first}", "")]
            yield from ([(f"      {line}", "")] for line in rest)


def render(report: Report, columns: int | None = None) -> list[Line]:
    """Return the lines of the report, free of control characters.

    No line is longer than a terminal's `columns`. Without them, only sentences are wrapped, so
    that a search in a file finds a change on one line.
    """
    page = _Page(report, min(columns or _WIDEST, _WIDEST))
    lines = [[(printable(text), style) for text, style in line] for line in page.lines()]
    return [row for line in lines for row in fitted(line, columns)] if columns else lines
