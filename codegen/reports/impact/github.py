"""The findings as GitHub Actions annotations."""

from codegen.impact.findings import Finding, Impact, Severity
from codegen.reports.annotations import Level, annotation, repository_path
from codegen.reports.impact import summary

_LEVELS: dict[Severity, Level] = {"breaking": "error", "deprecated": "warning", "review": "notice"}


def _annotation(finding: Finding) -> str:
    cause = finding.cause
    return annotation(
        _LEVELS[cause.severity],
        cause.message,
        file=repository_path(finding.file),
        line=finding.line,
        col=finding.column,
        title=f"{cause.path} ({cause.rule})",
    )


def render(impact: Impact) -> str:
    """Return a line for each finding and each file that was left out, after the totals."""
    # GitHub shows only the first few notices, and the totals should be among them.
    lines = [annotation("notice", summary.totals(impact), title="mcp-typegen")]
    for unread in impact.unread:
        file = repository_path(unread.file)
        lines.append(annotation("warning", summary.not_read(unread), file=file))
    lines += map(_annotation, impact.findings)
    return "\n".join(lines) + "\n"
