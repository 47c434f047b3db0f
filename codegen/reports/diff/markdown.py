"""The diff as Markdown, to paste into release notes."""

import html
from collections.abc import Iterator, Sequence
from typing import TypeAlias, assert_never

from codegen.diff.changes import Change, Report
from codegen.errors import printable
from codegen.protocol.extensions import extensions_fields
from codegen.reports import markup
from codegen.reports.diff import outline, plan, wording
from codegen.reports.diff.outline import Entries, Group, Item, MethodTable, NameLists
from codegen.reports.markup import code, codes, text
from codegen.reports.phrases import Code, Phrase, capitalised

_Block: TypeAlias = list[str]
"""Lines with no empty one between them."""


def _name(name: Code) -> str:
    return markup.link(code(name.text), name.url) if name.url else code(name.text)


def _phrase(phrase: Phrase) -> str:
    return "".join(_name(part) if isinstance(part, Code) else text(part) for part in phrase)


def _sentences(phrases: Sequence[Phrase]) -> str:
    return " ".join(f"{_phrase(capitalised(each)).removesuffix('.')}." for each in phrases)


def _title(entry: plan.Entry) -> str:
    sep = f" ({_phrase((entry.sep,))})" if entry.sep else ""
    return f"**{text(entry.title)}**{sep}"


def _plan(entries: Sequence[plan.Entry]) -> _Block:
    lines = []
    for entry in entries:
        lines.append(f"- {_title(entry)}")
        lines += (f"  - {side.capitalize()}s: {_phrase(work)}" for side, work in entry.work.items())
    return lines


def _folded(entry: plan.Entry) -> Iterator[_Block]:
    """Fold a feature's messages and changes away. The headings further down tell more of each."""
    yield ["<details>", f"<summary>{html.escape(printable(entry.title))}</summary>"]
    for heading, messages in entry.examples.items():
        yield [f"{heading}:"]
        yield ["```text", *(f"{each.sender}: {each.json}" for each in messages), "```"]
    if entry.items:
        yield [_brief(item) for item in entry.items]
    yield ["</details>"]


def _brief(item: Item) -> str:
    change = item.change
    said = f"- {code(change.path)}: {text(change.message)}. {_sentences(wording.remarks(item))}"
    return said.rstrip()


def _features(report: Report) -> Iterator[_Block]:
    entries = plan.entries(report)
    with_work = [entry for entry in entries if entry.work]
    if with_work:
        yield _plan(with_work)
    if outside := plan.outside(report):
        yield [f"**{plan.OUTSIDE}**"]
        yield [f"- {_phrase(line.text)}" for line in outside]
    yield [_phrase(plan.further_reading(report))]
    if with_work:
        yield ["**The changes of each feature**"]
        for entry in entries:
            if entry.items or entry.examples:
                yield from _folded(entry)


def _tags(change: Change, heading: str) -> str:
    """Give the rule, and the severity where the heading does not."""
    if outline.implies_severity(heading, change):
        return f"(`{change.rule}`)"
    return f"(**{change.severity}**, `{change.rule}`)"


def _method_table(table: MethodTable, heading: str) -> Iterator[_Block]:
    yield [f"### {table.title} {_tags(table.items[0].change, heading)}"]
    columns = {
        "Method": [code(item.change.path) for item in table.items],
        "Kind": [wording.method_kind(item.change) for item in table.items],
        "Notes": [_sentences(wording.remarks(item)) for item in table.items],
        "In Python": [_phrase(wording.folded_in_python(item)) for item in table.items],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    yield markup.table(list(filled), zip(*filled.values(), strict=True))


def _entry(item: Item, group: Entries, heading: str) -> Iterator[str]:
    change = item.change
    notes = wording.effects(change, with_reach=not group.names_methods)
    notes += wording.remarks(item)
    parts = [f"- {code(change.path)}: {text(change.message)}.", _sentences(notes)]
    yield " ".join(part for part in (*parts, _tags(change, heading)) if part)
    if others := wording.folded_on_wire(item):
        yield f"  - With {_phrase(others)}"
    if in_python := wording.folded_in_python(item):
        yield f"  - In Python: {_phrase(in_python)}"
    if proof := wording.witness(change):
        yield f"  - Witness: {text(proof.claim)} {code(proof.value)}"
    yield from (f"  - {_phrase(detail)}" for detail in item.details)


def _name_lists(lists: NameLists, heading: str) -> Iterator[_Block]:
    title = _phrase(capitalised((lists.title,)))
    yield [f"### {title} {_tags(lists.rows[0].items[0].change, heading)}"]
    lines = []
    for row in lists.rows:
        listed = codes(item.change.path for item in row.items)
        lines.append(f"- {_phrase(capitalised(row.label))}: {listed}" if row.label else listed)
    yield lines


def _group(group: Group, heading: str) -> Iterator[_Block]:
    match group:
        case MethodTable():
            yield from _method_table(group, heading)
        case Entries(title, items):
            if title:
                yield [f"### {_phrase(title)}"]
            yield [line for item in items for line in _entry(item, group, heading)]
        case NameLists():
            yield from _name_lists(group, heading)
        case _:
            assert_never(group)


def _section(report: Report, heading: str, groups: Sequence[Group]) -> list[_Block]:
    blocks = [block for group in groups for block in _group(group, heading)]
    if heading == "Removed" and outline.has_breaking_removals(report):
        blocks.insert(0, ["What is gone from the wire breaks peers, so it is under Breaking."])
    if heading == "Extensions" and (fields := extensions_fields(report.new)):
        blocks.append([f"Extensions are negotiated through {codes(fields)}."])
    return [[f"## {heading}"], *(blocks or [["Nothing."]])]


def render(report: Report) -> str:
    """Return the report: its features, then all six headings."""
    blocks = [[f"# {text(wording.title(report))}"], [f"**{wording.verdict(report)}**"]]
    blocks += ([_phrase(sentence)] for sentence in wording.conditions(report))
    blocks += _features(report)
    for heading, groups in outline.sections(report).items():
        blocks += _section(report, heading, groups)
    blocks += ([_phrase(wording.unmatched(report, entry))] for entry in report.unmatched)
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
