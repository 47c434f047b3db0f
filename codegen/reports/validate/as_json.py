"""The findings of `validate` for programs: every one of them, in the order of the log."""

import json
from collections.abc import Iterator
from typing import IO

from codegen.traffic.findings import Finding, Totals

FORMAT = 1


class JsonReport:
    """Collects findings in `spool`, since there may be millions, and the count comes first."""

    def __init__(self, spool: IO[str]) -> None:
        self._spool = spool
        self._is_empty = True
        self._unchecked = 0

    def add(self, finding: Finding) -> str:
        """Take a finding. There is never anything to print before the end."""
        record = {
            "line": finding.line,
            "path": finding.path,
            "severity": finding.remark.severity,
            "rule": finding.remark.rule.id,
            "revision": finding.revision,
            "message": finding.remark.message,
        }
        separator = "" if self._is_empty else ","
        self._spool.write(f"{separator}\n  {json.dumps(record)}")
        self._is_empty = False
        self._unchecked += finding.remark.severity == "unchecked"
        return ""

    def finish(self, totals: Totals) -> Iterator[str]:
        """Yield the report."""
        counts = {"format": FORMAT, **totals._asdict(), "unchecked": self._unchecked}
        yield json.dumps(counts).removesuffix("}") + ', "findings": ['
        self._spool.seek(0)
        yield from self._spool
        yield "]}\n" if self._is_empty else "\n]}\n"
