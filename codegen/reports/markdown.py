"""The diff as Markdown."""

from collections.abc import Iterator

from codegen.diff.changes import Report
from codegen.reports import markup, outline
from codegen.reports.markup import code, codes, text
from codegen.reports.outline import Item


def _accepted(item: Item) -> str:
    return f" Accepted: {text(item.change.accepted)}" if item.change.accepted else ""


def _bullet(item: Item) -> Iterator[str]:
    change = item.change
    line = f"- {code(change.path)}: {text(change.message)}."
    if change.who:
        line += f" Breaks {outline.who(change)}."
    if outline.reach(change):
        line += f" In {text(outline.reach(change))}."
    if item.folded:
        line += f" With {codes(each.path for each in item.folded)}."
    yield f"{line}{_accepted(item)} ({change.severity}, {change.scope}: `{change.rule}`)"
    if proof := outline.witness(change):
        yield f"  - Witness: {text(proof[0])} {code(proof[1])}"
    yield from (f"  - {text(detail)}" for detail in change.details)


def _row(item: Item) -> list[str]:
    return [
        code(item.change.path),
        f"{text(outline.kind(item.change))}{'.' * bool(item.change.accepted)}{_accepted(item)}",
        codes(each.path for each in item.folded),
    ]


def _blocks(items: list[Item]) -> Iterator[list[str]]:
    tables, singles, lists = outline.blocks(items)
    for title, rows in tables.items():
        width = 3 if any(row.folded for row in rows) else 2
        yield markup.table([title, "Kind", "Its types"][:width], (_row(r)[:width] for r in rows))
    lines = [line for item in singles for line in _bullet(item)]
    for message, changes in lists.items():
        title = text(message[:1].upper() + message[1:])
        lines.append(f"- {title} ({len(changes)}): {codes(c.path for c in changes)}")
    if lines:
        yield lines


def render(report: Report) -> str:
    """Return the report, with all six headings."""
    sections = outline.sections(report)
    blocks = [
        [f"# {text(report.old.name)} to {text(report.new.name)}"],
        [f"**{outline.verdict(report)}**"],
    ]
    for heading, items in sections.items():
        body = list(_blocks(items))
        gone = [
            i.change.path
            for i in sections["Breaking"]
            if i.change.rule.endswith(("method-removed", "field-removed"))
        ]
        if heading == "Removed" and gone:
            body.insert(0, [f"Gone from the wire, and described under Breaking: {codes(gone)}."])
        if heading == "Extensions" and (fields := outline.negotiation(report)):
            body.append([f"Extensions are negotiated through {codes(fields)}."])
        blocks += [[f"## {heading}"], *(body or [["Nothing."]])]
    blocks += (
        [f"The accepted {code(e.rule)} at {code(e.path)} matches no change."]
        for e in report.unmatched
    )
    blocks.append([f"_{outline.BLIND_SPOTS}_"])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
