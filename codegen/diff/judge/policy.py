"""Judges removals by the lifecycle policy (SEP-2596): deprecate first, then wait for a year."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegen.align.paths import enclosing
from codegen.diff.changes import Change, Excuses, Reach, Severity
from codegen.diff.edits.fields import FieldRenamed
from codegen.diff.edits.methods import SenderRemoved
from codegen.diff.edits.types import TypeEdit
from codegen.diff.judge.findings import Finding, Removal, change
from codegen.diff.judge.timeline import Timeline
from codegen.diff.judge.wording import listed
from codegen.protocol import conventions, lifecycle
from codegen.protocol.lifecycle import Deprecation, Records

_UNANNOUNCED, _TOO_EARLY = "removed-without-deprecation", "removed-too-early"
SHORT_NOTICE = "notice-under-ninety-days"


def _announcement(removal: Removal, records: Records) -> Deprecation | None:
    """Find the released deprecation of a thing, or of what holds it, that lets it go soonest."""
    values = () if removal.value is None else (removal.value,)
    paths = (outer for path in removal.paths for outer in enclosing(path))
    found = (records[path] for path in paths if path in records)
    covering = [record for record in found if record.covers(values) and not record.scheduled]
    dated = [record for record in covering if record.earliest_removal]
    return min(dated or covering, key=lambda record: record.earliest_removal or "", default=None)


def _what_went(made: Change, removals: Sequence[Removal]) -> str:
    """Begin a verdict with the very thing that went, where that is less than its path names."""
    if isinstance(made.edit, SenderRemoved):
        return f"its use by {made.edit.sender}s was removed"
    if isinstance(made.edit, FieldRenamed):
        return f"the key {made.edit.old.name} was removed"
    if isinstance(made.edit, TypeEdit) or any(each.value is not None for each in removals):
        things = [
            f"the arm {each.paths[-1]}"
            if each.value is None
            else f"the value {json.dumps(each.value, ensure_ascii=False)}"
            for each in removals
        ]
    elif made.parts:
        keys = [each.paths[0].rpartition(".")[2] for each in removals]
        return (
            f"the keys {listed(keys)} were removed"
            if keys[1:]
            else f"the key {keys[0]} was removed"
        )
    else:
        return "removed"
    return f"{' and '.join(things)} {'was' if len(things) == 1 else 'were'} removed"


def _verdict(
    made: Change, rule: str, message: str, severity: Severity = Severity.BREAKING
) -> Change:
    verdict = change(rule, made.path, message, made.place.old, made.place.new, edit=made.edit)
    reach = Reach(made.reach.methods)
    return replace(verdict, severity=severity, reach=reach, roles=made.roles, parts=made.parts)


def _judge(finding: Finding, timeline: Timeline, *, is_extension: bool) -> Iterator[Change]:
    """Yield a removing change, and after it the verdict against it, if there is one."""
    made, date = finding.change, timeline.date
    records = {each: _announcement(each, timeline.old_records) for each in finding.removals}
    unannounced = [removal for removal, record in records.items() if record is None]
    ends = {removal: record.earliest_removal for removal, record in records.items() if record}
    undated = [removal for removal, end in ends.items() if end is None]
    waiting = [removal for removal, end in ends.items() if end and (date is None or date < end)]
    last_end = max(filter(None, ends.values()), default=None)

    if not (unannounced or undated or waiting):
        note = f"it was deprecated, and its window closed on {last_end}"
        yield replace(made, excuses=Excuses(notes=(note,)))
        return
    yield made
    floors = {
        removal: lifecycle.shortest_notice(record.opened)
        for removal, record in records.items()
        if record and record.opened and not is_extension
    }
    if rushed := [removal for removal, floor in floors.items() if date and date < floor]:
        message = (
            f"{_what_went(made, rushed)} on {date}, but even an expedited removal must wait "
            f"until {max(floors.values())}"
        )
        yield _verdict(made, SHORT_NOTICE, message)
        waiting = [removal for removal in waiting if removal not in rushed]
    if unannounced and not is_extension:
        message = f"{_what_went(made, unannounced)} without having been deprecated in a release"
        yield _verdict(made, _UNANNOUNCED, message)
    elif undated:
        message = f"{_what_went(made, undated)}, but its deprecation has no date to count from"
        yield _verdict(made, _TOO_EARLY, message, Severity.REVIEW)
    elif waiting and date is None:
        message = f"{_what_went(made, waiting)}; this must not ship before {last_end}"
        yield _verdict(made, _TOO_EARLY, message, Severity.REVIEW)
    elif waiting:
        message = f"{_what_went(made, waiting)} on {date}, but must stay until {last_end}"
        yield _verdict(made, _TOO_EARLY, message)


def _before_policy(count: int, date: str) -> Change:
    removals = "1 removal" if count == 1 else f"{count} removals"
    start = conventions.POLICY_STARTS_AFTER
    message = f"{removals} before the policy, which binds those after {start}"
    return change("removal-before-policy", date, message)


def judge(findings: Sequence[Finding], timeline: Timeline, *, is_extension: bool) -> list[Change]:
    """Return the findings' changes, with the policy's verdict on each removal among them.

    An extension need give no notice of a removal, because any removal costs it its identifier.
    """
    changes = []
    exempt = 0
    date = timeline.date
    for finding in findings:
        if not finding.removals or finding.change.cause:
            changes.append(finding.change)
        elif date is not None and date <= conventions.POLICY_STARTS_AFTER:
            changes.append(finding.change)
            exempt += 1
        else:
            changes += _judge(finding, timeline, is_extension=is_extension)
    if date and exempt and not is_extension:
        changes.append(_before_policy(exempt, date))
    return changes
