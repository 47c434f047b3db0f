"""The diff for a terminal, verdict first."""

import textwrap
from collections.abc import Iterator
from typing import TypeAlias

from codegen.diff.changes import Change, Report
from codegen.errors import printable
from codegen.reports import outline
from codegen.reports.outline import Item

Line: TypeAlias = list[tuple[str, str]]
"""Pieces of text, each with the name of its style."""

_COLOURS = {"breaking": "red", "review": "yellow", "compatible": "green"}
_WIDTH = 100


def _style(change: Change) -> str:
    return "dim" if change.accepted else _COLOURS[change.severity]


def _wrapped(text: str, style: str = "") -> Iterator[Line]:
    lines = textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=" " * 6,
        subsequent_indent=" " * 6,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return ([(line, style)] for line in lines)


def _method(item: Item, width: int) -> Line:
    change, names = item.change, [each.path for each in item.folded]
    types = f"; with {names[0]}{f' +{len(names) - 1}' if names[1:] else ''}" if names else ""
    note = f" [accepted: {change.accepted}]" if change.accepted else ""
    kind = outline.kind(change)
    return [(f"    {change.path:{width}}  ", _style(change)), (kind, ""), (types + note, "dim")]


def _item(item: Item) -> Iterator[Line]:
    change = item.change
    yield [
        (f"  {change.path}", _style(change)),
        (f": {change.message}", ""),
        (f" [{change.rule}]", "dim"),
    ]
    notes = [
        change.who and f"breaks {outline.who(change)}",
        change.severity != "compatible" and outline.reach(change) and f"in {outline.reach(change)}",
        item.folded and "with " + ", ".join(each.path for each in item.folded),
        change.accepted and f"accepted: {change.accepted}",
    ]
    yield from _wrapped("; ".join(note for note in notes if isinstance(note, str) and note), "dim")
    if proof := outline.witness(change):
        yield [
            (f"      {proof[0]} ", "dim"),
            (textwrap.shorten(proof[1], 2 * _WIDTH, placeholder=" ..."), "cyan"),
        ]
    for detail in change.details:
        yield from _wrapped(detail, "dim")


def _section(items: list[Item]) -> Iterator[Line]:
    tables, singles, lists = outline.blocks(items)
    for title, rows in tables.items():
        yield [(f"  {title}", "bold"), (f" [{rows[0].change.rule}]", "dim")]
        width = max(len(row.change.path) for row in rows)
        yield from (_method(row, width) for row in rows)
    for item in singles:
        yield from _item(item)
    for message, changes in lists.items():
        title = f"  {message} ({len(changes)})"
        yield [(title, _style(changes[0])), (f" [{changes[0].rule}]", "dim")]
        yield from _wrapped(", ".join(change.path for change in changes))


def _lines(report: Report) -> Iterator[Line]:
    colour = "red" if report.failures(("wire", "python", "policy")) else "green"
    yield [
        (outline.verdict(report), f"bold {colour}"),
        (f" ({report.old.name} -> {report.new.name})", ""),
    ]
    for heading, items in outline.sections(report).items():
        if items:
            yield from ([], [(heading, "bold underline")], *_section(items))
    for entry in report.unmatched:
        yield [(f"The accepted {entry.rule} at {entry.path} matches no change.", "yellow")]
    yield []
    yield from ([(line, "dim")] for line in textwrap.wrap(outline.BLIND_SPOTS, _WIDTH))


def render(report: Report) -> list[Line]:
    """Return the lines of the report, free of control characters."""
    return [[(printable(text), style) for text, style in line] for line in _lines(report)]
