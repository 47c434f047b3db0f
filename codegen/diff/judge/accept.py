"""The accept file: breaks that a maintainer has signed off. They stay in the report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from codegen.diff.changes import Acceptance, Report
from codegen.diff.judge.rules import rules
from codegen.errors import suggest
from codegen.toml_reader import Table


def read(path: Path) -> list[Acceptance]:
    """Read the `[[accept]]` tables of a TOML file."""
    file, found = Table.read(path).allow("accept"), []
    for table in file.tables("accept"):
        table.allow("rule", "path", "reason")
        entry = Acceptance(table.need("rule"), table.need("path"), table.need("reason"))
        if entry.rule and entry.rule not in rules():
            table.complain("rule", f"unknown rule {entry.rule!r}{suggest(entry.rule, rules())}")
        found.append(entry)
    file.finish()
    return found


def apply(report: Report, entries: Sequence[Acceptance]) -> Report:
    """Mark the accepted changes. Accepting a change accepts those folded under it."""
    reasons = {(entry.rule, entry.path): entry.reason for entry in entries}
    present = {(change.rule, change.path) for change in report.changes}
    parents = {
        c.path: reasons[c.rule, c.path]
        for c in report.changes
        if (c.rule, c.path) in reasons and c.scope == "wire"
    }
    changes = tuple(
        replace(c, accepted=reasons.get((c.rule, c.path)) or parents.get(c.under or ""))
        for c in report.changes
    )
    unmatched = tuple(entry for entry in entries if (entry.rule, entry.path) not in present)
    return replace(report, changes=changes, unmatched=unmatched)
