"""The findings for a terminal, with the lines grouped under their cause."""

from collections.abc import Iterator

from codegen.errors import printable
from codegen.impact.findings import SEVERITIES, Cause, Finding, Impact
from codegen.reports.impact import summary

_STYLES = {"breaking": "bold red", "deprecated": "bold yellow", "review": "bold cyan"}
_SHOWN_WIDTH = 100


def _excerpt(finding: Finding) -> str:
    """Return the line of source, cut to the part around the finding if it is long."""
    source = finding.source.replace("\t", " ")
    if len(source.strip()) <= _SHOWN_WIDTH:
        return source.strip()
    start = max(0, finding.column - _SHOWN_WIDTH // 2)
    end = start + _SHOWN_WIDTH
    before = "..." if source[:start].strip() else ""
    after = "..." if source[end:].strip() else ""
    return before + source[start:end].strip() + after


def render(impact: Impact) -> Iterator[list[tuple[str, str]]]:
    """Yield each line of the report, as pieces of text with their styles."""
    groups: dict[Cause, list[Finding]] = {}
    for finding in impact.findings:
        groups.setdefault(finding.cause, []).append(finding)
    for cause in sorted(groups, key=lambda each: (SEVERITIES.index(each.severity), each.path)):
        title = f"  {printable(cause.path)}"
        yield [
            (cause.severity, _STYLES[cause.severity]),
            (title, "bold"),
            (f"  [{cause.rule}]", "dim"),
        ]
        yield [(f"  {printable(cause.message)}", "")]
        for finding in groups[cause]:
            place = printable(f"{finding.file.as_posix()}:{finding.line}:{finding.column}")
            yield [(f"    {place}", ""), (f"  {printable(_excerpt(finding))}", "dim")]
        yield []
    for note in impact.notes:
        place = f"{note.file.as_posix()}:{note.line}"
        yield [("note", "bold"), (printable(f"  {place}: {note.message}"), "")]
        yield []
    yield [(printable(summary.totals(impact)), "bold")]
