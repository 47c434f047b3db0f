"""The accept file: breaks that a maintainer has signed off. They stay in the report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from codegen.diff.changes import Acceptance, Cause, Change, Report
from codegen.diff.judge import expedited, older_entries
from codegen.diff.judge.rules import rules
from codegen.errors import suggest
from codegen.toml_reader import Table

_Key = tuple[str, str, str | None]
"""An entry's rule, path and fingerprint."""


def read(path: Path) -> list[Acceptance]:
    """Read the `[[accept]]` tables of a TOML file."""
    file, found = Table.read(path).allow("accept"), []
    for table in file.tables("accept"):
        table.allow("rule", "path", "fingerprint", "reason")
        entry = Acceptance(
            table.need("rule"),
            table.need("path"),
            table.need("reason"),
            table.get("fingerprint", str),
        )
        if entry.rule and entry.rule not in rules():
            table.complain("rule", f"unknown rule {entry.rule!r}{suggest(entry.rule, rules())}")
        found.append(entry)
    file.finish()
    return found


def _keys(change: Change) -> list[_Key]:
    """Return the keys of the entries that name a change, the more exact ones first."""
    known = change.fingerprint, older_entries.fingerprint(change), None
    return [(change.rule, change.path, fingerprint) for fingerprint in known]


def _first_if_all(reasons: Iterable[str | None]) -> str | None:
    listed = list(reasons)
    return listed[0] if listed and all(listed) else None


def _own_reason(change: Change, reasons: dict[_Key, str]) -> str | None:
    """Find the entry that names a change, or else older entries for all its pieces."""
    if not rules()[change.rule].can_be_accepted:
        return None
    for key in _keys(change):
        if key in reasons:
            return reasons[key]
    breaks = (name for name, is_break in older_entries.pieces(change) if is_break)
    return _first_if_all(reasons.get((*name, None)) for name in breaks)


def _mark(changes: Sequence[Change], entries: Sequence[Acceptance]) -> tuple[Change, ...]:
    reasons = {(entry.rule, entry.path, entry.fingerprint): entry.reason for entry in entries}
    own = [change.excuses.accepted or _own_reason(change, reasons) for change in changes]
    by_cause: dict[Cause, list[str | None]] = {}
    for change, reason in zip(changes, own, strict=True):
        by_cause.setdefault(change.as_cause, []).append(reason)
    marked = []
    for change, reason in zip(changes, own, strict=True):
        if reason is None and change.cause:
            reason = _first_if_all(by_cause.get(change.cause, ()))
        marked.append(replace(change, excuses=replace(change.excuses, accepted=reason)))
    return tuple(marked)


def apply(report: Report, entries: Sequence[Acceptance]) -> Report:
    """Mark the accepted changes. Accepting a change accepts those folded under it."""
    if not entries:
        return report
    present = {key for change in report.changes for key in _keys(change)}
    present |= {(*name, None) for c in report.changes for name, _ in older_entries.pieces(c)}
    unmatched = (
        entry
        for entry in entries
        if (entry.rule, entry.path, entry.fingerprint) not in present
        and not any(expedited.is_approval(entry, side) for side in (report.old, report.new))
    )
    return replace(report, changes=_mark(report.changes, entries), unmatched=tuple(unmatched))


def entries_for(report: Report, reason: str) -> list[Acceptance]:
    """Return the fewest entries that accept all the remaining breaks that can be accepted."""

    def entries(changes: Iterable[Change]) -> list[Acceptance]:
        breaks = (c for c in changes if c.is_breaking and not c.excuses.accepted)
        allowed = (c for c in breaks if rules()[c.rule].can_be_accepted)
        return [Acceptance(c.rule, c.path, reason, c.fingerprint) for c in allowed]

    causes = entries(change for change in report.changes if change.cause is None)
    return list(dict.fromkeys([*causes, *entries(_mark(report.changes, causes))]))
