"""The findings of `validate` for people. A fault that repeats is one entry with a count."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from codegen.errors import printable
from codegen.reports.phrases import count
from codegen.traffic.findings import Finding

MOST_ENTRIES = 2_000
"""For violations, and again for notes."""


@dataclass(slots=True)
class _Entry:
    """The first finding of a kind, and how often the kind occurs."""

    first: Finding
    last_line: int
    lines: int = 1
    times: int = 1

    @property
    def repeats(self) -> str:
        if self.lines == 1:
            return f"{self.times} times on this line"
        return f"on {self.lines} lines, the last is {self.last_line}"


def _kind(finding: Finding) -> Hashable:
    """Return what two findings of the same fault share, at whichever item of an array."""
    remark = finding.remark
    if remark.deprecation:
        return remark.deprecation.feature
    keys = tuple(step if isinstance(step, str) else None for step in remark.steps)
    return remark.reason, keys


class TextReport:
    """Collects findings. If `is_live`, a violation is shown when it first occurs."""

    def __init__(self, file: str, *, is_live: bool) -> None:
        self._file, self._is_live = file, is_live
        self._violations: dict[Hashable, _Entry] = {}
        self._notes: dict[Hashable, _Entry] = {}
        self._violation_count = 0
        self._other_note_count = 0
        self._left_out = 0

    def add(self, finding: Finding) -> str:
        """Take a finding, and return the text to print now, if any."""
        is_violation = finding.remark.severity == "violation"
        if is_violation:
            self._violation_count += 1
        elif finding.remark.deprecation is None:
            self._other_note_count += 1
        entries = self._violations if is_violation else self._notes
        kind = _kind(finding)
        if entry := entries.get(kind):
            entry.times += 1
            if finding.line != entry.last_line:
                entry.lines, entry.last_line = entry.lines + 1, finding.line
        elif len(entries) < MOST_ENTRIES or finding.remark.deprecation:
            entries[kind] = _Entry(finding, finding.line)
            if is_violation and self._is_live:
                return self._line(finding, f"{finding.path}: {finding.remark.message}")
        else:
            self._left_out += 1
        return ""

    def finish(self, messages: int) -> Iterator[str]:
        """Yield the rest of the report."""
        for entry in self._violations.values():
            if not self._is_live:
                yield self._entry(entry, "")
            elif entry.times > 1:
                yield self._line(
                    entry.first, f"{entry.first.path}: the same fault is {entry.repeats}"
                )
        features = 0
        for entry in self._notes.values():
            if entry.first.remark.deprecation:
                features += 1
                lines = count(entry.lines, "line")
                yield self._line(
                    entry.first, f"deprecated, on {lines}: {entry.first.remark.message}"
                )
            else:
                yield self._entry(entry, "note: ")
        if self._left_out:
            yield f"{self._left_out} more findings are left out; --format json has them all.\n"
        counts = f"Messages: {messages}. Violations: {self._violation_count}."
        others = f" Other notes: {self._other_note_count}." if self._other_note_count else ""
        yield f"{counts} Deprecated features: {features}.{others}\n"

    def _entry(self, entry: _Entry, label: str) -> str:
        text = f"{label}{entry.first.path}: {entry.first.remark.message}"
        return self._line(entry.first, f"{text} ({entry.repeats})" if entry.times > 1 else text)

    def _line(self, finding: Finding, text: str) -> str:
        return printable(f"{self._file}:{finding.line}: {text}") + "\n"
