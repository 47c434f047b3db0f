"""Writes diagnostics as SARIF 2.1.0, which code scanning services read."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from codegen import __version__
from codegen.reports.diagnostics import Diagnostic, Gap, Level, Place, Rule, Run
from codegen.text import sha256

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {Level.ERROR: "error", Level.WARNING: "warning", Level.NOTE: "note"}


def _message(text: str) -> dict[str, str]:
    """Write plain text. SARIF reads `[a](b)` in it as a link, and `{0}` as a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}


def _locations(place: Place | None) -> list[dict[str, Any]]:
    if place is None:
        return []
    # GitHub wants a region even for what concerns a whole file.
    line = place.line or 1
    region = {"startLine": line, "startColumn": place.column or 1, "endLine": line}
    if place.end_column:
        region["endColumn"] = place.end_column
    path = quote(os.fsencode(place.path))
    return [{"physicalLocation": {"artifactLocation": {"uri": path}, "region": region}}]


def _results(diagnostics: Iterable[Diagnostic]) -> Iterator[dict[str, Any]]:
    seen = Counter[str]()
    for each in diagnostics:
        path = each.place.path if each.place else ""
        digest = sha256(json.dumps([each.rule.id, path, each.identity or each.message]))[:16]
        seen[digest] += 1
        yield {
            "ruleId": each.rule.id,
            "level": _LEVELS[each.severity],
            "message": _message(each.message),
            "locations": _locations(each.place),
            # GitHub's uploader computes `primaryLocationLineHash` itself, and warns of any other.
            "partialFingerprints": {"mcpTypegen/v1": f"{digest}:{seen[digest]}"},
        }


def _notification(gap: Gap) -> dict[str, Any]:
    return {"level": "error", "message": _message(gap.message), "locations": _locations(gap.place)}


def _rule(rule: Rule) -> dict[str, Any]:
    description = " ".join(rule.description.split())
    first_sentence = re.split(r"(?<=\.) ", description)[0]
    return {
        "id": rule.id,
        "shortDescription": _message(first_sentence),
        "fullDescription": _message(description),
        "help": _message(rule.help),
    }


def render(run: Run) -> str:
    """Return the log. It calls a run with gaps unsuccessful, and names them."""
    rules = {each.rule.id: each.rule for each in run.diagnostics}
    described = [_rule(rules[name]) for name in sorted(rules)]
    invocation = {
        "executionSuccessful": not run.gaps,
        "toolExecutionNotifications": [_notification(gap) for gap in run.gaps],
    }
    written = {
        "tool": {"driver": {"name": "mcp-typegen", "version": __version__, "rules": described}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": list(_results(run.diagnostics)),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [written]}, indent=2) + "\n"
