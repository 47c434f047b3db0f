"""The findings of `validate` for programs: every one of them, in the order of the log."""

import json
from collections.abc import Iterator
from typing import IO

from codegen.traffic.findings import Finding

FORMAT = 1


class JsonReport:
    """Collects findings in `spool`, since there may be millions, and the count comes first."""

    def __init__(self, spool: IO[str]) -> None:
        self._spool = spool
        self._is_empty = True

    def add(self, finding: Finding) -> str:
        """Take a finding. There is never anything to print before the end."""
        record = {
            "line": finding.line,
            "path": finding.path,
            "severity": finding.remark.severity,
            "revision": finding.revision,
            "message": finding.remark.message,
        }
        separator = "" if self._is_empty else ","
        self._spool.write(f"{separator}\n  {json.dumps(record)}")
        self._is_empty = False
        return ""

    def finish(self, messages: int) -> Iterator[str]:
        """Yield the report."""
        yield f'{{"format": {FORMAT}, "messages": {messages}, "findings": ['
        self._spool.seek(0)
        yield from self._spool
        yield "]}\n" if self._is_empty else "\n]}\n"
