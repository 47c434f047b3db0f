"""The findings as JSON, for programs."""

import json

from codegen.impact.findings import Impact

FORMAT = 1


def render(impact: Impact) -> str:
    """Return the document."""
    findings = [
        {
            "file": finding.file.as_posix(),
            "line": finding.line,
            "column": finding.column,
            "rule": finding.cause.rule,
            "path": finding.cause.path,
            "severity": finding.cause.severity,
            "message": finding.cause.message,
        }
        for finding in impact.findings
    ]
    unread = [{"file": each.file.as_posix(), "reason": each.reason} for each in impact.unread]
    notes = [
        {"file": each.file.as_posix(), "line": each.line, "message": each.message}
        for each in impact.notes
    ]
    document = {"format": FORMAT, "findings": findings, "unread": unread, "notes": notes}
    return json.dumps(document, indent=2) + "\n"
