"""The findings of `validate` for a CI service, with one diagnostic for each kind of fault."""

from collections.abc import Callable, Iterator
from pathlib import Path

from codegen.reports.diagnostics import Diagnostic, Gap, Level, Place, Rule, Run
from codegen.reports.validate.tally import Entry, Tally, kind_of
from codegen.traffic.findings import Finding, Totals

_HELP = (
    "The message gives the place as a JSON path into the line of the log. Change the peer that "
    "sent it, and record again. `mcp-typegen validate --format json` lists every occurrence."
)


class DiagnosticsReport:
    """Collects findings for one of the renderers in `diagnostics`."""

    def __init__(self, file: str, render: Callable[[Run], str]) -> None:
        self._file, self._render = Path(file), render
        self._tally = Tally()

    def add(self, finding: Finding) -> str:
        """Take a finding. There is never anything to print before the end."""
        self._tally.add(finding)
        return ""

    def finish(self, totals: Totals) -> Iterator[str]:
        """Yield the report."""
        entries = self._tally.entries
        judged = [*entries["violation"].values(), *entries["note"].values()]
        gaps = [Gap(each.text, self._place(each)) for each in entries["unchecked"].values()]
        summary = " ".join(self._tally.summary(totals))
        yield self._render(Run(summary, [self._diagnostic(each) for each in judged], gaps))

    def _place(self, entry: Entry) -> Place:
        return Place(self._file, entry.first.line)

    def _diagnostic(self, entry: Entry) -> Diagnostic:
        remark = entry.first.remark
        level = Level.WARNING if remark.deprecation else Level.NOTE
        return Diagnostic(
            Rule(remark.rule.id, remark.rule.value, _HELP),
            Level.ERROR if remark.severity == "violation" else level,
            self._place(entry),
            entry.text,
            identity=str(kind_of(entry.first)),
        )
