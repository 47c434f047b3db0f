"""The diff for programs. `diff.schema.json`, beside this file, describes it."""

import dataclasses
import json

from codegen.diff.changes import Change, Report
from codegen.reports.diff import details, outline, plan
from codegen.reports.phrases import plain, with_backticks

FORMAT = 1


def _change(report: Report, change: Change) -> dict[str, object]:
    sites = {"old": change.place.old, "new": change.place.new}
    return {
        "rule": change.rule,
        "path": change.path,
        "scope": change.scope,
        "severity": change.severity,
        "breaks": change.harm.breaks,
        "who": [f"old {each}" for each in change.harm.peers],
        "methods": change.reach.methods,
        "types": change.reach.types,
        "message": change.message,
        "details": [plain(line) for line in details.of(report, change)],
        "accepted": change.excuses.accepted is not None,
        "reason": change.excuses.accepted,
        "under": change.cause and change.cause.path,
        "lines": {side: site.doc.line if site else None for side, site in sites.items()},
        "files": {side: site.doc.file or None if site else None for side, site in sites.items()},
        "witness": change.harm.witness and dataclasses.asdict(change.harm.witness),
        "fingerprint": change.fingerprint,
        "roles": change.roles,
        "heirs": change.place.heirs,
        "unreleased": change.excuses.unreleased,
        "notes": change.excuses.notes,
        "provided_by": outline.provider(report, change),
        "moved_from": outline.moved_from(report, change),
        "replaced_by": outline.replacement(report, change),
    }


def _feature(entry: plan.Entry) -> dict[str, object]:
    changes = (each for item in entry.items for each in (item.change, *item.folded))
    messages = {
        heading.lower(): [
            {"sender": each.sender, "message": json.loads(each.json)}
            for each in entry.examples.get(heading, ())
        ]
        for heading in ("Before", "After")
    }
    return {
        "title": entry.title,
        "sep": entry.sep.text if entry.sep else None,
        "servers": with_backticks(entry.work.get("server", ())),
        "clients": with_backticks(entry.work.get("client", ())),
        "paths": list(dict.fromkeys(change.path for change in changes)),
        **messages,
    }


def _extension(report: Report) -> dict[str, str] | None:
    if report.extension is None:
        return None
    return {"old": report.extension.old.identifier, "new": report.extension.new.identifier}


def render(report: Report) -> str:
    """Return the report."""
    data = {
        "format": FORMAT,
        "old": report.old.name,
        "new": report.new.name,
        "features": [_feature(entry) for entry in plan.entries(report)],
        "outside": [plain(line.text) for line in plan.outside(report)],
        "changes": [_change(report, change) for change in report.changes],
        "unmatched": [dataclasses.asdict(entry) for entry in report.unmatched],
        "baseline": report.baseline,
        "role": report.role,
        "extension": _extension(report),
    }
    return json.dumps(data, indent=2) + "\n"
