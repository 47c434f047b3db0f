"""Writes diagnostics as GitHub Actions annotations."""

from collections import Counter

from codegen.errors import printable
from codegen.reports.diagnostics import Level, Place, Run

_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.NOTE: "notice"}
_SHOWN_PER_LEVEL = 10
"""GitHub shows this many annotations of each level for a step. The rest are only in its log."""


def _escape_message(text: str) -> str:
    # The runner also reads the older `##[command]` form, anywhere in a line.
    return printable(text).replace("%", "%25").replace("##[", "## [")


def _escape_property(text: str) -> str:
    return _escape_message(text).replace(":", "%3A").replace(",", "%2C")


def _annotation(level: Level, place: Place | None, title: str, message: str) -> str:
    """Write one annotation. No text can end its line or start another command."""
    where = {"file": place.path, "line": place.line, "col": place.column} if place else {}
    properties = ",".join(
        f"{name}={_escape_property(str(value))}"
        for name, value in (where | {"title": title}).items()
        if value
    )
    return f"::{_COMMANDS[level]} {properties}::{_escape_message(message)}"


def render(run: Run) -> str:
    """Return a line for the summary, for each gap and for each diagnostic, in that order."""
    summary = run.summary
    for level, number in Counter(each.severity for each in run.diagnostics).items():
        if number > _SHOWN_PER_LEVEL:
            summary += f" All {number} {_COMMANDS[level]}s are in the step's log."
    lines = [_annotation(Level.NOTE, None, "mcp-typegen", summary)]
    lines += [_annotation(Level.ERROR, gap.place, "not checked", gap.message) for gap in run.gaps]
    for each in run.diagnostics:
        title = each.title or each.rule.id
        lines.append(_annotation(each.severity, each.place, title, each.message))
    return "\n".join(lines) + "\n"
