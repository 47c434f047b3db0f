"""The findings as SARIF 2.1.0, which code scanning services read."""

import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from codegen import __version__
from codegen.diff.judge.rules import rules
from codegen.impact.findings import Finding, Impact, Unread
from codegen.reports.annotations import repository_path
from codegen.reports.impact import summary

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"breaking": "error", "deprecated": "warning", "review": "note"}


def _message(text: str) -> dict[str, str]:
    """Write plain text. SARIF reads `[a](b)` in it as a link, and `{0}` as a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}


def _location(file: Path, **details: object) -> dict[str, Any]:
    uri = quote(os.fsencode(repository_path(file)))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **details}}


def _result(finding: Finding) -> dict[str, Any]:
    cause = finding.cause
    region = {"startLine": finding.line, "startColumn": finding.column}
    return {
        "ruleId": cause.rule,
        "level": _LEVELS[cause.severity],
        "message": _message(cause.message),
        "locations": [_location(finding.file, region=region)],
        "properties": {"path": cause.path, "severity": cause.severity},
    }


def _notification(unread: Unread) -> dict[str, Any]:
    message = _message(summary.not_read(unread))
    return {"level": "warning", "message": message, "locations": [_location(unread.file)]}


def _rule(name: str) -> dict[str, Any]:
    return {"id": name, "shortDescription": _message(" ".join(rules()[name].summary.split()))}


def render(impact: Impact) -> str:
    """Return the log, which has one run."""
    used = sorted({finding.cause.rule for finding in impact.findings})
    driver = {"name": "mcp-typegen", "version": __version__, "rules": list(map(_rule, used))}
    notifications = list(map(_notification, impact.unread))
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, impact.findings)),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"
