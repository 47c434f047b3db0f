"""The diff as GitHub Actions annotations."""

import posixpath

from codegen.diff.changes import Change, Report
from codegen.errors import printable
from codegen.reports import outline

_LEVELS = {"breaking": "error", "review": "warning", "compatible": "notice"}


def _data(text: str) -> str:
    return printable(text).replace("%", "%25").replace("##[", "## [")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _annotation(change: Change, file: str | None) -> str:
    properties = {}
    if file is not None:
        imported = change.new.doc.file if change.new else ""
        properties["file"] = (
            posixpath.normpath(posixpath.join(file, "..", imported)) if imported else file
        )
        if change.new:
            properties["line"] = str(change.new.doc.line)
    properties["title"] = f"{change.rule} ({change.scope})"
    notes = [f"{change.path}: {change.message}"]
    notes += [f"breaks {outline.who(change)}"] * bool(change.who)
    notes += [" ".join(proof)] if (proof := outline.witness(change)) else []
    notes += [f"accepted: {change.accepted}"] * bool(change.accepted)
    level = "notice" if change.accepted else _LEVELS[change.severity]
    listed = ",".join(f"{key}={_property(value)}" for key, value in properties.items())
    return f"::{level} {listed}::{_data('; '.join(notes))}"


def render(report: Report, file: str | None) -> str:
    """Return a line for each change that needs attention. `file` is the new side's path."""
    shown = (
        c
        for c in report.changes
        if c.under is None and (c.severity != "compatible" or c.rule == "deprecated")
    )
    lines = [_annotation(change, file) for change in shown]
    lines += [
        f"::warning::{_data(f'The accepted {e.rule} at {e.path} matches no change')}"
        for e in report.unmatched
    ]
    return (
        "\n".join([*lines, f"::notice title=mcp-typegen::{_data(outline.verdict(report))}"]) + "\n"
    )
