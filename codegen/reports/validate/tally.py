"""Counts the findings of `validate`. A fault that repeats is one entry with a count."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import get_args

from codegen.traffic.findings import Finding, Severity, Totals

MOST_ENTRIES = 2_000
"""For each severity."""


@dataclass(slots=True)
class Entry:
    """The first finding of a kind, and how often the kind occurs."""

    first: Finding
    last_line: int | None
    lines: int = 1
    times: int = 1

    @property
    def repeats(self) -> str:
        """How often it occurs, in words."""
        if self.lines == 1:
            return f"{self.times} times on this line"
        return f"on {self.lines} lines, the last is {self.last_line}"

    @property
    def text(self) -> str:
        """The place and the message, and the count if there is more than one."""
        remark = self.first.remark
        is_about_the_file = remark.severity == "unchecked" and not remark.steps
        text = remark.message if is_about_the_file else f"{self.first.path}: {remark.message}"
        return f"{text} ({self.repeats})" if self.times > 1 else text


def kind_of(finding: Finding) -> Hashable:
    """Return what two findings of the same fault share, at whichever item of an array."""
    remark = finding.remark
    if remark.deprecation:
        return remark.deprecation.feature
    keys = tuple(step if isinstance(step, str) else None for step in remark.steps)
    return remark.reason, keys


class Tally:
    """The kinds of findings so far."""

    def __init__(self) -> None:
        self.entries: dict[Severity, dict[Hashable, Entry]] = {s: {} for s in get_args(Severity)}
        self._counts = Counter[Severity]()
        self._left_out = 0

    def add(self, finding: Finding) -> Entry | None:
        """Take a finding. Returns its entry if it is the first of its kind."""
        remark, kind = finding.remark, kind_of(finding)
        self._counts[remark.severity] += remark.deprecation is None
        entries = self.entries[remark.severity]
        if entry := entries.get(kind):
            entry.times += 1
            if finding.line != entry.last_line:
                entry.lines, entry.last_line = entry.lines + 1, finding.line
        elif len(entries) < MOST_ENTRIES or remark.deprecation:
            return entries.setdefault(kind, Entry(finding, finding.line))
        else:
            self._left_out += 1
        return None

    def summary(self, totals: Totals) -> list[str]:
        """Return the lines that end a report."""
        features = sum(1 for each in self.entries["note"].values() if each.first.remark.deprecation)
        counts = {
            "Messages": totals.messages,
            "Error responses": totals.error_responses or None,
            "Violations": self._counts["violation"],
            "Not checked": self._counts["unchecked"] or None,
            "Deprecated features": features,
            "Other notes": self._counts["note"] or None,
        }
        line = " ".join(f"{name}: {count}." for name, count in counts.items() if count is not None)
        left_out = f"{self._left_out} more findings are left out; --format json has them all."
        return [left_out, line] if self._left_out else [line]
