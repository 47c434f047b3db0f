"""Judges the `@deprecated` tags that came, went or changed (SEP-2596)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from codegen.align import subjects
from codegen.align.alignment import Alignment
from codegen.diff.changes import Change, Reach, Severity, Site
from codegen.diff.edits.lifecycle import Deprecated, Restored
from codegen.diff.judge import expedited
from codegen.diff.judge.findings import change
from codegen.diff.judge.policy import SHORT_NOTICE
from codegen.diff.judge.timeline import Timeline
from codegen.diff.side import Side
from codegen.model.schema import DeprecatedTag
from codegen.protocol import lifecycle
from codegen.protocol.conventions import DEPRECATION_MONTHS
from codegen.protocol.extensions import is_official
from codegen.protocol.lifecycle import Deprecation, Subject


class _Said(NamedTuple):
    """One thing to say about a tag."""

    rule: str
    message: str
    edit: Deprecated


def _site(side: Side, subject: Subject | None) -> Site | None:
    if subject is None:
        return None
    if subject.name not in side.declarations:
        constants = (c for c in side.schema.constants if c.name == subject.name)
        return next((Site(None, constant.doc) for constant in constants), None)
    member = side.schema.members(subject.name).get(subject.field or "")
    return Site(subject.name, member.doc) if member else side.site(subject.name)


def _tag(site: Site | None) -> DeprecatedTag:
    return (site.doc.deprecated if site else None) or DeprecatedTag()


def _is_news(record: Deprecation, tag: DeprecatedTag, earlier: Deprecation | None) -> bool:
    """Tell whether a deprecation is new, covers more than it did, or starts anew."""
    if earlier is None or not earlier.covers(record.values):
        return True
    return bool(tag.since and earlier.since and tag.since > earlier.since)


def _claimed_removal(tag: DeprecatedTag, timeline: Timeline) -> str | None:
    """Return the first day of removal that a reader would take from a tag's own words."""
    dates = [tag.until]
    start = tag.since or timeline.date
    if start and (tag.months or not tag.until):
        dates.append(lifecycle.add_months(start, tag.months or DEPRECATION_MONTHS))
    if tag.removed_with:
        dates.append(lifecycle.removal_of(tag.removed_with, timeline.new_records))
    return lifecycle.latest(*dates)


def _shortening(
    record: Deprecation, tag: DeprecatedTag, timeline: Timeline, *, is_core: bool
) -> _Said | None:
    """Say how a tag tries to shorten its window, if it does."""
    claimed = _claimed_removal(tag, timeline)
    if claimed is None or not timeline.is_under_policy:
        return None
    last_without = timeline.last_release_without(record)
    opened = lifecycle.latest(record.opened, last_without)
    if opened and (early := lifecycle.early_removal(tag, opened)):
        edit, lead = Deprecated(record, tag), f"its tag would allow removal from {early}"
        if is_core and early < (floor := lifecycle.shortest_notice(opened)):
            message = f"{lead}, but even an expedited removal must wait until {floor}"
            return _Said(SHORT_NOTICE, message, edit)
        message = (
            f"{lead}, within the twelve months. Only an expedited removal may do so: one for a "
            "security risk, which the maintainers have approved. If it is one, accept this "
            "finding, and the tag's date stands"
        )
        return _Said(expedited.RULE, message, edit)
    lead = f"its tag would allow removal from {claimed}, but"
    if record.earliest_removal and claimed < record.earliest_removal:
        message = (
            f"{lead} it must stay until {record.earliest_removal}: the twelve months count from "
            "the first release that carries the tag"
        )
    elif last_without and claimed <= lifecycle.add_months(last_without, DEPRECATION_MONTHS):
        message = f"{lead} the twelve months count from a release after {last_without}"
    else:
        return None
    return _Said(expedited.RULE, message, Deprecated(record))


def _lacks(tag: DeprecatedTag, *, needs_sep: bool) -> str | None:
    """Say what a new tag should have named."""
    missing = []
    if needs_sep and not tag.sep:
        missing.append("SEP")
    if not tag.since:
        missing.append("revision" if needs_sep else "date")
    return f"its tag names no {' and no '.join(missing)}" if missing else None


def judge(
    old: Side, new: Side, alignment: Alignment, timeline: Timeline, extension: str | None
) -> Iterator[Change]:
    """Yield the features that were deprecated or restored, and what is wrong with their tags.

    `extension` is the new side's identifier, if it is an extension.
    """
    is_core = extension is None
    needs_sep = extension is None or is_official(extension)

    def follow(subject: Subject, *_: object) -> Subject | None:
        return subjects.forward(alignment, subject)

    earlier = lifecycle.continued(old.schema, old.records, new.schema, follow)
    for feature, record in timeline.new_records.items():
        before = _site(old, subjects.backward(alignment, record.subject))
        after = _site(new, record.subject)
        tag, last = _tag(after), earlier.get(feature)
        methods = tuple(sorted({use.method for use in new.usage.get(record.subject.name, ())}))
        said = []
        if _is_news(record, tag, last):
            said.append(_Said("deprecated", record.status, Deprecated(record)))
            if lacks := _lacks(tag, needs_sep=needs_sep):
                said.append(_Said("deprecation-incomplete", lacks, Deprecated(record)))
        is_edited = last is None or tag != _tag(_site(old, last.subject))
        if is_edited and (shortening := _shortening(record, tag, timeline, is_core=is_core)):
            said.append(shortening)
        for rule, message, edit in said:
            made = change(rule, feature, message, before, after, edit=edit)
            yield replace(made, reach=Reach(methods))

    still_tagged = {record.feature for record in earlier.values()}
    for feature, record in old.records.items():
        if feature not in still_tagged:
            kept = lifecycle.carried_over(record, old.schema, new.schema, follow)
            if kept and not _tag_is_inherited(new, kept):
                sites = _site(old, record.subject), _site(new, kept.subject)
                yield _restored(record, *sites, needs_sep=needs_sep and timeline.is_under_policy)


def _restored(
    record: Deprecation, old: Site | None, new: Site | None, *, needs_sep: bool
) -> Change:
    made = change(
        "restored", record.feature, "no longer deprecated", old, new, edit=Restored(record)
    )
    if not needs_sep:
        return replace(made, severity=Severity.COMPATIBLE)
    superseded = record.sep or "its deprecation"
    return replace(made, message=f"{made.message}; this needs a SEP that supersedes {superseded}")


def _tag_is_inherited(new: Side, record: Deprecation) -> bool:
    """Tell whether a field still has its tag, because the field moved to a base with it."""
    site = _site(new, record.subject)
    return site is not None and site.doc.deprecated is not None
