"""The findings of `validate` for people."""

from collections.abc import Iterator

from codegen.errors import printable
from codegen.reports.phrases import count
from codegen.reports.validate.tally import Entry, Tally
from codegen.traffic.findings import Finding, Totals


class TextReport:
    """Collects findings. If `is_live`, a violation is shown when it first occurs."""

    def __init__(self, file: str, *, is_live: bool) -> None:
        self._file, self._is_live = file, is_live
        self._tally = Tally()

    def add(self, finding: Finding) -> str:
        """Take a finding, and return the text to print now, if any."""
        entry = self._tally.add(finding)
        if entry and self._is_live and finding.remark.severity == "violation":
            return self._line(entry, entry.text)
        return ""

    def finish(self, totals: Totals) -> Iterator[str]:
        """Yield the rest of the report. There is none for a file that is no log."""
        if not totals.messages:
            return
        for entry in self._tally.entries["violation"].values():
            if not self._is_live:
                yield self._line(entry, entry.text)
            elif entry.times > 1:
                yield self._line(entry, f"{entry.first.path}: the same fault is {entry.repeats}")
        for entry in self._tally.entries["unchecked"].values():
            yield self._line(entry, f"not checked: {entry.text}")
        for entry in self._tally.entries["note"].values():
            if entry.first.remark.deprecation:
                lines = count(entry.lines, "line")
                yield self._line(entry, f"deprecated, on {lines}: {entry.first.remark.message}")
            else:
                yield self._line(entry, f"note: {entry.text}")
        yield from (f"{line}\n" for line in self._tally.summary(totals))

    def _line(self, entry: Entry, text: str) -> str:
        place = f"{self._file}:{entry.first.line}" if entry.first.line else self._file
        return printable(f"{place}: {text}") + "\n"
