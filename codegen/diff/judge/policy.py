"""The lifecycle policy (SEP-2596) and the extension policy (SEP-2133)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegen.diff.changes import Change, Site
from codegen.diff.judge.findings import Finding, Removal, change
from codegen.diff.side import Side
from codegen.model.schema import Object
from codegen.protocol import conventions, lifecycle
from codegen.protocol.lifecycle import Deprecation, Subject


def _site(side: Side, subject: Subject) -> Site | None:
    if subject.name not in side.declarations:
        return next(
            (Site(None, c.doc) for c in side.schema.constants if c.name == subject.name), None
        )
    member = (side.schema.object(subject.name) or Object()).get(subject.field or "")
    return Site(subject.name, member.doc) if member else side.site(subject.name)


def deprecations(old: Side, new: Side) -> Iterator[Change]:
    """Yield the features that were deprecated or restored."""
    for feature, record in new.records.items():
        earlier, sites = (
            old.records.get(feature),
            (_site(old, record.subject), _site(new, record.subject)),
        )
        tag = sites[1].doc.deprecated if sites[1] else None
        restarted = earlier and tag and tag.since and earlier.since and tag.since > earlier.since
        if (
            earlier
            and not restarted
            and (not earlier.values or {*earlier.values} >= {*record.values} > set())
        ):
            continue
        text = record.status
        methods = tuple(sorted({method for method, _ in new.usage.get(record.subject.name, ())}))
        yield replace(change("deprecated", feature, text, *sites), methods=methods)
        given = {"SEP": tag and tag.sep, "revision": tag and tag.since}
        if lacks := [what for what in given if not given[what]]:
            message = f"its tag names no {' and no '.join(lacks)}"
            yield change("deprecation-incomplete", feature, message, *sites)
        elif tag and tag.since and sites[0] and tag.since < (old.schema.date or ""):
            message = f"its tag says since {tag.since}, but {old.schema.name} did not carry it"
            yield change("deprecation-incomplete", feature, message, *sites)
    subjects = {record.subject for record in new.records.values()}
    for feature, record in old.records.items():
        if (
            feature not in new.records
            and record.subject not in subjects
            and lifecycle.carried_over(record, old.schema, new.schema)
        ):
            sites = _site(old, record.subject), _site(new, record.subject)
            yield change("restored", feature, "no longer deprecated", *sites)


def _cover(old: Side, removal: Removal) -> Deprecation | None:
    """Find the deprecation that announced a removal: its own, or that of what holds it."""
    paths = [path[: dot.start()] for path in removal.paths for dot in re.finditer(r"\.|$", path)]
    records = (old.records.get(path) for path in paths)
    covering = [r for r in records if r and (not r.values or removal.value in r.values)]
    return min(covering, key=lambda record: record.earliest_removal or "9", default=None)


def removals(old: Side, findings: Sequence[Finding], date: str | None) -> Iterator[Change]:
    """Judge each removal, given the day on which the new side ships, if that is known."""
    removing = [finding for finding in findings if finding.removals]
    if date is not None and date <= conventions.POLICY_STARTS_AFTER:
        if removing:
            count = f"{len(removing)} removal{'s' * (len(removing) > 1)}"
            yield change(
                "removal-before-policy",
                date,
                f"{count} before the policy, which binds those after {conventions.POLICY_STARTS_AFTER}",
            )
        return
    for finding in removing:
        made, records = finding.change, [_cover(old, removal) for removal in finding.removals]
        dates = [record.earliest_removal for record in records if record and not record.scheduled]
        earliest = max(filter(None, dates), default=None)
        verdict = replace(
            change("removed-too-early", made.path, "", made.old, made.new), methods=made.methods
        )
        if len(dates) < len(records):
            yield replace(
                verdict,
                rule="removed-without-deprecation",
                message="removed without having been deprecated in a release",
            )
        elif None in dates:
            yield replace(
                verdict,
                severity="review",
                message="removed, but its deprecation has no date to count from",
            )
        elif date is None:
            yield replace(
                verdict, severity="review", message=f"removed; this must not ship before {earliest}"
            )
        elif earliest and date < earliest:
            yield replace(verdict, message=f"removed on {date}, but must stay until {earliest}")


def for_extension(changes: Sequence[Change], identifier: str) -> list[Change]:
    """Say what the breaks to an extension call for."""
    judged = list(changes)
    if count := sum(c.severity == "breaking" and c.scope == "wire" for c in judged):
        stem, version = re.findall(r"^(.*?)(?:-v([0-9]{1,6}))?$", identifier)[0]
        message = (
            f"{count} breaking change{'s' * (count > 1)} under the same identifier; put "
            f"{'them' if count > 1 else 'it'} behind a flag in the settings or, failing that, "
            f"publish as {stem}-v{int(version or 1) + 1}"
        )
        judged.append(change("extension-needs-new-identifier", identifier, message))
    return judged
