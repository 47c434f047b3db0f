"""The diff for a terminal: the verdict, the summary, then the details."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import TypeAlias, assert_never

from codegen.diff.changes import Change, Report, Severity
from codegen.errors import printable
from codegen.reports.diff import outline, summary, wording
from codegen.reports.diff.outline import Entries, Group, Item, MethodTable, NameLists
from codegen.reports.phrases import capitalised, joined, names, plain

Line: TypeAlias = list[tuple[str, str]]
"""Pieces of text, each with the name of its style."""

_COLOURS = {Severity.BREAKING: "red", Severity.REVIEW: "yellow", Severity.COMPATIBLE: "green"}
_WIDTH = 100
_FOLDED_SHOWN = 1
_HEIRS_SHOWN = 4


def _style(change: Change) -> str:
    return "dim" if change.excuses.accepted else _COLOURS[change.severity]


def _wrap(text: str, indent: int) -> list[str]:
    if 0 < len(text) <= _WIDTH - indent and text.isprintable():
        return [text]
    return textwrap.wrap(text, _WIDTH - indent, break_on_hyphens=False, break_long_words=False)


def _indented(text: str, indent: int, style: str = "") -> Iterator[Line]:
    for line in _wrap(text, indent):
        yield [(" " * indent + line, style)]


def _summary(topics: Sequence[summary.Topic]) -> Iterator[Line]:
    """Lay the topics out in two columns. A statement that runs on is indented a little."""
    width = max(len(topic.title) for topic in topics) + 2
    for topic in topics:
        label = topic.title
        for statement in topic.statements:
            first, *rest = _wrap(plain(statement.text), width + 2)
            yield [(label.ljust(width), "bold"), (first, "")]
            yield from ([(" " * (width + 2) + line, "")] for line in rest)
            label = ""


def _tags(change: Change, heading: str) -> tuple[str, str]:
    """Give the rule, and the severity where the heading does not."""
    if outline.implies_severity(heading, change):
        return f" [{change.rule}]", "dim"
    return f" [{change.rule}, {change.severity}]", _style(change)


def _method_table(table: MethodTable, heading: str) -> Iterator[Line]:
    yield [(f"  {table.title}", "bold"), _tags(table.items[0].change, heading)]
    width = max(len(item.change.path) for item in table.items)
    for item in table.items:
        yield [
            (f"    {item.change.path:{width}}  ", _style(item.change)),
            (wording.method_kind(item.change), ""),
        ]
        yield from _indented(plain(joined(wording.folded(item, _FOLDED_SHOWN), "; ")), 8, "dim")
        for remark in wording.remarks(item):
            yield from _indented(plain(remark), 8)


def _entry(item: Item, group: Entries, heading: str) -> Iterator[Line]:
    change = item.change
    indent = 4 if group.title else 2
    inner = indent + 4
    notes = wording.effects(change, with_reach=not group.names_methods, most=_HEIRS_SHOWN)
    notes += wording.folded(item, _FOLDED_SHOWN)
    yield [
        (" " * indent + change.path, _style(change)),
        (f": {change.message}", ""),
        _tags(change, heading),
    ]
    yield from _indented(plain(joined(notes, "; ")), inner, "dim")
    for remark in wording.remarks(item):
        yield from _indented(plain(remark), inner)
    if proof := wording.witness(change):
        yield [(f"{' ' * inner}{proof.claim} ", "dim"), (proof.value, "cyan")]
    for detail in item.details:
        yield from _indented(plain(detail), inner, "dim")


def _name_lists(lists: NameLists, heading: str) -> Iterator[Line]:
    title = plain(capitalised((lists.title,)))
    yield [(f"  {title}", "bold"), _tags(lists.rows[0].items[0].change, heading)]
    for row in lists.rows:
        listed = plain(names(item.change.path for item in row.items))
        first, *rest = _wrap(f"{plain(row.label)}: {listed}" if row.label else listed, 6)
        yield [(f"    {first}", "")]
        yield from ([(f"      {line}", "")] for line in rest)


def _group(group: Group, heading: str) -> Iterator[Line]:
    match group:
        case MethodTable():
            yield from _method_table(group, heading)
        case Entries(title, items):
            if title:
                yield [(f"  {plain(title)}", "bold")]
            for item in items:
                yield from _entry(item, group, heading)
        case NameLists():
            yield from _name_lists(group, heading)
        case _:
            assert_never(group)


def _lines(report: Report) -> Iterator[Line]:
    colour = "red" if report.failures() else "green"
    yield [(wording.verdict(report), f"bold {colour}"), (f" ({wording.title(report)})", "")]
    for sentence in wording.conditions(report):
        yield from _indented(plain(sentence), 0)
    if topics := summary.topics(report):
        yield []
        yield from _summary(topics)
    for heading, groups in outline.sections(report).items():
        if groups:
            yield []
            yield [(heading, "bold underline")]
        for group in groups:
            yield from _group(group, heading)
    yield []
    for entry in report.unmatched:
        yield from _indented(plain(wording.unmatched(report, entry)), 0, "yellow")
    yield from _indented(wording.BLIND_SPOTS, 0, "dim")


def render(report: Report) -> list[Line]:
    """Return the lines of the report, free of control characters."""
    return [[(printable(text), style) for text, style in line] for line in _lines(report)]
